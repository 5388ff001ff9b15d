"""A correction replaces what it names, every check runs again, and one that does not fit is refused."""

import datetime
import hashlib
import json
import tempfile
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

import proofsum
from proofsum.document import flat_rows
from proofsum.formats.verdict import describe
from proofsum.notation.plain import plain
from samples.drawing import SERIES, Text, render
from tests.paper import faults, paper, read_all, values
from tests.statements import HEADER, TEMPLATE, changed, summary

ROWS = """
03/02     Rent                         -40.00        60.00
03/05     Books                        -l2.50        47.50
03/09     Salary                        50.00        97.50"""
CLEAN = ROWS.replace("l2", "12")
BOOKS = {"row": 2, "column": "amount", "was": "-l2.50", "now": "-12.50"}
FARE = {"date": "2025-03-06", "description": "Fare", "amount": "-2.50"}


def corrected_all(data, template, **lists):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fixes.json")
        path.write_text(json.dumps({"format": 1, "sha256": hashlib.sha256(data).hexdigest()} | lists))
        if isinstance(template, str):
            return proofsum.extract(data, template, corrections=path, allow_unreconciled=True)
        return read_all(data, template, corrections=path)


def corrected(rows=ROWS, closing="97.50", template=TEMPLATE, **lists):
    (document,) = corrected_all(paper(summary(closing) + HEADER + rows), template, **lists)
    return document


def marked(document):
    cells = ((number, name, cell) for number, row in enumerate(document.rows, 1) for name, cell in row.cells.items())
    return [(number, name) for number, name, cell in cells if cell.method == "corrected"]


def test_a_corrected_cell_is_proved_marked_and_reported():
    document = corrected(cells=[BOOKS | {"note": "see receipt"}])
    assert values(document, "amount") == ["-40.00", "-12.50", "50.00"]
    assert marked(document) == [(2, "amount")]
    assert ": reconciled with 1 correction, 3 rows" in describe(document)[0]
    assert [correction.as_json() for correction in document.corrections] == [
        {"kind": "cell", "was": "-l2.50", "now": "-12.50", "name": "amount", "page": 1, "row": 2, "note": "see receipt"}
    ]


def test_a_wrong_correction_fails_the_checks():
    document = corrected(cells=[BOOKS | {"now": "-12.60"}])
    assert [finding.name for finding in faults(document)] == ["running balance", "closing balance"]
    assert ": failed with 1 correction" in describe(document)[0]


def test_a_corrected_row_has_the_id_of_a_clean_reading():
    assert [row.id for row in corrected(cells=[BOOKS]).rows] == [row.id for row in corrected(CLEAN).rows]


def test_a_file_with_no_entries_changes_nothing():
    assert ": reconciled, 3 rows" in describe(corrected(CLEAN))[0]


def test_a_field_is_corrected():
    document = corrected(CLEAN, "79.50", fields=[{"field": "closing_balance", "was": "79.50", "now": "97.5"}])
    assert (document.status, str(document.fields["closing_balance"])) == ("reconciled", "97.50")


def test_a_field_that_was_not_found_is_filled_in():
    assert corrected(CLEAN, "").status == "failed"
    assert corrected(CLEAN, "", fields=[{"field": "closing_balance", "was": "", "now": "97.50"}]).reconciled


def test_a_carried_figure_is_corrected():
    template = changed(tables={"rows": {"carried": "Carried"}})
    rows = CLEAN + "\n          Carried                                    97.80"
    assert not corrected(rows, template=template).reconciled
    assert corrected(rows, template=template, figures=[{"page": 1, "was": "97.80", "now": "97.50"}]).reconciled


@pytest.mark.parametrize("place", [{"after": 2}, {"before": 3}])
def test_a_missed_row_is_added_in_its_place(place):
    document = corrected(CLEAN.replace("97.50", "95.00"), "95.00", added_rows=[{"values": FARE} | place])
    assert document.reconciled
    assert values(document, "description") == ["Rent", "Books", "Fare", "Salary"]
    assert marked(document) == [(3, "date"), (3, "description"), (3, "amount")]


def test_a_row_is_added_where_none_was_read():
    assert corrected("", "97.50", added_rows=[{"values": FARE}]).reconciled


def test_a_struck_row_hands_its_date_to_the_rows_below():
    rows = """
03/02     Rent                         -40.00
03/05     Pending                       -9.00
          Books                        -12.50"""
    template = changed({"date": {"heading": "Date", "inherit": True}})
    document = corrected(rows, "47.50", template, struck_rows=[{"row": 2, "was": "Pending"}])
    assert document.reconciled
    assert values(document, "date", "description") == [("2025-03-02", "Rent"), ("2025-03-05", "Books")]


