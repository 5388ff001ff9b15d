"""A plain statement and its template, for tests that change one thing in them."""

from tests.paper import read

HEADER = "Date      Details                      Amount      Balance"
TEMPLATE = {
    "kind": "statement",
    "dates": ["MM/DD", "YYYY-MM-DD"],
    "fields": {
        "period": {"right_of": "Period"},
        "opening_balance": {"right_of": "Opening balance"},
        "closing_balance": {"right_of": "New balance"},
    },
    "columns": {
        "date": {"heading": "Date"},
        "description": {"heading": "Details"},
        "amount": {"heading": "Amount"},
        "balance": {"heading": "Balance", "optional": True},
    },
}


def summary(closing, opening="100.00", period="2025-03-01 to 2025-03-31"):
    return f"Period {period}\nOpening balance  {opening}\nNew balance  {closing}\n\n\n"


def changed(columns=(), fields=(), **keys):
    """The template with these keys, columns and fields. None removes a column or field."""
    merged = {name: TEMPLATE[name] | dict(given) for name, given in (("columns", columns), ("fields", fields))}
    return TEMPLATE | keys | {name: {k: v for k, v in part.items() if v is not None} for name, part in merged.items()}


def statement(closing, rows, *pages, template=TEMPLATE, header=HEADER, **figures):
    return read(template, summary(closing, **figures) + header + rows, *pages)
