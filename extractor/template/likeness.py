"""How near a scan's text comes to a label, given the slips that OCR makes."""

import re
import unicodedata
from functools import cache

SLIP_LENGTHS = (5, 14, 22)
"""A label may have one slip for each of these lengths that it reaches. "Total incl. VAT" is no "Total excl. VAT"."""
_TWINS = str.maketrans("ı1i|!05", "lllllos")


def outline(text: str) -> str:
    """Text without case, accents and punctuation, and with one letter for all that look alike."""
    plain = unicodedata.normalize("NFKD", text.casefold()).translate(_TWINS)
    return "".join(filter(str.isalnum, plain)).replace("m", "rn")


def allowance(wanted: str) -> int:
    return sum(len(wanted) >= length for length in SLIP_LENGTHS)


def same_digits(wording: str, text: str) -> bool:
    """A label's own digits are never approximate: "VAT 19%" is no "VAT 10%"."""
    digits = re.sub(r"\D", "", wording)
    return not digits or digits == re.sub(r"\D", "", text)


def slips(wanted: str, text: str, limit: int, within: bool = False) -> int | None:
    """The letters changed, lost or added between two outlines, or None if they are more than the limit.

    `within` looks for the wanted outline anywhere in the text.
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
    """One slip spoils one piece at most, so with fewer slips than pieces one is whole."""
    return [wanted[len(wanted) * at // count : len(wanted) * (at + 1) // count] for at in range(count)]
