"""Which of a cell's readings is believed. The readings are given here, so that close votes can be staged."""

import pytest

from proofsum.layout.arrange import arrange
from proofsum.layout.lines import group_lines
from proofsum.parsing.record import parse
from proofsum.pipeline import Options, read_without_ocr
from proofsum.reading.source import Source
from proofsum.scans.ocr.languages import Engines
from proofsum.scans.ocr.scanner import open_scanner
from proofsum.scans.rereading.crops import VIEWS
from proofsum.scans.rereading.proposal import Proposal
from proofsum.scans.rereading.readings import Rereader
from proofsum.scans.rereading.resolving import resolve
from proofsum.templating.build import build
from proofsum.validators.proof import prove
from tests.scans.slip import LINES, slip
from tests.statements import changed

TEMPLATE = build("slip", {"format": 1} | changed({"balance": None}, fields={"account": {"right_of": "Account"}}))
WITHOUT_BALANCES = (("Account", "40512"), *(line[:3] for line in LINES))


def weigh(first, seconds):
    """`first` replaces texts of the slip. `seconds` gives some cells their readings; the others read the same.

    The first reading has two votes, and each of the five others has one.
    """
    source, engines = Source("slip", slip(layer=first, lines=WITHOUT_BALANCES)), Engines("rapidocr", ("eng",))
    with open_scanner(source, (), 1, False) as scanner:
        (page,) = scanner.read(read_without_ocr(source, Options()), engines)
        (layout,) = arrange([group_lines(page)], TEMPLATE)
        rereader = Rereader(scanner, TEMPLATE.notation, engines)
        proposal = Proposal(layout, TEMPLATE, [page], rereader)
        for one in proposal.cells:
            given = seconds.get(one.cell.text, [])
            texts = given + [one.cell.text] * (len(VIEWS) - len(given))
            one.readings.seconds = {view: (text, 0.5) for view, text in zip(VIEWS, texts, strict=True)}
            one.readings.count()
        record = parse(resolve(proposal, rereader), TEMPLATE)
    status, findings = prove(record)
    return status, record.rows, {finding.name for finding in findings if finding.fails}


def test_a_rare_reading_is_taken_if_it_alone_fits():
    status, rows, _ = weigh({"-96.17": "-98.17"}, {"-98.17": ["-96.17"], "-7.45": ["-1.45"]})
    assert (status, str(rows[0].amount), str(rows[2].amount)) == ("reconciled", "-7.45", "-96.17")


def test_two_readings_that_both_fit_are_a_doubt():
    status, _, failed = weigh({"-96.17": "-98.17"}, {"-98.17": ["-96.17"], "-7.45": ["-5.45"]})
    assert (status, failed) == ("failed", {"doubtful reading", "closing balance"})


def test_a_rare_reading_never_explains_a_cent():
    status, rows, _ = weigh({"-96.17": "-96.18"}, {"-96.18": ["-96.17", "-96.17"]})
    assert (status, str(rows[2].amount)) == ("failed", "-96.18")


def test_close_votes_that_cancel_are_a_doubt():
    status, _, failed = weigh({}, {"-96.17": ["-98.17"] * 3, "-7.45": ["-5.45"] * 3})
    assert (status, failed) == ("failed", {"doubtful reading"})


@pytest.mark.parametrize(
    ("first", "seconds", "date"),
    [
        ("03/18", ["03/16"], "2025-03-18"),
        ("03/28", ["03/18"] * 3, "2025-03-18"),
        ("08/18", ["03/18"] * 3, "2025-03-18"),
        ("03/18", ["03/16"] * 3, None),
        ("03/28", ["03/18"], None),
        ("03/18", [""] * 5, None),
    ],
    ids=["a clear vote", "the order", "the period", "a close vote", "out of order, and disputed", "read once"],
)
def test_what_settles_a_date(first, seconds, date):
    status, rows, failed = weigh({"03/18": first}, {first: seconds})
    if date:
        assert (status, str(rows[2].date)) == ("reconciled", date)
    else:
        assert (status, failed) == ("failed", {"doubtful reading"})


@pytest.mark.parametrize(
    ("seconds", "doubts"),
    [
        (["40612"], set()),
        (["4O5l2"] * 3 + ["405l2"] * 2, set()),
        (["40612"] * 2, {"doubtful reading"}),
    ],
    ids=["one stray reading", "letters that look like digits", "a close vote"],
)
def test_the_readings_must_agree_on_an_account_number(seconds, doubts):
    assert weigh({}, {"40512": seconds})[2] == doubts


def test_a_mark_is_no_account_number():
    assert weigh({"40512": "#####"}, {})[2] == {"doubtful reading"}
