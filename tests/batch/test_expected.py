"""`check` and the expected rows beside a file."""

import pytest

import proofsum
from proofsum.batch.expected import differences, update
from proofsum.formats.destination import Writer
from tests.batch.month_end import JANUARY, MISPRINT, lay_out, tree
from tests.paper import expected_rows
from tests.statements import statement

ROWS = """
03/04     =Café, Leeds                 -5.50
03/09     Refund                        0.50"""


@pytest.fixture
def compare(tmp_path):
    def run(content):
        (tmp_path / "a.csv").write_bytes(content if isinstance(content, bytes) else content.encode())
        found = differences(tmp_path / "a.csv", [statement("95.00", ROWS)])
        return [line.removeprefix(str(tmp_path / "a.csv")) for line in found]

    return run


@pytest.mark.parametrize(
    "text",
    [
        'date,description,amount\n2025-03-04,"=Café, Leeds",-5.50\n2025-03-09,Refund,0.50\n',
        "\ufeffDescription;Amount;\r\n'=Cafe\u0301, Leeds;\u22125,5;\r\n;;\r\nRefund;0,5;\r\n",
        "\namount\tfile\n-5.5\telsewhere.pdf\n.5",
    ],
)
def test_the_rows_agree_however_a_spreadsheet_saves_them(compare, text):
    assert compare(text) == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("amount\n-5.50\n-0.50", ", line 3, amount: expected '-0.50', read '0.50'"),
        ("amount,balance\n-5.50,0\n0.50,", ", line 2, balance: expected '0', read ''"),
        ("amount,balance\n-5.50,\n,\n", " has 1 rows, and 2 were read"),
        ("date\n04/03/2025\n2025-03-09", ", line 2, date: expected '04/03/2025', read '2025-03-04'. Write dates as"),
    ],
)
def test_a_difference_names_its_line_and_both_values(compare, text, message):
    (found,) = compare(text)
    assert found.startswith(message)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "is empty"),
        ("file\na\nb", "no column to compare"),
        ("Buchungstag;Betrag\n", "'Buchungstag' is none of the columns"),
        ("amount\n-5,50\n0,50", "line 2: a value has no heading"),
        ('amount\n"-5.50\n', "quotation marks"),
        ("description\nCafé".encode("cp1252"), "not UTF-8"),
    ],
)
def test_a_file_that_is_no_list_of_rows_is_named_and_never_updated(compare, tmp_path, content, message):
    with pytest.raises(proofsum.InputError, match=message):
        compare(content)
    before = tree(tmp_path)
    with pytest.raises(proofsum.InputError):
        update(tmp_path / "a.csv", [statement("95.00", ROWS)], Writer())
    assert tree(tmp_path) == before


def test_update_pins_what_reconciles_and_check_holds_later_runs_to_it(cli, tmp_path):
    lay_out(tmp_path, {"in/good.pdf": JANUARY, "in/bad.pdf": MISPRINT})
    assert cli("check", "in", "--update").returncode == 1
    assert sorted(tree(tmp_path / "in")) == ["bad.pdf", "good.csv", "good.expected.json", "good.pdf"]
    truth = expected_rows(JANUARY)
    for row in truth:
        row["description"] = row["description"].replace("@HOME", "'@HOME")  # It stays text in a spreadsheet.
    assert [{name: row[name] for name in truth[0]} for row in expected_rows(tmp_path / "in/good.pdf")] == truth

    pinned = tmp_path / "in/good.csv"
    pinned.write_bytes(JANUARY.with_suffix(".csv").read_bytes().replace("CAFÉ".encode(), b"CAFE", 1))
    done = cli("check", "in/good.pdf")
    assert (done.returncode, "description: expected" in done.stderr) == (1, True)
    assert cli("check", "in/good.pdf", "--no-expected").returncode == 0
    assert cli("check", "in/good.pdf", "--update").returncode == 0
    assert expected_rows(pinned) == truth
