"""Fit all of the reader's models on the documents in this folder.

python -m training.fit [--only MODELS...] [--without FOLDER...]
"""

import argparse
import sys
from pathlib import Path

from proofsum.invoices import scores as invoice_scores
from proofsum.invoices.dates import DATE_ROLES
from proofsum.judgement import identifiers
from proofsum.judgement.looks import figure_looks
from proofsum.judgement.names import ROLES as NAME_ROLES
from proofsum.judgement.names import front_lines
from proofsum.judgement.trees import MODELS
from proofsum.statements import scores as statement_scores
from proofsum.statements.arithmetic import context_features as statement_context
from proofsum.tables.row_text import OWNERS

from . import invoice_labels, statement_labels
from .boosting import Examples, held_out_model
from .documents import FOLDER, drawn, random_invoices, random_statements, typewritten_statements
from .name_labels import label_names
from .text_labels import UnlabelledError

HELD_OUT = FOLDER.parent / "build" / "held-out-models"
"""The second pass learns from first scores that are no better than those on a new layout. These models give them."""
WORDLESS_WEIGHT = 0.5


def fit_statements(folders):
    figures, text, numbers, names = [], Examples(OWNERS), Examples(identifiers.ROLES), Examples(NAME_ROLES)
    for example, sheet, (roles, rows) in _labelled(
        [*drawn(folders), *random_statements()], statement_labels.label_figures
    ):
        figures.append((example, sheet, roles))
        if "issuer" in example.truth:
            names.add(example.layout, *label_names(sheet, example.truth, statement_labels.row_lines(rows)))
            numbers.add(example.layout, *statement_labels.label_account_numbers(sheet, example.truth, rows))
        if rows:
            text.add(example.layout, *statement_labels.label_text(sheet, example.truth, roles, rows))
    for example, sheet, (roles, rows) in _labelled(typewritten_statements(), statement_labels.label_figures):
        text.add(example.layout, *statement_labels.label_text(sheet, example.truth, roles, rows))
    _fit_figures("statement", figures, statement_scores.ROLES, figure_looks, statement_context)
    text.fit(MODELS / "statement-text.npz", 120)
    numbers.fit(MODELS / "account-number.npz", 60)
    names.fit(MODELS / "statement-names.npz", 100)


def fit_invoices(folders):
    figures, text, names = [], Examples(OWNERS), Examples(NAME_ROLES)
    numbers, dates = Examples(identifiers.ROLES), Examples(DATE_ROLES)
    for example, sheet, (roles, items) in _labelled(
        [*drawn(folders), *random_invoices()], invoice_labels.label_figures
    ):
        truth, front = example.truth, front_lines(sheet, {figure.at for figure in items})
        if "after_total" in truth:  # Other truth files do not list each line of the totals.
            figures.append((example, sheet, roles))
        text.add(example.layout, *invoice_labels.label_text(sheet, truth, roles, items))
        if "customer" in truth:
            names.add(example.layout, *label_names(sheet, truth, {figure.at for figure in items}))
        if "number" in truth:
            numbers.add(example.layout, *invoice_labels.label_numbers(sheet, truth, front))
            dates.add(example.layout, *invoice_labels.label_dates(sheet, truth, front))
    _fit_figures(
        "invoice", figures, invoice_scores.ROLES, invoice_scores.invoice_looks, invoice_scores.context_features
    )
    text.fit(MODELS / "invoice-text.npz", 80)
    numbers.fit_steadily(MODELS / "invoice-number.npz", 90)
    dates.fit_steadily(MODELS / "invoice-dates.npz", 70)
    names.fit(MODELS / "invoice-names.npz", 130)


def _labelled(examples, label):
    """Yield each example with its sheet and its labels. Some are also seen as if in a language with no vocabulary."""
    for number, example in enumerate(examples):
        try:
            sheet = example.sheet()
            labels = label(sheet, example.truth)
        except UnlabelledError as error:
            print(f"{example.name} is left out: {error}", file=sys.stderr)
            continue
        yield example, sheet, labels
        if number % 2 == 0:
            yield example, sheet.without_words(), labels


def _fit_figures(kind, labelled, roles, looks_of, context_of):
    """Fit the first look at a figure, and then the second, which also sees the sums and the first one's scores."""
    looks, final = Examples(roles), Examples(roles)
    features = [looks_of(sheet) for _, sheet, _ in labelled]
    for (example, sheet, own), each in zip(labelled, features, strict=True):
        looks.add(example.layout, list(each.values()), own.values(), _weights(sheet, own))
    looks.fit(MODELS / f"{kind}-looks.npz", 110, HELD_OUT)
    for (example, sheet, own), each in zip(labelled, features, strict=True):
        first = held_out_model(HELD_OUT, f"{kind}-looks", example.layout).odds(list(each.values()))
        context = context_of(sheet, dict(zip(sheet.figures, first, strict=True)))
        final.add(
            example.layout, [each[figure] | context[figure] for figure in own], own.values(), _weights(sheet, own)
        )
    final.fit(MODELS / f"{kind}-figures.npz", 90)


def _weights(sheet, roles):
    """A long table is one example of its layout, not many, so its rows count for less."""
    weight = 1 if sheet.knows_words else WORDLESS_WEIGHT
    share = min(12 / max(sum(role == "row" for role in roles.values()), 1), 1) ** 0.5
    return [weight * (share if role in ("row", "balance") else 1) for role in roles.values()]


def main():
    fits = {"statements": fit_statements, "invoices": fit_invoices}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--only", nargs="*", default=list(fits), choices=list(fits), help="the models to fit")
    parser.add_argument("--without", nargs="*", default=[], type=Path, help="rounds that have not had their first try")
    given = parser.parse_args()
    left_out = {folder.resolve() for folder in given.without}
    for name in given.only:
        folders = sorted((FOLDER / name).iterdir())
        fits[name]([folder for folder in folders if folder.resolve() not in left_out])


if __name__ == "__main__":
    main()