def test_a_date_that_follows_from_a_correction_is_marked_too():
    rows = """
03/O2     Rent                         -40.00
          Books                        -12.50"""
    template = changed({"date": {"heading": "Date", "inherit": True}})
    cell = {"row": 1, "column": "date", "was": "03/O2", "now": "2025-03-02"}
    document = corrected(rows, "47.50", template, cells=[cell])
    assert values(document, "date") == ["2025-03-02"] * 2
    assert marked(document) == [(1, "date"), (2, "date")]


def test_a_line_that_was_set_aside_is_struck_or_made_a_row():
    rows = CLEAN.replace("\n03/09", "\n03/06     Fare\n03/09")
    (unread,) = corrected(rows).set_aside
    line = {"page": 1, "was": unread.text}
    assert corrected(rows, struck_lines=[line]).reconciled
    document = corrected(rows.replace("97.50", "95.00"), "95.00", added_rows=[line | {"values": FARE}])
    assert document.reconciled
    assert values(document, "description") == ["Rent", "Books", "Fare", "Salary"]


@pytest.mark.parametrize(
    ("lists", "message"),
    [
        ({"cells": [BOOKS], "sha256": "0" * 64}, "belong to another file"),
        ({"cells": [BOOKS], "format": 2}, "Upgrade proofsum"),
        ({"cells": [BOOKS | {"was": "-13.50"}]}, "row 2 now reads '-l2.50', not '-13.50'"),
        ({"cells": [BOOKS | {"row": 4}]}, "no row 4"),
        ({"cells": [BOOKS | {"id": "abc"}]}, "no longer read as it was"),
        ({"cells": [BOOKS | {"column": "amout"}]}, "Did you mean"),
        ({"cells": [BOOKS | {"document": 2}]}, "no document 2"),
        ({"cells": [BOOKS, BOOKS]}, "corrected twice"),
        ({"cells": [BOOKS | {"now": -12.5}]}, "in quotes"),
        ({"cells": [BOOKS | {"now": "-12,50"}]}, "not a plain number"),
        ({"cells": [BOOKS | {"now": "-1.250"}]}, "more than 2 decimals"),
        ({"cells": [BOOKS | {"now": "NaN"}]}, "not a plain number"),
        ({"cells": [BOOKS | {"column": "date", "was": "03/05", "now": "03/06/2025"}]}, "not a date"),
        ({"cell": [BOOKS]}, "unknown key 'cell'"),
        ({"cells": [BOOKS], "struck_rows": [{"row": 2, "was": "Books"}]}, "another correction too"),
        ({"struck_rows": [{"row": 1, "was": "Books"}]}, "no cell of it is 'Books'"),
        ({"struck_lines": [{"page": 1, "was": "Books"}]}, "no unread line"),
        ({"added_rows": [{"values": FARE}]}, "say where the row stands"),
        ({"added_rows": [{"values": {"balance": "1.00"}, "after": 1}]}, "the added row has no amount"),
    ],
)
def test_a_correction_that_does_not_fit_is_refused(lists, message):
    with pytest.raises(proofsum.InputError, match=r"fixes\.json are refused") as refusal:
        corrected(**lists)
    assert message in str(refusal.value)


def test_a_file_of_several_documents_needs_the_document_named():
    data = render(SERIES["lakeshore-combined"].draw(3, datetime.date(2025, 1, 1)))
    with pytest.raises(proofsum.InputError, match='Say which with "document"'):
        corrected_all(data, "lakeshore-combined", cells=[BOOKS])


@pytest.mark.parametrize("name", [name for name, series in SERIES.items() if series.kind != "table"])
@pytest.mark.parametrize("seed", range(3))
def test_the_drawn_amount_mends_a_misprint_whatever_the_layout_does_with_signs(name, seed):
    drawing = SERIES[name].draw(seed, datetime.date(2025, 2, 1), rows=12)
    amounts = [m for page in drawing.pages for m in page.marks if isinstance(m, Text) and m.role == "amount"]
    victim = Random(seed).choice([mark for mark in amounts if mark.row is not None])
    digit = next(character for character in victim.text if character.isdigit())
    misprint = replace(victim, text=victim.text.replace(digit, str(int(digit) % 9 + 1), 1))
    pages = [replace(p, marks=tuple(misprint if m is victim else m for m in p.marks)) for p in drawing.pages]
    data = render(replace(drawing, pages=tuple(pages)))
    read = proofsum.extract(data, name, allow_unreconciled=True)
    places = [(at, number, row) for at, one in enumerate(read, 1) for number, row in enumerate(one.rows, 1)]
    at, number, row = places[victim.row]
    now = drawing.rows[victim.row]["amount"]
    cell = {"document": at, "row": number, "column": "amount", "was": str(row.amount), "now": now}
    documents = corrected_all(data, name, cells=[cell])
    assert not read[at - 1].reconciled
    assert all(document.reconciled for document in documents)
    rows = [row for document in documents for row in flat_rows(document)]
    assert [{key: plain(row[key]) or "" for key in drawing.columns} for row in rows] == list(drawing.rows)
