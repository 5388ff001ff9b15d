"""The random layouts print what they claim to."""

import pypdfium2
import pytest
from reportlab.pdfbase.pdfmetrics import stringWidth

from samples.drawing import Text
from tests.random_layouts import draw


def extent(text):
    width = stringWidth(text.text, text.font, text.size)
    left = text.x - width * {"left": 0, "centre": 0.5, "right": 1}[text.align]
    return left, left + width


def test_a_seed_gives_the_same_bytes():
    assert draw(3, 1).pdf == draw(3, 1).pdf != draw(4, 1).pdf


@pytest.mark.parametrize("seed", range(24))
def test_rows_add_up_and_are_printed_clear_of_each_other(seed):
    statement = draw(seed, seed % 8)
    assert statement.opening + sum(row.amount for row in statement.rows) == statement.closing
    text = " ".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(statement.pdf))
    assert all(word in text for row in statement.rows for word in row.description.split())
    for page in statement.drawing.pages:
        texts = [(mark, *extent(mark)) for mark in page.marks if isinstance(mark, Text) and not mark.angle]
        for index, (one, left, right) in enumerate(texts):
            assert 0 < left < right < page.width
            touched = [other for other, a, b in texts[:index] if abs(other.y - one.y) < 5 and a < right and left < b]
            assert not touched, one
