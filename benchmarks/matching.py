"""How long it takes to match a year's invoices to its rows, and how that grows.

python -m benchmarks.matching
"""

import datetime
import io
import string
import sys
import time
from decimal import Decimal
from random import Random

import proofsum
from proofsum import Cell, Document, Row

from .measure import target

INVOICES, ROWS_AN_INVOICE, INVOICES_A_SUPPLIER = 5000, 10, 25
MOST_SECONDS, MOST_GROWTH = 10, 15
FIRST_DAY = datetime.date(2025, 1, 1)
_CELLS = {"amount": Cell("", 1, (0, 0, 1, 1))}


def _document(name: str, kind: proofsum.Kind, fields: dict[str, proofsum.Value], rows: list[Row]) -> Document:
    known = {"currency": "GBP", **fields}
    return Document(file=name, sha256=name, status="reconciled", template="bank", kind=kind, fields=known, rows=rows)


def year(count: int) -> tuple[list[Document], int]:
    """Return the documents, and how many invoices are paid. A payment names its number, or only its supplier."""
    random = Random(count)
    names = ["".join(random.choices(string.ascii_uppercase, k=8)) for _ in range(count // INVOICES_A_SUPPLIER)]
    documents, payments = [], []
    for at in range(count):
        supplier, day = random.choice(names), FIRST_DAY + datetime.timedelta(random.randrange(330))
        total, number = Decimal(random.randrange(1000, 900_000)) / 100, f"INV-{10_000 + at}"
        fields: dict[str, proofsum.Value] = {"supplier": f"{supplier} Supplies Ltd", "number": number}
        documents.append(_document(number, "invoice", fields | {"date": day, "total": total}, []))
        if at % 10:
            payments.append((day + datetime.timedelta(random.randrange(30)), f"{supplier} {number * (at % 2)}", total))
    paid = len(payments)
    while len(payments) < count * ROWS_AN_INVOICE:
        payee = random.choice(names) if len(payments) % 20 == 0 else f"CARD PAYMENT SHOP {random.randrange(999)}"
        day = FIRST_DAY + datetime.timedelta(random.randrange(365))
        payments.append((day, payee, Decimal(random.randrange(100, 999)) / 100))
    values = ({"date": day, "description": text, "amount": -amount} for day, text, amount in sorted(payments))
    rows = [Row(each, _CELLS, id=str(at)) for at, each in enumerate(values)]
    return [*documents, _document("year", "statement", {"account": "40017722"}, rows)], paid


def seconds(count: int) -> float:
    documents, paid = year(count)
    start = time.process_time()
    proofsum.export(documents, file := io.BytesIO(), format="matches")
    taken = time.process_time() - start
    assert file.getvalue().count(b"\npaid,") == paid
    return taken


def main() -> bool:
    small, usual, large = (seconds(count) for count in (INVOICES // 10, INVOICES, 10 * INVOICES))
    name = f"{INVOICES:,} invoices are matched to {INVOICES * ROWS_AN_INVOICE:,} rows in under {MOST_SECONDS} s of CPU"
    growth = f"{usual / small:.1f} times up to that, and {large / usual:.1f} times beyond"
    met = [
        target(name, f"{usual:.1f} s", usual < MOST_SECONDS),
        target(
            f"ten times the work takes at most {MOST_GROWTH} times as long",
            growth,
            max(usual / small, large / usual) <= MOST_GROWTH,
        ),
    ]
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
