"""Turn what the user points at into a pin, and find on any document of the series what a pin stands for.

A pin holds labels and places, and no value. The teacher's own page is read through it too, so nothing is lost between
what the user sees and what the template keeps.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..errors import ProofsumError
from ..layout.lines import text_of, words_between
from ..templating.labels import squeeze
from ..templating.pins import COLUMN_ROLES, DATE_ROLES, REPEATED_ROLES, ROW_ROLES, TEXT_ROLES, Pin, PinRole
from ..validators.records import Cell
from .pieces import Piece
from .sheet import Sheet, has_letters, leading_words

HEADING_LINES = 80
"""A column's heading is at most this many lines above a figure."""
TITLE_LINES = 3
"""A section's title is at most this many lines above its first row."""
_CODE = r"[^\s:#(]*\d[^\s,;)]*"
_ONE_WORD = re.compile(rf"(?<![^\s:#(]){_CODE}")
_SEVERAL_WORDS = re.compile(rf"(?<![^\s:#(])(?:[A-Z]{{2}} |(?:[Xx*•]{{2,}} )+)?{_CODE}(?: (?:[A-Z*•]{{4}} )*{_CODE})*")
"""An account's or a tax number is printed in groups, of which some are masked or are a bank's letters."""
_SUMS = frozenset({"total", "subtotal", "balance", "carried"})


class Printed(NamedTuple):
    """This is a figure, a date or a code, with the piece in which it begins."""

    piece: Piece
    cell: Cell
    before: str = ""
    """This is the piece's text before it."""


def pin_at(sheet: Sheet, role: PinRole, page: int, x: float, y: float) -> Pin:
    """Return the pin for what is printed at this point. Raises ProofsumError if that cannot have the role."""
    pointed = next((each for each in _candidates(sheet, role) if _holds(each.cell, page, x, y)), None)
    if pointed is None:
        what = "date" if role in DATE_ROLES else "number" if role in TEXT_ROLES else "amount"
        raise ProofsumError(f"no {what} is printed there. Point at another word, or type the value.")
    if role == "no_row":
        return Pin(role, right_of=leading_words(sheet.lines[pointed.piece.at]))
    left, top, right, _ = pointed.cell.box
    pin = Pin(role, x=(round(left), round(right)))
    if role in COLUMN_ROLES:
        return _for_column(sheet, pin, pointed.piece)
    before, above = _labels(sheet, pointed)
    if before or above:
        pin = replace(pin, right_of=before) if before else replace(pin, below=above)
    else:
        pin = replace(pin, page=sheet.page_numbers.index(page) + 1, y=round(top))
    if role in REPEATED_ROLES:
        return pin
    alike = _alike(sheet, pin)
    is_last = len(alike) > 1 and pointed == alike[-1]
    return replace(pin, occurrence=-1 if is_last else alike.index(pointed) + 1)


def value_of_pin(sheet: Sheet, role: PinRole) -> Printed | None:
    """Return what the sheet's pin for this role stands for, if it has such a pin and that is printed."""
    return next((each for pin in sheet.pins if pin.role == role for each in printed_for(sheet, pin)), None)


def pieces_of_pins(sheet: Sheet, *roles: PinRole) -> list[Piece]:
    return [each.piece for pin in sheet.pins if pin.role in roles for each in printed_for(sheet, pin)]


def printed_for(sheet: Sheet, pin: Pin) -> list[Printed]:
    """Return the one value that a pin stands for, or the cells of its column."""
    if pin.role in COLUMN_ROLES:
        return [each for each in _candidates(sheet, pin.role) if _is_in_column(sheet, pin, each.piece)]
    if pin.role == "no_row":
        return []  # The sheet has left those lines out.
    alike = _alike(sheet, pin)
    if pin.role in REPEATED_ROLES:
        return alike  # A hotel charges its tax for each night.
    return alike[-1:] if pin.occurrence < 0 else alike[pin.occurrence - 1 : pin.occurrence]


def is_of_its_side(sheet: Sheet, pin: Pin, figure: Piece) -> bool:
    """Return whether a figure of a pin's column has the sign and the title by which the pin says money in or out."""
    return figure.sign_form == pin.sign and title_over(sheet, figure) == pin.title


def title_over(sheet: Sheet, figure: Piece) -> str:
    """Return the title of the section in which a row stands, or an empty text. A panel to its left has none."""
    own = sheet.pieces[figure.at]
    start, lowest = next((each for each in own if each.formats and each.starts_phrase), own[0]), figure.at
    for at in range(figure.at - 1, -1, -1):
        line = [each for each in sheet.pieces[at] if each.x1 > start.x0]
        if any(each.formats or (each.number and each.is_alone) for each in line):
            lowest = at
        elif 0 < len(line) < 3 and has_letters(line[0]) and line[0].x0 < start.x1:
            is_heading = any(each.overlap(figure.x0, figure.x1) > 0 for each in line[1:])
            if not is_heading:
                return _without_digits(line[0].text) if lowest - at <= TITLE_LINES else ""
    return ""


