"""Write down what a proved reading shows of its series: the notation, the signs, the columns and the labels."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from ..judgement.judged import Judged
from ..judgement.questions import Answers
from ..layout.arrange import Layout
from ..layout.entries import Entry
from ..layout.lines import text_of
from ..parsing.record import parse
from ..reader import Pages, Roles, is_plain, pinned
from ..statements.roles import fingerprint
from ..tables.columns import NOTE
from ..templating.build import Json, build, suggest
from ..templating.labels import ELLIPSIS
from ..templating.model import Column
from ..templating.names import COLUMNS
from ..validators.proof import prove
from ..validators.records import Kind, Record, Rules
from .labels import known_start, piece_at, place_of

ACCOUNT_PATTERN = r"[A-Z]{0,2}[\dXx*•][\dA-Zx*• ./-]*\d(?:-[A-Z]+)?"
_USUAL = Rules("statement")


def notes_on_invoice(judged: Judged, answers: Answers, supplier: str | None) -> Json:
    """Return the template for a supplier's invoices, without what identifies it. Their figures are always judged."""
    layout, fields = judged.layouts[0], Json()
    if supplier:
        fields["supplier"] = {"value": supplier} | ({} if supplier == answers.supplier else {"optional": True})
    for _, cell in layout.fields.get("total", ()) if answers.hints.total is not None else ():
        fields |= _without_blanks({"total": place_of(judged.sheet, judged.template, layout, "total", [cell], {}, True)})
    headers = [entry for entry in layout.entries if entry.role == "header"]
    headings = _header_of(headers, headers[0].bands) if headers else {}
    plain = {text: name for name, text in headings.items() if not any(map(str.isdigit, text))}
    columns = {name: {"heading": text} | _type_of(name, "invoice") for text, name in plain.items() if name != NOTE}
    keys = {"fields": fields, "columns": "amount" in columns and columns}
    return _without_blanks(_habits(judged, answers) | keys | {"tables": _skips(judged) and {"rows": _skips(judged)}})


def _type_of(name: str, kind: Kind) -> Json:
    """Without a type, a name that is close to a well-known one would be refused as a slip of the pen."""
    return {"type": "text"} if name not in COLUMNS[kind] and suggest(name, COLUMNS[kind]) else {}


def _skips(judged: Judged) -> Json:
    return {"skip": list(judged.sheet.skip.wordings)} if judged.sheet.skipped and judged.sheet.skip else {}


def _habits(judged: Judged, answers: Answers) -> Json:
    """Return what no later page may show again: the notation, the currency and the user's answers."""
    notation, numbers = judged.template.notation, judged.template.notation.numbers
    names_months = any("MMM" in form for form in notation.dates.formats)
    languages = [each for each in judged.sheet.languages if names_months or each == judged.sheet.language]
    forms = {
        "like": numbers.like,
        "negative": numbers.negative,
        "positive": numbers.positive,
        "symbols": numbers.printed_symbols,
    }
    return {
        "format": 1,
        "kind": judged.template.kind,
        "judgement": "always",
        "currency": judged.template.currency,
        "language": [] if {each.split("_")[0] for each in languages} == {"en"} else languages,
        "numbers": {key: list(each) for key, each in forms.items() if each},
        "dates": list(notation.dates.formats),
        "calendar": notation.dates.calendar != "gregorian" and notation.dates.calendar,
        "confirmed": answers.confirmed,
        "pointed": [pin.as_json() for pin in answers.pins],
    }


