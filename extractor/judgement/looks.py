"""The features of how a figure looks: its form, its line, its column and its labels. No sum enters here."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from .pieces import Piece
from .sheet import Sheet, has_letters, is_amount, wording
from .trees import Features

FAR = 99
"""This distance stands for one that cannot be measured, such as to a line on another page."""
WINDOW = 4
"""A figure's neighbourhood has this many figures of its column on each side."""
HEADING_LINES = 60
TITLE_LINES = 4
"""A section's title is among this many lines above its headings or its first figure."""


_NAMED_FIGURES: dict[str, Sequence[Sequence[str]]] = {
    "opening": [("balance",), ("start",)],
    "closing": [("balance",), ("end",)],
    "any balance": [("balance", "carried")],
    "any sum": [("total", "subtotal", "net")],
    "a checked figure": [("balance", "carried", "total", "subtotal")],
}
"""A label names each of these if it has one concept of every group."""


class LineLook(NamedTuple):
    """What a line has, as far as it shows whether the line is a row."""

    is_dated: bool
    """It has a date that stands in a column of dates."""
    amounts: int
    words: int
    indent: float
    """This is where its first words begin, or -1 if it has none."""


def figure_looks(sheet: Sheet) -> dict[Piece, Features]:
    lines = [line_look(sheet, at) for at in range(len(sheet.lines))]
    usual = _usual_indent(lines)
    found = {}
    for column in sheet.figure_columns:
        whole = _shares(sheet, "column", column, lines) | {"column length": len(column) / len(sheet.figures)}
        over: Features = {}
        for index, figure in enumerate(column):
            if index == 0 or not _runs_on(sheet, lines, column[index - 1], figure):
                over, start = _over_run(sheet, lines, figure), index
            found[figure] = {
                **_own(sheet, figure),
                **_of_line(sheet, lines, figure, usual),
                **_of_neighbours(sheet, lines, column, index),
                **_of_labels(sheet, lines, figure),
                **whole,
                **over,
                "place in run": min(index - start, 8),
            }
    return {figure: found[figure] for figure in sheet.figures}


def line_look(sheet: Sheet, at: int) -> LineLook:
    pieces = sheet.pieces[at]
    texts = [piece for piece in pieces if has_letters(piece)]
    return LineLook(
        any(
            len(sheet.date_columns[sheet.date_column_of[each]]) > 1 and each.starts_phrase
            for each in pieces
            if each.formats
        ),
        sum(is_amount(sheet, piece) and piece.ends_phrase and not piece.formats for piece in pieces),
        sum(len(piece.text.split()) for piece in texts),
        texts[0].x0 if texts else -1,
    )


def tagged(prefix: str, sheet: Sheet, text: str) -> Features:
    """Return a feature for each concept and topic of a text, and for how much of it is unknown."""
    if not text:
        return {}
    meaning = sheet.meaning(text)
    features: Features = {f"{prefix}: {tag}": 1 for tag in sheet.tags(text)}
    for name, needs in _NAMED_FIGURES.items():
        if all(meaning.has(*each) for each in needs) and not meaning.has("aside", "lookalike"):
            features[f"{prefix} names {name}"] = 1 + (meaning.unknown < 2)
    return features | {f"{prefix} unknown": min(meaning.unknown, 6) + 1, f"{prefix} known": len(meaning.entries)}


def capitals(text: str) -> float:
    letters = [char for char in text if char.lower() != char.upper()]
    return sum(map(str.isupper, letters)) / len(letters) if letters else -1


def mean(values: Iterable[float], default: float = -1) -> float:
    listed = list(values)
    return sum(listed) / len(listed) if listed else default


def _usual_indent(lines: Sequence[LineLook]) -> float:
    indents = Counter(round(line.indent) for line in lines if line.is_dated and line.amounts and line.words)
    return indents.most_common(1)[0][0] if indents else -FAR * 10


