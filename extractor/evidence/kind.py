"""Gather the evidence that a document is a statement or an invoice, as its template says."""

from collections.abc import Iterator

from ..layout.lines import text_of
from ..templating.model import Template
from ..validators.checks import Check
from ..validators.records import Cell, Record
from ..vocabulary.phrases import has_phrase, is_phrase
from .clues import Claim, Clue, claim, objection
from .places import Places


def kind_claim(places: Places, record: Record, template: Template) -> Claim | None:
    if template.kind == "table":
        return None
    clues = list(_for_statement(places, record) if template.kind == "statement" else _for_invoice(places, record))
    remedy = f"and the template is for {template.kind}s. Learn a template from this file"
    shown = any(clue.weight > 0 for clue in clues)
    return claim("kind", template.kind, template, clues, shown, None if shown else objection(Check.KIND, clues, remedy))


def _for_statement(places: Places, record: Record) -> Iterator[Clue]:
    running = (row.cells["balance"] for row in record.rows[:1] if "balance" in row.cells)
    if balance := record.field_cells.get("opening_balance") or next(running, None):
        yield Clue(balance, "is a balance that the rows move", 1)
    elif titles := places.titles("statement_title"):
        yield Clue(titles[0], "is a statement's title", 1)
    elif titles := [title for title in places.titles("invoice_title") if is_phrase(title.text, "invoice_title")]:
        yield Clue(titles[0], "is an invoice's title", -1)


def _for_invoice(places: Places, record: Record) -> Iterator[Clue]:
    if tax := record.field_cells.get("tax") or next((tax.cell for tax in record.taxes), None):
        yield Clue(tax, "is the tax on a total", 1)
    elif titles := places.titles("invoice_title"):
        yield Clue(titles[0], "is an invoice's title", 1)
    elif (titles := places.titles("statement_title")) and _opening_balance(places) and _names_account(titles[0]):
        yield Clue(titles[0], "is the title of an account's statement", -1)


def _names_account(title: Cell) -> bool:
    """A supplier's bill may be called a statement too."""
    return any(has_phrase(title.text, topic) for topic in ("deposit_account", "card_account", "loan_account"))


def _opening_balance(places: Places) -> bool:
    meanings = (places.meaning(text_of(line.phrases[at])) for line, at in places.labels)
    return any({"start", "balance"} <= meaning.concepts for meaning in meanings)
