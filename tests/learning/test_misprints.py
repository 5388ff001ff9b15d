"""Figures that the rows' sum does without, and that still must agree with it."""

import io

import pytest
from reportlab.pdfgen.canvas import Canvas

import proofsum
from tests.paper import paper

FIRST = """Larch Bank
Current account statement
Statement period   01/03/2025 to 31/03/2025

Opening balance      £500.00
Money in             £215.00
Purchases             £60.00
Fees                  £{fees}
Closing balance      £642.50

Date         Description                 Amount
03/03/2025   Corner Books                -10.00
07/03/2025   Salary                      215.00
14/03/2025   Mill Cafe                   -20.00
             Carried forward             {carried}"""
SECOND = """Larch Bank

Date         Description                 Amount
             Brought forward             685.00
19/03/2025   Vale Buses                  -30.00
31/03/2025   Monthly fee                 -12.50"""


def statement(fees="12.50", carried="685.00"):
    return paper(FIRST.format(fees=fees, carried=carried), SECOND)


def test_the_statement_is_learned_as_it_should_be_printed():
    assert len(proofsum.extract(statement(), proofsum.learn(statement()))[0].rows) == 5


@pytest.mark.parametrize("misprint", [{"fees": "12.80"}, {"carried": "658.00"}])
def test_a_misprinted_side_figure_is_not_passed_over(misprint):
    with pytest.raises(proofsum.NotReconciledError):
        proofsum.learn(statement(**misprint))


def test_no_row_is_lost_between_two_pages_on_one_sheet_and_the_cause_is_named():
    canvas = Canvas(file := io.BytesIO(), pagesize=(842, 595), invariant=1)
    canvas.setFont("Courier", 9)
    for left, page in (
        (30, FIRST.format(fees="12.50", carried="685.00")),
        (451, SECOND + "\n31/03/2025   Hill Garage                 -41.00" * 3),
    ):
        for row, line in enumerate(page.split("\n")):
            canvas.drawString(left, 560 - 12 * row, line)
    canvas.save()
    (document, *_) = proofsum.extract(file.getvalue(), proofsum.learn(statement()), allow_unreconciled=True)
    assert not document.reconciled
    assert proofsum.Check.TWO_PAGES_TO_A_SHEET in [finding.check for finding in document.findings]
