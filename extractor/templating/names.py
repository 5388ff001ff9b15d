"""These are the well-known names of fields and columns, with the type that each one implies."""

from typing import Final

from ..notation.types import Type
from ..validators.records import Kind

_PERIOD: dict[str, Type] = {"period": "date", "period_start": "date", "period_end": "date", "statement_date": "date"}
_ANY_KIND: dict[str, Type] = {"currency": "text", "account": "text", "row_count": "integer", **_PERIOD}

FIELDS: dict[Kind, dict[str, Type]] = {
    "statement": {
        **_ANY_KIND,
        "opening_balance": "amount",
        "closing_balance": "amount",
        "money_in": "amount",
        "money_out": "amount",
        "count_in": "integer",
        "count_out": "integer",
        "year": "integer",
    },
    "invoice": {
        **_ANY_KIND,
        "number": "text",
        "date": "date",
        "due_date": "date",
        "subtotal": "amount",
        "discount": "amount",
        "freight": "amount",
        "adjustment": "amount",
        "net": "amount",
        "tax": "amount",
        "after_tax": "amount",
        "rounding": "amount",
        "total": "amount",
        "paid": "amount",
        "withheld": "amount",
        "brought_forward": "amount",
        "due_rounding": "amount",
        "amount_due": "amount",
    },
    "table": _ANY_KIND,
}

COLUMNS: dict[Kind, dict[str, Type]] = {
    "statement": {
        "date": "date",
        "value_date": "date",
        "description": "text",
        "amount": "amount",
        "debit": "amount",
        "credit": "amount",
        "sign": "text",
        "balance": "amount",
    },
    "invoice": {
        "description": "text",
        "quantity": "quantity",
        "unit": "text",
        "unit_price": "number",
        "discount": "percent",
        "tax_rate": "percent",
        "amount": "amount",
    },
    "table": {"date": "date", "amount": "amount", "quantity": "quantity"},
}

LEADING_COLUMNS: dict[Kind, tuple[str, ...]] = {
    "statement": ("date", "description", "amount", "balance"),
    "invoice": ("description", "quantity", "unit", "unit_price", "amount"),
    "table": (),
}
"""Every output row of the kind begins with these columns, whether or not the document prints them."""

_ORIGIN = frozenset({"id", "origin", "count", "status", "file", "page", "template", "sha256", "corrected"})
RESERVED_COLUMNS: dict[Kind, frozenset[str]] = {
    "statement": _ORIGIN | {"currency", "account"},
    "invoice": _ORIGIN | {"currency", "number", "date"},
    "table": _ORIGIN,
}
"""A template may not give a column one of these names, because the outputs use them for something else."""

TAX_TYPES: dict[str, Type] = {"rate": "percent", "base": "amount", "amount": "amount"}
BALANCE_FIELDS: Final = ("opening_balance", "closing_balance")
MAGNITUDES = {"money_in": 1, "money_out": -1, "discount": 1, "paid": 1, "withheld": 1}
"""Publishers print these fields with or without a minus, so each takes the sign that is given here."""


def unit_column(quantity_column: str) -> str:
    """Return the name of the output column that holds a quantity column's unit."""
    return "unit" if quantity_column == "quantity" else f"{quantity_column}_unit"


def money_column(discount_column: str) -> str:
    """Return the name of the output column that holds a discount which is money, and no percentage."""
    return f"{discount_column}_amount"
