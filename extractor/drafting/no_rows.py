"""Keep the lines of which the user has said that they are no rows out of a draft's tables."""

from ..errors import ProofsumError
from ..relations.pieces import CutLine
from ..template.build import Json, as_list
from ..template.labels import ELLIPSIS, squeeze
from .example import Example
from .privacy import closed

_FIGURES = ("balance", "carried", "total", "subtotal", "tax", "due")
"""A label with one of these meanings belongs to a figure that the rows must agree with."""


def no_rows(example: Example) -> frozenset[int]:
    """Return the indexes of the lines that hold a text which the user has given with --no-row."""
    texts = [squeeze(text) for text in example.answers.hints.no_rows if text.strip()]
    return (
        frozenset(line.at for line in example.lines if any(text in line.line.squeezed for text in texts))
        if texts
        else frozenset()
    )


def with_skips(draft: Json, example: Example) -> Json:
    """Return the draft with those lines skipped in each table. A known figure is left to the checks."""
    lines = [example.lines[at] for at in sorted(no_rows(example))]
    lines = [line for line in lines if not _is_figure(example, line)]
    if not lines:
        return draft
    example.conclusions["Not rows"] = ", ".join(repr(line.line.text) for line in lines[:5]) + ", as you said"
    labels = list(dict.fromkeys(_label(example, line) for line in lines))
    tables = draft.get("tables") or {"rows": {}}
    return draft | {
        "tables": {name: each | {"skip": [*as_list(each.get("skip")), *labels]} for name, each in tables.items()}
    }


def _is_figure(example: Example, line: CutLine) -> bool:
    meanings = (example.label_meaning(figure) for figure in line.money)
    return any(meaning.exact and meaning.has(*_FIGURES) and not meaning.has("aside") for meaning in meanings)


def _label(example: Example, line: CutLine) -> str:
    quote = next(filter(None, (example.privacy.quote(piece.text) for piece in line.texts)), None)
    if quote is None:
        raise ProofsumError(
            f"the line {line.line.text!r} has no words by which a template could know it. Leave it out."
        )
    return closed(quote) + ELLIPSIS
