"""Fit all of the reader's models on the documents in this folder.

python -m training.fit [--without FOLDER...]
"""

import argparse
import sys
from pathlib import Path

from proofsum.judgement import identifiers
from proofsum.judgement.looks import figure_looks
from proofsum.judgement.names import ROLES as NAME_ROLES
from proofsum.judgement.trees import MODELS
from proofsum.statements.arithmetic import context_features
from proofsum.statements.row_text import OWNERS
from proofsum.statements.scores import ROLES

from .boosting import Examples, held_out_model
from .documents import FOLDER, drawn, random_statements
from .name_labels import label_names
from .statement_labels import UnlabelledError, label_account_numbers, label_figures, label_text, row_lines

HELD_OUT = FOLDER.parent / "build" / "held-out-models"
"""The second pass learns from first scores that are no better than those on a new layout. These models give them."""
WORDLESS_WEIGHT = 0.5


def fit_statements(folders, names):
    looks, figures, text = Examples(ROLES), Examples(ROLES), Examples(OWNERS)
    labelled, numbers = [], Examples(identifiers.ROLES)
    for example in (*drawn(folders), *random_statements()):
        try:
            sheet = example.sheet()
            roles, rows = label_figures(sheet, example.truth)
        except UnlabelledError as error:
            print(f"{example.name} is left out: {error}", file=sys.stderr)
            continue
        # Half of the documents are also seen as if in a language that has no vocabulary.
        for own in (sheet, sheet.without_words()) if len(labelled) % 3 == 0 else (sheet,):
            features = figure_looks(own)
            weights = _weights(roles, 1 if own is sheet else WORDLESS_WEIGHT)
            looks.add(example.layout, list(features.values()), roles.values(), weights)
            labelled.append((example, own, features, roles, weights))
            if "issuer" in example.truth:
                names.add(example.layout, *label_names(own, example.truth, row_lines(rows)))
                numbers.add(example.layout, *label_account_numbers(own, example.truth, rows))
            if rows:
                text.add(example.layout, *label_text(own, example.truth, roles, rows))
    looks.fit(MODELS / "statement-looks.npz", 110, HELD_OUT)
    for example, sheet, features, roles, weights in labelled:
        first = held_out_model(HELD_OUT, "statement-looks", example.layout).odds(list(features.values()))
        context = context_features(sheet, dict(zip(sheet.figures, first, strict=True)))
        figures.add(example.layout, [features[each] | context[each] for each in sheet.figures], roles.values(), weights)
    figures.fit(MODELS / "statement-figures.npz", 90, HELD_OUT)
    text.fit(MODELS / "statement-text.npz", 120, HELD_OUT)
    numbers.fit(MODELS / "account-number.npz", 60, HELD_OUT)


def _weights(roles, weight):
    """A long table is one example of its layout, not many, so its rows count for less."""
    share = min(12 / max(sum(role == "row" for role in roles.values()), 1), 1) ** 0.5
    return [weight * (share if role in ("row", "balance") else 1) for role in roles.values()]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--without", nargs="*", default=[], type=Path, help="rounds that have not had their first try")
    left_out = {folder.resolve() for folder in parser.parse_args().without}
    names = Examples(NAME_ROLES)
    fit_statements(
        [folder for folder in sorted((FOLDER / "statements").iterdir()) if folder.resolve() not in left_out], names
    )
    names.fit(MODELS / "names.npz", 100, HELD_OUT)


if __name__ == "__main__":
    main()
