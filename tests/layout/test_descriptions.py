"""Which lines belong to which row, and which are set aside."""

import pytest

from proofsum.formats.json_file import document_json
from tests.paper import CHAR, LEFT, faults, paper, read, read_all, values
from tests.statements import HEADER, TEMPLATE, changed, statement, summary

SHOP = "03/04     Shop                          -5.00"
BAKERY = "03/05     Bakery                        -7.00"
RENT = "03/06     Rent                         -20.00"
INHERITING = changed({"date": {"heading": "Date", "inherit": True}})


def typeset(closing, *lines, template=TEMPLATE):
    """Each line is its distance below the line before, its text, and its size if that is not 9 points."""

    def draw(canvas, _):
        y = 700
        for drop, text, *size in ((0, HEADER), *lines):
            y -= drop
            canvas.setFont("Courier", size[0] if size else 9)
            at = 0
            for phrase in text.split("  "):
                canvas.drawString(LEFT + CHAR * (at + len(phrase) - len(phrase.lstrip())), y, phrase.strip())
                at += len(phrase) + 2

    (document,) = read_all(paper(summary(closing), extra=draw), template)
    return document


def lines(*texts):
    return "".join(f"\n{text}" for text in texts)


def outcome(document):
    return document.status, values(document, "description"), [cell.text for cell in document.set_aside]


def test_text_goes_to_the_row_that_it_stands_closer_to():
    document = typeset("68.00", (16, SHOP), (16, "          Hill"), (10, BAKERY), (16, RENT), (10, "          March"))
    assert outcome(document) == ("reconciled", ["Shop", "Hill Bakery", "Rent March"], [])


def test_text_that_is_centred_on_its_amount_is_one_description():
    rows = [SHOP, "          Hill", BAKERY.replace("Bakery", "      "), "          Bakery"]
    rows += ["          Rent for", RENT.replace("Rent", "    "), "          March"]
    assert outcome(statement("68.00", lines(*rows))) == ("reconciled", ["Shop", "Hill Bakery", "Rent for March"], [])


def test_a_row_with_no_text_does_not_take_the_text_of_the_row_above():
    rows = lines(SHOP, "          Main Street", BAKERY.replace("Bakery", "      "), RENT)
    assert values(statement("68.00", rows), "description") == ["Shop Main Street", None, "Rent"]


def test_rows_that_end_at_their_amount_need_no_wrap():
    rows = lines(
        "03/04     Corner", "          Books                         -5.00", "          Hill", " " * 5 + BAKERY[5:]
    )
    assert values(statement("88.00", rows, template=INHERITING), "description") == ["Corner Books", "Hill Bakery"]


@pytest.mark.parametrize(
    ("drop", "text", "size"),
    [
        (12, "Standing orders and other payments", 9),
        (12, "Fees", 9),
        (12, "          Fees", 12),
        (20, "          Fees", 9),
        (12, "                                   Continued", 9),
        (60, "          Ask about our loans", 9),
        (12, "03/05     Our rates change", 9),
    ],
    ids=["outdented", "under the date", "larger", "further", "under the amount", "far away", "dated"],
)
def test_a_title_or_notice_among_the_rows_is_set_aside(drop, text, size):
    document = typeset("68.00", (12, SHOP), (12, BAKERY), (drop, text, size), (12, RENT))
    assert outcome(document) == ("reconciled", ["Shop", "Bakery", "Rent"], [" ".join(text.split())])


def test_a_line_at_the_rows_own_spacing_is_a_title_where_further_lines_are_closer():
    wrapped = (16, SHOP), (10, "          Main Street"), (16, BAKERY), (10, "          Hill Road")
    document = typeset("68.00", *wrapped, (16, "          Fees"), (16, RENT))
    assert outcome(document) == ("reconciled", ["Shop Main Street", "Bakery Hill Road", "Rent"], ["Fees"])


def test_cardholders_names_are_set_aside_and_a_second_line_is_not():
    rows = lines("          ANN OAKES", BAKERY, "          HILL ROAD", RENT, "          BEN MARSH", SHOP, BAKERY, RENT)
    assert outcome(statement("41.00", rows)) == (
        "reconciled",
        ["Bakery HILL ROAD", "Rent", "Shop", "Bakery", "Rent"],
        ["ANN OAKES", "BEN MARSH"],
    )


