"""Word and Excel cells are read as those programs show them."""

import io
from decimal import Decimal

import docx
import openpyxl
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from proofsum.reading import office
from tests.paper import read_all, values

TEMPLATE = {
    "kind": "table",
    "columns": {"name": {"heading": "Name"}, "amount": {"heading": "Amount"}},
    "tables": {"rows": {"total": "Total"}},
}


def saved(file):
    file.save(out := io.BytesIO())
    return out.getvalue()


def word_file(*blocks):
    file = docx.Document()
    file.element.body[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{''.join(blocks)}</w:body>"))
    return saved(file)


def tag(name, *inner):
    return f"<w:{name}>{''.join(inner)}</w:{name}>"


def run(text):
    return tag("r", f'<w:t xml:space="preserve">{text}</w:t>')


def paragraph(text):
    return tag("p", run(text))


def control(*inner):
    return tag("sdt", tag("sdtPr", '<w:alias w:val="Field"/>'), tag("sdtContent", *inner))


def cell(text):
    return tag("tc", paragraph(text))


def row(*texts):
    return tag("tr", *map(cell, texts))


def costs(*rows):
    return tag("tbl", row("Name", "Amount"), row("Tea", "1.00"), *rows, row("Total", "3.50"))


def named(*content):
    return costs(tag("tr", tag("tc", *content), cell("2.50")))


DELETED = tag("del", tag("r", tag("delText", "Old")))
WORD_FILES = {
    "a control in a paragraph": named(tag("p", run("Rye "), control(run("bread")))),
    "a control round a paragraph": named(paragraph("Rye"), control(paragraph("bread"))),
    "a control round a cell": costs(tag("tr", control(cell("Rye bread")), cell("2.50"))),
    "a control round a row": costs(control(control(row("Rye bread", "2.50")))),
    "a control round the table": control(costs(row("Rye bread", "2.50"))),
    "a tracked insertion and deletion": named(tag("p", DELETED, tag("ins", run("Rye")), run(" bread"))),
    "a tracked move": named(tag("p", tag("moveFrom", run("bread")), run("Rye "), tag("moveTo", run("bread")))),
    "a deleted row": costs(row("Rye bread", "2.50"), tag("tr", tag("trPr", "<w:del/>"), cell("Jam"), cell("9.00"))),
    "a field and a link": named(tag("p", tag("fldSimple", run("Rye ")), tag("hyperlink", run("bread")))),
    "a nested table": named(tag("tbl", row("Rye", "bread")), tag("p")),
    "a frame round the table": tag("tbl", tag("tr", tag("tc", costs(row("Rye bread", "2.50")), tag("p")))),
}


@pytest.mark.parametrize("body", WORD_FILES.values(), ids=WORD_FILES)
def test_no_text_of_a_word_table_is_lost(body):
    (document,) = read_all(word_file(body), TEMPLATE)
    assert document.status == "reconciled"
    assert values(document, "name", "amount") == [("Tea", "1.00"), ("Rye bread", "2.50")]


def test_a_control_in_a_paragraph_outside_any_table():
    (page,) = office.read_word_file(word_file(tag("p", run("Number: "), control(run("A-17")))))
    assert [word.text for word in page.words] == ["Number: A-17"]


def test_merged_and_skipped_word_cells_keep_the_columns_after_them():
    start, rest = (tag("tcPr", '<w:gridSpan w:val="2"/>', f'<w:vMerge w:val="{x}"/>') for x in ("restart", "continue"))
    table = tag(
        "tbl",
        tag("tr", tag("tc", start, paragraph("a")), cell("b")),
        tag("tr", tag("tc", rest, tag("p")), cell("c")),
        tag("tr", tag("trPr", '<w:gridBefore w:val="2"/>'), cell("d")),
    )
    (page,) = office.read_word_file(word_file(table))
    places = [(word.text, word.x0, word.top) for word in page.words]
    assert places == [("a", 0, 0), ("b", 2, 0), ("c", 2, 1), ("d", 2, 2)]


def workbook(value, number_format="General"):
    book = openpyxl.Workbook()
    for cells in (["Name", "Amount"], [value, 1], ["Total", 1]):
        book.active.append(cells)
    book.active["A2"].number_format = number_format
    return saved(book)


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (0.19, "0%", "19"),
        (-0.195, "0.0%", "-19.5"),
        (19, '0"%"', "19"),
        (19, r"0\%", "19"),
        (19, '0.00" %"', "19.00"),
        (19, "0_%", "19"),
        (19, "0[$%-409]", "19"),
        (0.19, '"a;b "0%', "19"),
        (19, '0" v.00"', "19"),
        (-19, "0%;-0", "-19"),
        (0.19, "[<1]0%;0", "19"),
        (19, "[<1]0%;0", "19"),
    ],
)
def test_only_a_bare_percent_sign_scales_an_excel_number(value, number_format, shown):
    (page,) = office.read_workbook(workbook(value, number_format))
    assert (page.words[2].text, page.words[2].stored) == (shown, Decimal(shown))


@pytest.mark.parametrize(
    ("value", "number_format", "shown"),
    [
        (1234, "000000", "001234"),
        (1234567, "000000", "1234567"),
        (40506, r"00\-00\-00", "04-05-06"),
        (40506, '00"-"00"-"00', "04-05-06"),
        (12.5, "000000", "12.5"),
        ("Rye_x000D_\nbread", "General", "Rye bread"),
        ("part_x1200_b", "General", "part_x1200_b"),
    ],
)
def test_an_excel_cell_in_a_text_column(value, number_format, shown):
    (document,) = read_all(workbook(value, number_format), TEMPLATE)
    assert values(document, "name") == [shown]
