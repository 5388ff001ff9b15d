"""Join each figure to the sign and the currency that are set apart from it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from ..notation.currencies import currencies_of
from ..notation.signs import LETTER_SIGNS, side_of_mark
from .pieces import Piece, plain_text

SIGNS = {"-": "-", "+": "+", "(-)": "-", "(+)": "+"}
_BRACKETED = ("(-)", "(+)")
NEAR_LINES = 12
"""A dash that lines up with a figure within this many lines stands for an empty cell, and is no minus."""
DASH_REACH = 9
"""A minus stands at most this many text heights from its figure."""
TOUCHING = 1.2
"""A dash within this many text heights after a figure is its own, even if another figure follows."""


def with_marks(lines: Sequence[list[Piece]]) -> list[list[Piece]]:
    """Return the lines with each such mark as part of its figure."""
    joined = [_joined(lines, at) if len(pieces) > 1 else pieces for at, pieces in enumerate(lines)]
    for upper, lower in pairwise(joined):
        _join_mark_below(upper, lower)
    return [[_without_filler(piece, joined) for piece in pieces] for pieces in joined]


def _without_filler(figure: Piece, lines: Sequence[list[Piece]]) -> Piece:
    """Take from a figure the dash before it, if that fills an empty cell, as it does on the lines around."""
    dash, *rest = figure.words
    if not (figure.number and rest and dash.text == "-" and figure.text.startswith("- ")):
        return figure
    near = (piece for line in lines[max(figure.at - NEAR_LINES, 0) : figure.at + NEAR_LINES] for piece in line)
    if not any(piece.text == "-" and piece.is_alone and abs(piece.x0 - dash.x0) < 1 for piece in near):
        return figure
    number = figure.number._replace(form=figure.number.form.removeprefix("-"))
    return replace(figure, words=tuple(rest), text=figure.text[2:], x0=rest[0].x0, number=number, set_apart=(dash,))


def _join_mark_below(upper: list[Piece], lower: list[Piece]) -> None:
    """Join a mark such as CR that stands flush under its figure."""
    for mark in [each for each in lower if each.is_alone and each.text.casefold() in LETTER_SIGNS]:
        for at, figure in enumerate(upper):
            is_under = (
                abs(figure.x1 - mark.x1) < figure.height and 0 < mark.middle - figure.middle < 1.8 * figure.height
            )
            if figure.number and figure.sign_form == "bare" and is_under:
                upper[at] = replace(_with_mark(figure, mark), set_apart=(*figure.set_apart, *mark.words))
                lower.remove(mark)
                break


def _joined(lines: Sequence[list[Piece]], at: int) -> list[Piece]:
    pieces = _with_leading_marks(lines[at])
    for join in (_join_currency, _join_sign, _join_currency):
        index = 0
        while index < len(pieces):
            piece = pieces[index]
            is_mark = piece.is_text and len(piece.text) <= 4 and (piece.is_alone or plain_text(piece) in _BRACKETED)
            if is_mark and join(pieces, index, lines):
                del pieces[index]
            else:
                index += 1
    return pieces


def _with_leading_marks(line: Sequence[Piece]) -> list[Piece]:
    """Return the line with one piece for each phrase such as "CR 30.00", whose text then has the mark last."""
    pieces = list(line)
    for mark, figure in pairwise(line):
        is_a_phrase = mark.starts_phrase and not mark.ends_phrase and figure.ends_phrase
        if is_a_phrase and mark.text.casefold() in LETTER_SIGNS and _is_bare_amount(figure):
            marked = _with_mark(figure, mark)
            pieces[pieces.index(figure)] = replace(marked, words=(*mark.words, *figure.words), starts_phrase=True)
            pieces.remove(mark)
    return pieces


def _is_bare_amount(piece: Piece) -> bool:
    return piece.number is not None and piece.sign_form == "bare" and not piece.text.isdigit()


def _with_mark(figure: Piece, mark: Piece) -> Piece:
    """Return the figure as if this mark followed it."""
    assert figure.number
    number = figure.number._replace(form=f"{figure.number.form} {mark.text}")
    return replace(figure, text=f"{figure.text} {mark.text}", number=number, formats=())


def _neighbours(pieces: Sequence[Piece], index: int) -> list[int]:
    """Return the indexes of the figures on either side of a piece, the nearer first."""
    beside = [at for at in (index - 1, index + 1) if 0 <= at < len(pieces) and pieces[at].number]
    return sorted(beside, key=lambda at: -pieces[at].overlap(pieces[index].x0, pieces[index].x1))


def _join_currency(pieces: list[Piece], index: int, _: Sequence[list[Piece]]) -> bool:
    mark = pieces[index]
    owners = [at for at in _neighbours(pieces, index) if not pieces[at].symbol and not pieces[at].formats]
    if not owners or not currencies_of(mark.text):
        return False
    # A dollar or pound sign at the left edge of its cell is nearer to the figure before it, and is not that one's.
    at = max(owners) if mark.text[-1] in "$£" else owners[0]
    pieces[at] = replace(pieces[at], symbol=mark.text, set_apart=(*pieces[at].set_apart, *mark.words))
    return True


def _join_sign(pieces: list[Piece], index: int, lines: Sequence[list[Piece]]) -> bool:
    mark = pieces[index]
    sign = SIGNS.get(plain_text(mark))
    owners = [at for at in _neighbours(pieces, index) if pieces[at].sign_form == "bare"]
    owners = [at for at in owners if pieces[at].is_alone or not mark.is_alone]
    if sign is None:
        owners = [at for at in owners if side_of_mark(mark.text) and (at < index or not _follows_figure(pieces, index))]
        owners.sort()
    elif plain_text(mark) == "-":
        owners = [at for at in owners if _is_minus_of(mark, pieces[at], lines)]
    if not owners:
        return False
    figure = pieces[owners[0]]
    assert figure.number
    if sign is None:
        form, text = f"{figure.number.form} {mark.text}", f"{figure.text} {mark.text}"
    elif owners[0] < index:
        form, text = f"{figure.number.form}{sign}", f"{figure.text} {sign}"
    else:
        form, text = f"{sign}{figure.number.form}", f"{sign} {figure.text}"
    words = tuple(sorted((*figure.words, *mark.words), key=lambda word: word.x0))
    pieces[owners[0]] = replace(figure, words=words, text=text, number=figure.number._replace(form=form), formats=())
    pieces[owners[0]].ends_phrase |= mark.ends_phrase
    return True


def _follows_figure(pieces: Sequence[Piece], index: int) -> bool:
    return index > 0 and pieces[index - 1].number is not None and not pieces[index - 1].text.isdigit()


def _is_minus_of(dash: Piece, figure: Piece, lines: Sequence[list[Piece]]) -> bool:
    gap = -figure.overlap(dash.x0, dash.x1) / figure.height
    if gap < TOUCHING:
        return True
    near = (piece for line in lines[max(dash.at - NEAR_LINES, 0) : dash.at + NEAR_LINES] for piece in line)
    level = [piece for piece in near if piece.page == dash.page and piece.overlap(dash.x0, dash.x1) > 0]
    if any(plain_text(piece) == "+" for piece in level):
        return True
    numbers = (piece for piece in level if piece.is_alone and (piece.number or piece.text.endswith("%")))
    in_cells = any(piece.overlap(figure.x0, figure.x1) < 0 for piece in numbers)
    return gap < DASH_REACH and not in_cells and not _fills_a_cell(dash, lines[dash.at])


def _fills_a_cell(dash: Piece, line: Sequence[Piece]) -> bool:
    """Return whether the dash stands about as far from the figures on both sides, as a column of its own would."""
    gaps = [-line[at].overlap(dash.x0, dash.x1) for at in _neighbours(line, line.index(dash))]
    return len(gaps) == 2 and gaps[1] < 2 * gaps[0] and gaps[0] > 3 * dash.height
