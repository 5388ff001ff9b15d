"""Put findings and errors into a bookkeeper's words, with no command, template key or regular expression in them."""

import re

from ..document import Document
from ..formats.verdict import shown
from ..templating.pins import PinRole
from ..validators.checks import Check
from ..validators.records import Finding

ROLES: dict[PinRole, str] = {
    "opening_balance": "The opening balance",
    "closing_balance": "The closing balance",
    "total": "The total",
    "net": "The net or subtotal",
    "tax": "A tax",
    "adjustment": "A discount or charge",
    "paid": "Already paid",
    "amount_due": "The amount due",
    "period_start": "The period's first day",
    "period_end": "The period's last day",
    "statement_date": "The statement's date",
    "date": "The invoice's date",
    "due_date": "The due date",
    "account": "The account's number",
    "number": "The invoice's number",
    "supplier_tax_id": "The supplier's tax ID",
    "iban": "The supplier's IBAN",
    "money_out": "Money out",
    "money_in": "Money in",
    "row": "A row's amount",
    "balance": "The running balance",
    "row_date": "The rows' date",
    "no_row": "This line is no row",
    "no_rows": "This column has no rows",
}
_NAMES = {
    "period_start": "First day",
    "period_end": "Last day",
    "supplier_tax_id": "Tax ID",
    "iban": "IBAN",
    "struck row": "Not a row",
    "struck line": "Not a row",
}
_FOR_PROGRAMMERS = re.compile(r'`|(?<!\S)--?[a-z]|PROOFSUM_|(?i:template)|"[a-z_]+"|\.json\b|\\[dsSw]')
_CLAUSES = re.compile(r"(?<=[.?]) (?=[A-Z`])|,(?= and (?:the template|the field called))")
_REMEDIES = {
    Check.SIGNS: "The signs may be the wrong way round. Check what a balance without a sign is, under Series.",
    Check.KIND: "Check whether this is a statement or an invoice, under Series.",
    Check.OTHER_CURRENCY: "Check the currency, under Series.",
    Check.SCALE: "Check the currency, under Series.",
    Check.COVERAGE: "Point at the balances or at the total.",
    Check.DATES_IN_YEAR: "Point at the period, or type its first and last day.",
    Check.TAX: "Point at each tax, and at the total.",
    Check.UNEXPLAINED_LINE: "Point at it, and say what it is.",
}
_WHOLE = {
    Check.UNKNOWN_COLUMN: "This column is new to the series. Point at a row's amount to read the table afresh.",
    Check.MISSED_HEADER: "The table's headings have changed. Point at a row's amount to read the table afresh.",
    Check.DATES_IN_YEAR: "Only a year is printed, and the rows may lie in two.",
}


def name_in_words(name: str) -> str:
    return _NAMES.get(name) or _sentence(re.sub(r"^tax (\d+): ", r"tax line \1, ", name.replace("_", " ")))[:-1]


def verdict_in_words(document: Document) -> str:
    verdict = {"reconciled": "Adds up", "unchecked": "Not proved"}.get(document.status, "Does not add up")
    if document.status == "failed" and not any(each.fails and each.difference for each in document.findings):
        verdict = "Needs attention"
    count = len(document.corrections)
    return f"{verdict}, with {count} correction{'s' * (count != 1)}" if count else verdict


def plainly(message: str) -> str:
    """Return the message without the sentences that are for someone at a terminal."""
    kept = [clause for clause in _CLAUSES.split(message) if not _FOR_PROGRAMMERS.search(clause)]
    return " ".join(map(_sentence, kept)).replace(", figure or declared skip", "")


def finding_in_words(fault: Finding, source: str = "the page prints") -> str:
    subject = (fault.field or fault.column or "value").replace("_", " ")
    printed = f"“{fault.cell.text}”" if fault.cell else ""
    if fault.is_arithmetic and fault.difference:
        name = re.sub(r" of (?:rows|section_\d+)$", "", fault.name).replace("_", " ")
        figures = f"{source} {shown(fault.printed)}, and the other figures give {shown(fault.computed)}"
        return (
            f"{_sentence(f'{name}: {figures}')} The difference is {shown(abs(fault.difference))}. {fault.cause}".strip()
        )
    if fault.check is Check.MISSING_FIELD and not fault.cell:
        return f"The {subject} was not found. Point at it, or type it."
    if fault.check is Check.UNREADABLE_CELL and fault.cell:
        return f"The {subject} {printed} could not be read. Type what the page prints."
    if fault.check is Check.MISSING_FIELD and fault.field == "supplier":
        return "This invoice seems to be from another supplier than the others like it. Point at the supplier's name."
    text = _WHOLE.get(fault.check) or plainly(re.sub(r"\b([a-z]+)_(?=[a-z]+\b)", r"\1 ", fault.message))
    return f"{text or _sentence(f'{fault.name} does not hold')} {_REMEDIES.get(fault.check, '')}".strip()


def _sentence(text: str) -> str:
    text = text.strip()
    return text[:1].upper() + text[1:] + "." * (not text.endswith((".", "?")))
