"""A row that is unproved, or that a user changed, says so in every format. No other row does."""

import hashlib
import json
import re

import pytest

from proofsum.formats.registry import FORMATS
from tests.formats import importers
from tests.formats.documents import IN_POUNDS, ROWS, described, exported, march
from tests.paper import paper, read_all
from tests.statements import HEADER, summary


def in_columns(rows):
    return [(row["status"] != "reconciled", bool(row.get("corrected"))) for row in rows]


def in_text(texts):
    return [("[UNRECONCILED]" in text, "[CORRECTED]" in text) for text in texts]


def in_json(file):
    return [
        (document["status"] != "reconciled", row["origin"]["method"] == "corrected")
        for document in json.loads(file)["documents"]
        for row in document["rows"]
    ]


MARKS = {
    "qbo": lambda file: in_text(row.name for each in importers.ofx(file) for row in each.transactions),
    "camt053": lambda file: in_text(re.findall("<AddtlNtryInf>(.*?)<", file.decode())),
    "csv": lambda file: in_columns(importers.csv_rows(file)),
    "excel-eu": lambda file: in_columns(importers.csv_rows(file, delimiter=";")),
    "xlsx": lambda file: in_columns(importers.sheet_rows(file)),
    "json": in_json,
    "ofx": lambda file: in_text(row.name for each in importers.ofx(file) for row in each.transactions),
    "quickbooks": lambda file: in_text(row["Description"] for row in importers.csv_rows(file)),
    "xero": lambda file: in_text(row["Description"] for row in importers.csv_rows(file)),
    "xero-precoded": lambda file: in_text(row["Description"] for row in importers.csv_rows(file)),
    "ynab": lambda file: in_text(row["Memo"] for row in importers.csv_rows(file)),
    "hledger": lambda file: [
        (row["tstatus"] == "Pending" and "unreconciled" in dict(row["ttags"]), "corrected" in dict(row["ttags"]))
        for row in importers.hledger_rows(file, "--ignore-assertions")
    ],
    "beancount": lambda file: [
        (row.flag == "!" and "unreconciled" in row.tags, "corrected" in row.meta)
        for row in importers.beancount(file)[0]
    ],
}


def corrected(folder, now="-12.50"):
    data = paper(summary("97.50") + HEADER + ROWS.replace("12.50", "l2.50"))
    cell = {"row": 2, "column": "amount", "was": "-l2.50", "now": now}
    path = folder / "fixes.json"
    path.write_text(json.dumps({"format": 1, "sha256": hashlib.sha256(data).hexdigest(), "cells": [cell]}))
    (document,) = read_all(data, IN_POUNDS, corrections=path)
    return document


@pytest.mark.parametrize("format", sorted(FORMATS.keys() - {"purchases", "xero-bills", "summary", "vat", "matches"}))
def test_each_format_marks_the_rows_that_need_it(format, tmp_path):
    def marks(document, **flags):
        return MARKS[format](exported(format, document, intuit_id="1" if format == "qbo" else None, **flags))

    assert marks(march()) == [(False, False)] * 3
    assert marks(march(closing="79.50")) == []
    assert marks(march(closing="79.50"), allow_unreconciled=True) == [(True, False)] * 3
    assert marks(corrected(tmp_path)) == [(False, False), (False, True), (False, False)]
    assert marks(corrected(tmp_path, "-12.60"), allow_unreconciled=True) == [(True, False), (True, True), (True, False)]


@pytest.mark.parametrize(("format", "read"), [("csv", importers.csv_rows), ("xlsx", importers.sheet_rows)])
def test_the_marks_cannot_be_chosen_away(format, read, tmp_path):
    flags = {"columns": (("amount", "Sum"),), "allow_unreconciled": True}
    assert list(read(exported(format, march(), **flags))[0]) == ["Sum"]
    rows = read(exported(format, corrected(tmp_path, "-12.60"), **flags))
    assert [(row["status"], row["corrected"] or "") for row in rows] == [
        ("failed", name) for name in ("", "amount", "")
    ]


def test_cutting_a_long_description_keeps_its_mark():
    document = described(march(closing="79.50"), "word " * 80)
    row = importers.ofx(exported("ofx", document, allow_unreconciled=True))[0].transactions[0]
    assert in_text([row.name, row.memo]) == [(True, False)] * 2


def test_a_data_frame_marks_a_corrected_row(tmp_path):
    assert list(corrected(tmp_path).to_dataframe()["corrected"]) == [None, "amount", None]


def test_a_workbook_lists_the_corrections(tmp_path):
    file = exported("xlsx", corrected(tmp_path))
    assert importers.sheet_rows(file, "Documents")[0]["status"] == "reconciled with 1 correction"
    made = [row for row in importers.sheet_rows(file, "Checks") if row["result"] == "corrected"]
    assert [(row["check"], row["row"], row["message"]) for row in made] == [("amount", 2, "'-l2.50' to '-12.50'")]
