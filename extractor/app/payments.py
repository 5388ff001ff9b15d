"""Gather which rows pay which invoices. This needs every row, so the first page asks for it apart."""

from typing import Any

from ..books.debts import rows_of
from ..books.decided_matches import REASON
from ..books.matches import Match
from ..books.rules import Rules, rule_for_row
from ..formats.verdict import shown
from .overview import Overview
from .wording import plainly

Data = dict[str, Any]


def payments(overview: Overview, rules: Rules | None) -> Data:
    books = overview.books(rules)
    matches = books.matches
    wanted = {id for match in matches for id in match.row_ids}
    statements = (each.surveyed.document for each in overview.listed if each.surveyed.entry.is_of_an_account)
    rows = {
        row.id: {
            "id": row.id,
            "date": str(date),
            "text": row.description,
            "amount": shown(-amount),
            "currency": each.currency,
            "rule": rule._asdict() if rules and (rule := rule_for_row(each, row, rules)) else None,
        }
        for each in statements
        if each.reconciled
        for date, amount, row in rows_of(each)
        if row.id in wanted
    }

    def view(match: Match) -> Data:
        return {
            "status": match.status,
            "supplier": match.supplier,
            "number": match.number,
            "date": match.date and str(match.date),
            "paid": shown(match.paid),
            "rows": [rows[id] for id in match.row_ids if id in rows],
            "reason": plainly(match.reason) if match.reason else "",
            "isDecided": REASON in match.reason,
        }

    return {
        "invoices": [view(each) for each in matches if each.status != "no_invoice"],
        "withoutInvoice": [view(each) for each in matches if each.status == "no_invoice"],
        "notices": [plainly(each.message) for each in books.invoice_notices()],
    }
