"""Propose templates for what an ordinary invoice prints and its teacher did not: a bundle's parts, or a discount."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ..layout.arrange import Layout
from ..layout.lines import text_of
from ..templating.labels import ELLIPSIS, Label
from ..templating.model import Field, Locator, Template
from ..vocabulary.meanings import Vocabulary, language_of

_CHARGES = ("discount", "freight", "rounding")
"""Each of these is both the meaning of a label and the name of a field."""
LONGEST_LABEL = 5
"""In words."""


def variants_of(template: Template, layout: Layout) -> Iterator[Template]:
    """Yield variants of the template for an invoice that failed. One may be taken only if the sums then hold."""
    yield from _with_charges(layout, template)
    if layout.unexplained and not all(table.notes for table in template.tables):
        noted = replace(template, tables=tuple(replace(table, notes=True) for table in template.tables))
        yield from (noted, *_with_charges(layout, noted))


def _with_charges(layout: Layout, template: Template) -> Iterator[Template]:
    labels = _charge_labels(layout, template)
    if not labels:
        return
    fields = [field for field in template.fields if field.name not in labels]
    for name, wordings in labels.items():
        fields.append(Field(name, "amount", (Locator("right_of", Label(wordings), nth=-1),), optional=True, sum=True))
    ends = [wording for wordings in labels.values() for wording in wordings]
    ended = tuple(replace(table, end=Label([*table.end.wordings, *ends])) for table in template.tables)
    # What was the net where nothing came between is only a subtotal now.
    has_subtotal = any(field.name == "subtotal" for field in fields)
    renamed = [replace(each, name="subtotal") if each.name == "net" and not has_subtotal else each for each in fields]
    for own in dict.fromkeys((tuple(fields), tuple(renamed))):
        yield from (replace(template, fields=own, tables=tables) for tables in (template.tables, ended))


def _charge_labels(layout: Layout, template: Template) -> dict[str, list[str]]:
    """Return the labels below the first row that name a charge, and stand on a line that ends in an amount."""
    front, found = {id(line) for line in layout.front}, dict[str, list[str]]()
    lines = [*layout.prose, *(entry.line for entry in layout.entries if entry.role == "body")]
    vocabulary = Vocabulary((language_of((line.text for line in lines), template.languages[0]), "en"))
    for line in (line for line in lines if id(line) not in front):
        if template.notation.number("amount", text_of(line.phrases[-1])):
            for phrase in line.phrases[:-1][-2:]:
                wording = re.split(r"[-(]?\d", text_of(phrase))[0].strip(" :(")
                meaning = vocabulary.meaning(wording)
                names = [name for name in _CHARGES if meaning.has(name) and not meaning.has("tax", "due", "net")]
                if len(names) == 1 and len(wording.split()) <= LONGEST_LABEL:
                    found.setdefault(names[0], []).append(wording + ELLIPSIS)
    return found
