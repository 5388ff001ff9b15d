"""Read a page as a person sees it.

The page is drawn without its text, and again with the suspect texts. A glyph that changes nothing in the picture is not
seen, whatever the reason: its ink, a clip, a layer that is off, or something drawn over it.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from ..validators.records import Box
from . import pdfium_words
from .native import Handle, untyped
from .page import MAX_KERNING, Page, Word
from .pixels import ROUGH_DPI, Backdrop
from .right_to_left import join_words
from .shapes import shown_box
from .suspects import TextObject, typed

MAX_PASSES = 8
"""Texts that overlap are drawn in separate passes. Where more than this many overlap, the rest share the last pass."""
BAND_POINTS = 20
"""Texts are sorted into bands of this height, so that each is compared only with those near it."""

_AMOUNT = re.compile(r"\D{0,4}\d{1,3}(?:[.,'’]?\d{2,3}){0,3}[.,]\d{2,3}\D{0,3}")
_set_active = untyped(raw.FPDFPageObj_SetIsActive)


@dataclass(slots=True)
class _Verdicts:
    """What the passes over one page have found. A text is known by the address of its handle."""

    incomplete: set[int | None] = field(default_factory=set)
    """These texts have a glyph that is not seen."""
    remains: list[Word] = field(default_factory=list)
    """These are the parts of those texts that are seen."""
    covered: list[tuple[Word, Box]] = field(default_factory=list)
    """These words lie under something that is not blank. Each comes with the box of its hidden glyphs."""
    overdrawn: list[tuple[Word, Box]] = field(default_factory=list)
    """These words lie under anything at all, such as white paint."""


def as_seen(drawn: pdfium.PdfPage, page: Page, texts: Sequence[TextObject]) -> Page | None:
    """Return the page with only the words that are seen, or None if all of them are. `drawn` is spoilt by this."""
    drawn.set_rotation(page.turn)
    _show(texts, False)
    suspects = _suspects(drawn, page, texts)
    if not suspects:
        return None
    backdrop = Backdrop(drawn, page, [text.bounds for text in suspects])
    verdicts = _Verdicts()
    _flip(suspects)
    for group in _passes(suspects):
        _flip(group)
        _show(group, True)
        _judge(drawn, page, group, backdrop, verdicts)
        _show(group, False)
        _flip(group)
    if not verdicts.incomplete:
        return None
    _flip(text for text in suspects if text.handle.value not in verdicts.incomplete)
    _show([text for text in texts if text.handle.value not in verdicts.incomplete], True)
    with closing(drawn.get_textpage()) as text_page:
        pieces = pdfium_words.read_fragments(text_page, pdfium_words.text_of(text_page), page.turn)
        words = join_words(_merged(pieces, verdicts.remains))
    covered = [word for word, box in verdicts.covered if not any(_stands_in(other, box) for other in words)]
    changed = list(_changed_figures(verdicts.overdrawn, words))
    return replace(page, words=words, covered=join_words(covered), painted_over=changed)


def _changed_figures(hidden: Iterable[tuple[Word, Box]], words: Sequence[Word]) -> Iterator[tuple[Word, Word]]:
    """Yield each hidden amount with the one in its place. Other text may have been hidden to keep it private."""
    for old, box in (pair for pair in hidden if _AMOUNT.fullmatch(pair[0].text)):
        new = next((word for word in words if _stands_in(word, box)), None)
        if new and new.text != old.text and _AMOUNT.fullmatch(new.text):
            yield old, new


def _suspects(drawn: pdfium.PdfPage, page: Page, texts: Sequence[TextObject]) -> list[TextObject]:
    """Return the texts to judge glyph by glyph. One small picture clears those on letterhead paper or a tint."""
    suspects = [text for text in texts if text.doubtful]
    if faint := [text for text in texts if text.faint and not text.doubtful]:
        rough, crop = Backdrop(drawn, page, [text.bounds for text in faint], ROUGH_DPI), drawn.get_bbox()
        suspects += [text for text in faint if not rough.sets_off(shown_box(text.bounds, crop, page.turn), text.ink)]
    return suspects


def _show(texts: Iterable[TextObject], shown: bool) -> None:
    for text in texts:
        _set_active(text.handle, shown)


def _flip(texts: Iterable[TextObject]) -> None:
    """Move the texts out of their places, or exactly back again, by turning them about the origin.

    PDFium does not read a text that repeats another in the same place, even if that other one is switched off.
    """
    for text in texts:
        raw.FPDFPageObj_Transform(typed(text.handle), -1, 0, 0, -1, 0, 0)


def _passes(texts: Sequence[TextObject]) -> list[list[TextObject]]:
    """Return the texts in groups within which none overlaps another, so that each mark has one possible source."""
    groups: dict[int, list[TextObject]] = defaultdict(list)
    placed: dict[int, list[tuple[Box, int]]] = defaultdict(list)
    for text in texts:
        left, bottom, right, top = text.bounds
        first = int(bottom // BAND_POINTS)
        bands = range(first, min(int(top // BAND_POINTS), first + 100) + 1)
        taken = {
            number
            for band in bands
            for (x0, y0, x1, y1), number in placed[band]
            if x0 < right and left < x1 and y0 < top and bottom < y1
        }
        number = min(set(range(MAX_PASSES)) - taken, default=MAX_PASSES - 1)
        groups[number].append(text)
        for band in bands:
            placed[band].append((text.bounds, number))
    return list(groups.values())


def _judge(
    drawn: pdfium.PdfPage, page: Page, group: Sequence[TextObject], backdrop: Backdrop, verdicts: _Verdicts
) -> None:
    """Add the verdicts on a group of texts, which must be the only ones that are switched on."""
    shows = backdrop.compare()
    owners, crop = {text.handle.value: text for text in group}, drawn.get_bbox()
    with closing(drawn.get_textpage()) as text_page:
        letters = pdfium_words.text_of(text_page)

        def read(indexes: Iterable[int]) -> list[Word]:
            wanted = set(indexes)
            chosen = "".join(letter if at in wanted else " " for at, letter in enumerate(letters))
            return pdfium_words.read_fragments(text_page, chosen, page.turn)

        seen: dict[int | None, list[int]] = defaultdict(list)
        for owner, word in _words(text_page, letters):
            text = owners[owner]
            boxes = {at: shown_box(text_page.get_charbox(at, loose=not text.painted), crop, page.turn) for at in word}
            if text.painted:
                hidden = [at for at in word if not shows(boxes[at]) and _can_draw(text.handle, letters[at])]
            else:  # It stands for the print of a picture or of outlines, if there is some in its place.
                hidden = [] if backdrop.has_print(boxes.values()) else word
            seen[owner] += [at for at in word if at not in hidden]
            if hidden:
                verdicts.incomplete.add(owner)
                lost = [boxes[at] for at in hidden]
                if text.painted and text.overdrawn:
                    pieces = [(piece, lost[len(lost) // 2]) for piece in read(word)]
                    verdicts.overdrawn += pieces
                    verdicts.covered += [] if backdrop.is_blank(lost) else pieces
        verdicts.remains += read(at for owner in verdicts.incomplete & seen.keys() for at in seen[owner])


def _words(text_page: pdfium.PdfTextPage, letters: str) -> Iterator[tuple[int | None, list[int]]]:
    """Yield the character indexes of each word or piece of a word, with the text that draws it."""
    for word in pdfium_words.WORD.finditer(letters):
        for owner, indexes in groupby(range(*word.span()), lambda at: pdfium_words.text_object(text_page.raw, at)):
            if owner:
                yield owner, list(indexes)


def _can_draw(text: Handle, letter: str) -> bool:
    """Return false for a letter that this computer has no font for. It leaves no mark here, but a reader sees it."""
    font = raw.FPDFTextObj_GetFont(typed(text))
    if letter.isascii() or raw.FPDFFont_GetIsEmbedded(font):
        return True
    return bool(raw.FPDFFont_GetGlyphPath(font, ord(letter), 1))


def _merged(pieces: list[Word], remains: Sequence[Word]) -> Iterator[Word]:
    """Yield the pieces, with the remains of partly hidden texts in their places on their lines."""
    lines: dict[float, list[Word]] = {remain.baseline: [] for remain in remains}
    for piece in [*pieces, *remains]:
        line = next((y for y in lines if math.isclose(y, piece.baseline, abs_tol=MAX_KERNING * piece.size)), None)
        if line is None:
            yield piece
        else:
            lines[line].append(piece)
    for found in lines.values():
        yield from sorted(found, key=lambda piece: piece.x0)


def _stands_in(word: Word, box: Box) -> bool:
    """Return whether the word is printed where a hidden glyph was, as its replacement."""
    return word.top < (box[1] + box[3]) / 2 < word.bottom and word.x0 < box[2] and box[0] < word.x1
