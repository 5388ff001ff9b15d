"""Whatever a template, a page or a corrections file holds, the end is a verdict or one of our own errors."""

import copy
import datetime
import hashlib
import json
import tempfile
from dataclasses import replace
from functools import cache
from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

import proofsum
from proofsum.notation.plain import plain
from proofsum.templating.files import SCHEMA, SHIPPED
from samples.drawing import SERIES, Text, render
from tests.fuzz import examples, report

NAMES = st.sampled_from([name for name, series in SERIES.items() if series.kind != "table"])
NUMBERS = ["0", "0.00", "-0.00", "0,00", "1", "-100", "-100 %", "9" * 16 + ".99", "9" * 16 + ",99", "9" * 18, "1e9"]
DATES = ["0001-01-01", "1000-01-01", "2999-12-31", "9999-12-31", "2025-02-30", "02/29", "31.12.8999", "1 January 1000"]
WORDS = ["", " ", "-", "--", "...", ":", "$", "DR", "²", "İ", "Total", "Balance", "Date", "Übertrag", "Page 9999 of 0"]
TERMS = ["amount", "date", "description", "balance", "sign", "debit", "credit", "period", "rows.amount", "rows.count"]
REGEXES = ["^", "$", ".*", r"\b", "(", "(a)|", "(?<=a)", r"\K", "(?r).", "(?a)(?u)", "(?V0)(?V1)", r"\d+"]


def nodes(value, path=()):
    yield path, value
    children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, child in children:
        yield from nodes(child, (*path, key))


@cache
def drawing(name):
    return SERIES[name].draw(1, datetime.date(2025, 3, 1), rows=4)


@cache
def pdf(name):
    return render(drawing(name))


@cache
def seen_in_templates():
    """For each key, the values that the shipped templates give it."""
    seen = {}
    for file in sorted(set(SHIPPED.glob("*.json")) - {SCHEMA}):
        for path, value in nodes(json.loads(file.read_bytes())):
            if path:
                seen.setdefault(path[-1], []).append(value)
    return seen


@cache
def neighbours(key):
    """The keys that the schema allows in an object that may have this one."""
    schemas = [value for path, value in nodes(json.loads(SCHEMA.read_bytes())) if path[-1:] == ("properties",)]
    return [other for schema in schemas if key in schema for other in schema] or TERMS


TEXTS = st.sampled_from(NUMBERS + DATES + WORDS + TERMS + REGEXES) | st.text(max_size=4)
SCALARS = TEXTS | st.booleans() | st.sampled_from([None, 0, 1, -1, 2, 2.0, 0.5, 10**9, 10**30, 1e308, "\ud800"])
VALUES = SCALARS | st.lists(SCALARS, max_size=4) | st.fixed_dictionaries({"regex": st.sampled_from(REGEXES)})


def run(data, name, **files):
    with tempfile.TemporaryDirectory() as folder:
        paths = {key: Path(folder, f"{key}.json") for key in files}
        for key, path in paths.items():
            path.write_text(json.dumps(files[key]))
        try:
            documents = proofsum.extract(data, **{"template": name} | paths, allow_unreconciled=True)
        except (proofsum.TemplateError, proofsum.InputError) as error:
            assert str(error)
            return []
    report(documents)
    return documents


@examples(120)
@given(NAMES, st.data())
def test_a_changed_template(name, data):
    template = json.loads((SHIPPED / f"{name}.json").read_bytes())
    for _ in range(data.draw(st.integers(1, 3))):
        *path, key = data.draw(st.sampled_from([path for path, _ in nodes(template) if path]))
        parent = dict(nodes(template))[tuple(path)]
        change = data.draw(st.sampled_from(["add", "replace", "remove"]))
        if change == "remove":
            del parent[key]
            continue
        if change == "add" and isinstance(parent, dict):
            key = data.draw(st.sampled_from(neighbours(key)))
        parent[key] = copy.deepcopy(data.draw(st.sampled_from(seen_in_templates().get(key, [True])) | VALUES))
    run(pdf(name), name, template=template)


@examples(80)
@given(NAMES, st.data())
def test_a_changed_page(name, data):
    first, *rest = drawing(name).pages
    marks = list(first.marks)
    texts = [at for at, mark in enumerate(marks) if isinstance(mark, Text)]
    for at in data.draw(st.lists(st.sampled_from(texts), min_size=1, max_size=6)):
        text = data.draw(st.sampled_from(NUMBERS + DATES + WORDS) | st.sampled_from([marks[at].text for at in texts]))
        moved = data.draw(st.sampled_from([0, 0, 0, -60, 5, 60]))
        marks[at] = replace(marks[at], text=data.draw(st.sampled_from([text, f"{marks[at].text} {text}"])))
        marks[at] = replace(marks[at], x=marks[at].x + moved, y=marks[at].y + moved / 6)
    run(render(replace(drawing(name), pages=(replace(first, marks=tuple(marks)), *rest))), name)


@cache
def entries(name):
    """Entries for each list that name what the first document really holds, so that most get past the first check."""
    document = proofsum.extract(pdf(name), name)[0]
    cells = [
        {"row": number, "column": column, "was": plain(row.values.get(column)) or ""}
        for number, row in enumerate(document.rows, 1)
        for column in document.columns
    ]
    fields = [{"field": field, "was": plain(value)} for field, value in document.fields.items()]
    figures = [{"page": 1, "was": finding.cell.text, "occurrence": 1} for finding in document.findings if finding.cell]
    usual = st.sampled_from(["", "0", "12.50", "-12.50", "2025-03-09"]) | TEXTS
    changes = {
        key: st.builds(lambda entry, now: entry | {"now": now}, st.sampled_from(known), usual)
        for key, known in (("cells", cells), ("fields", fields), ("figures", figures))
    }
    values = st.dictionaries(st.sampled_from(document.columns), usual, min_size=1, max_size=3)
    place = st.tuples(st.sampled_from(["after", "before"]), st.integers(1, 5))
    return changes | {
        "added_rows": st.builds(lambda values, place: dict([("values", values), place]), values, place),
        "struck_rows": st.sampled_from([{"row": cell["row"], "was": cell["was"]} for cell in cells]),
        "struck_lines": st.sampled_from(figures),
    }


@examples(120)
@given(NAMES, st.data())
def test_any_corrections(name, data):
    file = {"format": 1, "sha256": hashlib.sha256(pdf(name)).hexdigest()}
    for key in data.draw(st.lists(st.sampled_from(list(entries(name))), min_size=1, max_size=3)):
        entry = data.draw(entries(name)[key]) | {"document": 1}
        if data.draw(st.integers(0, 5)) == 5:
            entry[data.draw(st.sampled_from([*entry, "note", "id"]))] = data.draw(VALUES)
        file.setdefault(key, []).append(entry)
    documents = run(pdf(name), name, corrections=file)
    assert not documents or len(documents[0].corrections) == sum(len(file.get(key, ())) for key in entries(name))
