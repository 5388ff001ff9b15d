"""Spoil a drawing so that it no longer adds up. The expected rows and fields stay as they were.

Each function raises ValueError if the drawing has nothing that it could spoil.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from random import Random
from typing import TypeVar

from .marks import Drawing, Mark, Role, Text

T = TypeVar("T")
TOUCHING = 0.01  # points: edges this close are one edge, whatever floats make of them
UNLIKE_DIGITS = r"(\d)(?!\1)(?=\d)"


def change_digit(drawing: Drawing, rng: Random) -> Drawing:
    """Change one digit of an amount, a balance or a total."""
    number, figure = _figure(drawing, rng, r"\d")
    places = [index for index, character in enumerate(figure.text) if character.isdigit()]
    place = rng.choice(places)
    # A leading zero could be refused for its form, which would prove nothing about the checks.
    allowed = "123456789" if place == places[0] else "0123456789"
    digit = rng.choice(allowed.replace(figure.text[place], ""))
    return _reprinted(drawing, number, figure, figure.text[:place] + digit + figure.text[place + 1 :])


def swap_digits(drawing: Drawing, rng: Random) -> Drawing:
    """Transpose two digits of a figure, as a typist does."""
    number, figure = _figure(drawing, rng, UNLIKE_DIGITS)
    at = rng.choice([match.start() for match in re.finditer(UNLIKE_DIGITS, figure.text)])
    text = figure.text
    return _reprinted(drawing, number, figure, text[:at] + text[at + 1] + text[at] + text[at + 2 :])


def flip_sign(drawing: Drawing, rng: Random) -> Drawing:
    """Give a row's amount the opposite mark, take its sign away, or give it a minus."""
    number, figure = _figure(drawing, rng, "[1-9]", role="amount")
    for mark, opposite in (("Dr", "Cr"), ("Cr", "Dr"), ("+", "-")):
        if figure.text.endswith(mark):
            return _reprinted(drawing, number, figure, figure.text.removesuffix(mark) + opposite)
    bare = re.sub(r"[-−()]| ?(?<![A-Z])[A-Z]{1,2}$", "", figure.text)
    return _reprinted(drawing, number, figure, bare if bare != figure.text else "-" + bare.lstrip("+"))


def drop_row(drawing: Drawing, rng: Random) -> Drawing:
    """Erase one row's text. Its rules stay, so that a grid is still a grid."""
    number, row = _choose(rng, _placed_rows(drawing), "row")
    marks = drawing.pages[number].marks
    return _with_marks(drawing, number, (mark for mark in marks if mark.row != row or not isinstance(mark, Text)))


def double_row(drawing: Drawing, rng: Random) -> Drawing:
    """Print one row twice. What is below it moves down, and the page grows by as much."""
    number, row = _choose(rng, _placed_rows(drawing), "row")
    page = drawing.pages[number]
    own = [mark for mark in page.marks if mark.row == row]
    bottom = max(mark.span[1] for mark in own)
    height = bottom - min(mark.span[0] for mark in own)
    marks: list[Mark] = []
    for mark in page.marks:
        marks.append(replace(mark, y=mark.y + height) if mark.span[1] > bottom + TOUCHING else mark)
        if mark is own[-1]:
            marks += [replace(copy, y=copy.y + height) for copy in own]
    return _with_marks(drawing, number, marks, growth=height)


def drop_cancelling_pair(drawing: Drawing, rng: Random) -> Drawing:
    """Print what is left when a payment and its refund are lost: money in and out are too high by the same amount."""
    sums = []
    amounts = [Decimal(row["amount"]) for row in drawing.rows]
    for name, sign in (("money in", 1), ("money out", -1)):
        wanted = re.sub(r"\D", "", str(sum(amount for amount in amounts if amount * sign > 0)))
        totals = [(at, mark) for at, page in enumerate(drawing.pages) for mark in page.marks if isinstance(mark, Text)]
        found = [(at, mark) for at, mark in totals if mark.role == "total" and re.sub(r"\D", "", mark.text) == wanted]
        sums.append(_choose(rng, found if len(found) == 1 else [], f"single print of its {name}"))
    digits = [[at for at, character in enumerate(figure.text) if character.isdigit()][::-1] for _, figure in sums]
    places = [
        pair
        for pair in zip(*digits, strict=False)
        if all(f.text[at] < "9" for (_, f), at in zip(sums, pair, strict=True))
    ]
    for (number, figure), at in zip(sums, _choose(rng, places, "digit to raise"), strict=True):
        drawing = _reprinted(
            drawing, number, figure, f"{figure.text[:at]}{int(figure.text[at]) + 1}{figure.text[at + 1 :]}"
        )
    return drawing


def drop_page(drawing: Drawing, rng: Random) -> Drawing:
    """Leave out a page with rows. An only page is blanked, since a PDF needs one.

    In a file of several accounts or invoices, the page holds part of one: losing a whole
    one would leave the others true.
    """
    pages_of = defaultdict(set)
    for number, row in _placed_rows(drawing):
        pages_of[document_of(drawing.rows[row])].add(number)
    shared = [pages for pages in pages_of.values() if len(pages) > 1 or len(drawing.documents) == 1]
    number = _choose(rng, sorted({number for pages in shared for number in pages}), "page whose loss would show")
    if len(drawing.pages) == 1:
        return _with_marks(drawing, number, ())
    return replace(drawing, pages=drawing.pages[:number] + drawing.pages[number + 1 :])


def without_counts(drawing: Drawing) -> Drawing:
    """Keep the printed counts of rows from being spoiled. They are no money, and `learn` does not read them."""

    def spared(mark: Mark) -> Mark:
        return replace(mark, role=None) if isinstance(mark, Text) and mark.text.isdigit() else mark

    pages = (replace(page, marks=tuple(map(spared, page.marks))) for page in drawing.pages)
    return replace(drawing, pages=tuple(pages))


def _figure(drawing: Drawing, rng: Random, pattern: str, role: Role | None = None) -> tuple[int, Text]:
    """A figure that holds the pattern, with its page's index. The role is chosen first, since totals are few."""
    figures = defaultdict(list)
    for number, page in enumerate(drawing.pages):
        for mark in page.marks:
            if isinstance(mark, Text) and mark.role and role in (None, mark.role) and re.search(pattern, mark.text):
                figures[mark.role].append((number, mark))
    return rng.choice(_choose(rng, list(figures.values()), "such figure"))


def _reprinted(drawing: Drawing, number: int, figure: Text, text: str) -> Drawing:
    marks = drawing.pages[number].marks
    return _with_marks(drawing, number, (replace(figure, text=text) if mark is figure else mark for mark in marks))


def document_of(row: Mapping[str, str]) -> str | None:
    """The account or invoice that an expected row belongs to."""
    return row.get("account") or row.get("number")


def _placed_rows(drawing: Drawing) -> list[tuple[int, int]]:
    """The page index and row index of every printed row."""
    return sorted(
        {
            (number, mark.row)
            for number, page in enumerate(drawing.pages)
            for mark in page.marks
            if isinstance(mark, Text) and mark.row is not None
        }
    )


def _choose(rng: Random, candidates: Sequence[T], what: str) -> T:
    if not candidates:
        raise ValueError(f"the drawing has no {what}")
    return rng.choice(candidates)


def _with_marks(drawing: Drawing, number: int, marks: Iterable[Mark], growth: float = 0) -> Drawing:
    pages = list(drawing.pages)
    pages[number] = replace(pages[number], marks=tuple(marks), height=pages[number].height + growth)
    return replace(drawing, pages=tuple(pages))
