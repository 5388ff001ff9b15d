"""Typeset documents, and what a Markdown renderer makes of their dumps."""

import io
import random
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from reportlab.lib.styles import ParagraphStyle
from reportlab.platypus import BaseDocTemplate, Frame, FrameBreak, NextPageTemplate, PageTemplate, Paragraph

from proofsum.dump.markdown import write_markdown
from proofsum.dump.model import TableBlock, plain
from proofsum.dump.read import read_dump
from proofsum.pipeline import Options
from proofsum.reading.source import Source

BODY = ParagraphStyle("body", fontName="Times-Roman", fontSize=10, leading=12, spaceAfter=7)
JUSTIFIED = ParagraphStyle("justified", BODY, alignment=4, firstLineIndent=14, spaceAfter=0)
RUNNING_HEAD = "Harbour Tide Survey"
_WORDS = "the tide at a gauge rose and fell over each quiet harbour while our survey counted slow waves in spring"


def heading(text, size):
    style = {"fontName": "Helvetica-Bold", "fontSize": size, "leading": 1.2 * size, "textColor": "#1a4480"}
    return Paragraph(text, ParagraphStyle("heading", spaceBefore=10, spaceAfter=6, keepWithNext=True, **style))


def item(marker, text, depth):
    style = ParagraphStyle("item", BODY, bulletIndent=20 * depth, leftIndent=20 * depth + 18, spaceAfter=0)
    return Paragraph(text, style, bulletText=marker)


def sentences(seed, count):
    dice = random.Random(seed)
    made = (" ".join(dice.choices(_WORDS.split(), k=dice.randint(7, 14))) for _ in range(count))
    return " ".join(f"{sentence.capitalize()}." for sentence in made)


def typeset(story, columns=1, title_height=0, **options):
    """Every page has a running head and a page number. With a `title_height`, the first has a frame across it."""

    def furnish(canvas, _):
        canvas.setFont("Helvetica", 8)
        canvas.drawString(56, 810, RUNNING_HEAD)
        canvas.drawCentredString(297, 28, str(canvas.getPageNumber()))

    def frames(height):
        return [Frame(50 + 495 / columns * at, 50, 495 / columns, height) for at in range(columns)]

    first = [Frame(50, 790 - title_height, 495, title_height)] if title_height else []
    pages = [
        PageTemplate("first", first + frames(740 - title_height), furnish),
        PageTemplate("later", frames(740), furnish),
    ]
    out = io.BytesIO()
    BaseDocTemplate(out, pageTemplates=pages, invariant=1, **options).build([NextPageTemplate("later"), *story])
    return out.getvalue()


def column_paper(seed=0, columns=2):
    """The PDF, and its headings and paragraphs in reading order."""
    texts = ["On the Tides of Quiet Harbours, Measured Over One Year", sentences(seed, 4)]
    story = [heading(texts[0], 17), Paragraph(texts[1], BODY), FrameBreak()]
    for section, name in enumerate(("Gauges", "Method", "Findings", "Outlook"), 1):
        paragraphs = [sentences(f"{seed} {section} {at}", 4 + (seed + at) % 5) for at in range(6)]
        texts += [f"{section} {name}", *paragraphs]
        story += [heading(f"{section} {name}", 12), *(Paragraph(text, JUSTIFIED) for text in paragraphs)]
    return typeset(story, columns, title_height=100), texts


def report():
    return typeset(
        [
            heading("Annual Report", 20),
            Paragraph("The gauges were <b>read twice</b> a day, <i>weather permitting</i> and in turn.", BODY),
            heading("Work done", 14),
            item("1.", "Mended the gauges", 0),
            item("•", "North pier", 1),
            item("–", sentences(1, 3), 2),
            item("–", "New float", 2),
            item("•", "South pier", 1),
            item("2.", "Trained the readers", 0),
            item("(a)", "In spring", 1),
            item("(b)", "In autumn", 1),
            heading("Costs", 12),
            *(Paragraph(sentences(seed, 8), BODY) for seed in range(14)),
        ],
        title="Annual Report",
    )


def dump(data, **options):
    return read_dump(Source("test.pdf", data), Options(ocr="never"), **options)


def markdown(data, **options):
    """Without the front matter."""
    return write_markdown([dump(data, **options)]).partition("\n---\n\n")[2]


def tables(data, **options):
    """Each table as lists of texts. Its first is the header, or None."""
    return [
        [block.header and [*map(plain, block.header)], *([*map(plain, row)] for row in block.rows)]
        for block in dump(data, **options).blocks
        if isinstance(block, TableBlock)
    ]


def rendered(text):
    return MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(text)


class Shown(HTMLParser):
    """The tags and the words of some HTML. An ordered list that counts for itself shows its numbers."""

    def __init__(self, html):
        super().__init__()
        self.tags, self.text, self.counts = [], "", []
        self.feed(html)
        self.words = self.text.split()

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        if tag in ("ol", "ul"):
            self.counts.append(int(dict(attributes).get("start", 1)) if tag == "ol" else None)
        elif tag == "li" and self.counts[-1] is not None:
            self.text += f" {self.counts[-1]}. "
            self.counts[-1] += 1

    def handle_endtag(self, tag):
        if tag in ("ol", "ul"):
            self.counts.pop()

    def handle_data(self, data):
        self.text += data
