"""Compile a template's JSON, which already fits the schema, and refuse what the schema cannot see."""

import decimal
import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from decimal import Decimal
from typing import Any

from ..errors import TemplateError
from ..notation.dates import DateFormat
from ..notation.numbers import NumberFormat
from ..notation.types import Notation
from ..validators.formulas import CONSTANT
from ..validators.records import Formula, Kind, Rules
from ..validators.totals import MONEY_COLUMNS
from . import names
from .labels import Label, Regex, compile_regex
from .model import Column, Direction, Field, Furniture, Grid, Locator, Split, Table, TaxLines, Template
from .pins import Pin

Json = dict[str, Any]

_DIRECTIONS: tuple[Direction, ...] = ("right_of", "left_of", "below", "near", "match", "from", "value")
_ROUNDING = {
    "half-up": decimal.ROUND_HALF_UP,
    "half-even": decimal.ROUND_HALF_EVEN,
    "down": decimal.ROUND_DOWN,
    "up": decimal.ROUND_UP,
}


def build(name: str, data: Json) -> Template:
    """Return the compiled template, or raise TemplateError with the key at fault. The caller adds the file's name."""
    kind: Kind = data["kind"]
    card, page = data.get("card", False), data.get("page", {})
    languages = tuple(as_list(data.get("language", "en")))
    fields = tuple(field for key, spec in data.get("fields", {}).items() for field in fields_of(key, spec, kind, card))
    is_unsaid = data.get("judgement") == "always" and not data.keys() & {"columns", "tables"}
    specs = data.get("tables") or {"rows": {"ignore": True} if is_unsaid else {}}
    tables = tuple(_table(key, spec, data) for key, spec in specs.items())
    with _errors_under_key("page"):
        anchors = tuple((label(text), x) for text, x in page.get("anchors", {}).items())
        furniture = Furniture(label(page.get("header")), label(page.get("footer")), label(page.get("erase")), anchors)
    with _errors_under_key("taxes"):
        taxes = TaxLines(label(data["taxes"]["at"]), tuple(data["taxes"]["values"])) if "taxes" in data else None
    return Template(
        name=name,
        version=int(data.get("version", 1)),
        currency=data.get("currency"),
        languages=languages,
        card=card,
        notation=_notation(data, languages),
        furniture=furniture,
        split=_split(data["split"], fields) if "split" in data else None,
        grid=Grid(**data["grid"]) if "grid" in data else None,
        fields=fields,
        taxes=taxes,
        tables=tables,
        rules=_rules(data, fields, tables),
        confirmed=frozenset(as_list(data.get("confirmed"))),
        judgement=data.get("judgement", "never"),
        last_days=tuple(data.get("years", {}).items()),
        pins=tuple(map(Pin.from_json, data.get("pointed", ()))),
        other_layouts=tuple(build(name, as_layout(data, layout)) for layout in data.get("layouts", ())),
    )


def as_layout(data: Json, layout: Json) -> Json:
    """Return one of a template's further layouts as a template of its own."""
    return {key: data[key] for key in ("format", "version", "kind", "title") if key in data} | layout


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def label(spec: Any) -> Label:
    return Label([wording if isinstance(wording, str) else _regex(wording["regex"]) for wording in as_list(spec)])


def suggest(word: str, known: Iterable[str]) -> str:
    """Return a sentence that suggests the known word closest to a misspelt one, or an empty string."""
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean {close[0]!r}?" if close else ""


@contextmanager
def _errors_under_key(key: str) -> Iterator[None]:
    """Turn a ValueError into a TemplateError that names the template's key."""
    try:
        yield
    except ValueError as error:
        raise TemplateError(f"{key}: {error}") from error


def _regex(source: str) -> Regex:
    compile_regex(source)
    return Regex(source)


def _notation(data: Json, languages: tuple[str, ...]) -> Notation:
    spec = {key: as_list(value) for key, value in data.get("numbers", {}).items()}
    spec["symbols"] = spec.get("symbols", []) + as_list(data.get("currency"))
    with _errors_under_key("numbers"):
        numbers = NumberFormat(**spec)
    with _errors_under_key("dates"):
        return Notation(
            numbers, DateFormat(as_list(data.get("dates", "YYYY-MM-DD")), languages, data.get("calendar", "gregorian"))
        )


def _split(spec: Json, fields: tuple[Field, ...]) -> Split:
    with _errors_under_key("split"):
        known = [field.name for field in fields]
        if "by" in spec and spec["by"] not in known:
            raise ValueError(f"there is no field {spec['by']!r}.{suggest(spec['by'], known)}")
        return Split(label(spec["at"]), spec.get("whole_pages", False), spec.get("by"))


