"""Learn one month of a random layout, and grade the reading of another."""

from proofsum.errors import ProofsumError
from tests.paper import paper
from tests.random_layouts import draw

from .invoice_layouts import InvoiceLayout
from .teacher import learned, read_with

OTHER_MONTHS = 7
LOCALES = {
    "prairie-checking": "en_US",
    "thornfield-current": "en_GB",
    "rheintal-giro": "de_DE",
    "godavari-savings": "en_IN",
    "meridian-card": "en_US",
    "lakeshore-combined": "en_CA",
    "nordlicht-rechnung": "de_DE",
    "copperleaf-invoice": "en_US",
}


def grade(seed):
    """right, text (a description differs), refused, WRONG, or LEAK (the template holds the customer's data)."""
    first, second = draw(seed, 0), draw(seed, 1 + seed % OTHER_MONTHS)
    try:
        taught = learned(first.pdf, locale=first.locale)
        if any(secret.casefold() in taught.text.casefold() for secret in first.private):
            return "LEAK"
        grades = [_grade(taught.documents, first), _grade(read_with(taught, second.pdf), second)]
    except ProofsumError:
        return "refused"
    return max(grades, key=["right", "text", "refused", "WRONG"].index)


def grade_invoice(seed, disguised=False):
    """right, refused or WRONG. A disguised invoice has no word that the learner knows."""
    first, second = (InvoiceLayout(seed).draw(month, disguised) for month in (0, 1))
    said = {"kind": "invoice"} if disguised else {}
    try:
        taught = learned(paper(*first.pages), locale="en_GB", **said | InvoiceLayout(seed).answers)
        read = [taught.documents, read_with(taught, paper(*second.pages))]
    except ProofsumError:
        return "refused"
    passed = [
        (documents, drawn)
        for documents, drawn in zip(read, (first, second), strict=True)
        if all(each.reconciled for each in documents)
    ]
    for documents, drawn in passed:
        amounts = [row.amount for document in documents for row in document.rows]
        if (amounts, documents[0].total) != (drawn.amounts, drawn.total):
            return "WRONG"
    return "right" if len(passed) == 2 else "refused"


def _grade(documents, statement):
    if not all(document.reconciled for document in documents):
        return "refused"
    rows = [row for document in documents for row in document.rows]
    # A card's rows are drawn by the day of the purchase, and booked by the day of posting.
    got = [(row.values.get("other_date") or row.date, row.amount, row.balance) for row in rows]
    if got != [(row.date, row.amount, row.balance) for row in statement.rows]:
        return "WRONG"
    if documents[0].fields.get("closing_balance") != statement.closing:
        return "WRONG"
    if documents[0].fields.get("account") not in (None, statement.drawing.documents[0]["account"]):
        return "WRONG"
    described = [row.description for row in rows] == [row.description for row in statement.rows]
    return "right" if described else "text"
