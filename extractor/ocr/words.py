"""Tesseract's lines as the words that every reader delivers, measured on the ink."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median, median_low

from ..reading.page import Word, tidy
from .ink import Mask, Patch, blots, bridge, runs, trimmed
from .tesseract import TextLine, Token

SIZE, DESCENT, BEARING = 1.55, 0.35, 0.1
"""In heights of a capital: a font's box, its part below the baseline, and the white beside a word's ink."""
SPECK = 0.4
"""In heights of a capital. Ink that is lower is no letter or digit."""
OVERLOOKED_HEIGHT, OVERLOOKED_WIDTH = (0.7, 1.7), 1.8
"""In heights of a capital. Ink of this size that no word covers is print that Tesseract passed over."""
LEVEL = 0.15
"""In heights of a capital. Edges that differ by less are level."""
LETTER_GAP, SHORTFALL = 0.25, 2.0
"""In heights of a capital: the widest gap inside a word, and how much of a word its box may miss."""
ILLEGIBLE = "\ufffd"
_DIRT = "|_~`'\"‘’“”.,;¦"
"""What Tesseract makes of specks and the stumps of rules."""


def words_of(lines: Sequence[TextLine], ink: Mask, scale: float) -> list[Word]:
    """`scale` is in pixels a point."""
    return [word for line in lines for word in _line_words(line, ink, scale)]


def word_at(text: str, patch: Patch, baseline: float, capital: float, scale: float) -> Word:
    bottom, bearing = baseline + DESCENT * capital, BEARING * capital
    measures = patch.left - bearing, bottom - SIZE * capital, patch.right + bearing, bottom, baseline, SIZE * capital
    x0, top, x1, bottom, baseline, size = (measure / scale for measure in measures)
    return Word(tidy(text), x0, top, x1, bottom, baseline, size)


def overlooked(words: Sequence[Word], ink: Mask, scale: float) -> list[Patch]:
    """Print that no word covers. A date that is missed would let its row inherit the day before."""
    if not words:
        return []
    rest = ink.copy()
    for word in words:
        Patch(*(round(edge * scale) for edge in word.box)).of(rest)[:] = False
    capital = median(word.size for word in words) * scale / SIZE
    return [
        patch
        for patch in print_in(rest, capital)
        if patch.width >= OVERLOOKED_WIDTH * capital or _is_lone_glyph(patch, words, scale)
    ]


def print_in(ink: Mask, capital: float) -> list[Patch]:
    """The phrases of ink that are as high as one line of text."""
    low, high = (share * capital for share in OVERLOOKED_HEIGHT)
    return [patch for patch in blots(bridge(ink, round(capital), 3)) if low <= patch.height <= high]


def _is_lone_glyph(patch: Patch, words: Sequence[Word], scale: float) -> bool:
    """As tall as its line's digits, on their baseline, and apart from its words: a quantity of 1, perhaps."""
    x0, top, x1, bottom = (edge / scale for edge in patch)
    line = [word for word in words if abs(word.baseline - bottom) < LEVEL * word.size / SIZE]
    if not line or abs(bottom - top - line[0].size / SIZE) > LEVEL * line[0].size / SIZE:
        return False
    return all(max(word.x0 - x1, x0 - word.x1) > word.size for word in line)


def late_words(tokens: Sequence[Token], patch: Patch, words: Sequence[Word], ink: Mask, scale: float) -> list[Word]:
    """The words of an overlooked patch, on the line of the words beside it if there are any."""
    cuts = [patch.left, *((one.patch.right + other.patch.left) // 2 for one, other in pairwise(tokens)), patch.right]
    parts = [trimmed(patch._replace(left=left, right=right), ink) or patch for left, right in pairwise(cuts)]
    baseline: float = median_low(part.bottom for part in parts)
    capital = baseline - patch.top
    beside = min(words, key=lambda word: abs(word.baseline * scale - baseline))
    if abs(beside.baseline * scale - baseline) <= DESCENT * beside.size * scale / SIZE:
        baseline, capital = beside.baseline * scale, beside.size * scale / SIZE
    texts = [token.text for token in tokens] or [ILLEGIBLE]
    return [word_at(text, part, baseline, capital, scale) for text, part in zip(texts, parts, strict=True)]


def _line_words(line: TextLine, ink: Mask, scale: float) -> Iterator[Word]:
    """All get one baseline and one size, so that the line stays one however its ends slope."""
    tokens = _with_their_decimals(line.tokens)
    left, right = tokens[0].patch.left, tokens[-1].patch.right
    inked: list[tuple[str, Patch, float]] = []
    for token, end in zip(tokens, [*(token.patch.left for token in tokens[1:]), right], strict=True):
        # Tesseract's boxes may run into the next word, or into the lines above and below.
        baseline = line.baseline_at(token.patch.left)
        patch = token.patch._replace(right=min(token.patch.right, end) if end > token.patch.left else token.patch.right)
        if (text := token.text.strip("|_")).strip(_DIRT) and (found := trimmed(patch, ink)):
            inked.append((text, found, baseline - found.top))
    tall = [rise for text, _, rise in inked if any(char.isdigit() or char.isupper() for char in text)]
    if not inked or (capital := median(tall or [max(rise for *_, rise in inked)])) <= 0:
        return
    baseline = line.baseline_at((left + right) / 2)
    ends = [*(patch.left for _, patch, _ in inked[1:]), ink.shape[1]]
    for (text, patch, _), end in zip(inked, ends, strict=True):
        if not any(map(str.isalnum, text)):
            yield word_at(text, patch, baseline, capital, scale)
        elif patch.height >= SPECK * capital:
            yield word_at(text, _to_its_end(patch, end, ink, capital), baseline, capital, scale)


def _with_their_decimals(tokens: Sequence[Token]) -> list[Token]:
    """Tesseract may part 2.747 from ,12, and the second piece would pass for an amount by itself."""
    joined = [tokens[0]]
    for token in tokens[1:]:
        text, patch, confidence = joined[-1]
        if text[-1].isdigit() and re.match(r"[.,]\d", token.text) and token.patch.left - patch.right < patch.height / 2:
            whole = patch._replace(right=token.patch.right, bottom=max(patch.bottom, token.patch.bottom))
            joined[-1] = Token(text + token.text, whole, min(confidence, token.confidence))
        else:
            joined.append(token)
    return joined


def _to_its_end(patch: Patch, end: int, ink: Mask, capital: float) -> Patch:
    """Tesseract's box may stop short of a word's last letters, and the gap would then part a phrase."""
    right = patch.right
    beyond = patch._replace(left=right, right=min(end, right + round(SHORTFALL * capital)))
    for start, stop in runs(beyond.of(ink).sum(axis=0) > 0):
        if beyond.left + start - right < LETTER_GAP * capital:
            right = beyond.left + stop
    return patch._replace(right=right)
