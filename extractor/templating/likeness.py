"""Measure how near a scan's text comes to a label, allowing for the letters that OCR misreads."""

import re
import unicodedata
from functools import cache

SLIP_LENGTHS = (5, 14, 22)
"""A label may have one misread letter for each of these lengths that it reaches.

With more, "Total incl. VAT" would match "Total excl. VAT".
"""
_TWINS = str.maketrans("ı1i|!05", "lllllos")


def outline(text: str) -> str:
    """Return the text without case, accents and punctuation, and with one letter for all that look alike."""
    plain = unicodedata.normalize("NFKD", text.casefold()).translate(_TWINS)
    return "".join(filter(str.isalnum, plain)).replace("m", "rn")


def allowance(wanted: str) -> int:
    """Return how many misread letters a label with this outline may have."""
    return sum(len(wanted) >= length for length in SLIP_LENGTHS)


def same_digits(wording: str, text: str) -> bool:
    """Return whether the text has exactly the wording's digits, if it has any: "VAT 19%" must not match "VAT 10%"."""
    digits = re.sub(r"\D", "", wording)
    return not digits or digits == re.sub(r"\D", "", text)


def slips(wanted: str, text: str, limit: int, within: bool = False) -> int | None:
    """Return how many letters were changed, lost or added between two outlines, or None if more than `limit`.

    With `within`, the wanted outline may stand anywhere in the text.
    """
    if not wanted or (not within and abs(len(wanted) - len(text)) > limit):
        return None
    if wanted in text if within else wanted == text:
        return 0
    if not any(piece in text for piece in _pieces(wanted, limit + 1)):
        return None
    import regex

    find = regex.search if within else regex.fullmatch
    return next((count for count in range(1, limit + 1) if find(f"(?:{wanted}){{e<={count}}}", text)), None)


@cache
def _pieces(wanted: str, count: int) -> list[str]:
    """Cut the outline into `count` pieces. With fewer misread letters than pieces, at least one piece is intact."""
    return [wanted[len(wanted) * at // count : len(wanted) * (at + 1) // count] for at in range(count)]
