"""The patterns of --date-format, for text and for a spreadsheet's cells."""

import datetime
import re
from collections.abc import Callable
from functools import cache

from ..errors import ProofsumError

ISO = "YYYY-MM-DD"
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_PARTS: dict[str, Callable[[datetime.date], str]] = {
    "YYYY": lambda date: f"{date.year:04}",
    "YY": lambda date: f"{date.year % 100:02}",
    "MMM": lambda date: _MONTHS[date.month - 1],
    "MM": lambda date: f"{date.month:02}",
    "M": lambda date: str(date.month),
    "DD": lambda date: f"{date.day:02}",
    "D": lambda date: str(date.day),
}
_SEPARATORS = "-/., "


class DatePattern:
    def __init__(self, pattern: str) -> None:
        self._tokens: list[str] = re.findall(r"Y+|M+|D+|.", pattern.upper(), re.DOTALL)
        parts = [token for token in self._tokens if token not in _SEPARATORS]
        if sorted(part[0] for part in parts) != ["D", "M", "Y"] or not set(parts) <= set(_PARTS):
            raise ProofsumError(
                f"--date-format {pattern!r} needs one day, month and year, as in DD/MM/YYYY, M/D/YY or D MMM YYYY."
            )
        self.write = cache(self._write)

    def _write(self, date: datetime.date) -> str:
        return "".join(_PARTS[token](date) if token in _PARTS else token for token in self._tokens)

    @property
    def number_format(self) -> str:
        """Return the pattern as Excel's. Separators are escaped, as Excel swaps a bare slash for the system's own."""
        return "".join(token.lower() if token in _PARTS else f"\\{token}" for token in self._tokens)
