"""Score each figure for each role that it may have on a statement."""

from collections.abc import Mapping
from typing import NamedTuple

from ..judgement.looks import figure_looks
from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet
from ..judgement.trees import Models, Odds, model
from .arithmetic import context_features

ROLES = ("other", "row", "fee", "balance", "opening", "closing", "carried", "total")
"""A fee adds to the row on its line. A balance is a row's own, and a carried figure is one between rows."""


class Scores(NamedTuple):
    by_looks: Mapping[Piece, Odds]
    """These say what a figure claims to be. A misprinted total still looks like a total."""
    final: Mapping[Piece, Odds]
    """These also weigh the sums, and the looks of the figure's neighbours."""


def score_figures(sheet: Sheet, models: Models = model) -> Scores:
    looks = figure_looks(sheet)
    by_looks = dict(zip(sheet.figures, models("statement-looks").odds(list(looks.values())), strict=True))
    context = context_features(sheet, by_looks)
    final = models("statement-figures").odds([looks[figure] | context[figure] for figure in sheet.figures])
    return Scores(by_looks, dict(zip(sheet.figures, final, strict=True)))
