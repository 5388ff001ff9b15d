"""What a piece of text looks like: a number, a date, a list's marker. Nothing is parsed."""

import re

from ..layout.lines import Line, Phrase, text_of

_UNIT = r"(?:[A-Z]{0,2}[$€£¥₹₦]|[A-Z]{3}|Rs\.?|kr\.?|zł)"
_SIGN_AFTER = r"[-+−*]|(?<=[.,]\d\d) [-+−]| ?(?:[CD][Rr]|[CDSH])"
_NUMBER = re.compile(
    rf"[-+−–(]? ?{_UNIT}? ?[-+−–(]? ?[.,]?\d(?:[\d.,'’]| (?=\d{{3}}))*(?: ?(?:%|{_UNIT}))?\)?(?:{_SIGN_AFTER})?"
)
_DOTTED_DATE = re.compile(r"\d\d?\.\d\d?\.(?:\d\d|\d{4})?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_DECIMALS = re.compile(r"[.,]\d\d?(?!\d)")
_DATE = re.compile(
    r"\d{1,4}[-./]\d{1,2}(?:[-./]\d{0,4})?|\d\d?[-. /]{0,2}[^\W\d]{3,9}\.?(?:[-, /]{1,2}\d{2,4})?"
    r"|[^\W\d]{3,4}\.? \d\d?(?:,? \d{4})?"
)
_BULLET = re.compile(r"[•◦▪▫■□●○‣⁃∙·➢➤►▶✓❖◆\ue000-\uf8ff]")
_DASH = re.compile(r"[-–—*]")
_LABEL = re.compile(r"\(?(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4})\)|(?:\d{1,2}|[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4})\.")
_LEADS_ON = re.compile(r"[-+(]?[$€£¥₹₦]|.*\d [-–]")
"""A currency sign at the left of its column, or the start of a range."""
_LEADER = re.compile(r"[. ]+")


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text)) and not _DOTTED_DATE.fullmatch(text)


def is_amount(text: str) -> bool:
    return is_number(text) and bool(_DECIMALS.search(text))


def is_year(text: str) -> bool:
    return bool(_YEAR.fullmatch(text))


def is_figure(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text) or _DATE.fullmatch(text))


def is_bullet(text: str) -> bool:
    return bool(_BULLET.fullmatch(text))


def has_marker(line: Line) -> bool:
    """Does the line start as a list's item does? A dash before a number is its sign."""
    first, *rest = line.words
    if not rest:
        return False
    if _DASH.fullmatch(first.text):
        return not is_number(rest[0].text) and not _LEADS_ON.fullmatch(rest[0].text)
    lettered_bullet = first.text == "o" and len(line.phrases[0]) == 1
    return lettered_bullet or is_bullet(first.text) or bool(_LABEL.fullmatch(first.text))


def with_whole_cells(line: Line) -> Line:
    """The line with the phrases joined that a wide gap parts, though they are one cell or one item."""
    cells: list[Phrase] = []
    for phrase in line.phrases:
        before = text_of(cells[-1]) if cells else ""
        marker = len(line.phrases) == 2 and before == line.phrases[0][0].text and has_marker(line)
        amount = _LEADS_ON.fullmatch(before) and is_number(phrase[0].text)
        if cells and (marker or amount or is_bullet(before) or _LEADER.fullmatch(text_of(phrase))):
            cells[-1] += phrase
        else:
            cells.append(phrase)
    return line._replace(phrases=tuple(cells))
