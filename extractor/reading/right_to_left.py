"""Put Hebrew and Arabic into reading order.

A PDF places glyphs, and says nothing reliable about their order. So a line with such letters is sorted from left to
right, and each run of its words is turned round and becomes one `Word`. Numbers and Latin words keep their own order.
Libraries for Unicode's bidirectional algorithm go the other way, and would move a minus sign to the other end.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from operator import attrgetter

from ..validators.records import enclose
from .page import MAX_KERNING, Word, getter, join_fragments, tidy

SPACE_GAP = 0.7
"""In text heights. Words that are further apart than this are in different cells, and keep their places."""

_SCRIPTS = "\u0590-\u065f\u066d-\u06ef\u06fa-\u08ff\ufb1d-\ufdff\ufe70-\ufefc"
"""These are the blocks whose letters run from right to left, without the Arabic digits and their separators."""
RIGHT_TO_LEFT = re.compile(f"[{_SCRIPTS}]")
_LETTER = rf"[^\W\d_{_SCRIPTS}]"
_SYMBOL = "[$¢-¥\u20a0-\u20bf%\u066a#]"
_SIGN = "[-+\u2212\u2013]"
_NUMBER = rf"(?:(?<!\S){_SIGN})?{_SYMBOL}?{_SIGN}??\d+(?:[-.,:/'\u066b\u066c]\d+)*{_SYMBOL}?(?:{_SIGN}(?!\S))?"
_LATIN = rf"\d*{_LETTER}(?:[^{_SCRIPTS}()\[\]]*[^\W_{_SCRIPTS}])?"
_UNIT = f"{_LATIN}|{_NUMBER}|."
"""A unit reads from left to right within itself. The pattern is slow to compile, so that waits until it is used."""
_ALEF_LAM = re.compile("([\u0622\u0623\u0625\u0627])(\u0644)")
"""In Arabic's commonest ligature lam comes before alef, but PDFium may list them the other way round."""
_PRESENTATION_FORM = re.compile("[\ufb1d-\ufdff\ufe70-\ufefc]")


def has_right_to_left(text: str) -> bool:
    """Return whether the text has such a letter. Most texts are plainly Western, which is quicker to see."""
    return len(text.encode("latin-1", "ignore")) < len(text) and RIGHT_TO_LEFT.search(text) is not None


def join_words(fragments: Iterable[Word]) -> list[Word]:
    """Return the words that these fragments form. Right-to-left text must come glyph by glyph."""
    pieces = list(fragments)
    text = "".join(map(getter("text"), pieces))
    if not has_right_to_left(text):
        return join_fragments(pieces)
    mostly = len(RIGHT_TO_LEFT.findall(text)) > len(re.findall(_LETTER, text))
    lines: dict[float, list[Word]] = {piece.baseline: [] for piece in pieces if RIGHT_TO_LEFT.search(piece.text)}
    others: list[Word] = []
    for piece in pieces:
        near = (line for y, line in lines.items() if abs(y - piece.baseline) < MAX_KERNING * piece.size)
        next(near, others).append(piece)
    words = join_fragments(others)
    for line in lines.values():
        for run in _runs(join_fragments(_from_the_left(line))):
            words += _in_reading_order(run, mostly)
    return words


def _from_the_left(glyphs: Sequence[Word]) -> list[Word]:
    """Return the glyphs as they stand. A ligature's letters and a letter's vowel marks are put in that order too."""
    marks = [glyph for glyph in glyphs if unicodedata.combining(glyph.text[0])]
    letters = sorted((glyph for glyph in glyphs if not unicodedata.combining(glyph.text[0])), key=attrgetter("x0"))
    placed = []
    for _, (first, *others) in groupby(letters, attrgetter("box")):  # PDFium gives a ligature's letters one box.
        text = first.text + "".join(other.text for other in others if other.text != first.text)
        if RIGHT_TO_LEFT.match(text):
            text = _ALEF_LAM.sub(r"\2\1", text)[::-1]
        placed.append(first._replace(text=text))
    for mark in marks if placed else ():
        at = min(range(len(placed)), key=lambda at: abs(placed[at].x0 + placed[at].x1 - mark.x0 - mark.x1))
        placed[at] = placed[at]._replace(text=mark.text + placed[at].text)
    return placed


def _runs(words: Iterable[Word]) -> list[list[Word]]:
    runs: list[list[Word]] = []
    for word in words:
        if runs and word.x0 - runs[-1][-1].x1 < SPACE_GAP * word.size:
            runs[-1].append(word)
        else:
            runs.append([word])
    return runs


def _in_reading_order(run: Sequence[Word], mostly: bool) -> Iterator[Word]:
    """Yield the run's words. Unless the page is `mostly` right-to-left, Latin words at its ends stay where they are."""
    turned = [at for at, word in enumerate(run) if RIGHT_TO_LEFT.search(word.text)]
    if not turned:
        yield from run
        return
    first, end = turned[0], turned[-1] + 1
    if mostly or not any(re.search(_LETTER, word.text) for word in run[:first]):
        first = 0
    if mostly or (first == 0 and not any(re.search(_LETTER, word.text) for word in run[end:])):
        end = len(run)
    text = _with_brackets_facing("".join(re.findall(_UNIT, " ".join(word.text for word in run[first:end]))[::-1]))
    text = _PRESENTATION_FORM.sub(lambda form: unicodedata.normalize("NFKC", form[0]), text)
    x0, top, x1, bottom = enclose(word.box for word in run[first:end])
    yield from run[:first]
    yield run[turned[0]]._replace(text=tidy(text), x0=x0, top=top, x1=x1, bottom=bottom)
    yield from run[end:]


def _with_brackets_facing(text: str) -> str:
    """Return the text with each pair of brackets opening first. Files differ in which one a mirrored glyph names."""
    text = re.sub(r"[()]([^()]*)[()]", r"(\1)", text)
    return re.sub(r"[\[\]]([^\[\]]*)[\[\]]", r"[\1]", text)


def as_drawn(text: str) -> str:
    """Return a text that reads from right to left with its characters as they stand on the page, from the left."""
    return "".join(reversed(re.findall(_UNIT, text)))
