import textwrap

import pytest
from reportlab.platypus import Paragraph

from proofsum.dump.html import write_html
from proofsum.dump.model import plain
from tests.dump.documents import (
    BODY,
    RUNNING_HEAD,
    Shown,
    column_paper,
    dump,
    heading,
    markdown,
    rendered,
    report,
    sentences,
    tables,
    typeset,
)
from tests.paper import paper

REPORT = f"""\
# Annual Report

The gauges were **read twice** a day, *weather permitting* and in turn.

## Work done

1. Mended the gauges
   - North pier
     - {sentences(1, 3)}
     - New float
   - South pier
2. Trained the readers
   - (a) In spring
   - (b) In autumn

### Costs

"""


def test_a_report_keeps_its_headings_emphasis_lists_and_paragraphs():
    assert markdown(report()) == REPORT + "\n\n".join(sentences(seed, 8) for seed in range(14)) + "\n"


def test_the_html_has_the_same_structure_in_the_documents_own_sizes_and_colours():
    html = write_html([dump(report())])
    article = html[html.index("<article") : html.index("</article")]
    expected = ["h1", "p", "strong", "em", "h2", "ol", "li", "ul", "li", "ul", "li", "li", "li", "li", "ol", "li", "li"]
    assert [tag for tag in Shown(article).tags if tag != "span"][1:18] == expected
    assert "h1 { font: bold 2.00em/1.2 sans-serif; color: #1a4480 }" in html
    assert not {"script", "img", "link"} & set(Shown(html).tags)


@pytest.mark.parametrize("columns", [2, 3])
@pytest.mark.parametrize("seed", range(6))
def test_columns_are_read_in_order(seed, columns):
    data, texts = column_paper(seed, columns)
    blocks = dump(data).blocks
    assert " ".join(plain(block.text) for block in blocks) == " ".join(texts)
    assert [block.level for block in blocks if hasattr(block, "level")] == [1, 2, 2, 2, 2]


def test_paragraphs_are_told_by_their_indent_and_run_on_into_the_next_column():
    data, texts = column_paper()
    assert [plain(block.text) for block in dump(data).blocks] == texts


def test_running_heads_and_page_numbers_go_unless_they_are_kept():
    assert RUNNING_HEAD not in markdown(report(), wanted=[slice(2, 2)])
    kept = [(block.role, plain(block.text)) for block in dump(report(), keep_headers=True).blocks[-1:]]
    assert kept == [("footer", "2")]
    assert markdown(report(), keep_headers=True).count(RUNNING_HEAD) == 2


def test_lines_at_the_edge_that_differ_by_more_than_the_page_number_stay():
    pages = [f"Brought forward {amount}\n\n\nPage {number} text." for number, amount in enumerate(("1.10", "2.10"), 7)]
    assert markdown(paper(*(page.replace("\n\n\n", "\n" * 20) for page in pages))).count("Brought forward") == 2


def test_an_address_keeps_its_lines():
    assert markdown(paper("Ada Quill\n4 Pier Row\nSaltby")) == "Ada Quill  \n4 Pier Row  \nSaltby\n"


def test_bullets_that_are_drawn_as_shapes_make_a_list():
    def dots(canvas, page):
        canvas.circle(33, 803, 1.5, fill=1)
        canvas.circle(55, 791, 1.5)

    assert markdown(paper("  Piers\n      North", extra=dots)) == "- Piers\n  - North\n"


def test_a_superscript_stays_on_its_line_and_apart_from_a_number():
    data = typeset([heading("Fees", 14), Paragraph("It cost 100<super size=6 rise=4>2</super> in all.", BODY)])
    assert "It cost 100 2 in all." in markdown(data)


def test_numbers_that_a_renderer_would_change_are_kept_as_text():
    assert Shown(rendered(markdown(paper("3. Three\n7. Seven")))).words == ["3.", "Three", "7.", "Seven"]


def test_a_table_above_two_columns_of_text_is_not_cut_by_their_gutter():
    left, right = (textwrap.wrap(sentences(seed, 4), 40) for seed in (1, 2))

    def columns(canvas, page):
        for x, lines in ((30, left), (290, right)):
            for row, line in enumerate(lines):
                canvas.drawString(x, 740 - 12 * row, line)

    data = paper(f"{'North pier':70}1.50\n{'South pier':70}2.50", extra=columns)
    assert tables(data) == [[None, ["North pier", "1.50"], ["South pier", "2.50"]]]
    assert " ".join(plain(block.text) for block in dump(data).blocks[1:]) == " ".join(left + right)


def test_a_numbered_list_after_a_bulleted_one_is_a_list_of_its_own():
    assert markdown(paper("* Piers\n* Floats\n1. Mend\n2. Paint")) == "- Piers\n- Floats\n\n1. Mend\n2. Paint\n"
