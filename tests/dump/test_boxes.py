"""The front page of a statement: boxes side by side, ticks, and tables with titles and totals."""

import io

from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Table

from proofsum.dump.html import write_html
from tests.dump.documents import dump, markdown, tables, typeset

PROSE = "Thank you for banking with us, and for telling us how we could do better in the year that comes"


def page(*texts, rules=()):
    """Each text is its left edge, its baseline from the top, its words, and perhaps a font and a size."""
    out = io.BytesIO()
    canvas = Canvas(out, pagesize=(595, 842), invariant=1)
    for x, y, words, *font in sorted([*texts, *((40, 700 + 11 * n, PROSE) for n in range(3))], key=lambda t: t[1]):
        canvas.setFont(*font or ("Helvetica", 9))
        (canvas.drawRightString if x < 0 else canvas.drawString)(abs(x), 842 - y, words)
    for x0, y0, x1, y1 in rules:
        canvas.line(x0, 842 - y0, x1, 842 - y1)
    canvas.save()
    return out.getvalue()


def tick(x, y):
    return x, y, "✓", "ZapfDingbats", 9


def test_a_tick_stays_after_its_own_label():
    left = [(40, 100, "Online banking"), (40, 114, "Paper statements"), (40, 128, "Text alerts")]
    right = [(165, 100, "Direct deposit"), (165, 114, "Overdraft service"), (165, 128, "Debit card")]
    (table,) = tables(page(*left, *right, tick(140, 100), tick(140, 114), tick(140, 128), tick(270, 100)))
    assert [row for row in table if row] == [
        ["Online banking", "✓", "Direct deposit", "✓"],
        ["Paper statements", "✓", "Overdraft service", ""],
        ["Text alerts", "✓", "Debit card", ""],
    ]


def test_a_tick_does_not_join_an_amount():
    rows = [(40, 100, "Lowest balance"), (-300, 100, "$288.55"), (40, 114, "Deposits"), (-300, 114, "$0.00")]
    (table,) = tables(page(*rows, tick(304, 114)))
    assert table[-1] == ["Deposits", "$0.00", "✓"]


def test_a_box_beside_a_summary_is_read_after_it_and_the_summarys_title_is_no_cell():
    figures = [("Opening balance", "100.00"), ("Deposits", "50.00"), ("Withdrawals", "20.00"), ("Closing", "130.00")]
    summary = [
        each
        for n, (label, sum_) in enumerate(figures)
        for each in ((50, 116 + 13 * n, label), (-300, 116 + 13 * n, sum_))
    ]
    box = [(350, 100, "Account number 5501"), (350, 142, "Usual terms apply")]
    rule = [(340, y, 340, y + 10) for y in range(90, 160, 10)]
    data = page((40, 100, "Summary", "Helvetica-Bold", 12), *summary, *box, rules=rule)
    assert tables(data) == [[None, *map(list, figures)]]
    assert markdown(data).startswith("# Summary\n")
    assert markdown(data).index("130.00") < markdown(data).index("Account number 5501")


def test_a_total_whose_label_stands_under_other_columns_stays_in_its_table():
    lines = [
        ("Account", "Page", "Number", "Balance"),
        ("Current", "2", "5501", "100.00"),
        ("Savings", "7", "5502", "50.00"),
    ]
    cells = [
        (x, 100 + 12 * n, text)
        for n, line in enumerate(lines)
        for x, text in zip((40, 200, 250, -450), line, strict=True)
    ]
    (table,) = tables(page(*cells, (200, 140, "Total of all accounts", "Helvetica-Bold", 9), (-446, 140, "$150.00")))
    assert table[-1] == ["", "Total of all accounts", "", "$150.00"]


def test_an_address_and_a_page_number_are_no_headings():
    address = [
        (40, 200 + 14 * n, text, "Helvetica", 12) for n, text in enumerate(("Edda Thistle", "4 Mill Lane", "Orvel"))
    ]
    assert "#" not in markdown(page((40, 160, "March 2025 Page 1 of 4", "Helvetica", 12), *address))


def test_an_italic_f_does_not_swallow_the_space_after_it():
    assert "If you ask, or if you call" in markdown(page((40, 100, "If you ask, or if you call", "Times-Italic", 7)))


def test_a_heading_over_several_columns_spans_them_in_html():
    rows = [
        ["Pier", "Arrivals", "", "Total"],
        ["", "Boats", "Ships", ""],
        ["North", "3", "4", "7"],
        ["South", "1", "2", "3"],
    ]
    spans = [("SPAN", (1, 0), (2, 0)), ("SPAN", (0, 0), (0, 1)), ("SPAN", (3, 0), (3, 1))]
    html = write_html([dump(typeset([Table(rows, style=[("GRID", (0, 0), (-1, -1), 0.5, "black"), *spans])]))])
    assert 'colspan="2">Arrivals</th>' in html
    assert ">Boats</th>" in html
