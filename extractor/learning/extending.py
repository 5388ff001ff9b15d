"""Extend a series' template with what a later file's draft has. Nothing is taken out, so earlier files still read."""

from collections import Counter
from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import count
from typing import Any, NamedTuple

from ..drafting.example import File
from ..drafting.privacy import closed
from ..drafting.trial import Trial, judge
from ..errors import TemplateError
from ..parsing.rows import IDENTITY_FIELDS
from ..pipeline import identifying_text
from ..template.build import Json, as_list, build, label
from ..template.labels import squeeze
from .identity import labels_by_role
from .series import answers_in, date_order

_FIXED_FIELDS = (*IDENTITY_FIELDS, "period", "currency")
"""These fields make the rows' ids or name the account, so a series can neither gain nor lose one."""
_PROVING_FIELDS = ("closing_balance", "total", "date")
"""Nor may these become optional, since a file that lacks one is not whole."""
_TABLE_LABELS = ("end", "total", "subtotal", "carried", "skip")
_LISTS: dict[tuple[str, ...], list[str]] = {
    ("language",): ["en"],
    ("dates",): ["YYYY-MM-DD"],
    ("numbers", "like"): ["1,234.56"],
    ("numbers", "negative"): ["-1"],
    ("numbers", "positive"): ["1", "+1"],
    ("numbers", "symbols"): [],
    ("page", "header"): [],
    ("page", "footer"): [],
    ("page", "erase"): [],
}
"""Each of these lists of forms can grow. The values are the defaults, which must be kept when it does."""


class Addition(NamedTuple):
    path: tuple[str, ...]
    value: Any
    to_list: bool = False
    """If this is true, the value joins those that the key has. Otherwise it becomes the key's value."""


def extend(template: Json, draft: Json, pages: File) -> tuple[Json, list[Addition]] | None:
    """Return the template with as little added as lets it read the file as the draft does, and what was added.

    Return None if no additions do. All are tried together, and then each is left out if the reading is no worse.
    """
    wanted = _rows(judge(pages, draft))

    def quality(additions: Sequence[Addition]) -> tuple[int, ...]:
        try:
            return _quality(judge(pages, _with(template, additions)), wanted, template)
        except TemplateError:
            return (-1,)

    kept = [each for each in _additions(template, draft) if _is_valid(_with(template, [each]))]
    best = quality(kept)
    for addition in list(kept):
        fewer = [each for each in kept if each is not addition]
        if (without := quality(fewer)) >= best:
            kept, best = fewer, without
    if best[0] < 1:
        return None
    kept += _identifying_aliases(template, draft, pages)
    return _with(template, kept), kept


def _rows(trial: Trial) -> Counter[object]:
    return Counter((at, row.date, row.amount) for at, record in enumerate(trial.records) for row in record.rows)


def _quality(trial: Trial, wanted: Counter[object], template: Json) -> tuple[int, ...]:
    """Rank a reading by its rows, its faults, the checks that hold, and how much it finds of what the series has."""
    rows = _rows(trial)
    distance = (rows - wanted).total() + (wanted - rows).total()
    checks = sum(finding.passed for _, findings in trial.verdicts for finding in findings)
    fields = sum(name in template.get("fields", {}) for record in trial.records for name in record.fields)
    cells = sum(
        name in template.get("columns", {}) for each in trial.records for row in each.rows for name in row.cells
    )
    return trial.proved and not distance, -distance, -len(trial.faults), checks, fields, cells


def _is_valid(template: Json) -> bool:
    try:
        return bool(build("draft", template))
    except TemplateError:
        return False


def _with(template: Json, additions: Sequence[Addition]) -> Json:
    extended = deepcopy(template)
    # A table's own columns are listed before the table, since they are the first to be left out.
    for path, value, to_list in sorted(additions, key=lambda each: len(each.path)):
        if path[0] == "tables":
            extended.setdefault("tables", {"rows": {}})
            if len(path) > 2 and path[1] not in extended["tables"]:
                continue
        parent: Any = extended
        for key in path[:-1]:
            parent = parent.setdefault(key, {})
            parent = parent[0] if isinstance(parent, list) and path[0] == "fields" else parent
        if path[0] == "identify":
            parent[int(path[-1])] = [*as_list(parent[int(path[-1])]), value]
        else:
            parent[path[-1]] = [*as_list(parent.get(path[-1], _LISTS.get(path))), value] if to_list else deepcopy(value)
    return extended


def _additions(template: Json, draft: Json) -> Iterator[Addition]:
    """Yield all that the draft could add. What changes the template most comes first, and so is left out first."""
    old, new = template.get("tables", {"rows": {}}), draft.get("tables", {"rows": {}})
    names = {name: _namesake(old, table) for name, table in new.items()}
    for name, table in new.items():
        if not names[name] or not table.get("start"):
            yield from _further_table(template, draft, name)
    yield from _fields(template.get("fields", {}), draft.get("fields", {}))
    for name, table in new.items():
        if known := names[name]:
            path = ("tables", known, "columns") if "columns" in old[known] else ("columns",)
            own = table.get("columns") or draft["columns"]
            yield from _columns(path, _at(template, path) or {}, own, template["kind"]) if "ignore" not in table else ()
            for key in _TABLE_LABELS:
                yield from _aliases(("tables", known, key), old[known].get(key), table.get(key))
            if "unlabelled" in table and "unlabelled" not in old[known]:
                yield Addition(("tables", known, "unlabelled"), table["unlabelled"])
    yield from _settings(template, draft)


