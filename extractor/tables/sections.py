"""Divide rows into sections, at the titles, headers, totals and page breaks among them."""

import statistics
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet, has_letters, is_amount
from .headers import Span, find_header, side_named, span_of
from .movements import LIKELY, Movement, Section, names_a_sum

TITLE_WORDS = 12


def in_sections(sheet: Sheet, figures: Sequence[Piece]) -> list[Movement]:
    """Return a movement for each of these figures, which are surely rows and have no balance or fee."""
    movements = [Movement(figure, 1, sheet.column_of[figure], place) for place, figure in enumerate(figures)]
    divide(sheet, movements)
    return movements


def divide(sheet: Sheet, movements: Sequence[Movement]) -> None:
    likely = [movement for movement in movements if movement.likelihood > LIKELY]
    gaps = [_widest_gap(sheet, upper.at, lower.at) for upper, lower in pairwise(likely) if upper.at < lower.at]
    usual_gap = statistics.median(gaps or [1])
    indents = Counter(round(piece.x0) for each in likely for piece in each.beside(sheet) if has_letters(piece))
    previous: Movement | None = None
    last_likely: Movement | None = None
    for index, movement in enumerate(movements):
        # A title with its total is a doubtful row, and still parts the likely rows around it.
        if movement.likelihood > LIKELY and last_likely and _is_total(sheet, previous, last_likely):
            previous = last_likely
        if previous and not _is_break(sheet, previous, movement, usual_gap, indents):
            movement.section = previous.section
        else:
            movement.section = _new_section(sheet, previous, movements[index : index + 8])
        previous, last_likely = movement, movement if movement.likelihood > LIKELY else last_likely


def _is_total(sheet: Sheet, doubtful: Movement | None, before: Movement) -> bool:
    """Return whether a doubtful movement is passed over when sections are found, since it begins none of its own."""
    if doubtful is None or doubtful is before:
        return False
    return doubtful.section is before.section or names_a_sum(sheet, doubtful.figure)


def _widest_gap(sheet: Sheet, upper: int, lower: int) -> float:
    return max((sheet.gap_above(at) or 0 for at in range(upper + 1, lower + 1)), default=0)


def _is_break(sheet: Sheet, upper: Movement, lower: Movement, usual_gap: float, indents: Counter[int]) -> bool:
    if upper.figure.page != lower.figure.page or upper.lane != lower.lane:
        return True
    between = [lower.beside(sheet, at) for at in range(upper.at + 1, lower.at)]
    between = [
        pieces for pieces in between if pieces and not (pieces[0].formats and not any(piece.number for piece in pieces))
    ]
    if between and _widest_gap(sheet, upper.at, lower.at) > 1.3 * usual_gap + 0.35:
        return True
    left = min(lower.beside(sheet)[0].x0, upper.beside(sheet)[0].x0)
    for pieces in between:
        has_total = any(
            piece.number
            and piece.is_alone
            and max(piece.overlap(*span_of([each.figure])) for each in (upper, lower)) > 0
            for piece in pieces
        )
        is_header = len(pieces) > 1 and any(
            has_letters(one) and one.overlap(*span_of([lower.figure])) > 0 for one in pieces
        )
        is_title = has_letters(pieces[0]) and pieces[0].x0 < left + sheet.height and indents[round(pieces[0].x0)] < 2
        if has_total or is_header or is_title:
            return True
    return False


def _new_section(sheet: Sheet, previous: Movement | None, first_rows: Sequence[Movement]) -> Section:
    first = first_rows[0]
    after = previous.at if previous and previous.at < first.at else -1
    header = find_header(sheet, first.at, after, _columns(sheet, first_rows), first.lane)
    section = Section(header or (previous.section.header if previous else None), header is not None)
    if previous and previous.at >= first.at:  # A later lane goes on where the one before it ended.
        section.side = previous.section.side
        return section
    top = header.lines.start if header else first.at
    lines = [at for at in range(max(after + 1, top - 3), first.at) if sheet.lines[at].page.number == first.figure.page]
    for at in lines:
        pieces = first.beside(sheet, at)
        pieces = (
            pieces[1:] if len(pieces) > 2 and pieces[0].formats and "total" in sheet.tags(pieces[1].text) else pieces
        )
        is_header = header is not None and at in header.lines
        amounts = [piece for piece in pieces if is_amount(sheet, piece)]
        if pieces and has_letters(pieces[0]) and len(pieces[0].words) <= TITLE_WORDS:
            is_total = (
                bool(amounts)
                and bool(previous)
                and (
                    at == after + 1
                    or (
                        "total" in sheet.tags(pieces[0].text)
                        and not (at == first.at - 1 and at > after + 1 and _has_amount(sheet, at - 1))
                    )
                )
            )
            section.titles += [at] if not (is_header or is_total) else []
            names = [piece.text for piece in pieces[: 2 if is_header else 1] if piece.x1 < first.figure.x0 - 100]
            sides = [side_named(sheet, name) for name in names if not is_total]
            section.side = next(filter(None, sides), section.side)
    if previous and section.side == previous.section.side and previous.figure.page < first.figure.page:
        section.side = 0  # It goes on from the page before, and its repeated title is no second witness.
    return section


def _has_amount(sheet: Sheet, at: int) -> bool:
    return any(is_amount(sheet, piece) and piece.is_alone for piece in sheet.pieces[at])


def _columns(sheet: Sheet, rows: Sequence[Movement]) -> list[Span]:
    """Return the spans of the first row's amount, and of the other cells that show where its columns are."""
    first = rows[0]
    amounts = [row.figure for row in rows if sheet.column_of[row.figure] == sheet.column_of[first.figure]]
    others = [piece for piece in first.beside(sheet) if piece is not first.figure and piece.starts_phrase]
    return [span_of(amounts), *((piece.x0, piece.x1) for piece in others)]