def notes_on_statement(judged: Judged, answers: Answers, pages: Pages) -> Json:
    """Return the template for the series, without what identifies it. It pins the rows too if that reads the same."""
    template, layout, skip = judged.template, judged.layouts[0], _skips(judged)
    hints = {"opening_balance": answers.hints.opening, "closing_balance": answers.hints.closing}
    pointed = [name for name, size in hints.items() if size is not None]
    notes = _habits(judged, answers) | {
        "card": template.card,
        "order": template.rules.newest_first and "newest_first",
        "years": _years(judged) if answers.year else {},
        "fields": dict(_fields(judged, layout, pointed)),
        "columns": _columns(judged, layout),
    }
    notes = _without_blanks(notes)
    # Where the rows are judged, a label is only a further check. One that is no balance's could mislead.
    fields = {
        name: place
        for name, place in notes.get("fields", {}).items()
        if name in pointed or _is_telling(judged, name, place)
    }
    judged_always = _without_blanks(notes | {"fields": fields, "tables": skip and {"rows": skip}})
    if "columns" not in notes or answers.pins:
        return judged_always
    rows = _labels_among_rows(judged, layout) | skip
    whole = notes | _without_blanks(
        {"judgement": "where_needed", "dating": _dating(judged), "tables": rows and {"rows": rows}}
    )
    return whole if _reads_the_same(pinned(pages, build("draft", whole)), judged) else judged_always


def _without_blanks(data: Json) -> Json:
    return {key: value for key, value in data.items() if value}


def _is_telling(judged: Judged, name: str, place: Json) -> bool:
    meaning = judged.sheet.meaning(place.get("right_of") or place["below"])
    if name.endswith("balance"):
        return (
            meaning.has("balance")
            and meaning.has("start", "end")
            and not meaning.has("aside", "lookalike")
            and place.keys() <= {"right_of", "below"}
        )
    return not name.startswith("money")


def _years(judged: Judged) -> Json:
    """Return each account's newest date, by a fingerprint of its last balance. The next statement opens on that."""
    years = {}
    for record in (parse(layout, judged.template) for layout in judged.layouts):
        if days := [row.date for row in record.rows if row.date]:
            years[fingerprint(_last_balance(record))] = str(max(days))
    return years


def _last_balance(record: Record) -> Decimal:
    rows = record.rows if record.rules.newest_first else record.rows[::-1]
    known = (
        record.number("closing_balance"),
        rows[0].balance,
        record.total("amount") + (record.number("opening_balance") or 0),
    )
    return next(balance for balance in known if balance is not None)


def _fields(judged: Judged, layout: Layout, pointed: Sequence[str]) -> Iterator[tuple[str, Json]]:
    cells = {name: [places[0][1]] for name, places in layout.fields.items() if places and name != "currency"}
    if "period_start" in cells and cells["period_start"] != cells.get("period_end"):
        cells = {"period": cells.pop("period_start") + cells.pop("period_end"), **cells}
    for name, own in cells.items():
        keys: Json = {"pattern": ACCOUNT_PATTERN, "optional": True} if name == "account" else {}
        if len(judged.layouts) == 1 and (
            place := place_of(judged.sheet, judged.template, layout, name, own, keys, name in pointed)
        ):
            yield name, place


def _columns(judged: Judged, layout: Layout) -> Json:
    """Return the columns of the table with most rows, each by its heading, or else by its place."""
    headers = [entry for entry in layout.entries if entry.role == "header"]
    rows = [entry for entry in layout.entries if entry.role == "body"]
    if not rows:
        return {}
    main = max(
        dict.fromkeys(entry.bands for entry in rows), key=lambda bands: sum(each.bands is bands for each in rows)
    )
    header = _header_of(headers, main) or _header_of(headers, headers[0].bands if headers else main)
    bands = {
        band.column.name: band
        for entry in (*rows, *(each for each in rows if each.bands is main))
        for band in entry.bands.bands
    }
    if "amount" in main.columns or not main.columns.keys() & {"debit", "credit"}:
        bands = {name: band for name, band in bands.items() if name not in ("debit", "credit")}
    else:
        bands.pop("amount", None)
    columns: Json = {}
    for name, band in sorted(bands.items(), key=lambda pair: pair[1].x0):
        heading = header.get(name, "")
        if (
            heading
            and not any(map(str.isdigit, heading))
            and all(each.get("heading") != heading for each in columns.values())
        ):
            columns[name] = {"heading": heading}
        elif name in main.columns and name != "other_text":
            columns[name] = {"x": [int(band.x0) - 2, int(band.x1) + 3]}
        else:
            continue
        columns[name] |= _column_keys(judged, layout, band.column)
    return columns if "date" in columns and columns.keys() & {"amount", "debit", "credit"} else {}


