from proofsum.dump.columns import column_of, column_spans
from proofsum.layout.lines import group_lines, text_of
from proofsum.reading.pdf import open_pdf, read_pages
from tests.paper import paper


def test_a_title_across_columns_does_not_join_them():
    page = """
    A title that runs across the whole table
    Apples         1.00
    Pears     x  120.00
    Quince                 note
    """
    with open_pdf(paper(page)) as pdf:
        lines = group_lines(read_pages(pdf)[0])
    spans = column_spans(lines[:3])
    assert {text_of(phrase): column_of(spans, phrase) for line in lines[1:3] for phrase in line.phrases} == {
        "Apples": 0,
        "Pears": 0,
        "x": 1,
        "1.00": 2,
        "120.00": 2,
    }
