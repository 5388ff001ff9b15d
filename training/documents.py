"""The training documents: drawn ones with their truth files, and some from the tests' generator of random layouts."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from proofsum.judgement.questions import Answers
from proofsum.judging import sheet_of
from proofsum.pipeline import Options, lines_of, read
from proofsum.reading.source import Source
from tests import random_layouts
from tests.learning.invoice_layouts import InvoiceLayout
from tests.paper import paper

from .typewritten import Typewritten

FOLDER = Path(__file__).parent
RANDOM_SEEDS = range(5000, 5120)
"""The tests and the benchmarks draw their layouts from other seeds."""


@dataclass(frozen=True)
class Example:
    layout: str
    """All documents of one layout stay together when a model is tried on documents that it was not fitted on."""
    name: str
    pdf: bytes
    truth: dict

    def sheet(self):
        answers = Answers(self.truth["locale"], currency=self.truth["currency"])
        return sheet_of(lines_of(read(Source(self.name, self.pdf), Options())), answers)


def drawn(folders) -> Iterator[Example]:
    for folder in folders:
        for path in sorted(folder.rglob("*.truth.json")):
            truth = json.loads(path.read_bytes())
            if truth["adds_up"] and not truth["scanned"]:
                pdf = path.with_name(path.name.replace(".truth.json", ".pdf"))
                yield Example(
                    path.parent.name.removesuffix("-later"), f"{path.parent.name}/{pdf.name}", pdf.read_bytes(), truth
                )


def random_statements() -> Iterator[Example]:
    for seed in RANDOM_SEEDS:
        statement = random_layouts.draw(seed, month := seed % 8)
        rows = [
            {"date": str(row.date), "amount": str(row.amount), "description": row.description}
            | ({"balance": str(row.balance)} if row.balance is not None else {})
            for row in statement.rows
        ]
        truth = {"locale": statement.locale, "currency": "EUR", "rows": rows}
        truth |= {"opening": str(statement.opening), "closing": str(statement.closing)}
        yield Example(f"random-{seed}", f"random-{seed}/{month}", statement.pdf, truth)


def typewritten_statements() -> Iterator[Example]:
    for seed in RANDOM_SEEDS:
        statement = Typewritten(seed)
        truth = {"locale": "en_GB", "currency": "GBP", "rows": statement.rows}
        truth |= {"opening": str(statement.opening), "closing": str(statement.closing)}
        yield Example(f"typewritten-{seed}", f"typewritten-{seed}", statement.pdf(), truth)


def random_invoices() -> Iterator[Example]:
    for seed in RANDOM_SEEDS[:80]:
        layout = InvoiceLayout(seed)
        invoice = layout.draw(seed % 2)
        named = {label: [{"amount": amount}] for label, amount in invoice.sums}
        truth = {
            "kind": "invoice",
            "locale": "en_GB",
            "currency": layout.answers.get("currency"),
            "rows": [{"amount": each, "text": text} for each, text in zip(invoice.amounts, invoice.texts, strict=True)],
            "taxes": [{"base": None, "tax": amount} for label, amount in invoice.sums if "%" in label and "T" in label],
            "adjustments": [
                each for label in ("Discount 3%", "Shipping", "Round off") for each in named.get(label, ())
            ],
            "after_total": named.get("Paid", []),
            "amount_due": dict(invoice.sums).get("Balance due"),
        }
        truth |= {"net": invoice.net, "tax": invoice.tax, "total": invoice.total}
        yield Example(f"random-invoice-{seed}", f"random-invoice-{seed}", paper(*invoice.pages), truth)
