"""Score each figure for each role that it may have on a statement."""

from ..judgement.looks import figure_looks
from ..judgement.scores import Scores
from ..judgement.sheet import Sheet
from ..judgement.trees import Models, model
from .arithmetic import context_features

ROLES = ("other", "row", "fee", "balance", "opening", "closing", "carried", "total")
"""A fee adds to the row on its line. A balance is a row's own, and a carried figure is one between rows."""


def score_figures(sheet: Sheet, models: Models = model) -> Scores:
    looks = figure_looks(sheet)
    by_looks = dict(zip(sheet.figures, models("statement-looks").odds(list(looks.values())), strict=True))
    context = context_features(sheet, by_looks)
    final = models("statement-figures").odds([looks[figure] | context[figure] for figure in sheet.figures])
    return Scores(by_looks, dict(zip(sheet.figures, final, strict=True)))
