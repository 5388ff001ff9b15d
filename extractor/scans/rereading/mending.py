"""Put right the words that stand where a number or date belongs and are none, before rows are made of them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from ...layout.arrange import Layout
from ...layout.bands import Bands, Cells
from ...layout.fields import unread_beside
from ...layout.lines import Line, box_of, text_of
from ...notation.types import Notation
from ...reading.page import Page, Word
from ...templating.model import Template
from ...validators.records import OCR_METHODS, Box
from ..ocr.sheets import ScannedPage
from ..ocr.words import ILLEGIBLE
from .forms import Form, form_of, meaning
from .proposal import Proposal
from .readings import CellReadings, Rereader

NEAR_TABLE = 2
"""A line within this many lines of a table may be a row that was left out for its misread date and amount."""
SPECK_WIDTH = 0.9
"""In a column of figures, a mark with no digit is dirt if it is narrower than this many text heights."""


def mend(
    pages: Sequence[Page],
    lines: Sequence[Sequence[Line]],
    layouts: Sequence[Layout],
    template: Template,
    rereader: Rereader,
) -> list[Page]:
    """Return the pages with each misread cell as one word, in its likeliest reading. `rereader` keeps the first."""
    scanned = [line for page in lines for line in page if line.page.method in OCR_METHODS]
    targets = [*_in_fields(scanned, template), *_in_tables(scanned, layouts, template.notation)]
    dirt = {word for _, words, form in targets for word in words if _is_dirt(word, words, form)}
    misread = [
        rereader.of_words(page, kept, form)
        for page, words, form in targets
        if isinstance(page, ScannedPage)
        and (kept := [word for word in words if word not in dirt])
        and _may_be_figure(text_of(kept))
    ]
    rereader.read(cell for cell in misread if not cell.candidates)
    mended: dict[Word, Word | None] = dict.fromkeys(dirt)
    for cell in misread:
        if mended.keys().isdisjoint(cell.words) and (word := _mended(cell)):
            mended |= dict.fromkeys(cell.words) | {cell.words[0]: word}
    return _rewritten(pages, mended)


def with_readings(pages: Sequence[Page], proposals: Sequence[Proposal]) -> list[Page]:
    """Return the pages with each cell whose value has changed as one word, in the reading that stands."""
    mended: dict[Word, Word | None] = {}
    for proposal in proposals:
        for one in proposal.cells:
            cell, current = one.readings, proposal.current(one)
            is_changed = current and current.meaning != meaning(cell.form, one.cell.text, cell.notation)
            if current and is_changed and cell.form != "text" and not any(cell.around):
                page = next(page for page in pages if page.number == one.cell.page)
                words = [word for word in page.words if _is_within(word, box_of(cell.words))]
                mended |= dict.fromkeys(words) | {first: _as_one_word(words, current.text) for first in words[:1]}
    return _rewritten(pages, mended)


def _is_within(word: Word, box: Box) -> bool:
    return box[0] <= (word.x0 + word.x1) / 2 <= box[2] and box[1] <= (word.top + word.bottom) / 2 <= box[3]


def _rewritten(pages: Sequence[Page], mended: Mapping[Word, Word | None]) -> list[Page]:
    return [
        replace(page, words=[new for word in page.words if (new := mended.get(word, word))])
        if page.method in OCR_METHODS
        else page
        for page in pages
    ]


def _in_fields(lines: Sequence[Line], template: Template) -> Iterator[tuple[Page, Sequence[Word], Form]]:
    for field in template.fields:
        for locator in field.locators if field.type != "text" else ():
            for line, words in unread_beside(field.type, locator, lines, template.notation):
                # The dash or word between a period's two dates is part of neither.
                figures = [at for at, word in enumerate(words) if _is_date_part(word, template.notation)]
                yield line.page, words[figures[0] : figures[-1] + 1] if field.type == "date" else words, field.type


def _is_date_part(word: Word, notation: Notation) -> bool:
    return any(map(str.isdigit, word.text)) or notation.dates.is_month(word.text)


def _in_tables(
    lines: Sequence[Line], layouts: Sequence[Layout], notation: Notation
) -> Iterator[tuple[Page, Sequence[Word], Form]]:
    entries = [entry for layout in layouts for entry in layout.entries if entry.line.page.method in OCR_METHODS]
    rows = [(entry.line, entry.bands, entry.cells) for entry in entries if entry.role != "skip"]
    inside: dict[tuple[int, float], Bands] = {(one.line.page.number, one.line.top): one.bands for one in entries}
    found = [inside.get((line.page.number, line.top)) for line in lines]
    for at, line in enumerate(lines):
        near = next(filter(None, found[max(at - NEAR_TABLE, 0) : at + NEAR_TABLE + 1]), None)
        if near and not found[at]:
            cells = near.cells(line.phrases)
            rows.append((line, near, {name: words for name, words in cells.items() if _digits(text_of(words)) > 2}))
    for line, bands, cells in rows:
        for name, words in cells.items():
            form = form_of(bands.columns[name])
            if form and meaning(form, _with_sign(name, cells), notation) is None:
                yield from ((line.page, figure, form) for figure in _figures(words, line))


def _figures(words: Sequence[Word], line: Line) -> list[Sequence[Word]]:
    """Return a cell's words, or its phrases if it has several figures. A misread one may fall into the wrong column."""
    phrases = [phrase for phrase in line.phrases if phrase[0] in words and _digits(text_of(phrase)) > 2]
    return list(phrases) if len(phrases) > 1 else [words]


def _with_sign(name: str, cells: Cells) -> str:
    return text_of([*cells[name], *(cells.get("sign", ()) if name == "amount" else ())])


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _may_be_figure(text: str) -> bool:
    """Return whether the text has so few letters that it may be a misread number or date."""
    letters = sum(map(str.isalpha, text))
    return letters <= 4 + _digits(text) if _digits(text) else letters <= 4


def _is_dirt(word: Word, cell: Sequence[Word], form: Form) -> bool:
    """An amount or date is never one glyph. Any other figure may be, and be misread as a letter."""
    if form == "sign" or (form not in ("amount", "date") and (word.text.isalnum() or word.text == ILLEGIBLE)):
        return False
    apart = all(other is word or max(other.x0 - word.x1, word.x0 - other.x1) > 2 * word.size for other in cell)
    return apart and word.x1 - word.x0 < SPECK_WIDTH * word.size and not _digits(word.text)


def _mended(cell: CellReadings) -> Word | None:
    best = next(iter(cell.candidates), None)
    if best is None or (best.votes < 3 and not _digits(cell.first)):
        return None
    return _as_one_word(cell.words, best.text)


def _as_one_word(words: Sequence[Word], text: str) -> Word:
    x0, top, x1, bottom = box_of(words)
    return words[0]._replace(text=text, x0=x0, top=top, x1=x1, bottom=bottom)
