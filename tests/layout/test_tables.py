import pytest

from tests.paper import faults, paper, read, read_all, values
from tests.statements import HEADER, TEMPLATE, changed, statement, summary

SIDES = changed({"amount": None, "debit": {"heading": "Out"}, "credit": {"heading": "In"}})
FIRST = """Date      Details             Out          In      Balance
03/04     Shop               5.00                    95.00
03/05     Wages                         20.00       115.00"""


@pytest.mark.parametrize(
    "second",
    [
        "A Bank\n\n\n\n03/06     Rent              15.00                   100.00",
        "             03/06     Rent              15.00                   100.00",
        "Date   Details                            Out       In    Balance\n"
        "03/06  Rent                             15.00              100.00",
    ],
    ids=["no header", "no header and another margin", "columns moved"],
)
def test_one_row_on_the_last_page_keeps_its_sign(second):
    document = read(SIDES, summary("100.00") + FIRST, second)
    assert (document.status, values(document, "amount")) == ("reconciled", ["-5.00", "20.00", "-15.00"])


def test_small_print_and_blank_pages_between_the_rows_are_passed_over():
    last = "03/06     Rent              15.00                   100.00"
    document = read(SIDES, summary("100.00") + FIRST + "\n\n\n\nPage 1 of 4", "Terms and conditions apply.", "", last)
    assert (document.status, len(document.rows)) == ("reconciled", 3)


def test_a_look_alike_table_is_a_warning_until_it_is_ignored():
    rows = """
03/04     Shop                          -5.00
End of activity

Daily balances
03/04                                   95.00"""
    warned = statement("95.00", rows, template=changed(tables={"rows": {"end": "End of activity"}}))
    assert warned.reconciled
    assert [finding.name for finding in warned.findings if finding.warning] == ["line outside the tables"]
    tables = {"rows": {"end": "End of activity"}, "daily": {"start": "Daily balances", "ignore": True}}
    assert all(finding.passed for finding in statement("95.00", rows, template=changed(tables=tables)).findings)


def test_rows_that_cancel_under_a_missed_header_are_not_a_quiet_month():
    rows = """
03/04     Shop                          -5.00
03/05     Refund                         5.00"""
    assert statement("100.00", rows, header="Day       Text                         Sum").status == "failed"


def test_a_reworded_heading_is_named_as_the_cause():
    document = statement(
        "95.00", "\n03/04     Shop                          -5.00", header=HEADER.replace("Amount", "Paid  ")
    )
    (cause,) = [finding for finding in document.findings if finding.name == "missed header"]
    assert document.status == "failed"
    assert 'lacks "Amount"' in cause.message


@pytest.mark.parametrize("scale", [1, 0.8])
def test_explicit_bands_follow_their_anchors(scale):
    def moved(canvas, _):
        canvas.translate(40, 0)
        canvas.scale(scale, scale)
        canvas.setFont("Courier", 9)
        for x, y, text in ((30, 700, "Activity"), (300, 700, "Sheet"), (30, 688, "03/04"), (90, 688, "Shop")):
            canvas.drawString(x, y, text)
        canvas.drawString(200, 688, "5.00")

    columns = {"date": {"x": [30, 80]}, "description": {"x": [80, 180]}, "debit": {"x": [180, 230]}}
    template = TEMPLATE | {
        "columns": columns | {"credit": {"x": [230, 280]}},
        "tables": {"rows": {"start": "Activity"}},
        "page": {"anchors": {"Activity": 30, "Sheet": 300}},
    }
    (document,) = read_all(paper(summary("95.00"), extra=moved), template)
    assert (document.status, values(document, "description", "amount")) == ("reconciled", [("Shop", "-5.00")])


def test_headings_may_be_stacked_and_the_longer_one_chooses_first():
    page = """Value     Posting                      Amount
Date      Date      Details
03/03     03/04     Shop                -5.00"""
    template = changed({"value_date": {"heading": "Value Date"}})
    assert values(read(template, summary("95.00") + page), "value_date", "date") == [("2025-03-03", "2025-03-04")]


def test_prose_that_uses_the_headings_words_is_no_header():
    prose = "Tell us the date, the details and the amount of any payment that you do not recognise.\n\n\n"
    assert statement("95.00", "\n03/04     Shop                          -5.00", header=prose + HEADER).reconciled


@pytest.mark.parametrize("keys", [{}, {"split": {"at": "Period"}}])
def test_two_statements_in_a_file_are_two_documents(keys):
    march = summary("95.00") + HEADER + "\n03/04     Shop                          -5.00"
    april = (
        summary("88.00", "95.00", "2025-04-01 to 2025-04-30")
        + HEADER
        + "\n04/04     Shop                          -7.00"
    )
    documents = read_all(paper(march, april), changed(**keys))
    assert [(document.status, values(document, "date")) for document in documents] == [
        ("reconciled", ["2025-03-04"]),
        ("reconciled", ["2025-04-04"]),
    ]


def test_a_missing_field_names_its_label():
    (fault,) = faults(read(TEMPLATE, summary("100.00").replace("New balance", "Final sum") + HEADER))
    assert '"New balance"' in fault.message


def test_a_regular_expression_that_matches_no_words_does_not_hang_a_line_of_figures():
    template = changed(tables={"rows": {"carried": ["Carried", {"regex": r"^(?=\d+\.\d\d$)"}]}})
    rows = "\n03/04     Shop                          -5.00        95.00\n          Carried" + " " * 36 + "95.00"
    assert statement("95.00", rows, template=template).reconciled
