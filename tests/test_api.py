import csv
import dataclasses
import datetime
import inspect
import io
import json
import pickle
import re
import subprocess
import sys
import typing
from decimal import Decimal
from types import MappingProxyType

import pytest

import proofsum
from proofsum.formats.settings import Settings
from tests.paper import SAMPLES, expected_rows, paper, values
from tests.statements import HEADER, TEMPLATE, statement, summary

GOOD, BAD = SAMPLES / "thornfield-current/2025-01.pdf", SAMPLES / "does-not-add-up/2025-04.pdf"
NEXT_MONTH = GOOD.with_stem("2025-02")
ROWS = """
03/02     Rent                         -40.00        60.00
03/05     Books                        -12.50        47.50"""
MARCH = paper(summary("47.50") + HEADER + ROWS)
MAPPING = {"format": 1} | TEMPLATE
IN_MEMORY = bytes, bytearray, memoryview, io.BytesIO


def early_days(closing="47.50"):
    """Return a statement whose dates are in order whether the day or the month comes first."""
    rows = ROWS.replace("03/02     ", "03/03/2025 ").replace("03/05     ", "03/04/2025 ")
    return paper(f"Opening balance  100.00\nClosing balance  {closing}\n\n\n {HEADER}" + rows.replace("5 ", "5  "))


@pytest.mark.parametrize(
    "source", [str, lambda path: path, *(lambda path, kind=kind: kind(path.read_bytes()) for kind in IN_MEMORY)]
)
def test_a_path_bytes_or_a_file_object(source):
    (document,) = proofsum.extract(source(GOOD), template="thornfield-current")
    assert [row.amount for row in document.rows] == [Decimal(row["amount"]) for row in expected_rows(GOOD)]


def test_an_unreconciled_document_raises_unless_told_not_to():
    with pytest.raises(proofsum.NotReconciledError, match=r"off by 27\.00") as error:
        proofsum.extract(BAD)
    assert [document.status for document in error.value.documents] == ["failed"]
    assert proofsum.extract(BAD, allow_unreconciled=True)[0].rows


def test_a_dataframe_keeps_money_decimal():
    frame, first = proofsum.extract(GOOD)[0].to_dataframe(), expected_rows(GOOD)[0]
    assert list(frame.columns[:4]) == ["date", "description", "amount", "balance"]
    assert frame["amount"].sum() == sum(Decimal(row["amount"]) for row in expected_rows(GOOD))
    assert frame["date"][0] == datetime.date.fromisoformat(first["date"])


def test_a_text_statement_loads_no_heavy_library():
    heavy = {"pandas", "numpy", "pdfplumber", "onnxruntime", "pytesseract", "openpyxl", "docx", "dask", "PIL"}
    code = f"import proofsum, sys; proofsum.extract({str(GOOD)!r}); print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "[]\n"


def test_bytes_take_a_name():
    assert proofsum.extract(MARCH, MAPPING, name="march.pdf")[0].file == "march.pdf"


def test_any_mapping_is_a_template():
    template = MappingProxyType(MAPPING | {"title": "My Bank", "dates": tuple(TEMPLATE["dates"])})
    (document,) = proofsum.extract(MARCH, template)
    assert (document.template, values(document, "amount")) == ("my-bank", ["-40.00", "-12.50"])


@pytest.mark.parametrize(
    ("keys", "message"),
    [({"colums": {}}, "colums"), ({"title": object()}, "only what JSON can"), ({"format": 2}, "newer")],
)
def test_a_mapping_is_validated_as_a_file_is(keys, message):
    with pytest.raises(proofsum.TemplateError, match=message):
        proofsum.extract(MARCH, MAPPING | keys)


def test_the_well_known_fields_are_attributes():
    (document,) = proofsum.extract(MARCH, MAPPING)
    assert (document.opening_balance, document.closing_balance) == (Decimal("100.00"), Decimal("47.50"))
    assert (document.period_start, document.period_end) == (datetime.date(2025, 3, 1), datetime.date(2025, 3, 31))
    assert document.total is None
    assert dataclasses.replace(document, fields={"total": "see overleaf"}).total is None


def test_a_dataframe_has_real_datetimes_on_request():
    (document,) = proofsum.extract(MARCH, MAPPING)
    frame = document.to_dataframe(datetimes=True)
    assert (frame["date"].dt.day.tolist(), frame["amount"].sum()) == ([2, 5], Decimal("-52.50"))
    assert document.to_dataframe()["date"].dtype == object
    assert statement("100.00", "").to_dataframe(datetimes=True)["date"].dt.day.tolist() == []


def test_a_dataframe_has_numeric_amounts_on_request():
    frame = proofsum.extract(MARCH, MAPPING)[0].to_dataframe(floats=True)
    assert (frame["amount"].dtype, frame["amount"].sum(), frame["description"].dtype != float) == (float, -52.5, True)


