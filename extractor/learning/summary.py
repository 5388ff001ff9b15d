"""Say in plain words what was learned, or what was found and what would help."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..document import Document
from ..formats.verdict import shown
from ..templating.build import Json, as_list
from ..validators.checks import MISSING_PAGES, Check
from .teaching import Learned

FIRST_ROWS = 5
WIDEST_TEXT = 44
_COLUMNS = {"debit": "money out", "credit": "money in", "other_date": "a second date", "sign": "the sign"}
_HINTS = {
    "statement": "If a balance was mistaken, read both off the page and add them: --opening AMOUNT --closing AMOUNT.",
    "invoice": "If the total was mistaken, read it off the page and add it: --total AMOUNT.",
}
_OTHER_FILE = {
    "statement": "Another month may be easier to learn from, and its template may then read this one too.",
    "invoice": "Another invoice of this supplier, with several items, may be easier to learn from.",
}
_REMEDIES: dict[tuple[Check, ...], str] = {
    tuple(MISSING_PAGES): "Pages seem to be missing. Download or scan the whole document again.",
    (Check.DOUBTFUL_READING,): "Parts of the scan are hard to read. Use the original PDF, or scan it at 300 dpi.",
    (Check.COVERAGE,): "No printed balance or total was found that proves the rows. If there is none, "
    "`proofsum extract` with -t, the draft and --allow-unreconciled writes the rows, marked as unchecked.",
    (Check.SIGNS,): "The signs seem to go the other way. Say which is right with --signs holder or --signs card.",
    (Check.OTHER_CURRENCY, Check.SCALE): "The currency is in doubt. Name it with --currency, as in --currency EUR.",
    (Check.DATES, Check.DATES_IN_PERIOD): "If day and month were swapped, add --dates day-first or month-first.",
    (Check.KIND,): "If it is the other kind of document, say so with --kind statement or --kind invoice.",
}


def conclusions(learned: Learned) -> list[str]:
    draft = learned.added or learned.template
    kind = "card statement" if draft.get("card") else draft["kind"]
    said = {
        "Kind": f"{kind}, {draft.get('currency', 'no printed currency')}",
        "Known by": _quoted([as_list(spec)[0] for spec in draft.get("identify", {}).get("all", ())]),
        "Columns": "; ".join(
            f"{_heading(column)} is {_COLUMNS.get(name, name.replace('_', ' '))}"
            for name, column in draft.get("columns", {}).items()
        ),
        "Amounts": _amounts(draft.get("numbers", {})),
        "Dates": " or ".join(as_list(draft.get("dates"))) + ", newest first" * ("order" in draft),
        **learned.conclusions,
        "Fields": "; ".join(
            f"{name.replace('_', ' ')} {_place(as_list(places)[0])}" for name, places in draft.get("fields", {}).items()
        ),
    }
    width = max(map(len, said))
    return [f"{subject:<{width}}  {text}" for subject, text in said.items() if text]


def first_rows(document: Document) -> Iterator[str]:
    rows = document.rows[:FIRST_ROWS]
    names = [name for name in document.columns if any(row.values.get(name) is not None for row in rows)]
    table = [
        names,
        *(
            [_cut(shown(value)) if (value := row.values.get(name)) is not None else "" for name in names]
            for row in rows
        ),
    ]
    widths = [max(len(line[at]) for line in table) for at in range(len(names))]
    figures = [any(row.number(name) is not None for row in rows) for name in names]
    for line in table if rows else ():
        cells = (
            text.rjust(width) if right else text.ljust(width)
            for text, width, right in zip(line, widths, figures, strict=True)
        )
        yield "  ".join(cells).rstrip()
    if len(document.rows) > FIRST_ROWS:
        yield f"and {len(document.rows) - FIRST_ROWS} more"


def what_was_found(document: Document) -> str:
    """Return a sentence that tells the user which figures were taken, to hold against the page."""
    names = ("opening_balance", "closing_balance") if document.kind == "statement" else ("net", "tax", "total")
    figures = [
        f"{name.replace('_', ' ')} {shown(document.fields[name])}"
        if name in document.fields
        else f"no {name.replace('_', ' ')}"
        for name in names
    ]
    total = sum((row.amount or Decimal(0) for row in document.rows), Decimal(0))
    rows = f"{len(document.rows)} row{'s' * (len(document.rows) != 1)}"
    return f"Found {rows} with a sum of {shown(total)}; {', '.join(figures)}."


def what_would_help(documents: Sequence[Document]) -> list[str]:
    """Return the remedies for the documents' faults. None of them needs the template to be edited."""
    checks = {finding.check for document in documents for finding in document.findings if not finding.passed}
    kind = "invoice" if documents[0].kind == "invoice" else "statement"
    remedies = [remedy for causes, remedy in _REMEDIES.items() if checks.intersection(causes)]
    return [*remedies, _HINTS[kind], _OTHER_FILE[kind]]


def _cut(text: str) -> str:
    return text if len(text) <= WIDEST_TEXT else f"{text[: WIDEST_TEXT - 3]}..."


def _quoted(labels: Sequence[str | Json]) -> str:
    return ", ".join(f'"{label}"' if isinstance(label, str) else f"/{label['regex']}/" for label in labels)


def _heading(column: Json) -> str:
    return _quoted(as_list(column["heading"])[:1]) if "heading" in column else f"x {column['x'][0]} to {column['x'][1]}"


def _amounts(numbers: Json) -> str:
    like, negative = as_list(numbers.get("like", "1,234.56")), as_list(numbers.get("negative", "-1"))
    return f"like {' or '.join(like)}; negative as {', '.join(negative)}"


def _place(place: Json) -> str:
    if "value" in place:
        return f'is "{place["value"]}"'
    if "from" in place:
        return f"from the table's {place['from'].replace('_', ' ')}"
    direction = next((key for key in ("right_of", "left_of", "below", "near") if key in place), None)
    return f"{direction.replace('_', ' ')} {_quoted(as_list(place[direction]))}" if direction else "by its shape"
