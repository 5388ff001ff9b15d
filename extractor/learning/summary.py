"""What was learned, in plain words."""

from collections.abc import Iterator, Sequence

from ..document import Document
from ..formats.verdict import shown
from ..template.build import Json, as_list
from ..validators.checks import UNREADABLE_CELLS, Check
from .lesson import Lesson

FIRST_ROWS = 5
WIDEST_TEXT = 44
_COLUMNS = {"debit": "money out", "credit": "money in", "other_date": "a second date", "sign": "the sign"}
_EDITS: dict[tuple[Check, ...], str] = {
    (
        *UNREADABLE_CELLS,
        Check.UNEXPLAINED_LINE,
        Check.UNKNOWN_COLUMN,
    ): 'A line that is no row goes into the table\'s "skip", "carried", "total" or "end"; '
    'a form of amount or date into "numbers" or "dates".',
    (Check.MISSING_FIELD,): 'Quote the label that stands by the missing value under "fields".',
    (Check.DATES_IN_PERIOD,): 'Check "dates" and the period under "fields", or widen it with "dating".',
    (Check.COVERAGE,): 'Nothing printed proves the rows. Name a balance or total under "fields", if there is one.',
    tuple(Check): "If the page really does not add up, the template may be right. If it does, check the signs "
    '("negate", "card"), the balances under "fields", and the lines that `inspect` shows as rows.',
}


def conclusions(lesson: Lesson) -> list[str]:
    draft = lesson.draft
    kind = "card statement" if draft.get("card") else draft["kind"]
    said = {
        "Kind": ", ".join(filter(None, (kind, lesson.publisher, draft.get("currency", "no printed currency")))),
        "Known by": _quoted(draft["identify"]["all"]) if "identify" in draft else "nothing fixed; name it with -t",
        "Columns": "; ".join(
            f"{_heading(column)} is {_COLUMNS.get(name, name.replace('_', ' '))}"
            for name, column in draft["columns"].items()
        ),
        "Amounts": _amounts(draft.get("numbers", {})),
        "Dates": " or ".join(draft.get("dates", ())) + ", newest first" * ("order" in draft),
        **lesson.conclusions,
        "Fields": "; ".join(
            f"{name.replace('_', ' ')} {_place(as_list(places)[0])}" for name, places in draft.get("fields", {}).items()
        ),
        "Passed over": _quoted(
            [
                start
                for table in draft.get("tables", {}).values()
                if table.get("ignore")
                for start in as_list(table["start"])
            ]
        ),
        "Split": f"a new document at each {_quoted([draft['split']['at']])}" if "split" in draft else "",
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


def what_to_edit(documents: Sequence[Document]) -> list[str]:
    checks = {finding.check for document in documents for finding in document.findings if finding.fails}
    keys = {next(key for key in _EDITS if check in key) for check in checks}
    return [advice for key, advice in _EDITS.items() if key in keys]


def _cut(text: str) -> str:
    return text if len(text) <= WIDEST_TEXT else f"{text[: WIDEST_TEXT - 3]}..."


def _quoted(labels: Sequence[str | Json]) -> str:
    return ", ".join(f'"{label}"' if isinstance(label, str) else f"/{label['regex']}/" for label in labels)


def _heading(column: Json) -> str:
    return _quoted(as_list(column["heading"])[:1]) if "heading" in column else f"x {column['x'][0]} to {column['x'][1]}"


def _amounts(numbers: Json) -> str:
    like, negative = numbers.get("like", ["1,234.56"]), numbers.get("negative", ["-1"])
    return f"like {' or '.join(like)}; negative as {', '.join(negative)}"


def _place(place: Json) -> str:
    if "from" in place:
        return f"from the table's {place['from'].replace('_', ' ')}"
    direction = next((key for key in ("right_of", "left_of", "below", "near") if key in place), None)
    return f"{direction.replace('_', ' ')} {_quoted(as_list(place[direction]))}" if direction else "by its shape"
