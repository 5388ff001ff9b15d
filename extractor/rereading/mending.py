"""Put right the words that stand where a number or date belongs and are none, before rows are made of them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ..layout.arrange import Layout
from ..layout.bands import Bands, Cells
from ..layout.fields import unread_beside
from ..layout.lines import Line, box_of, text_of
from ..notation.types import Notation
from ..ocr.words import ILLEGIBLE
from ..reading.page import Page, Word
from ..template.model import Column, Template
from ..validators.records import OCR_METHODS
from .ballots import Ballot, Ballots
from .forms import Form, meaning

NEAR_TABLE = 2
"""In lines. A row with a misread date and amount may have been left out at the head or foot of its table."""
SPECK_WIDTH = 0.9
"""In text heights. A narrower mark with no digit, in a column of figures, is dirt."""


def mend(
    pages: Sequence[Page],
    lines: Sequence[Sequence[Line]],
    layouts: Sequence[Layout],
    template: Template,
    ballots: Ballots,
) -> list[Page]:
    """Each misread cell becomes one word with its likeliest reading. `ballots` remembers what it was."""
    scanned = [line for page in lines for line in page if line.page.method in OCR_METHODS]
    spots = [*_in_fields(scanned, template), *_in_tables(scanned, layouts, template.notation)]
    dirt = {word for _, words, form in spots for word in words if _is_dirt(word, words, form)}
    misread = [
        ballots.of_words(page, kept, form)
        for page, words, form in spots
        if (kept := [word for word in words if word not in dirt]) and _may_be_figure(text_of(kept))
    ]
    ballots.read(ballot for ballot in misread if not ballot.candidates)
    mended: dict[Word, Word | None] = dict.fromkeys(dirt)
    for ballot in misread:
        if mended.keys().isdisjoint(ballot.words) and (word := _mended(ballot)):
            mended |= dict.fromkeys(ballot.words) | {ballot.words[0]: word}
    return [
        replace(page, words=[new for word in page.words if (new := mended.get(word, word))])
        if page.method in OCR_METHODS
        else page
        for page in pages
    ]


def form_of(column: Column) -> Form | None:
    """None for a column that is not read again."""
    if column.name == "sign":
        return "sign"
    return None if column.ignore or column.type == "text" else column.type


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
    yield from (spot for line, bands, _ in rows for spot in _torn(line, bands, notation))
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
                yield line.page, words, form


def _torn(line: Line, bands: Bands, notation: Notation) -> Iterator[tuple[Page, Sequence[Word], Form]]:
    """A number with a gap where its comma was lost, whose front would go to the column before."""
    for phrase in line.phrases:
        if len(phrase) > 1 and not notation.is_prose(text_of(phrase)) and len(parts := bands.cells([phrase])) == 2:
            front, back = sorted(parts, key=lambda name: parts[name][0].x0)
            if bands.columns[back].type == "amount" and not bands.accepts(front, parts[front]):
                yield line.page, list(phrase), "amount"


def _with_sign(name: str, cells: Cells) -> str:
    return text_of([*cells[name], *(cells.get("sign", ()) if name == "amount" else ())])


def _digits(text: str) -> int:
    return sum(map(str.isdigit, text))


def _may_be_figure(text: str) -> bool:
    """A reading that may use only digits would find some in any word."""
    letters = sum(map(str.isalpha, text))
    return letters <= 4 + _digits(text) if _digits(text) else letters <= 4


def _is_dirt(word: Word, cell: Sequence[Word], form: Form) -> bool:
    """An amount or date is never one glyph. Any other figure may be, and be misread as a letter."""
    if form == "sign" or (form not in ("amount", "date") and (word.text.isalnum() or word.text == ILLEGIBLE)):
        return False
    apart = all(other is word or max(other.x0 - word.x1, word.x0 - other.x1) > 2 * word.size for other in cell)
    return apart and word.x1 - word.x0 < SPECK_WIDTH * word.size and not _digits(word.text)


def _mended(ballot: Ballot) -> Word | None:
    best = next(iter(ballot.candidates), None)
    if best is None or (best.votes < 2 and not _digits(ballot.first)):
        return None
    x0, top, x1, bottom = box_of(ballot.words)
    return ballot.words[0]._replace(text=best.text, x0=x0, top=top, x1=x1, bottom=bottom)