def _own(sheet: Sheet, figure: Piece) -> Features:
    assert figure.number
    page = sheet.lines[figure.at].page
    digits = figure.number.digits
    return {
        f"form {figure.sign_form}": 1,
        "has currency": bool(figure.symbol),
        "has code": len(figure.symbol) == 3,
        "has usual decimals": is_amount(sheet, figure),
        "currency has decimals": sheet.style.decimals > 0,
        "is digits only": digits.isdigit() and figure not in sheet.short_amounts,
        "ungrouped digits": len(re.split(r"\D", digits)[0]),
        "is zero": not figure.size,
        "may be date": bool(figure.formats),
        "starts phrase": figure.starts_phrase,
        "ends phrase": figure.ends_phrase,
        "type size": figure.height / sheet.height,
        "across": figure.x1 / page.width,
        "down": figure.middle / page.height,
        "is on first page": figure.page == sheet.page_numbers[0],
        "is on last page": figure.page == sheet.page_numbers[-1],
        "through document": figure.at / len(sheet.lines),
    }


def _of_line(sheet: Sheet, lines: Sequence[LineLook], figure: Piece, usual: float) -> Features:
    pieces, look = sheet.pieces[figure.at], lines[figure.at]
    index = pieces.index(figure)
    before, after = pieces[:index], pieces[index + 1 :]
    dates = [
        len(sheet.date_columns[sheet.date_column_of[each]]) for each in pieces if each.formats and each is not figure
    ]
    text = next((piece for piece in reversed(before) if has_letters(piece)), None)
    features: Features = {
        "is dated": look.is_dated,
        "date column length": min(max(dates, default=0), 12),
        "begins with date": bool(before and before[0].formats),
        "dates before": sum(bool(piece.formats) for piece in before),
        "dates after": sum(bool(piece.formats) for piece in after),
        "follows date": bool(before and before[-1].formats),
        "amounts before": sum(is_amount(sheet, piece) for piece in before),
        "amounts after": sum(is_amount(sheet, piece) for piece in after),
        "zeros beside": sum(piece.number is not None and not piece.size for piece in (*before, *after)),
        "words before": sum(len(piece.text.split()) for piece in before if piece.is_text),
        "words after": sum(len(piece.text.split()) for piece in after if piece.is_text),
        "pieces": len(pieces),
        "has percentage": "%" in sheet.lines[figure.at].text,
        "space before": (figure.x0 - before[-1].x1) / sheet.height if before else FAR,
        "space after": (after[0].x0 - figure.x1) / sheet.height if after else FAR,
        "indent from usual": max(min((look.indent - usual) / sheet.height, FAR), -FAR) if look.words else -FAR - 1,
        "capitals": capitals(text.text) if text else -1,
        "label has colon": bool(text and text.text.endswith(":")),
        "label has digits": bool(text and re.search(r"\d", text.text)),
        "wording repeats": min(sheet.wordings[wording(sheet.lines[figure.at])], 5) if look.words else 0,
        "gap above": _or_far(sheet.gap_above(figure.at)),
        "gap below": _or_far(sheet.gap_above(figure.at + 1)),
        "lines to date above": _lines_to_date(lines, range(figure.at - 1, max(figure.at - 9, -1), -1)),
        "lines to date below": _lines_to_date(lines, range(figure.at + 1, min(figure.at + 9, len(lines)))),
    }
    for name, at in (("line above", figure.at - 1), ("line below", figure.at + 1)):
        if 0 <= at < len(lines):
            other = lines[at]
            features |= {
                f"{name} dated": other.is_dated,
                f"{name} amounts": other.amounts,
                f"{name} words": other.words,
            }
    return features


def _or_far(gap: float | None) -> float:
    return FAR if gap is None else gap


def _lines_to_date(lines: Sequence[LineLook], indexes: range) -> int:
    """Return how far off the next date is whose line has no amount, unless a dated amount comes first."""
    for distance, at in enumerate(indexes, 1):
        if lines[at].is_dated:
            return -distance if lines[at].amounts else distance
    return FAR