def test_every_class_in_a_result_is_public():
    def classes(hint):
        for argument in typing.get_args(hint):
            yield from classes(argument)
        if isinstance(hint, type) and hint.__module__.startswith("proofsum"):
            yield hint
            for inner in typing.get_type_hints(hint).values():
                yield from classes(inner)

    found = {cls.__name__ for cls in classes(proofsum.Document)}
    assert {"Row", "Cell"} <= found <= set(proofsum.__all__)


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: proofsum.extract(GOOD, ocr="nope"), proofsum.ProofsumError, "`ocr` cannot be 'nope'"),
        (lambda: proofsum.extract(GOOD, reader="nope"), proofsum.ProofsumError, "`reader` cannot be"),
        (lambda: proofsum.extract(7), proofsum.InputError, "Give a path, bytes"),
        (lambda: proofsum.extract(paper("Hello", encrypt="secret")), proofsum.LockedError, "`passwords`"),
        (lambda: proofsum.extract(MARCH), proofsum.NoTemplateError, "`proofsum.learn`"),
        (lambda: proofsum.extract(MARCH, "thornfield-current"), proofsum.InputError, "Leave out `template`"),
        (lambda: proofsum.extract(MARCH, templates="nowhere"), proofsum.TemplateError, "`templates`"),
        (lambda: proofsum.learn(MARCH, dates="british"), proofsum.ProofsumError, "'day-first'"),
        (lambda: proofsum.learn([]), proofsum.ProofsumError, "no file"),
    ],
)
def test_an_error_names_arguments_and_no_flags(call, error, message):
    with pytest.raises(error, match=message) as caught:
        call()
    assert not re.search(r"\s--?[a-z]|PROOFSUM_", str(caught.value))


def test_a_learned_template_reads_the_next_month_and_is_the_commands(cli, tmp_path):
    template = proofsum.learn(GOOD, locale="en_GB")
    assert not (tmp_path / "settings").exists()
    (document,) = proofsum.extract(NEXT_MONTH, template)
    assert values(document, "date", "amount") == [(row["date"], row["amount"]) for row in expected_rows(NEXT_MONTH)]
    cli("learn", GOOD, "--locale", "en_GB", "-o", "bank.json")
    assert json.loads((tmp_path / "bank.json").read_text(encoding="utf-8")) == template


def test_an_open_question_names_the_argument_that_answers_it():
    with pytest.raises(proofsum.OpenQuestionError, match='dates="day-first"') as caught:
        proofsum.learn(early_days())
    question = pickle.loads(pickle.dumps(caught.value))
    assert (question.option, set(question.answers)) == ("dates", {"day-first", "month-first"})
    (document,) = proofsum.extract(early_days(), proofsum.learn([early_days()], dates="day-first"))
    assert values(document, "date") == ["2025-03-03", "2025-04-03"]


def test_a_draft_that_does_not_reconcile_is_returned_only_on_request():
    with pytest.raises(proofsum.NotReconciledError):
        proofsum.learn(early_days("48.50"), dates="day-first")
    assert proofsum.learn(early_days("48.50"), dates="day-first", allow_unreconciled=True)["kind"] == "statement"


@pytest.mark.parametrize("name", ["rows.csv", "rows.json", "rows.journal"])
def test_export_writes_what_the_command_writes(cli, tmp_path, name):
    proofsum.export(proofsum.extract(GOOD), tmp_path / f"api-{name}")
    cli("extract", GOOD, "-o", name)
    assert (tmp_path / f"api-{name}").read_bytes() == (tmp_path / name).read_bytes()


def test_export_writes_to_a_file_object():
    (document,) = proofsum.extract(GOOD)
    proofsum.export(document, file := io.BytesIO(), columns={"amount": "Sum", "date": "Day"}, delimiter="tab")
    rows = list(csv.reader(io.StringIO(file.getvalue().decode()), delimiter="\t"))
    assert rows == [["Sum", "Day"], *([row["amount"], row["date"]] for row in expected_rows(GOOD))]


def test_export_takes_every_setting_of_the_command():
    flags = {field.name for field in dataclasses.fields(Settings)} - {"is_for_folders"}
    assert flags <= set(inspect.signature(proofsum.export).parameters)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (BAD, {}, "off by 27"),
        (GOOD, {"format": "pdf"}, "Choose one with `format`"),
        (GOOD, {"bank_id": "1"}, "`bank_id` does not apply to csv"),
        (GOOD, {"columns": ["nope"]}, "no column 'nope'"),
        (SAMPLES / "copperleaf-invoice/2025-01.pdf", {"format": "xero"}, "cannot hold"),
        (SAMPLES / "lakeshore-combined/2025-01.pdf", {"format": "xero"}, "Export fewer documents"),
    ],
)
def test_a_refused_export_writes_nothing(tmp_path, source, options, message):
    with pytest.raises(proofsum.ProofsumError, match=message):
        proofsum.export(proofsum.extract(source, allow_unreconciled=True), tmp_path / "rows.csv", **options)
    assert list(tmp_path.iterdir()) == []


def test_export_refuses_a_text_file_object():
    with pytest.raises(proofsum.ProofsumError, match="binary mode"):
        proofsum.export(proofsum.extract(MARCH, MAPPING), io.StringIO())
