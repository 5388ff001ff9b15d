"""Making sense of OCR's text: labels and marks."""

import json

import pytest

from proofsum.errors import NoTemplateError
from proofsum.layout.lines import group_lines
from proofsum.notation.dates import DateFormat
from proofsum.notation.numbers import NumberFormat
from proofsum.notation.types import Notation
from proofsum.pipeline import Options, read_without_ocr
from proofsum.reading.source import Source
from proofsum.scans.rereading.forms import well_formed
from proofsum.scans.rereading.spelling import respell
from proofsum.templating.build import build
from proofsum.templating.library import DocumentText, Library
from tests.paper import faults, paper
from tests.statements import TEMPLATE, changed, statement

LABELLED = changed(
    fields={"net": {"right_of": "Total excl. VAT"}, "vat": {"right_of": "Tax at 19%"}},
    tables={"rows": {"total": "Total", "carried": ["Übertrag", "Report"]}},
)
GERMAN = Notation(NumberFormat(["1.234,56"], ["1 S", "-1"], ["1", "1+"]), DateFormat(["DD.MM.YY", "D MMM"]))


@pytest.mark.parametrize(
    ("read", "spelled"),
    [
        ("Openlng baIance  5.00", "Opening balance 5.00"),
        ("Ubertraq  5.00", "Übertrag 5.00"),
        ("Tota1  5.00", "Total 5.00"),
        ("Dale   Detalls   Arnount", "Date Details Amount"),
        ("Date   Rate   Amount", None),
        ("Hotel  5.00", None),
        ("T0TAL FUEL STATION  5.00", None),
        ("03/05  Resort  5.00", None),
        ("Total incl. VAT  5.00", None),
        ("Tax at 10%  5.00", None),
    ],
)
def test_only_a_near_label_is_respelled(read, spelled):
    (page,) = read_without_ocr(Source("page", paper(read)), Options())
    (line,) = group_lines(respell(page, build("labelled", {"format": 1} | LABELLED)))
    assert line.text == (spelled or " ".join(read.split()))


def test_a_scan_is_identified_by_the_nearest_template(tmp_path):
    for name in ("Northern", "Nordhern"):
        identify = {"identify": {"all": [f"{name} Savings Society"]}}
        (tmp_path / f"{name}.json").write_text(json.dumps({"format": 1} | TEMPLATE | identify))
    assert Library([tmp_path]).identify(DocumentText("Northem Savinqs Society", scanned=True)).name == "Northern"
    with pytest.raises(NoTemplateError):
        Library([tmp_path]).identify(DocumentText("Northem Savinqs Society"))


@pytest.mark.parametrize(
    ("form", "read", "formed"),
    [
        ("amount", "7.475 ,81+", "7.475,81+"),
        ("amount", "9,503,95", "9503,95"),
        ("amount", "76.305", "76,30S"),
        ("amount", "—12,00.", "-12,00"),
        ("amount", "2780", None),
        ("amount", "12,3", None),
        ("amount", "l2,30", None),
        ("amount", "1.23.4,50", None),
        ("date", "15.11,24", "15.11.24"),
        ("date", "ll Dee", "11 Dec"),
        ("date", "5.11.24", None),
        ("text", "DEO2 0004 1700 0052 8190 33", "DE02 0004 1700 0052 8190 33"),
        ("text", "INO2-0004", "INO2-0004"),
    ],
)
def test_marks_are_tidied_and_digits_left_alone(form, read, formed):
    assert well_formed(form, read, GERMAN) == formed


@pytest.mark.parametrize(
    ("days", "sound"), [(("11/07", "12/06"), True), (("12/20", "01/04"), False), (("12/05", "12/20"), False)]
)
def test_a_year_alone_dates_rows_that_cannot_reach_the_next(days, sound):
    template = changed(fields={"period": None, "year": {"right_of": "Period"}})
    rows = "".join(f"\n{day}     Bakery                       -1.00" for day in days)
    document = statement("98.00", rows, template=template, period="2021")
    assert [fault.name for fault in faults(document)] == ([] if sound else ["dates in year"])
    assert document.rows[0].date.year == 2021