@pytest.mark.parametrize("y", [716, 710], ids=["on a row", "between rows"])
def test_a_level_watermark_is_set_aside(y):
    def stamp(canvas, _):
        canvas.setFont("Helvetica", 40)
        canvas.drawString(130, y, "COPY")

    (document,) = read_all(paper(summary("68.00") + HEADER + lines(SHOP, BAKERY, RENT), extra=stamp), TEMPLATE)
    assert outcome(document) == ("reconciled", ["Shop", "Bakery", "Rent"], ["COPY"])


def test_the_json_keeps_what_is_set_aside_with_its_place():
    (kept,) = document_json(statement("88.00", lines(SHOP, "Fees", BAKERY)))["set_aside"]
    assert (kept["text"], kept["page"], kept["box"][0], kept["box"][2]) == ("Fees", 1, 30, 51.6)


def test_a_reference_may_begin_under_the_date():
    rows = lines(SHOP, "Ref 20448811 till 4", BAKERY, RENT)
    assert outcome(statement("68.00", rows)) == ("reconciled", ["Shop Ref 20448811 till 4", "Bakery", "Rent"], [])


def test_a_value_date_under_the_booking_date_stays_with_its_row():
    document = statement("88.00", lines(SHOP, "03/02     Main Street", BAKERY, "03/03"))
    assert values(document, "date", "description") == [("2025-03-04", "Shop Main Street"), ("2025-03-05", "Bakery")]
    assert [row["origin"]["raw"]["other text"] for row in document_json(document)["rows"]] == ["03/02", "03/03"]


def test_dated_lines_above_most_rows_are_no_notices():
    assert statement("88.00", lines("03/02     Card", SHOP, "03/03     Card", BAKERY)).status == "failed"


def test_a_date_that_stands_apart_is_inherited_and_one_that_cannot_be_read_fails():
    def under(heading):
        return statement("88.00", lines(SHOP, "", "", heading, "", "", " " * 5 + BAKERY[5:]), template=INHERITING)

    assert values(under("03/09"), "date") == ["2025-03-04", "2025-03-09"]
    assert under("Yesterday afternoon and evening").status == "failed"


def test_rows_that_cancel_under_a_title_are_not_booked_on_trust():
    held = "03/06     Hold                          -9.00", "03/07     Released                       9.00"
    (fault,) = faults(statement("88.00", lines(SHOP, BAKERY, "Awaiting our review", *held)))
    assert (fault.name, fault.cell.text) == ("unexplained line", "Awaiting our review")


def test_text_in_a_plain_table_may_be_a_row_and_is_not_set_aside():
    template = {"kind": "table", "columns": {"item": {"heading": "Item"}, "amount": {"heading": "Amount"}}}
    page = "Item      Amount\nSand        5.00\n\n\nLime\n\n\nClay        7.00"
    assert [fault.cell.text for fault in faults(read(template, page)) if fault.name == "unexplained line"] == ["Lime"]


@pytest.mark.parametrize(
    ("form", "drop", "size", "keys"),
    [
        ("{} USD", 14, 9, {"currency": "GBP"}),
        ("USD {}", 14, 9, {}),
        ("{}", 10, 9, {}),
        ("{}", 14, 7, {}),
        ("{}", 14, 9, {"tables": {"rows": {"undated": "text"}}}),
    ],
    ids=["currency after", "currency before", "closer", "smaller", "declared"],
)
def test_foreign_amounts_that_cancel_are_no_rows(form, drop, size, keys):
    out, back = (form.format(amount) for amount in ("-6.50", "6.50"))
    refund = "03/05     Refund                         4.00"
    rows = (14, SHOP), (drop, f"{out:>45}", size), (14, refund), (drop, f"{back:>45}", size)
    document = typeset("99.00", *rows, template=changed(**keys))
    assert (document.status, values(document, "description", "amount")) == (
        "reconciled",
        [("Shop", "-5.00"), ("Refund", "4.00")],
    )
    assert [row.cells["other text"].text for row in document.rows] == [out, back]


def test_an_undated_amount_that_is_set_like_a_row_is_not_taken_for_text():
    rows = lines(SHOP, "          Fee                           -2.00", "          Fee back                       2.00")
    assert statement("88.00", rows + lines(BAKERY)).status == "failed"
