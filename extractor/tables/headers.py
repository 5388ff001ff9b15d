"""Find the header over a run of rows, and the heading of each of its columns."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet, has_letters, is_amount
from ..layout.lines import text_of

HEADING_WORDS = 7
STACK_GAP = 0.65
"""The lines of a stacked heading are at most this many text heights apart."""
REACH = 14
"""A header is among this many lines above its first row."""
_CONCEPTS = frozenset({"date", "description", "amount", "balance", "in", "out", "reference", "value", "booking"})
_ONLY_SIDES = ("in", "out", "payment", "deal", "total", "subtotal", "amount", "continued", "paid", "card")

Span = tuple[float, float]


class Heading(NamedTuple):
    pieces: tuple[Piece, ...]
    """These are its lines from the top down."""

    @property
    def text(self) -> str:
        return " ".join(piece.text for piece in self.pieces)

    @property
    def span(self) -> Span:
        return min(piece.x0 for piece in self.pieces), max(piece.x1 for piece in self.pieces)


class Header(NamedTuple):
    headings: tuple[Heading, ...]
    lines: range

    def __hash__(self) -> int:
        return self.lines.start

    def over(self, span: Span, reach: float = 0) -> Heading | None:
        """Return the heading that overlaps a column most, or that ends within `reach` of it."""
        best = max(self.headings, key=lambda heading: overlap(heading.span, span))
        return best if overlap(best.span, span) > -reach else None


def overlap(one: Span, other: Span) -> float:
    return min(one[1], other[1]) - max(one[0], other[0])


def span_of(pieces: Sequence[Piece]) -> Span:
    return min(piece.x0 for piece in pieces), max(piece.x1 for piece in pieces)


def usual_span(pieces: Sequence[Piece]) -> Span:
    """Return the span of the narrower half of a column's pieces, which leaves out any that run into other columns."""
    return span_of(sorted(pieces, key=lambda piece: piece.x1 - piece.x0)[: len(pieces) // 2 + 1])


def side_named(sheet: Sheet, text: str) -> int:
    """Return 1 if a heading or title names money in and nothing else, -1 for money out, and otherwise 0."""
    meaning = sheet.meaning(text)
    if meaning.unknown > 2 or not meaning.concepts.issubset(_ONLY_SIDES):
        return 0
    return meaning.has("in") - meaning.has("out")


def find_header(sheet: Sheet, first: int, after: int, columns: Sequence[Span], lane: Span) -> Header | None:
    """Return the header between line `after` and a row on line `first`. `columns` begin with the amount's."""
    page = sheet.lines[first].page
    lines = [at for at in range(first - 1, max(after, first - 1 - REACH), -1) if sheet.lines[at].page is page]
    headers = [
        header
        for at in lines
        if len(_cells(sheet, at, lane, columns)) > 1 and (header := _stacked(sheet, at, lines, lane, columns))
    ]
    best = max(headers, key=lambda header: _fit(sheet, header, columns) - (first - header.lines.stop) / 4, default=None)
    return best if best and _fit(sheet, best, columns) >= min(len(columns), 3) + 0.5 else None


def _cells(sheet: Sheet, at: int, lane: Span, columns: Sequence[Span]) -> list[Piece]:
    """Return the pieces of a line that may be headings. It has none if a figure or a date stands among them."""
    pieces = [piece for piece in sheet.pieces[at] if overlap((piece.x0, piece.x1), lane) > 0]
    texts = [part for piece in pieces if has_letters(piece) for part in _parted(piece, columns, sheet.slack)]
    texts = [piece for piece in texts if len(piece.words) <= HEADING_WORDS and sum(map(str.isdigit, piece.text)) < 5]
    figures = [piece for piece in pieces if piece.formats or is_amount(sheet, piece)]
    if figures:  # A side panel may print one on the same line.
        texts = [piece for piece in texts if piece.x1 < figures[0].x0][:-1]
        return texts if len(texts) > 2 else []
    return texts


def _parted(piece: Piece, columns: Sequence[Span], slack: int) -> Iterator[Piece]:
    """Yield the headings in a phrase. Two that nearly touch are parted where one lines up with its own column."""
    words, start = piece.words, 0
    for end in range(1, len(words) + 1):
        is_cut = (
            end < len(words)
            and len(words) <= HEADING_WORDS
            and (
                any(
                    abs(words[end].x0 - left) <= slack / 2 or abs(words[end - 1].x1 - right) <= slack / 2
                    for left, right in columns
                )
                and sum(piece.overlap(*column) > 0 for column in columns) > 1
            )
        )
        if is_cut or end == len(words):
            own = words[start:end]
            yield (
                piece
                if len(own) == len(words)
                else replace(piece, words=own, text=text_of(own), x0=own[0].x0, x1=own[-1].x1)
            )
            start = end


def _stacked(sheet: Sheet, at: int, allowed: Sequence[int], lane: Span, columns: Sequence[Span]) -> Header:
    """Return the header whose fullest line this is, with the headings' further lines above and below it."""
    stacks = [[piece] for piece in _cells(sheet, at, lane, columns)]
    first = last = at
    for step in (-1, 1):
        for other in (at + step, at + 2 * step, at + 3 * step):
            gap = sheet.gap_above(max(other, other - step))
            cells = (
                _cells(sheet, other, lane, columns) if other in allowed and gap is not None and gap < STACK_GAP else []
            )
            owners = [[stack for stack in stacks if overlap(span_of(stack), (one.x0, one.x1)) > 0] for one in cells]
            is_title = len(cells) == 1 and cells[0].x0 < stacks[0][0].x1 and (step < 0 or len(cells[0].words) > 2)
            if not cells or any(len(each) > 1 for each in owners) or (is_title and gap is not None and gap > 0.3):
                break
            for cell, owner in zip(cells, owners, strict=True):
                if owner:
                    owner[0].append(cell)
                else:
                    stacks.append([cell])
            first, last = min(first, other), max(last, other)
    headings = (Heading(tuple(sorted(stack, key=lambda piece: piece.at))) for stack in stacks)
    return Header(tuple(sorted(headings, key=lambda heading: heading.span)), range(first, last + 1))


def _fit(sheet: Sheet, header: Header, columns: Sequence[Span]) -> float:
    """Count the columns that have a heading of their own, and the headings that name what columns usually hold."""
    over = [header.over(column, 2 * sheet.height) for column in columns]
    known = sum(not _CONCEPTS.isdisjoint(sheet.meaning(heading.text).concepts) for heading in header.headings)
    is_labels = any(heading.text.endswith(":") for heading in header.headings)
    return len(set(over) - {None}) + (1 if over[0] else -1) + known - 2 * is_labels
