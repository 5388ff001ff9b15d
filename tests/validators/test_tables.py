import pytest

from tests.paper import faults, read, values

COLUMNS = {
    "name": {"heading": "Site"},
    "quantity": {"heading": ["QTY", "NO.", "COUNT"]},
    "share": {"heading": "Share", "type": "percent"},
    "north": {"heading": "North", "type": "integer"},
    "south": {"heading": "South", "type": "integer"},
    "both": {"heading": "Both", "type": "integer"},
}
TEMPLATE = {
    "kind": "table",
    "columns": COLUMNS,
    "tables": {"rows": {"total": "Total"}},
    "checks": [{"sum": ["north", "south"], "equals": "both"}],
}
PAGE = """Site        COUNT    Share    North    South     Both
Mill        12 EA      40%    1,200             1,200
Pier                 60.5%                30       30
"""
TOTAL = "Total                         1,200       30    1,230"


def test_blank_cells_do_not_shift_their_neighbours():
    document = read(TEMPLATE, PAGE + TOTAL)
    assert document.reconciled
    assert values(document, *document.columns) == [
        ("Mill", "12", "EA", "40", "1200", None, "1200"),
        ("Pier", None, None, "60.5", None, "30", "30"),
    ]
    assert document.rows[0].cells["quantity"].text == "12 EA"


def test_a_table_with_no_printed_total_is_unchecked():
    assert read(TEMPLATE, PAGE).status == "unchecked"


def test_column_totals_and_row_totals_are_checks():
    document = read(TEMPLATE, PAGE.replace("30       30", "31       30") + TOTAL)
    assert [(fault.name, fault.row) for fault in faults(document)] == [
        ("total of south", None),
        ("north + south = both", 1),
    ]


@pytest.mark.parametrize(
    ("share", "status"), [({}, "failed"), ({"share": {"heading": "Share", "ignore": True}}, "reconciled")]
)
def test_every_printed_column_must_be_mapped_or_ignored(share, status):
    columns = {name: spec for name, spec in COLUMNS.items() if name != "share"} | share
    assert read(TEMPLATE | {"columns": columns}, PAGE + TOTAL).status == status


def test_side_by_side_blocks_are_read_in_turn_on_the_named_pages():
    page = """Age     People                    Age     People
1           10                    3           30
2           20                    Total       60"""
    template = {
        "kind": "table",
        "columns": {"age": {"heading": "Age"}, "people": {"heading": "People", "type": "integer"}},
        "tables": {"rows": {"total": "Total", "pages": [-1], "zones": [[0, 0, 0.3, 1], [0.3, 0, 1, 1]]}},
    }
    document = read(template, page.replace("10", "99"), page)
    assert (document.status, values(document, "people")) == ("reconciled", ["10", "20", "30"])
