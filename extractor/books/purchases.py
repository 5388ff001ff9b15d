"""An invoice as it is booked: what is owed for it, and its tax at each rate."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..document import Document
from ..evidence.invoice_facts import CREDIT_NOTE, OTHER, PRO_FORMA
from ..validators.records import ZERO
from .names import name_words

_NO_PURCHASES = {
    PRO_FORMA: "it is a pro forma invoice, on which nothing is owed",
    OTHER: "its title shows a quote, an order, a reminder or a supplier's statement, which is no purchase",
}
_TAX_AT_RATE = re.compile(r"tax(?:_base)?_[\d.]+")


class Purchase(NamedTuple):
    """These are an invoice's figures as they are booked. What is owed to the supplier is positive."""

    sign: int
    """The printed figures are multiplied by this."""
    net: Decimal
    tax: Decimal | None
    total: Decimal


def purchase_of(invoice: Document) -> Purchase:
    """Some credit notes print their figures with a minus, and some without."""
    total = invoice.total or ZERO
    sign = -1 if invoice.type == CREDIT_NOTE and total > 0 else 1
    net = total - (invoice.tax or ZERO) if invoice.net is None else invoice.net
    return Purchase(sign, sign * net + 0, None if invoice.tax is None else sign * invoice.tax + 0, sign * total)


def owed_for(invoice: Document) -> Decimal:
    """Return what the supplier is to get in all: the total, rounded as the invoice says and less what is withheld."""
    sign, _, _, total = purchase_of(invoice)
    return total + sign * ((invoice.due_rounding or ZERO) - (invoice.withheld or ZERO))


def omission(document: Document) -> str | None:
    """Return why a document is rightly left out of the books, or None if it belongs there."""
    if document.kind == "statement":
        return "it is a supplier's statement, and no bank's" if document.type == OTHER else None
    if document.is_sale:
        return f"it is a sale, since {document.supplier} is the firm whose books these are"
    return _NO_PURCHASES.get(document.type or "")


def is_purchase(document: Document) -> bool:
    return document.kind == "invoice" and document.total is not None and not omission(document)


def taxes_by_rate(invoice: Document) -> dict[str, Decimal]:
    """Return the fields such as `tax_19` and `tax_base_19`."""
    return {
        name: value
        for name, value in invoice.fields.items()
        if _TAX_AT_RATE.fullmatch(name) and isinstance(value, Decimal)
    }


def own_names(documents: Iterable[Document], said: Sequence[str]) -> set[tuple[str, ...]]:
    """Return the names of the firm whose books these are, to which its banks and its suppliers write."""
    writers: dict[tuple[str, ...], set[tuple[str, ...]]] = {}
    holders = set()
    for document in documents:
        issuer = name_words(document.supplier or document.template or "")
        # A name that begins like the issuer's is its own, however it goes on.
        names = {name for name in map(name_words, document.names) if name and name[:1] != issuer[:1]}
        for name in names:
            writers.setdefault(name, set()).add(issuer)
        holders |= names if document.kind == "statement" else set()
    counts = Counter({name: len(issuers) for name, issuers in writers.items()})
    # A supplier may also be printed on others' invoices, as a carrier or a marketplace is, but on far fewer.
    common = {name for name, count in counts.items() if count > 1 and 2 * count > max(counts.values())}
    return holders | common | set(map(name_words, said))
