"""Find to whom a document is written, and whether a statement is a supplier's."""

from collections.abc import Iterator

from ..layout.arrange import Layout
from ..layout.lines import Phrase, text_of
from ..templating.model import Template
from ..validators.records import Record
from ..vocabulary.phrases import has_phrase

HEAD_LINES = 30
NAME_WORDS, ADDRESS_LINES = 7, 3
"""A name has at most this many words, and a street or a postcode follows within this many lines."""


def names_over_addresses(layout: Layout) -> Iterator[str]:
    """Yield each phrase above the rows that may be a name with its address. The first line is the issuer's."""
    lines = layout.front[:HEAD_LINES]
    for at, line in enumerate(lines[1:], 1):
        below = [phrase for each in lines[at + 1 : at + 1 + 2 * ADDRESS_LINES] for phrase in each.phrases]
        for phrase in line.phrases:
            if len(phrase) <= NAME_WORDS and not _has_digit(phrase) and any(_is_under(each, phrase) for each in below):
                yield text_of(phrase)


def _is_under(address: Phrase, name: Phrase) -> bool:
    is_close = address[0].top - name[0].top < 1.6 * ADDRESS_LINES * (name[0].bottom - name[0].top)
    return abs(address[0].x0 - name[0].x0) < 2 and is_close and _has_digit(address)


def _has_digit(phrase: Phrase) -> bool:
    return any(map(str.isdigit, text_of(phrase)))


def is_a_suppliers_statement(record: Record, template: Template) -> bool:
    """Return whether the balance is a debt, and most of what adds to it are invoices."""
    if template.kind != "statement" or not template.card:
        return False
    charges = [row for row in record.rows if (row.amount or 0) < 0]
    texts = (" ".join(each for each in row.values.values() if isinstance(each, str)) for row in charges[:HEAD_LINES])
    return 2 * sum(has_phrase(text, "invoice_title") for text in texts) > min(len(charges), HEAD_LINES)
