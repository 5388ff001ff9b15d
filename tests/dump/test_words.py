"""A wrong guess at structure may cost styling, never a word."""

import io
import json
import random
import re
from collections import Counter

import pdfplumber
import pytest

from proofsum.dump.html import write_html
from proofsum.dump.json_and_csv import write_json
from proofsum.dump.markdown import write_markdown
from tests.dump.documents import Shown, column_paper, dump, markdown, rendered, report
from tests.paper import SAMPLES, paper

DOCUMENTS = {f"{path.parent.name}/{path.name}": path.read_bytes for path in sorted(SAMPLES.glob("*/*.pdf"))}
DOCUMENTS |= {"two columns": lambda: column_paper()[0], "nested lists": report}
MARKUP = [
    *("<script>alert(1)</script>", "<img src=x>", "&amp; &#65;", "*stars* **and** _bars_ a_b", "`code` ~~gone~~"),
    *("[link](x) ![alt](x)", "a|b c\\|d \\", "# hash #", "> quote", "+ plus", "---", "===", "- 987,29", "1999. A year"),
]


def printed_words(data):
    """By another library than the dump's."""
    with pdfplumber.open(io.BytesIO(data)) as pdf:
        return [word["text"] for page in pdf.pages for word in page.extract_words(x_tolerance=1.5)]


def json_words(node):
    if isinstance(node, dict):
        node = [node[key] for key in ("blocks", "marker", "text", "items", "header", "rows") if node.get(key)]
    return node.split() if isinstance(node, str) else [word for child in node for word in json_words(child)]


def html_words(found):
    article = re.search(r"<article.*</article>", write_html([found]), re.DOTALL)[0]
    return Shown(article.replace("<ol>", "<ul>").replace("</ol>", "</ul>")).words


def without_bullets(words):
    return Counter(word for word in words if word not in ("•", "–", "\x7f", "(cid:127)"))


@pytest.mark.parametrize("name", DOCUMENTS)
def test_with_headers_kept_every_word_is_in_every_format_exactly_once(name):
    data = DOCUMENTS[name]()
    found, printed = dump(data, keep_headers=True), without_bullets(printed_words(data))
    assert printed or found.needs_ocr
    assert without_bullets(json_words(json.loads(write_json([found]))["documents"])) == printed
    if not found.needs_ocr:
        assert without_bullets(html_words(found)) == printed
        assert without_bullets(Shown(rendered(write_markdown([found]).partition("\n---\n")[2])).words) == printed


@pytest.mark.parametrize("seed", range(40))
def test_no_word_is_lost_or_doubled_among_scattered_words_and_rules(seed):
    dice = random.Random(seed)
    words = []

    def scatter(canvas, page):
        xs, ys = sorted(dice.sample(range(20, 560, 20), 6)), sorted(dice.sample(range(20, 820, 14), 9))
        for _ in range(dice.randrange(30)):
            (x0, x1), (y0, y1) = dice.sample(xs, 2), dice.sample(ys, 2)
            dice.choice([lambda *box: canvas.grid(box[::2], box[1::2]), canvas.line])(x0, y0, x1, dice.choice([y0, y1]))
        for y in range(810, 20, -14):
            x = dice.choice([30, 30, 50, 300])
            while x < 480 and dice.random() < 0.8:
                words.append(dice.choice(["w{}", "W{}", "{}.50", "{}"]).format(len(words)))
                canvas.setFont(dice.choice(["Helvetica", "Helvetica-Bold"]), dice.choice([9, 9, 9, 6, 12]))
                canvas.drawString(x, y, words[-1])
                x += canvas.stringWidth(words[-1]) + 3
                x = x if dice.random() < 0.6 else (x // 80 + 1) * 80

    found = dump(paper("", "", extra=scatter), keep_headers=True)
    assert Counter(json_words(json.loads(write_json([found]))["documents"])) == Counter(words)


@pytest.mark.parametrize("layout", ["{}\n\n", "text\n{}\n\n", "{:30}    1.00\n"])
def test_markup_in_the_text_stays_text(layout):
    page = "\n" * 12 + "".join(layout.format(text) for text in MARKUP)
    shown = Shown(rendered(markdown(paper(page))))
    assert shown.words == page.split()
    assert set(shown.tags) <= {"p", "br", "table", "thead", "tbody", "tr", "th", "td"}
    assert html_words(dump(paper(page))) == page.split()


def test_a_hyphen_at_a_line_end_stays():
    text = "The readers of the gauges met on the quay for a long over-\ndue talk about the floats."
    assert markdown(paper(text)) == text.replace("\n", " ") + "\n"


def test_a_watermark_and_text_up_the_margin_are_kept_apart_from_the_prose():
    def slant(canvas, page):
        canvas.rotate(45)
        canvas.drawString(400, 100, "DRAFT COPY")
        canvas.rotate(45)
        canvas.drawString(300, -20, "Form 12-B")

    data = paper("First sheet.", "Second sheet.", extra=slant)
    assert markdown(data) == "First sheet.\n\nSecond sheet.\n\nDRAFT COPY  \nForm 12-B\n"
    assert markdown(data, keep_headers=True).count("DRAFT COPY") == 2
