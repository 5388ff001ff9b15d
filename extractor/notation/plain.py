"""Values as text that no locale changes."""

import datetime
from decimal import Decimal

from ..validators.records import Value


def plain(value: Value | int | None) -> str | None:
    """Return a date in ISO form, and a decimal with no exponent."""
    if isinstance(value, Decimal):
        return f"{value:f}"
    return value.isoformat() if isinstance(value, datetime.date) else None if value is None else str(value)
