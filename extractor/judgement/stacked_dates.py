"""Find the dates that no single phrase spells: those stacked over lines, split over columns, or written as digits."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ..notation.dates import DateFormat, PrintedDate
from ..notation.lexer import as_date
from .pieces import Piece

STACK_GAP = 0.7
"""The lines of a stacked date are at most this many text heights apart."""
LINES_BELOW = 3
"""The next part of a stacked date is among this many lines, since other cells' lines may lie between."""
FRONT_LINES = 60
LONGEST_PART = 12
FEWEST_IN_COLUMN = 3
"""Digits are taken for a date only where this many stand in one column."""
FEWEST_IN_ORDER = 6
"""Digits may be the dates of a whole year only where this many run in order."""
_DIGIT_FORMATS = {8: ("YYYYMMDD", "DDMMYYYY", "MMDDYYYY"), 6: ("DDMMYY", "MMDDYY", "YYMMDD"), 4: ("DDMM", "MMDD")}
_DIGITS = re.compile(r"(\d{8}|\d{6}|\d\d ?\d\d(?: \d\d(?! \d\d\b))?)(?: |$)")
_YEARS = range(2000, 2041)


def with_stacked_dates(lines: list[list[Piece]], languages: tuple[str, ...]) -> None:
    """Make one piece of each such date, on the line of its first part."""
    for pieces in lines:
        _join_split_dates(pieces, languages)
    _join_years_before_months(lines)
    for at, pieces in enumerate(lines):
        for index, piece in enumerate(pieces):
            if _may_be_part(piece) and any(map(str.isdigit, piece.text + "0" * (len(piece.text) < 5))):
                pieces[index] = _stacked(piece, lines, at, languages)
    _mark_digit_columns(lines)


def _may_be_part(piece: Piece) -> bool:
    is_whole = piece.formats and "Y" in piece.formats[0]
    return piece.starts_phrase and not is_whole and len(piece.text) <= LONGEST_PART and piece.size % 1 == 0


def _join_split_dates(pieces: list[Piece], languages: tuple[str, ...]) -> None:
    """Join a day and a month that stand in two columns, as in "3 | Mar" or "11 | 03"."""
    index = 0
    while index < min(len(pieces) - 1, 4):
        first, second = pieces[index : index + 2]
        if max(len(first.text), len(second.text)) <= 4 and first.is_alone and second.is_alone:
            text = f"{first.text} {second.text}"
            date = as_date(text, languages)
            is_near = second.x0 - first.x1 < 4 * first.height
            if is_near and (date or re.fullmatch(r"[0-3]\d [0-3]\d", text)):
                pieces[index : index + 2] = [_as_one([first, second], text, date.formats if date else ())]
        index += 1


def _join_years_before_months(lines: Sequence[list[Piece]]) -> None:
    """Join "25 March | 14", where every such date has a day after it and the same number or two before it."""
    dated = [line for line in lines if len(line) > 2 and line[0].formats == ("D MMM",)]
    days = [line[1].text for line in dated]
    years = {int(line[0].text[:2]) for line in dated}
    if len(set(days)) > 1 and max(years) - min(years) <= 1 and all(re.fullmatch(r"[0-3]\d", day) for day in days):
        for line in dated:
            line[:2] = [_as_one(line[:2], f"{line[0].text} {line[1].text}", ("YY MMM D",))]


def _stacked(top: Piece, lines: list[list[Piece]], at: int, languages: tuple[str, ...]) -> Piece:
    parts = [top]
    while len(parts) < 3 and (below := _part_below(parts[-1], lines)):
        parts.append(below)
    for count in range(len(parts), 1, -1):
        for joint in (" ", ""):
            text = joint.join(part.text for part in parts[:count])
            if (date := as_date(text, languages)) and _is_stack(parts[:count], joint, date.formats, lines):
                for part in parts[1:count]:
                    lines[part.at].remove(part)
                return _as_one(parts[:count], text, date.formats)
    return top