def _namesake(tables: Json, table: Json) -> str | None:
    """Return the name of the table that has the same title as this one, or like it has none."""
    titles = set(map(_key, as_list(table.get("start")) or [""]))
    same = (name for name, each in tables.items() if titles & set(map(_key, as_list(each.get("start")) or [""])))
    return next(same, None)


def _further_table(template: Json, draft: Json, name: str) -> Iterator[Addition]:
    table = dict(draft.get("tables", {}).get(name, {}))
    columns = table.pop("columns", None) or draft["columns"]
    if not table.get("start") and not any("heading" in column for column in columns.values()):
        return  # Such a table would begin at the rows of any earlier file.
    names = (f"{name}_{number}" if number > 1 else name for number in count(1))
    path = "tables", next(each for each in names if each not in template.get("tables", ["rows"]))
    if not table.get("ignore"):
        known = build("series", template).rules.columns
        own = {
            name: each if name in known else _further_column(each, template["kind"]) for name, each in columns.items()
        }
        yield Addition((*path, "columns"), own)
    yield Addition(path, table)


def _fields(old: Json, new: Json) -> Iterator[Addition]:
    for name in old:
        if name not in new and name not in (*_FIXED_FIELDS, *_PROVING_FIELDS):
            yield Addition(("fields", name, "optional"), True)
    for name, spec in new.items():
        places = [{key: value for key, value in place.items() if key != "optional"} for place in as_list(spec)]
        if name in old:
            known = [{key: value for key, value in place.items() if key != "optional"} for place in as_list(old[name])]
            yield from _aliases(("fields", name), known, places)
        elif name not in _FIXED_FIELDS:
            places[0]["optional"] = True
            yield Addition(("fields", name), places if len(places) > 1 else places[0])


def _columns(path: tuple[str, ...], old: Json, new: Json, kind: str) -> Iterator[Addition]:
    headings = [heading for column in old.values() for heading in as_list(column.get("heading"))]
    for name, column in old.items():
        if name not in new and name not in ("date", "amount") and "heading" in column:
            yield Addition((*path, name, "optional"), True)
    for name, column in new.items():
        aliases = list(_aliases((*path, name, "heading"), headings, column.get("heading")))
        if "heading" in old.get(name, {}):
            yield from aliases
        elif aliases and name not in old:
            yield Addition((*path, name), _further_column(column, kind) | {"optional": True})
        if name in old and column.get("inherit"):
            yield Addition((*path, name, "inherit"), True)


def _further_column(column: Json, kind: str) -> Json:
    """Return a column that is new to the series. An invoice's row ids are made of all its columns, so it reads none."""
    return column if kind == "statement" else column | {"ignore": True}


def _settings(template: Json, draft: Json) -> Iterator[Addition]:
    for key in ("split", "taxes", "rounding"):
        if key in draft and key not in template:
            yield Addition((key,), draft[key])
    if "taxes" in template:
        yield from _aliases(("taxes", "at"), template["taxes"]["at"], _at(draft, ("taxes", "at")))
    for key, days in draft.get("dating", {}).items():
        if days > template.get("dating", {}).get(key, 0):
            yield Addition(("dating", key), days)
    order = answers_in(template).get("--dates")
    for path, default in _LISTS.items():
        for addition in _aliases(path, _at(template, path) or default, _at(draft, path) or default):
            # With both orders, half the days of every earlier month would have two readings.
            if path != ("dates",) or not order or date_order(addition.value) in (None, order):
                yield addition


def _identifying_aliases(template: Json, draft: Json, pages: File) -> Iterator[Addition]:
    """Yield a second wording for each identifying label that the file lacks: the one in the same role, if any is."""
    text, old, new = identifying_text(pages), labels_by_role(template), labels_by_role(draft)
    for at, spec in enumerate(template.get("identify", {}).get("all", [])):
        if not text.shows(label(spec)):
            keys = set(map(_key, as_list(spec)))
            same_role = [closed(new[role]) for role in old if role in new and _key(closed(old[role])) in keys]
            others = draft.get("identify", {}).get("all", [])
            for wording in [each for each in (*same_role, *others[at:], *others) if text.shows(label(each))][:1]:
                yield Addition(("identify", "all", str(at)), wording, to_list=True)


def _aliases(path: tuple[str, ...], old: Any, new: Any) -> Iterator[Addition]:
    known = set(map(_key, as_list(old)))
    return (Addition(path, each, to_list=True) for each in as_list(new) if _key(each) not in known)


def _key(value: object) -> str:
    return squeeze(str(value))


def _at(template: Json, path: Sequence[str]) -> Any:
    found: Any = template
    for key in path:
        found = (found or {}).get(key)
    return found
