"""Find every run of print on a levelled page, and measure it on the ink."""

from collections.abc import Iterator, Sequence
from statistics import median_low
from typing import NamedTuple

import cv2
import numpy as np

from .ink import INK, Mask, Patch, Shades, around, blots, bridge, capital_height, flatten, rules_in

LINE_HEIGHTS = (0.65, 1.7)
"""Ink that the engine passed over is print if its height lies between these numbers of capital heights."""
DASH_WIDTHS = (0.25, 1.5)
"""A low mark beside print is a minus sign if its width lies between these numbers of capital heights."""
SIGN_GAP = 1.2
"""A mark within this many capital heights of a phrase is read with it."""
MARGIN_ACROSS, MARGIN_DOWN = 0.5, 0.3
"""A crop has this many capital heights of paper around its ink."""
TAIL_SHARE = 0.3
"""A row of pixels with less than this share of a full row's ink lies below the baseline."""
UPRIGHT = 3.0
"""A patch that is taller than this many capital heights, and than its own width, is text that runs up the margin."""


class Phrase(NamedTuple):
    """A phrase is a run of print on one line. Its measures are in pixels."""

    patch: Patch
    baseline: float
    capital: float


class PageInk:
    """This holds a levelled page's shades, and its print alone: black on white, without shading or rules."""

    def __init__(self, shades: Shades, texts: Sequence[Patch] = ()) -> None:
        """`texts` are the places where text is known to be. White print on a dark panel is found only there."""
        self.shades, self.clean = shades.copy(), flatten(shades)
        self.capital = capital_height(self.clean < INK) or 20.0
        rules = rules_in(self.clean, self.capital)
        for patch in texts:
            crop = patch.of(shades)
            if crop.size and is_white_on_dark(crop):
                patch.grown(self.capital, self.capital / 2).of(rules)[:] = True
                patch.of(self.shades)[:] = 255 - crop
                patch.of(self.clean)[:] = flatten(np.minimum(255 - crop, 255 - np.median(crop)).astype(np.uint8))
                patch.of(rules)[:] = False
            elif patch.height > UPRIGHT * self.capital and patch.width > patch.height:
                patch.of(rules)[:] = False  # The strokes of a large title are as long as rules.
        self.clean[rules] = 255
        self.ink = self.clean < INK

    def crop(self, phrase: Phrase) -> tuple[Shades, int]:
        """Return a phrase as it was scanned, with a margin, and the crop's left edge on the page."""
        patch = phrase.patch.grown(MARGIN_ACROSS * phrase.capital, MARGIN_DOWN * phrase.capital)
        crop = patch.of(self.shades).copy()
        # What lies beside the phrase is a rule or a neighbour, and would be read as a further character.
        start, end = max(phrase.patch.left - patch.left - 3, 0), phrase.patch.right - patch.left + 3
        crop[:, :start] = crop[:, end:] = np.percentile(crop[:, start:end], 75)
        return crop, patch.left


def find_phrases(page: PageInk, texts: Sequence[Patch]) -> list[Phrase]:
    """Return the phrases in the patches where the engine found text, and in the ink that it passed over."""
    rest, phrases = page.ink.copy(), []
    for patch in sorted(texts, key=lambda patch: patch.height):
        if patch.height > max(UPRIGHT * page.capital, 1.5 * patch.width):
            patch.of(rest)[:] = False
        elif phrase := _take(patch, rest, page.capital):
            phrases.append(phrase)
    return with_overlooked(phrases, rest, page.capital)


def with_overlooked(phrases: Sequence[Phrase], rest: Mask, capital: float) -> list[Phrase]:
    """Return the phrases with the print in the `rest` of the ink. A missed date would let its row inherit another."""
    low, high = (share * capital for share in LINE_HEIGHTS)
    found, marks = list(phrases), []
    for patch in blots(bridge(rest, round(capital), 3)):
        if low <= patch.height <= high and patch.width > 1.8 * capital:
            found += filter(None, [_take(patch.grown(0, capital / 3), rest, capital)])
        elif patch.height <= high:
            marks.append(patch)
    for mark in marks:
        beside = [one for one in found if _is_on_line(mark, one)]
        if nearest := min(beside, key=lambda one: _gap(mark, one.patch), default=None):
            if _gap(mark, nearest.patch) < SIGN_GAP * nearest.capital:
                found[found.index(nearest)] = nearest._replace(patch=around([nearest.patch, mark]))
            else:
                found.append(nearest._replace(patch=nearest.patch._replace(left=mark.left, right=mark.right)))
    return found


def _is_on_line(mark: Patch, phrase: Phrase) -> bool:
    """Return whether a lone mark stands on a phrase's line as a digit or a sign does."""
    height, rise = mark.height / phrase.capital, (phrase.baseline - mark.middle) / phrase.capital
    if height < 0.3:
        return DASH_WIDTHS[0] < mark.width / phrase.capital < DASH_WIDTHS[1] and 0.2 < rise < 0.6
    return 0.55 < height < 1.25 and 0.25 < rise < 0.7 and mark.width > 0.15 * phrase.capital


def _gap(one: Patch, other: Patch) -> int:
    return max(one.left - other.right, other.left - one.right)


def _take(patch: Patch, ink: Mask, usual: float) -> Phrase | None:
    """Measure the line of print in a patch, and wipe it from the ink, so that nothing is read twice."""
    reach = patch.grown(2 * usual, usual / 2)
    own = list(_glyphs(patch, reach, ink))
    tallest = max((glyph.height for glyph in own), default=0)
    if tallest < 0.4 * usual:
        return None
    whole = around(own)
    inside = whole.of(ink)
    # Only a few thin tails reach below the baseline.
    rows = inside.sum(axis=1)
    baseline = whole.top + int(np.flatnonzero(rows >= TAIL_SHARE * np.percentile(rows, 70))[-1]) + 1
    tops = sorted(glyph.top for glyph in own if glyph.height > tallest / 2)
    capital = baseline - median_low(tops[: len(tops) // 3 + 1])
    inside[:] = False
    return Phrase(whole, baseline, max(capital, 0.4 * usual))


def _glyphs(patch: Patch, reach: Patch, ink: Mask) -> Iterator[Patch]:
    """Yield the shapes that belong to the patch's own line, and not to the lines above and below."""
    for blot in blots(reach.of(ink)):
        left, top = reach.left + blot.left, reach.top + blot.top
        glyph = Patch(left, max(top, patch.top), left + blot.width, min(top + blot.height, patch.bottom))
        overlap = -_gap(glyph, patch)
        if 2 * overlap > min(glyph.width, patch.height) and abs(glyph.middle - patch.middle) < 0.35 * patch.height:
            yield glyph


def is_white_on_dark(crop: Shades) -> bool:
    """Return whether the crop's rim, which is background, is on the dark side of its shades."""
    threshold = cv2.threshold(crop, 0, 255, cv2.THRESH_OTSU)[0]
    rim = np.concatenate([crop[:, :2].ravel(), crop[:, -2:].ravel()])
    return bool((crop <= threshold).mean() > 0.55 and np.median(rim) <= threshold)
