"""Draw a new PDF of words and ruled lines. It has nothing else: no picture, no metadata and no embedded font."""

import io
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import pikepdf
from pdfminer.fontmetrics import FONT_METRICS
from pikepdf import Array, Dictionary, Name

from ..reading.page import Page, Word
from ..reading.right_to_left import RIGHT_TO_LEFT, as_drawn
from ..validators.records import Box

ASCENT, DESCENT = 935, -235
"""In thousandths of the size of type. A word's box is as high as the two together."""
CODES = range(33, 256)
"""Each font has a character for each of these codes, and a space."""
CELL_TYPE, CELL_GAP, ROW_HEIGHT, MARGIN = 9.0, 18, 14, 30
"""In points. A table from Word or Excel is set with these."""
_HELVETICA: Mapping[str, float] = FONT_METRICS["Helvetica"][1]
_CMAP = (
    "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Sample def /CMapType 2 def\n"
    "1 begincodespacerange <00> <FF> endcodespacerange\n{}\n"
    "endcmap CMapName currentdict /CMap defineresource pop end end"
)


def pdf_of(pages: Sequence[Page], rules: Mapping[int, Sequence[Box]]) -> bytes:
    characters = sorted({each for page in pages for word in page.words for each in word.text} - {" "})
    fonts = [dict(zip(characters[start:], CODES, strict=False)) for start in range(0, len(characters), len(CODES))]
    with pikepdf.new() as pdf:
        named = {f"/F{number}": _font(pdf, codes) for number, codes in enumerate(fonts)}
        for page in pages:
            steps = [
                *(_rule(page, box) for box in rules.get(page.number, ())),
                *(_word(page, each, fonts) for each in page.words),
            ]
            drawn = pdf.add_blank_page()
            drawn.obj.MediaBox, drawn.obj.Resources = (
                Array([0, 0, page.width, page.height]),
                Dictionary(Font=Dictionary(named)),
            )
            drawn.obj.Contents = pdf.make_stream("\n".join(steps).encode())
        pdf.save(out := io.BytesIO(), deterministic_id=True, object_stream_mode=pikepdf.ObjectStreamMode.generate)
    return out.getvalue()


def on_paper(page: Page) -> Page:
    """Return a page of a Word or Excel file with its cells set in columns, and with figures flush right."""
    widths: dict[float, float] = {}
    for cell in (each for each in page.words if each.x1 == each.x0 + 1):
        widths[cell.x0] = max(widths.get(cell.x0, 0), _width(cell.text) * CELL_TYPE / 1000)

    def left_of(column: float) -> float:
        return MARGIN + sum(width + CELL_GAP for own, width in widths.items() if own < column)

    words, size = [], CELL_TYPE * (ASCENT - DESCENT) / 1000
    for cell in page.words:
        left, baseline = left_of(cell.x0), MARGIN + ROW_HEIGHT * (cell.top + 1)
        right = left + _width(cell.text) * CELL_TYPE / 1000
        words.append(Word(cell.text, left, baseline - size, right, baseline, baseline, size))
    width = max((word.x1 for word in words), default=0) + MARGIN
    return replace(page, width=width, height=2 * MARGIN + ROW_HEIGHT * page.height, words=words, method="text")


def _width(text: str) -> float:
    return sum(_HELVETICA.get(each) or (1000 if unicodedata.east_asian_width(each) in "WF" else 556) for each in text)


def _rule(page: Page, box: Box) -> str:
    left, top, right, bottom = box
    return f"{left:.2f} {page.height - bottom:.2f} {max(right - left, 0.3):.2f} {max(bottom - top, 0.3):.2f} re f"


def _word(page: Page, word: Word, fonts: Sequence[Mapping[str, int]]) -> str:
    """The text is stretched to the word's box, so that every edge is where it was."""
    text = as_drawn(word.text) if RIGHT_TO_LEFT.search(word.text) else word.text
    size = word.size * 1000 / (ASCENT - DESCENT)
    stretch = (word.x1 - word.x0) * 1000 / _width(text)
    place = f"{stretch:.4f} 0 0 {size:.3f} {word.x0:.2f} {page.height - word.baseline:.2f} Tm"
    return f"BT {place} {' '.join(_shown(text, fonts))} ET"


def _shown(text: str, fonts: Sequence[Mapping[str, int]]) -> Iterator[str]:
    def font_of(character: str) -> int:
        return next((number for number, codes in enumerate(fonts) if character in codes), 0)

    for number, run in groupby(text, font_of):
        yield f"/F{number} 1 Tf <{bytes(fonts[number].get(each, ord(' ')) for each in run).hex()}> Tj"


def _font(pdf: pikepdf.Pdf, codes: Mapping[str, int]) -> pikepdf.Object:
    characters = [" ", *codes]
    pairs = (
        f"1 beginbfchar <{code:02X}> <{each.encode('utf-16-be').hex()}> endbfchar"
        for code, each in enumerate(characters, 32)
    )
    descriptor = Dictionary(
        Type=Name.FontDescriptor, FontName=Name.Helvetica, Flags=32, FontBBox=[0, DESCENT, 1000, ASCENT],
        ItalicAngle=0, Ascent=ASCENT, Descent=DESCENT, CapHeight=718, StemV=84,
    )  # fmt: skip
    font = Dictionary(
        Type=Name.Font,
        Subtype=Name.Type1,
        BaseFont=Name.Helvetica,
        FirstChar=32,
        LastChar=31 + len(characters),
        Widths=list(map(_width, characters)),
        Encoding=Dictionary(Differences=[32, *(Name(f"/uni{ord(each):04X}") for each in characters)]),
        FontDescriptor=pdf.make_indirect(descriptor),
        ToUnicode=pdf.make_stream(_CMAP.format("\n".join(pairs)).encode()),
    )
    return pdf.make_indirect(font)