def _is_stack(parts: Sequence[Piece], joint: str, formats: Sequence[str], lines: Sequence[list[Piece]]) -> bool:
    """Return whether the parts make one date, and are not a date above a number or above another date."""
    if parts[0].formats and len(parts[1].text) == 2 and (joint or parts[0].text[-1].isalpha()):
        is_a_year = any(f"20{parts[1].text}" in piece.text for line in lines[:FRONT_LINES] for piece in line)
        return is_a_year and "MMM" in formats[0] and not formats[0].startswith("MMM")
    return all(not part.formats or "Y" in formats[0] for part in parts)


def _part_below(upper: Piece, lines: Sequence[list[Piece]]) -> Piece | None:
    for line in lines[upper.at + 1 : upper.at + 1 + LINES_BELOW]:
        for piece in line:
            if piece.page == upper.page and piece.overlap(upper.x0, upper.x1) > 0:
                is_close = piece.words[0].top - upper.words[0].bottom < STACK_GAP * upper.height
                return piece if is_close and _may_be_part(piece) and piece.ends_phrase else None
    return None


def _as_one(parts: Sequence[Piece], text: str, formats: tuple[str, ...]) -> Piece:
    words = tuple(word for part in parts for word in part.words)
    x0, x1 = min(part.x0 for part in parts), max(part.x1 for part in parts)
    return Piece(parts[0].at, parts[0].page, words, text, x0, x1, True, parts[-1].ends_phrase, formats=formats)


def _mark_digit_columns(lines: list[list[Piece]]) -> None:
    """Mark the columns in which every entry is a date such as 20250314, 1403 or 03 14."""
    columns: dict[tuple[int, int], list[Piece]] = defaultdict(list)
    for pieces in lines:
        if any(piece.number and not piece.text.isdigit() for piece in pieces):
            for piece in pieces:
                if piece.is_alone and not piece.formats and (digits := _DIGITS.fullmatch(piece.text)):
                    columns[round(piece.x0 / piece.height), len(digits[1].replace(" ", ""))].append(piece)
    for (_, length), column in columns.items():
        beside = (other for other in lines[column[0].at] if other.formats and not other.text.isdigit())
        is_in_a_cheque_grid = length == 4 and any(other.starts_phrase for other in beside)
        formats = tuple(_digit_formats(column, length))
        is_a_number = " " not in column[0].text and (
            is_in_a_cheque_grid or _are_serial(column) or _has_other_dates(column, lines)
        )
        if formats and len(column) >= FEWEST_IN_COLUMN and not is_a_number:
            for piece in column:
                line = lines[piece.at]
                line[line.index(piece)] = replace(piece, formats=formats, number=None)


def _are_serial(column: Sequence[Piece]) -> bool:
    steps = {
        abs(int(one.text) - int(other.text)) for one, other in pairwise(column) if f"{one.text}{other.text}".isdigit()
    }
    return steps == {1}


def _has_other_dates(column: Sequence[Piece], lines: Sequence[list[Piece]]) -> bool:
    """Return whether four digits are needless as dates, since dates in full begin the lines between them."""
    between = lines[max(column[0].at - 1, 0) : column[-1].at]
    count = sum(bool(line and line[0].formats and "Y" in line[0].formats[0]) for line in between)
    return len(column[0].text) == 4 and 3 * count > len(column)


def _digit_formats(column: Sequence[Piece], length: int) -> Iterator[str]:
    """Yield the formats that read every entry as a day of a few months, or as a year's days in their order."""
    for form in _DIGIT_FORMATS.get(length, ()):
        readings = [DateFormat([form]).readings(piece.text) for piece in column] if _fits(form, column[0]) else [()]
        if all(readings):
            dates = [each[0] for each in readings]
            is_recent = all(date.year is None or date.year in _YEARS for date in dates)
            is_varied = len(set(dates)) > 1 or length == 8
            is_brief = len({date[:2] for date in dates}) <= max(3, len(column) // 8)
            if is_recent and is_varied and (is_brief or _run_through_a_year(dates)):
                yield form


def _run_through_a_year(dates: Sequence[PrintedDate]) -> bool:
    days = [(date.year, date.month, date.day) for date in dates if date.year]
    if len(days) < FEWEST_IN_ORDER or days not in (sorted(days), sorted(days, reverse=True)):
        return False
    year, month, day = min(days)
    return max(days) <= (year + 1, month, day)


def _fits(form: str, piece: Piece) -> bool:
    return bool(DateFormat([form]).readings(piece.text))
