from pathlib import Path

import pytest
from reportlab.platypus import Paragraph, Table

from tests.dump.documents import BODY, dump, markdown, tables, typeset
from tests.paper import SAMPLES, expected_rows, paper

CORPUS = Path(__file__).parents[3] / "shared" / "corpus" / "tables"
GRID = ("GRID", (0, 0), (-1, -1), 0.5, "black")
HEADER = ["Pier", "Depth", "Fee"]
ROWS = [[f"Pier {name}", f"{number}.5", f"{number * 700:,}"] for number, name in enumerate("ABCDEF", 1)]
FIRST_PAGE = """\
Date      Details                   Out          In
01/03     Corner Books            12.30
02/03     Wages                            1,900.00
          for February
03/03     Rent                 1,025.00
"""
BOOKED = [
    ["Date", "Details", "Out", "In"],
    ["01/03", "Corner Books", "12.30", ""],
    ["02/03", "Wages for February", "", "1,900.00"],
    ["03/03", "Rent", "1,025.00", ""],
]


def ruled(rows, *style, **options):
    return typeset([Paragraph("Before.", BODY), Table(rows, style=style, **options)])


def public(name):
    if not CORPUS.exists():
        pytest.skip("the public files are not beside this checkout")
    return (CORPUS / name / f"{name}.pdf").read_bytes()


def test_a_heading_over_several_columns_is_joined_to_the_first_of_them():
    rows = [["Pier\nname", "Measured", ""], ["", "Depth", "Fee"], *ROWS]
    data = ruled(rows, GRID, ("SPAN", (0, 0), (0, 1)), ("SPAN", (1, 0), (2, 0)))
    assert tables(data) == [[["Pier name", "Measured Depth", "Fee"], *ROWS]]
    assert markdown(data).count("Pier A") == 1


def test_shading_and_empty_spacer_columns_make_no_columns():
    rows = [[row[0], "", *row[1:]] for row in (HEADER, *ROWS)]
    assert tables(ruled(rows, GRID, ("BACKGROUND", (0, 0), (-1, 0), "silver"))) == [[HEADER, *ROWS]]


def test_a_grid_that_is_open_at_the_sides_and_ruled_every_third_line_has_a_row_for_each_line():
    rules = [("LINEBELOW", (0, row), (-1, row), 0.5, "black") for row in (0, 3, 6)]
    assert tables(ruled([HEADER, *ROWS], *rules, ("LINEAFTER", (0, 0), (1, -1), 0.5, "black"))) == [[HEADER, *ROWS]]


def test_a_frame_round_aligned_columns_does_not_make_them_one():
    assert tables(ruled([HEADER, *ROWS], ("BOX", (0, 0), (-1, -1), 1, "black"), colWidths=80)) == [[HEADER, *ROWS]]


def test_the_lines_of_a_ruled_cell_stay_one_cell():
    rows = [HEADER, ["Pier A\nand its steps", "1.5\n(at low tide)", "700"], ROWS[1]]
    assert tables(ruled(rows, GRID))[0][1] == ["Pier A and its steps", "1.5 (at low tide)", "700"]


@pytest.mark.parametrize("place", ["TOP", "MIDDLE"])
def test_wrapped_cells_of_a_borderless_table_stay_in_their_row(place):
    rows = [HEADER, ROWS[0], ["Pier B\nand its steps", "2.5", "1,400"], ["Pier\nC and\nsteps", "3.5", "2,100"], ROWS[3]]
    found = tables(ruled(rows, ("VALIGN", (0, 0), (-1, -1), place), colWidths=90))
    assert found == [[[cell.replace("\n", " ") for cell in row] for row in rows]]


@pytest.mark.parametrize("repeat", [0, 1])
@pytest.mark.parametrize("style", [[GRID], []])
def test_a_table_over_three_pages_is_one(style, repeat):
    rows = [[f"Berth {number}", f"{number}.25", f"{number * 31:,}"] for number in range(100)]
    data = ruled([HEADER, *rows], *style, ("ALIGN", (1, 0), (-1, -1), "RIGHT"), repeatRows=repeat, colWidths=90)
    assert tables(data) == [[HEADER, *rows]]
    assert dump(data).blocks[-1].pages == (1, 2, 3)


def test_right_aligned_numbers_and_blank_cells_keep_their_columns():
    assert tables(paper(FIRST_PAGE)) == [BOOKED]


@pytest.mark.parametrize("header", ["", FIRST_PAGE.partition("\n")[0] + "\n"])
def test_a_row_that_the_page_break_splits_is_mended_though_a_column_is_blank_after_it(header):
    rest = "          flat 2\n04/03     Bus                      2.10\n05/03     Tea                      3.00"
    later = [["03/03", "Rent flat 2", "1,025.00", ""], ["04/03", "Bus", "2.10", ""], ["05/03", "Tea", "3.00", ""]]
    assert tables(paper(FIRST_PAGE, header + rest)) == [BOOKED[:-1] + later]