def _type(name: str, declared: str | None, known: dict[str, Any], checked: bool = True) -> Any:
    """Return the type of a field or column: the declared one, or the one that its well-known name brings.

    Checks depend on the well-known names, so a near miss is refused: it would silently switch a check off.
    """
    if checked and known.get(name) in ("amount", "date", "text") and declared not in (None, known[name]):
        raise ValueError(f"this name has the type {known[name]}. Choose another name for a {declared}.")
    if name not in known and not declared and checked and difflib.get_close_matches(name, known, cutoff=0.85):
        raise ValueError(f'unknown name.{suggest(name, known)} If not, give it a "type".')
    return declared or known.get(name, "text")


def fields_of(name: str, spec: Any, kind: Kind, card: bool) -> list[Field]:
    specs = as_list(spec)
    options = {key: value for one in specs for key, value in one.items()}
    with _errors_under_key(f"fields.{name}"):
        type = _type(name, options.get("type"), names.FIELDS[kind])
        locators = tuple(_locator(one, card and name in names.BALANCE_FIELDS) for one in specs)
        if any(locator.balance for locator in locators) and name not in names.BALANCE_FIELDS:
            raise ValueError('only opening_balance and closing_balance can come "from" the table.')
        if "value" in options and (type != "text" or name == "currency"):
            raise ValueError('only text can have a constant "value". Figures, dates and a currency must be read.')
        if options.get("sum") and type in ("text", "date"):
            raise ValueError(f'a {type} has no "sum". Give the field a numeric "type".')
    field = Field(name, type, locators, *(options.get(key, False) for key in ("optional", "shared", "sum")))
    if name != "period":
        return [field]
    ends = tuple(replace(locator, nth=locator.nth + 1) for locator in locators)
    return [replace(field, name="period_start"), replace(field, name="period_end", locators=ends)]


def optional_field(kind: Kind, name: str) -> Field:
    """Return a field that no label finds. The reader or the user gives its cell."""
    return Field(name, names.FIELDS[kind].get(name, "text"), (Locator("near", Label()),), optional=True)


def _locator(spec: Json, negate: bool) -> Locator:
    directions = [direction for direction in _DIRECTIONS if direction in spec]
    if len(directions) != 1:
        raise ValueError(f"give exactly one of {', '.join(_DIRECTIONS)}.")
    direction = directions[0]
    wording = {"match": {"regex": spec[direction]}, "from": None, "value": None}.get(direction, spec[direction])
    return Locator(
        direction,
        label(wording),
        nth=int(spec.get("nth", 1)),  # To JSON Schema, 2.0 is an integer.
        occurrence=int(spec["occurrence"]) if "occurrence" in spec else None,
        page=spec.get("page"),
        pattern=_regex(spec["pattern"]) if "pattern" in spec else None,
        negate=bool(spec.get("negate", negate)),
        balance=spec.get("from"),
        alone=spec.get("alone", False),
        constant=spec.get("value"),
    )


def _table(name: str, spec: Json, data: Json) -> Table:
    ignore = spec.get("ignore", False)
    specs: Json = {} if ignore else spec.get("columns") or data.get("columns", {})
    where = f"tables.{name}.columns" if "columns" in spec else "columns"
    columns = _columns(where, specs, data["kind"], data.get("card", False)) if not ignore else ()
    with _errors_under_key(f"tables.{name}"):
        table = Table(
            name,
            columns,
            start=label(spec.get("start")),
            end=label(spec.get("end")),
            skip=label(spec.get("skip")),
            figures={kind: label(spec[kind]) for kind in ("carried", "subtotal", "total") if kind in spec},
            wrap=next((column["wrap"] for column in specs.values() if "wrap" in column), None),
            negate=spec.get("negate", False),
            ignore=ignore,
            notes=spec.get("notes", False),
            pages=tuple(spec.get("pages", ())),
            zones=tuple(tuple(zone) for zone in spec.get("zones", ())),
            unlabelled=spec.get("unlabelled"),
            needs_date=data["kind"] == "statement" and not specs.get("date", {}).get("inherit"),
            undated_is_text=spec.get("undated") == "text",
        )
        if (
            "judgement" not in data
            and not table.start
            and not table.has_header
            and (ignore or not all(column.x for column in columns))
        ):
            raise ValueError('nothing says where this table begins. Give it a "start", or its columns a "heading".')
        if table.undated_is_text and not table.needs_date:
            raise ValueError('"undated" is for a statement whose rows each print a date. Remove it, or "inherit".')
        if any(zone[0] >= zone[2] or zone[1] >= zone[3] for zone in table.zones):
            raise ValueError("a zone is [left, top, right, bottom], with left before right and top before bottom.")
    return table


