"""Labels: quoted text that matches whatever its case and spacing, or a regular expression."""

import math
import re
import time
import unicodedata
from collections.abc import Sequence
from functools import cache, cached_property
from typing import TYPE_CHECKING, NamedTuple

from .. import limits
from ..errors import TemplateError

if TYPE_CHECKING:
    import regex

SECONDS_A_LINE = 0.002
"""A regular expression's share of time for each line. Sound ones take microseconds."""
ELLIPSIS = "..."
_ALIKE = {char: f"[{group}]" for group in ("'’‘", '"“”', "-–—−‐") for char in group}
_COUNTED = re.compile(r"(\)?)\{(\d{1,18})")
_overruns: dict[str, float] = {}


class Regex(NamedTuple):
    source: str

    def finditer(self, text: str) -> "list[regex.Match[str]]":
        """Time beyond a line's share is carried over, so that being slow on every line runs into the limit too."""
        pattern, overrun = compile_regex(self.source), _overruns.pop(self.source, 0.0)
        start = time.thread_time()
        try:
            found = list(pattern.finditer(text, timeout=max(limits.REGEX_TIME.value - overrun, 0)))
        except (TimeoutError, MemoryError) as error:
            subject = f"the regular expression {self.source!r}, probably for its nested repetition, ran for"
            raise TemplateError(limits.REGEX_TIME.refusal(subject)) from error
        _overruns[self.source] = max(overrun + time.thread_time() - start - SECONDS_A_LINE, 0)
        return found


class Span(NamedTuple):
    start: int
    end: int
    open: bool
    """Other words may run on from the label: it ends in an ellipsis, or is a regular expression."""


class Label:
    """Any one of several wordings. With none it is false, and matches nothing."""

    def __init__(self, wordings: Sequence[str | Regex] = ()) -> None:
        self.wordings = tuple(wordings)
        self._regexes = [wording for wording in wordings if isinstance(wording, Regex)]
        self._quoted = sorted((wording for wording in wordings if isinstance(wording, str)), key=len, reverse=True)
        self._keys = [squeeze(wording.removesuffix(ELLIPSIS)) for wording in self._quoted]

    def __bool__(self) -> bool:
        return bool(self.wordings)

    def __str__(self) -> str:
        return " or ".join(f'"{w}"' if isinstance(w, str) else f"/{w.source}/" for w in self.wordings)

    def may_stand_in(self, squeezed: str) -> bool:
        """False rules the text out, at a fraction of the cost of `spans`."""
        for key in self._keys:
            if key in squeezed:
                return True
        return bool(self._regexes)

    def spans(self, text: str, squeezed: str) -> list[Span]:
        """Where the label stands in a text. `squeezed` is squeeze(text), which rules most texts out at once."""
        spans = []
        for key in self._keys:
            if key in squeezed:
                for match in self._pattern.finditer(text):
                    spans.append(Span(*match.span(), self._quoted[(match.lastindex or 1) - 1].endswith(ELLIPSIS)))
                break
        for wording in self._regexes:
            spans += [Span(*found.span(), True) for found in wording.finditer(text)]
        return spans

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        return re.compile("|".join(f"({_pattern(wording)})" for wording in self._quoted), re.IGNORECASE)


@cache
def quoted(wording: str) -> Label:
    return Label([wording])


@cache
def compile_regex(source: str) -> "regex.Pattern[str]":
    import regex  # Unlike re, it can time out.

    # Compiling spells out each counted repeat, and has no time limit. Any group might hold all the others.
    counts = [(bool(group), int(count) or 1) for group, count in _COUNTED.findall(source)]
    single = max((count for group, count in counts if not group), default=1)
    if single * math.prod(count for group, count in counts if group) > limits.REGEX_REPEATS.value:
        raise ValueError(limits.REGEX_REPEATS.refusal(f"{source!r} asks for"))
    try:
        return regex.compile(source, regex.IGNORECASE)
    except (regex.error, RecursionError, OverflowError) as error:
        raise ValueError(f"{source!r} is no valid regular expression: {error}") from error


_PLAIN_MARKS = str.maketrans({char: group[1] for char, group in _ALIKE.items()})


def squeeze(text: str) -> str:
    """Text without case, spacing or typographic quotes and dashes."""
    text = "".join(text.split()).casefold()
    return text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN_MARKS)


def _pattern(wording: str) -> str:
    """Whole words only: Total is not found in Subtotal or Totals. Scripts without spaces have no such edges."""
    chars = "".join(unicodedata.normalize("NFC", wording.removesuffix(ELLIPSIS)).split())
    body = r"\s*".join(_ALIKE.get(char, re.escape(char)) for char in chars)
    edges = [
        r"\d" if char.isdigit() else r"[^\W\d_]" if char.lower() != char.upper() else ""
        for char in (chars[0], chars[-1])
    ]
    return (edges[0] and f"(?<!{edges[0]})") + body + (edges[1] and f"(?!{edges[1]})")
