import pytest

from tests.paper import faults, values
from tests.statements import HEADER, changed, statement


def wrapping(wrap, **keys):
    return changed({"description": {"heading": "Details", "wrap": wrap}}, **keys)


ROWS = {
    "below": """
03/04     Corner                        -5.00
          Books
03/05     Hill                          -7.00
          Bakery""",
    "above": """
03/04     Corner
          Books                         -5.00
03/05     Hill
          Bakery                        -7.00""",
    "around": """
          Corner
03/04                                   -5.00
          Books

          Hill
03/05     Bakery                        -7.00""",
}


@pytest.mark.parametrize("wrap", ROWS)
def test_a_description_wraps(wrap):
    document = statement("88.00", ROWS[wrap], template=wrapping(wrap))
    assert document.status == "reconciled"
    assert values(document, "date", "description") == [("2025-03-04", "Corner Books"), ("2025-03-05", "Hill Bakery")]


@pytest.mark.parametrize("wrap", ["below", "above"])
@pytest.mark.parametrize("header", ["", HEADER], ids=["no header", "header"])
def test_a_row_is_split_by_a_page_break(wrap, header):
    *first, last = ROWS[wrap].split("\n")
    carried = "\n          Carried forward                            " + ("88.00" if wrap == "below" else "95.00")
    template = wrapping(wrap, tables={"rows": {"carried": "Carried forward"}})
    document = statement(
        "88.00", "\n".join(first) + carried, f"A Bank\n\n\n\n{header}{carried}\n{last}", template=template
    )
    assert (document.status, values(document, "description")) == ("reconciled", ["Corner Books", "Hill Bakery"])


def test_a_row_may_have_no_description():
    document = statement("95.00", "\n03/04                                   -5.00")
    assert (document.status, values(document, "description", "amount")) == ("reconciled", [(None, "-5.00")])


def test_a_date_printed_once_a_day_is_inherited_only_if_the_template_says_so():
    rows = """
03/04     Shop                          -5.00
          Bakery                        -7.00"""
    inherited = statement("88.00", rows, template=changed({"date": {"heading": "Date", "inherit": True}}))
    assert values(inherited, "date") == ["2025-03-04"] * 2
    assert [fault.message for fault in faults(statement("88.00", rows))] == ["the row has no date"]


def test_shops_called_total_and_new_balance_are_rows():
    rows = """
03/04     TOTAL                         -1.00
          TOTAL FUEL STATION            -2.00
03/05     NEW BALANCE                   -3.00
          NEW BALANCE OUTLET            -4.00
          Total                        -10.00"""
    tables = {"rows": {"total": "Total", "end": "New balance"}}
    document = statement("90.00", rows, template=changed({"date": {"heading": "Date", "inherit": True}}, tables=tables))
    assert (document.status, len(document.rows)) == ("reconciled", 4)


def test_a_long_description_does_not_spill_into_the_amounts():
    rows = """
03/04     Shop                          -5.00
          A reference that runs on under the figures 2025"""
    document = statement("95.00", rows)
    assert values(document, "description") == ["Shop A reference that runs on under the figures 2025"]


def test_cells_with_one_space_between_them_are_cut_apart():
    rows = "\n03/04 A description that fills up -1,005.00 -905.00".replace("up -", "up it -").replace(
        " -905", "     -905"
    )
    document = statement("-905.00", rows)
    assert values(document, "date", "description", "amount", "balance") == [
        ("2025-03-04", "A description that fills up it", "-1005.00", "-905.00")
    ]


def test_a_page_number_is_no_part_of_a_description():
    first = "\n03/02     Rent                         -40.00\n                Page 1 of 2"
    document = statement("47.50", first, "                Page 2 of 2\n03/05     Books                        -12.50")
    assert values(document, "description") == ["Rent", "Books"]


def test_a_transfer_may_be_called_as_the_carried_figure_is():
    rows = """
03/01     Übertrag                     100.00       100.00
03/02     Übertrag                     -40.00        60.00"""
    document = statement("60.00", rows, template=changed(tables={"rows": {"carried": "Übertrag"}}))
    assert document.reconciled
    assert values(document, "amount") == ["-40.00"]
