"""What a user has read off the page steers the search, and never stands in for the proof."""

import pytest

from tests.paper import paper

HEAD = "Wexcombe Savings Union\n\nStatement 2025-03-01 to 2025-03-31        Account 55501234\n\n"
HELD = f"""{HEAD}Zork   100.00
Blip   97.50

2025-03-02     Rent                         -40.00
2025-03-05     Books                        -12.50
2025-03-07     Held for hotel               -33.00
2025-03-09     Salary                        50.00"""
SIDES = f"""{HEAD}Zork   100.00
Blip   100.00

2025-03-02     Rent                         40.00
2025-03-05     Books                        10.00
2025-03-09     Salary                                    50.00"""


@pytest.fixture
def learn(cli, tmp_path):
    """Learn with these hints, and give the command's result and the amounts that the template then reads."""

    def run(text, *hints):
        (tmp_path / "march.pdf").write_bytes(paper(text))
        done = cli("learn", "march.pdf", "-o", "bank.json", *hints)
        return done, cli("extract", "march.pdf", "-t", "bank.json", "--columns", "amount").stdout.split()[1:]

    return run


def test_a_line_that_is_no_row_is_left_out_and_named(learn):
    done, amounts = learn(HELD, "--no-row", "Held for", "--row", "12.50", "--signs", "holder")
    assert amounts == ["-40.00", "-12.50", "50.00"]
    assert "Held for hotel -33.00', as you said" in done.stderr


@pytest.mark.parametrize(
    ("pointed", "expected"), [("40.00", ["-40.00", "-10.00", "50.00"]), ("50.00", ["40.00", "10.00", "-50.00"])]
)
def test_the_column_of_money_out_is_the_one_pointed_at(learn, pointed, expected):
    assert learn(SIDES, "--money-out", pointed)[1] == expected


@pytest.mark.parametrize(
    "hints", [("--opening", "100.00", "--closing", "97.50"), ("--no-row", "Books"), ("--no-row", "Held", "--row", "33")]
)
def test_hints_that_the_sums_do_not_bear_out_prove_nothing(learn, hints):
    done, _ = learn(HELD, *hints, "--signs", "holder")
    assert (done.returncode, "best draft" in done.stderr) == (1, True)


@pytest.mark.parametrize(
    ("hint", "message"),
    [
        (("--row", "41.00"), "prints no such figure"),
        (("--closing", "lots"), "takes one amount"),
        (("--no-row", "Taxi"), "no line"),
    ],
)
def test_a_hint_that_is_not_on_the_page_is_refused(learn, hint, message):
    done, _ = learn(HELD, *hint)
    assert (done.returncode, message in done.stderr) == (2, True)


def test_a_balance_that_no_known_word_names_may_be_a_loans(learn):
    done, _ = learn(HELD, "--no-row", "Held for")
    assert (done.returncode, "--signs" in done.stderr) == (2, True)
