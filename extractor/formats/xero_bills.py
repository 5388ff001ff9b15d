"""Xero's import template for bills: a line for each item, and Xero adds the lines of a bill up again."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate, pairwise
from typing import NamedTuple

from ..books.purchases import purchase_of, taxes_by_rate
from ..books.rules import rule_for_invoice
from ..document import Document
from ..validators.records import ZERO, Value
from .csv_file import CsvLines, Dialect
from .row_text import marked_description
from .settings import Settings, needs_several_files

HEADINGS = (
    "*ContactName", "EmailAddress", "POAddressLine1", "POAddressLine2", "POAddressLine3", "POAddressLine4", "POCity",
    "PORegion", "POPostalCode", "POCountry", "*InvoiceNumber", "*InvoiceDate", "*DueDate", "Total", "InventoryItemCode",
    "Description", "*Quantity", "*UnitAmount", "*AccountCode", "*TaxType", "TaxAmount", "TrackingName1",
    "TrackingOption1", "TrackingName2", "TrackingOption2", "Currency",
)  # fmt: skip
MAX_LINES = 500
"""Xero takes at most this many items in one file."""
_CHARGES = {"discount": -1, "freight": 1, "adjustment": 1, "after_tax": 1, "rounding": 1}
"""Each of these fields gets a line of its own, with this sign."""
_UNTAXED = ("after_tax", "rounding")
_RATE_STEP = Decimal("0.25")
"""A rate that the invoice does not print is believed if it is a multiple of this."""


class BillLine(NamedTuple):
    description: str
    amount: Decimal
    rate: Decimal | None = None
    quantity: Decimal | None = None
    tax: Decimal = ZERO


def write_bills(invoices: Sequence[Document], settings: Settings) -> Iterator[bytes]:
    (_, first), *more = bill_files(invoices, settings)
    if more:
        raise needs_several_files(
            f"Xero takes at most {MAX_LINES} items a file, and joins two bills that have one number."
        )
    yield first


def bill_files(invoices: Sequence[Document], settings: Settings) -> Iterator[tuple[str, bytes]]:
    """Yield each file after the label that tells it from the others. No bill is divided between two files.

    Xero joins the lines that have one number, whoever the supplier is, so two such bills never share a file.
    """
    writer = CsvLines(Dialect(date_format="DD/MM/YYYY", line_end="\r\n"), settings)
    files: list[list[list[Value | None]]] = [[]]
    last_file_of: dict[str, int] = {}
    for invoice in invoices:
        lines = [[cells.get(heading) for heading in HEADINGS] for cells in _cells(invoice, settings)]
        key = (invoice.number or "").casefold()
        later = range(last_file_of.get(key, -1) + 1, len(files))
        at = next((at for at in later if not files[at] or len(files[at]) + len(lines) <= MAX_LINES), len(files))
        files += [[]] * (at == len(files))
        files[at] += lines
        last_file_of[key] = at
    for number, lines in enumerate(files, 1):
        yield f"-part{number}" * (len(files) > 1), writer.write([HEADINGS, *lines])


def _cells(invoice: Document, settings: Settings) -> Iterator[dict[str, Value | None]]:
    """Yield the lines without their tax, so that the amounts and the taxes add up to the printed total exactly."""
    total, rule = purchase_of(invoice).total, rule_for_invoice(invoice, settings.rules)
    for line in _taxed_lines(invoice):
        amount, quantity = line.amount, abs(line.quantity or Decimal(1))
        # Xero rounds a price to cents, and multiplies.
        is_exact = (amount / quantity).quantize(total) * quantity == amount
        yield {
            "*ContactName": (rule and rule.payee) or invoice.supplier,
            "*InvoiceNumber": invoice.number,
            "*InvoiceDate": invoice.date,
            "*DueDate": invoice.due_date or invoice.date,
            "Total": total,
            "Description": line.description,
            "*Quantity": quantity if is_exact else Decimal(1),
            "*UnitAmount": (amount / quantity).quantize(total) if is_exact else amount,
            "*AccountCode": (rule and rule.account) or settings.expense_account,
            "TaxAmount": line.tax,
            "Currency": invoice.currency,
        }


def _taxed_lines(invoice: Document) -> list[BillLine]:
    """Return the lines, each with its tax. If the invoice does not show which bear it, the bill is one line."""
    sign, _, tax, total = purchase_of(invoice)
    lines = [line._replace(amount=sign * line.amount) for line in _lines(invoice)]
    rest, tax = total - sum(line.amount for line in lines), tax or ZERO
    includes_tax = not rest
    if rest not in (ZERO, tax):
        lines.append(BillLine("Other charges", rest - tax))
    shares = _printed_shares(invoice, tax, lines) or _shares_by_rate(invoice, tax, lines, includes_tax)
    if shares is None:
        return [BillLine("; ".join(dict.fromkeys(line.description for line in lines)), total - tax, tax=tax)]
    pairs = zip(lines, shares, strict=True)
    return [line._replace(amount=line.amount - share * includes_tax, tax=share) for line, share in pairs]


def _lines(invoice: Document) -> Iterator[BillLine]:
    for row in invoice.rows:
        if row.amount is not None:
            text = marked_description(invoice, row) or "Item"
            yield BillLine(text, row.amount, row.number("tax_rate"), row.number("quantity"))
    for name, sign in _CHARGES.items():
        if isinstance(value := invoice.fields.get(name), Decimal) and value:
            label, parts = name.replace("_", " ").capitalize(), _parts_by_rate(invoice, name)
            if sum(parts.values()) != value:
                yield BillLine(label, sign * value, ZERO if name in _UNTAXED else None)
                continue
            for rate, part in parts.items():
                yield BillLine(f"{label} at {rate}% tax" if len(parts) > 1 else label, sign * part, rate)


def _parts_by_rate(invoice: Document, name: str) -> dict[Decimal, Decimal]:
    """Return a charge's parts by their rates of tax, which an invoice's XML gives in fields such as `discount_19`."""
    matches = ((re.fullmatch(rf"{name}_(\d+(?:\.\d+)?)", key), value) for key, value in invoice.fields.items())
    return {Decimal(match[1]): value for match, value in matches if match and isinstance(value, Decimal)}


def _printed_shares(invoice: Document, tax: Decimal, lines: Sequence[BillLine]) -> list[Decimal] | None:
    """Return the cells of a column that adds up to the tax. Its digits are enough, since the sum shows their scale."""
    rows, unit = [row for row in invoice.rows if row.amount is not None], _last_digit(tax)
    for name in (name for row in rows[:1] for name in row.values if name not in ("amount", "quantity") and tax):
        sizes = [int(re.sub("[^0-9]", "", str(row.values.get(name) or ""))[:20] or 0) * unit for row in rows]
        shares = [size.copy_sign(line.amount) + 0 for size, line in zip(sizes, lines, strict=False)]
        if sum(shares) == tax:
            return shares + [0 * unit] * (len(lines) - len(rows))
    return None


def _shares_by_rate(
    invoice: Document, tax: Decimal, lines: Sequence[BillLine], includes_tax: bool
) -> list[Decimal] | None:
    """Divide the tax by the lines' amounts and rates, if those give it. A line with no rate has the usual one."""
    slack = len(lines) * _last_digit(tax)
    for usual in _usual_rates(invoice, tax, lines, includes_tax):
        rates = [usual if line.rate is None else line.rate for line in lines]
        weights = [line.amount * rate / (100 + rate * includes_tax) for line, rate in zip(lines, rates, strict=True)]
        if (whole := sum(weights)) and abs(whole - tax) <= slack:
            so_far = [(tax * weight / whole).quantize(tax) for weight in accumulate(weights, initial=ZERO)]
            return [after - before + 0 for before, after in pairwise(so_far)]
    return [tax] * len(lines) if not tax or len(lines) == 1 else None


def _usual_rates(invoice: Document, tax: Decimal, lines: Sequence[BillLine], includes_tax: bool) -> list[Decimal]:
    """Return the printed rates, the highest first, and their sum. If there are none, return the nearest round one."""
    printed = {Decimal(name.rpartition("_")[2]) for name in taxes_by_rate(invoice)}
    printed |= {line.rate for line in lines if line.rate}
    net = sum(line.amount for line in lines if line.rate is None) - tax * includes_tax
    if printed or not net:
        return [*sorted(printed, reverse=True), sum(printed, ZERO)]
    return [abs(round(100 * tax / net / _RATE_STEP) * _RATE_STEP)]


def _last_digit(amount: Decimal) -> Decimal:
    """Return what one unit in the amount's last place is worth, such as a cent."""
    return Decimal(1).scaleb(min(int(amount.as_tuple().exponent), 0))