def _header_of(headers: Sequence[Entry], bands: object) -> dict[str, str]:
    lines = [entry for entry in headers if entry.bands is bands]
    names = dict.fromkeys(name for entry in lines for name in entry.cells)
    return {name: " ".join(text_of(entry.cells[name]) for entry in lines if name in entry.cells) for name in names}


def _column_keys(judged: Judged, layout: Layout, column: Column) -> Json:
    own = [
        (item, each)
        for item in layout.items
        if not item.role
        for each in item.table.columns
        if each.name == column.name
    ]
    if column.name == "date":
        return {"inherit": True} if any(each.inherit for _, each in own) else {}
    if column.type in ("text", "date"):
        return {"type": column.type} if column.name == "other_date" else _type_of(column.name, "statement")
    # Where a column's rows differ in this, its minus is the one to go by.
    printed = [(item.cells[column.name].text, each) for item, each in own if column.name in item.cells]
    negate = next((each for text, each in printed if "-" in text or "(" in text), printed[0][1]).negate
    usual = column.name == "debit" or column.adds or (judged.template.card and column.name in ("amount", "balance"))
    keys: Json = {"adds": True} if column.adds else {"type": "amount"} if column.name == "fee" else {}
    return keys | ({"negate": negate} if negate != usual else {})


def _dating(judged: Judged) -> Json:
    rules = judged.template.rules
    return {
        key: days
        for key in ("days_before", "days_after", "span_days")
        if (days := getattr(rules, key)) != getattr(_USUAL, key)
    }


def _labels_among_rows(judged: Judged, layout: Layout) -> Json:
    """Return the labels of the balances and the totals that stand among the rows."""
    sheet, labels = judged.sheet, dict[str, dict[str, None]]()
    rows = [(entry.line.page.number, entry.line.top) for entry in layout.entries if entry.role == "body"]
    first, last = (
        next(at for at, line in enumerate(sheet.lines) if (line.page.number, line.top) == each)
        for each in (rows[0], rows[-1])
    )
    cells = [
        ("carried" if item.role == "carried" else "total", cell)
        for item in layout.items
        if item.role
        for cell in item.cells.values()
    ]
    for name, role in (
        ("opening_balance", "carried"),
        ("closing_balance", "carried"),
        ("money_in", "total"),
        ("money_out", "total"),
    ):
        cells += [(role, cell) for _, cell in layout.fields.get(name, ())]
    for role, cell in cells:
        piece = piece_at(sheet, cell)
        is_in_table = piece is not None and first - 1 <= piece.at <= last + 4
        if piece and is_in_table and (quote := known_start(sheet, sheet.label_before(piece))):
            labels.setdefault(role, {})[quote.removesuffix(ELLIPSIS) + ELLIPSIS * quote.endswith(ELLIPSIS)] = None
    return {role: list(quotes) for role, quotes in labels.items()}


def _reads_the_same(own: Roles, judged: Judged) -> bool:
    """Return whether the pinned reading has the judged one's rows and fields, and a column for every heading."""
    if len(judged.layouts) != 1 or judged.is_disputed or not is_plain(own):
        return False
    one, other = parse(own.layouts[0], own.template), parse(judged.layouts[0], judged.template)
    headers = [entry for entry in judged.layouts[0].entries if entry.role == "header"]
    is_whole = all(sum(map(len, entry.cells.values())) == len(entry.line.words) for entry in headers)
    return is_whole and prove(one)[0] == "reconciled" and _outline(one) == _outline(other)


def _outline(record: Record) -> object:
    rows = [(row.id, {name: value for name, value in row.values.items() if value is not None}) for row in record.rows]
    return dict(record.fields), rows