def _of_neighbours(sheet: Sheet, lines: Sequence[LineLook], column: Sequence[Piece], index: int) -> Features:
    figure = column[index]
    near = [each for each in column[max(index - WINDOW, 0) : index + WINDOW + 1] if abs(each.at - figure.at) < 25]
    features = _shares(sheet, "near", near, lines) | {"near count": len(near)}
    features["size among near"] = math.log((float(figure.size) + 1) / (mean(float(each.size) for each in near) + 1))
    features["currency like near"] = mean(each.symbol == figure.symbol for each in near)
    for name, at in (("previous", index - 1), ("next", index + 1)):
        other = column[at] if 0 <= at < len(column) else None
        if other is None or other.page != figure.page:
            features[f"{name} distance"] = FAR + (other is None)
            continue
        own, look = lines[figure.at], lines[other.at]
        features |= {
            f"{name} distance": abs(other.middle - figure.middle) / sheet.height,
            f"{name} lines between": abs(other.at - figure.at),
            f"{name} dated": look.is_dated,
            f"{name} amounts": look.amounts - own.amounts,
            f"{name} indent": (look.indent - own.indent) / sheet.height if look.words and own.words else FAR,
            f"{name} type size": other.height / figure.height,
        }
    return features


def _shares(sheet: Sheet, prefix: str, figures: Sequence[Piece], lines: Sequence[LineLook]) -> Features:
    sizes = [math.log(float(figure.size) + 1) for figure in figures]
    return {
        f"{prefix} dated": mean(lines[figure.at].is_dated for figure in figures),
        f"{prefix} with words": mean(lines[figure.at].words > 0 for figure in figures),
        f"{prefix} amounts on line": mean(lines[figure.at].amounts for figure in figures),
        f"{prefix} alone": mean(figure.is_alone for figure in figures),
        f"{prefix} signed": mean(figure.sign_form != "bare" for figure in figures),
        f"{prefix} zeros": mean(not figure.size for figure in figures),
        f"{prefix} digits only": mean(
            figure.text.isdigit() and figure not in sheet.short_amounts for figure in figures
        ),
        f"{prefix} may be dates": mean(bool(figure.formats) for figure in figures),
        f"{prefix} unsteadiness": mean(abs(one - other) for one, other in pairwise(sizes)),
    }


def _of_labels(sheet: Sheet, lines: Sequence[LineLook], figure: Piece) -> Features:
    before = sheet.label_before(figure)
    features = tagged("before", sheet, before) | tagged("after", sheet, sheet.label_after(figure))
    if not (before and lines[figure.at].is_dated):
        features |= tagged("above", sheet, sheet.label_above(figure))
    if not lines[figure.at].words:
        under = next(sheet.below(figure, 2), None)
        features |= tagged("under", sheet, under.text if under and under.is_text else "")
    return features


def _runs_on(sheet: Sheet, lines: Sequence[LineLook], upper: Piece, lower: Piece) -> bool:
    """Return whether two figures of a column are in one table: on one page, with no headings or wide gap between."""
    if upper.page != lower.page:
        return False
    for at in range(upper.at + 1, lower.at + 1):
        is_heading = not lines[at].amounts and any(
            has_letters(piece) and piece.overlap(lower.x0, lower.x1) > 0 and len(piece.words) < 5
            for piece in sheet.pieces[at]
        )
        if is_heading or _or_far(sheet.gap_above(at)) > 2.2:
            return False
    return True


def _over_run(sheet: Sheet, lines: Sequence[LineLook], first: Piece) -> Features:
    """Return the features of the heading over a run of figures, and of the title over that."""
    texts = (piece for piece in sheet.above(first, HEADING_LINES) if has_letters(piece) and not lines[piece.at].amounts)
    heading = next((piece for piece in texts if len(piece.words) < 6), None)
    if heading and any(
        not lines[at].is_dated and _or_far(sheet.gap_above(at)) > 4 for at in range(heading.at + 1, first.at + 1)
    ):
        heading = None
    top = heading.at if heading and len(sheet.pieces[heading.at]) > 1 else first.at
    above = [
        at for at in range(top - 1, max(top - 1 - TITLE_LINES, -1), -1) if lines[at].words and not lines[at].is_dated
    ]
    titles = [at for at in above if len(sheet.pieces[at]) <= 2 and not lines[at].amounts and lines[at].words <= 8]
    features: Features = {}
    if heading:
        features = tagged("heading", sheet, f"{sheet.label_above(heading)} {heading.text}".strip())
        features |= {"heading cells": len(sheet.pieces[heading.at]), "heading distance": first.at - heading.at}
        features["header repeats"] = min(sheet.wordings[wording(sheet.lines[heading.at])], 4)
    for at in titles[:1]:
        features |= tagged("title", sheet, " ".join(piece.text for piece in sheet.pieces[at] if piece.is_text))
    return features