def _columns(where: str, specs: Json, kind: Kind, card: bool) -> tuple[Column, ...]:
    columns = []
    for name, spec in specs.items():
        with _errors_under_key(f"{where}.{name}"):
            columns.append(_column(name, spec, kind, card))
    read = [column for column in columns if not column.ignore]
    with _errors_under_key(where):
        if not read:
            raise ValueError("a table needs at least one column.")
        if kind == "table":
            leading = [column.name for column in read if column.type not in ("text", "date")] or [read[0].name]
        else:
            leading = [column.name for column in read if column.name in MONEY_COLUMNS]
        if kind != "table" and (not leading or ("amount" in leading and len(leading) > 1)):
            raise ValueError('name either an "amount" column, or "debit" and "credit" columns.')
        if kind == "statement" and not any(column.name == "date" for column in read):
            raise ValueError('a statement needs a "date" column.')
    return tuple(replace(column, leads=column.name in leading) for column in columns)


def _column(name: str, spec: Json, kind: Kind, card: bool) -> Column:
    ignore = spec.get("ignore", False)
    if name in names.RESERVED_COLUMNS[kind] and not ignore:
        raise ValueError(f"the output uses this name for something else. Call the column {'row_' + name!r}.")
    if ("heading" in spec) == ("x" in spec):
        raise ValueError('give either a "heading" or an "x" band.')
    if "x" in spec and spec["x"][0] >= spec["x"][1]:
        raise ValueError('"x" is [left, right], with left before right.')
    negate = kind == "statement" and (
        name == "debit" or spec.get("adds", False) or (card and name in ("amount", "balance"))
    )
    return Column(
        name,
        "text"
        if ignore
        else _type(name, "amount" if spec.get("adds") else spec.get("type"), names.COLUMNS[kind], kind != "table"),
        label(spec.get("heading")).wordings,
        tuple(spec["x"]) if "x" in spec else None,
        optional=spec.get("optional", False),
        inherit=spec.get("inherit", False),
        negate=bool(spec.get("negate", negate)),
        ignore=ignore,
        adds=spec.get("adds", False),
    )


def _rules(data: Json, fields: tuple[Field, ...], tables: tuple[Table, ...]) -> Rules:
    kind: Kind = data["kind"]
    columns = [column for table in tables for column in table.columns if not column.ignore]
    output = list(names.LEADING_COLUMNS[kind])
    for column in columns:
        output += [column.name, names.unit_column(column.name)] if column.type == "quantity" else [column.name]
    discounts = {column.name: names.money_column(column.name) for column in columns if column.type == "discount"}
    output += discounts.values()
    typed: list[Field | Column] = [*fields, *columns]
    numeric = {item.name for item in typed if item.type not in ("text", "date")}
    sums = [column.name for column in columns if column.name in numeric] + ["count"] + ["amount"] * (kind != "table")
    terms = numeric | {f"{table}.{name}" for table in ("rows", *(table.name for table in tables)) for name in sums}
    terms |= {"taxes.base", "taxes.amount"} if "taxes" in data else set()
    dating, rounding = data.get("dating", {}), data.get("rounding", {})
    return Rules(
        kind,
        tuple(dict.fromkeys(output)),
        frozenset(item.name for item in typed if item.type in ("percent", "discount")),
        tuple(_formula(index, spec, terms) for index, spec in enumerate(data.get("checks", ()))),
        discounts=tuple(discounts.items()),
        newest_first=data.get("order") == "newest_first",
        trusts_oldest_row="judgement" in data,
        gross=data.get("gross", False),
        rounding=_ROUNDING[rounding.get("mode", "half-up")],
        tax_tolerance=Decimal(rounding.get("tax_tolerance", "0")),
        **dating,
    )


def _formula(index: int, spec: Json, known: set[str]) -> Formula:
    with _errors_under_key(f"checks.{index}"):
        if ("sum" in spec) == ("product" in spec):
            raise ValueError('give either a "sum" or a "product".')
        terms = tuple(spec.get("sum") or spec["product"])
        for term in (*terms, spec["equals"]):
            name = term.removeprefix("-")
            if name not in known and not CONSTANT.fullmatch(name):
                raise ValueError(f"{name!r} is no numeric field, column or TABLE.COLUMN sum.{suggest(name, known)}")
        if spec["equals"] in terms:
            raise ValueError(f"{spec['equals']!r} stands on both sides, which proves nothing.")
    return Formula("sum" if "sum" in spec else "product", terms, spec["equals"], Decimal(spec.get("tolerance", "0")))


def empty_template(kind: Kind) -> Template:
    """Return the template that says nothing, with which a new series is read."""
    furniture = Furniture(Label(), Label(), Label())
    notation = Notation(NumberFormat(), DateFormat())
    return Template(
        "draft", 1, None, (), False, notation, furniture, None, None, (), None, (), Rules(kind), judgement="always"
    )