def test_a_table_under_a_title_of_its_own_is_not_joined_to_the_one_before():
    def title(canvas, page):
        canvas.setFont("Helvetica-Bold", 13)
        canvas.drawString(30, 820, ["Current account", "Savings account"][page - 1])

    assert len(tables(paper("\n" + FIRST_PAGE, "\n" + FIRST_PAGE.replace("/03", "/04"), extra=title))) == 2


def test_an_amount_on_the_last_line_of_its_row_stays_in_that_row():
    page = (
        "Booked     Value      Text          Amount\n"
        + "01.03.25   02.03.25   Rent\n"
        + " " * 22
        + "March          10,00\n"
    )
    page += "03.03.25   04.03.25   Tea             2,00"
    assert tables(paper(page))[0][1] == ["01.03.25", "02.03.25", "Rent March", "10,00"]


def test_rows_far_apart_are_one_table_if_their_columns_agree():
    page = "Pier      Depth     Fee\nA           1.5     700" + "\n" * 4 + "B           2.5   1,400"
    assert tables(paper(page)) == [[HEADER, ["A", "1.5", "700"], ["B", "2.5", "1,400"]]]


def test_years_are_headings():
    page = "            2024      2025\nSales      1,200     1,350\nCosts        900       980"
    assert tables(paper(page)) == [[["", "2024", "2025"], ["Sales", "1,200", "1,350"], ["Costs", "900", "980"]]]


def test_labels_and_their_values_get_no_header():
    assert tables(paper("Opening     10.00\nClosing     12.00")) == [[None, ["Opening", "10.00"], ["Closing", "12.00"]]]


@pytest.mark.parametrize("series", ["thornfield-current", "meridian-card", "godavari-savings", "rheintal-giro"])
def test_a_statements_rows_are_rows_of_one_table(series):
    sample = SAMPLES / series / "2025-01.pdf"
    cells = [cell for row in max(tables(sample.read_bytes()), key=len)[1:] for cell in row]
    descriptions = [row["description"] for row in expected_rows(sample)]
    assert [cell for cell in cells if cell in descriptions] == descriptions


def test_the_public_table_with_a_two_row_header():
    ((header, *rows),) = tables(public("w3c-ballots"))
    assert (len(header), len(rows)) == (6, 4)
    assert "\n| Blind | 5 | 1 | 4 | 34.5%, n=1 | 1199 sec, n=1 |\n" in markdown(public("w3c-ballots"))


def test_the_public_withholding_tables_have_a_row_for_each_printed_line():
    found = tables(public("irs-w4-2025"), wanted=[slice(4, 4)])
    assert [(len(header), len(rows)) for header, *rows in found] == [(13, 18), (13, 15), (13, 14)]


def test_the_public_table_of_fifteen_pages_is_one():
    assert [len(rows) for _, *rows in tables(public("ca-warn-2016"))] == [633, 10]


def test_a_heading_that_is_flush_right_is_parted_from_the_next():
    page = """\
        Cheque
Day       book Description     Amount
01/03     2081 Corner Books     12.30
02/03          Wages         1,900.00
03/03     2082 Rent          1,025.00
"""
    (table,) = tables(paper(page))
    assert table[:2] == [["Day", "Cheque book", "Description", "Amount"], ["01/03", "2081", "Corner Books", "12.30"]]


def test_the_lines_around_a_header_are_no_part_of_it():
    page = """\
Fees for March            Usual fee $7.00      You paid $0.00
How to avoid it           Required             This month
Do any one of the two
Daily balance             1,500.00             288.55
Deposits                  500.00               4,215.98
"""
    (table,) = tables(paper(page))
    assert table[0] == ["How to avoid it", "Required", "This month"]


def test_a_header_that_a_typed_rule_parts_from_its_rows_is_theirs():
    heading, *rows = FIRST_PAGE.splitlines()
    (table,) = tables(paper("\n".join([heading, "-" * len(heading), *rows])))
    assert table[0] == BOOKED[0]
    assert table[-3:] == BOOKED[1:]


def test_the_second_line_of_the_first_heading_is_no_row():
    page = FIRST_PAGE.replace("In\n", "In\n(booked)\n", 1)
    assert tables(paper(page)) == [[["Date (booked)", *BOOKED[0][1:]], *BOOKED[1:]]]


def test_labels_and_values_above_a_figure_are_rows():
    rows = [["Holder", "Jo Marsh"], ["Branch", "Averley"], ["Kind", "Savings"], ["Opened", "01/03/2025"]]
    (table,) = tables(paper("\n".join(f"{label:12}{value}" for label, value in rows)))
    assert [row for row in table if row] == rows