def _candidates(sheet: Sheet, role: PinRole) -> Iterator[Printed]:
    if role == "no_row":
        return (Printed(piece, sheet.cell(piece)) for line in sheet.pieces for piece in line)
    if role in TEXT_ROLES:
        return _codes(sheet, _ONE_WORD if role == "number" else _SEVERAL_WORDS)
    return (Printed(piece, sheet.cell(piece)) for piece in (sheet.dates if role in DATE_ROLES else sheet.figures))


def _codes(sheet: Sheet, pattern: re.Pattern[str]) -> Iterator[Printed]:
    for line, pieces in zip(sheet.lines, sheet.pieces, strict=True):
        for phrase in line.phrases:
            for found in pattern.finditer(text := text_of(phrase)):
                cell = line.cell(words_between(phrase, *found.span()))._replace(text=found[0].rstrip("."))
                piece = max(pieces, key=lambda each: each.overlap(cell.box[0], cell.box[0] + 1))
                yield Printed(piece, cell, re.split(r"\d\S*", text[: found.start()])[-1])


def _holds(cell: Cell, page: int, x: float, y: float) -> bool:
    left, top, right, bottom = cell.box
    return cell.page == page and left - 1 <= x <= right + 1 and top <= y <= bottom


def _labels(sheet: Sheet, printed: Printed) -> tuple[str, str]:
    """Return the words before a value and those above it."""
    before = _without_digits(printed.before) or _without_digits(sheet.label_before(printed.piece))
    return before, "" if before else _without_digits(sheet.label_above(printed.piece))


def _without_digits(text: str) -> str:
    words = (word for word in text.split() if not any(map(str.isdigit, word)) and any(map(str.isalpha, word)))
    return " ".join(words).strip(" :.")


def _alike(sheet: Sheet, pin: Pin) -> list[Printed]:
    """Return the values with the pin's label, and of those the ones in its place. With no label, the place decides."""
    wanted = squeeze(pin.right_of), squeeze(pin.below)
    found = [each for each in _candidates(sheet, pin.role) if tuple(map(squeeze, _labels(sheet, each))) == wanted]
    placed = [each for each in found if each.cell.box[0] < pin.x[1] and pin.x[0] < each.cell.box[2]]
    if any(wanted):
        return placed or (found if len(found) == 1 else [])
    pages = sheet.page_numbers[pin.page - 1 : pin.page]
    return [each for each in placed if each.cell.page in pages and abs(each.cell.box[1] - pin.y) < sheet.height / 2]


def _for_column(sheet: Sheet, pin: Pin, piece: Piece) -> Pin:
    pin = replace(pin, below=_heading_over(sheet, piece))
    if pin.role not in ROW_ROLES:
        return pin
    left = [each for each in sheet.pieces[piece.at] if each.x0 < piece.x0]
    dates = [each for each in left if each.formats and each.starts_phrase]
    start = dates[-1] if dates else next(iter(left), piece)
    pin = replace(pin, begins=round(start.x0), dated=bool(dates), right_of=_name_of_sum(sheet, piece, start.x0))
    return pin if pin.role == "row" else replace(pin, sign=piece.sign_form, title=title_over(sheet, piece))


def _heading_over(sheet: Sheet, piece: Piece) -> str:
    """A heading is short, and stands on a line of headings."""
    texts = (each for each in sheet.above(piece, HEADING_LINES) if has_letters(each) and len(each.words) < 5)
    headings = (each for each in texts if _is_of_headings(sheet.pieces[each.at]))
    return next((_without_digits(each.text) for each in headings), "")


def _is_of_headings(line: Sequence[Piece]) -> bool:
    return len(line) > 1 and all(each.is_text for each in line)


def _name_of_sum(sheet: Sheet, figure: Piece, begins: float) -> str:
    """Return the label of a figure if that names a sum. Words to the left of where rows begin are a panel's."""
    panel = [each.text for each in sheet.pieces[figure.at] if each.x1 < begins]
    label = sheet.label_before(figure)
    for text in panel if label not in panel else ():
        label = label.removeprefix(f"{text} ")
    meaning = sheet.meaning(label)
    is_a_sum = meaning.has(*_SUMS) or (meaning.exact and meaning.has("tax", "net", "due", "paid"))
    return _without_digits(label) if is_a_sum else ""


def _is_in_column(sheet: Sheet, pin: Pin, piece: Piece) -> bool:
    """A block of rows that stands beside the pin's own has the same heading."""
    is_in_place = piece.overlap(*pin.x) > 0 and (piece.starts_phrase or piece.ends_phrase)
    if pin.role == "no_rows":
        return is_in_place and _heading_over(sheet, piece) == pin.below
    if pin.role not in ROW_ROLES:
        return is_in_place
    if _name_of_sum(sheet, piece, pin.begins) not in ("", pin.right_of):
        return False
    shift = 0 if is_in_place else piece.x1 - pin.x[1]
    starts = _starts(sheet.pieces[piece.at], pin.dated)
    if not any(abs(start - shift - pin.begins) < sheet.height for start in starts):
        return False
    heading = _heading_over(sheet, piece)
    if heading and pin.below:
        return heading == pin.below
    return is_in_place and not (pin.dated and "balance" in sheet.tags(title_over(sheet, piece)))


def _starts(line: Sequence[Piece], dated: bool) -> list[float]:
    return [piece.x0 for piece in line if piece.starts_phrase and (piece.formats or not dated)]
