"""Make a scan look like fresh print: level, black on white, without shading, rules or margin codes.

Pictures here are arrays of shades, 0 for black. Lengths are in pixels at DPI unless they say otherwise.
"""

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageFilter

from .ink import INK, Mask, Patch, Shades, blots, bridge, long_runs, runs, spread

DPI = 300
MAX_SKEW = 8.0
"""In degrees, either way."""
STROKE = 21
"""Anything dark that is wider than this is background, not a letter's stroke."""
PAPER, FULL_INK = 0.86, 3
"""A pixel this near to its background's shade is paper. The darkest few percent of the rest are black."""
PANEL, PANEL_COVER = 44, 0.62
"""A square of this size that is mostly dark is a panel with white print. Bold type covers less."""
RULE_ACROSS, RULE_DOWN = 130, 75
"""Longer unbroken strokes are rules."""
MARGIN_CODE, CODE_COVER = (60, 150), 0.72
"""An outermost strip up to so wide, inked along most of such a length, is text that runs up the margin."""
DOT_DEPTH, DOT_SHARE = 120, 0.015
"""A dot is so much darker than the pixels all round it. Full stops are too, but fill less of a page."""
SURVEY_DPI = 100
"""Enough to see lines of text."""
LETTER, LARGE_LETTER, MIN_LETTERS = 28, 44, 20
"""The usual height of a letter, the height from which print is shrunk, and how many it takes to tell."""


def flatten(picture: Image.Image, dpi: float) -> Image.Image:
    """Divide out the paper, shadows, shading and watermarks, and stretch the ink to black."""
    grey = picture.convert("L")
    shades = np.asarray(grey)
    if _is_dithered(shades):
        grey = grey.filter(ImageFilter.GaussianBlur(dpi / DPI))
        shades = np.asarray(grey)
    stroke = round(STROKE * dpi / DPI) | 1
    if (panels := _panels(grey, dpi, stroke)) is not None:
        shades = np.where(panels, 255 - shades, shades)
    calm = np.asarray(Image.fromarray(shades).filter(ImageFilter.BoxBlur(1)))
    background = spread(spread(calm, stroke, stroke), stroke, stroke, np.minimum)
    ratio = (shades.astype(np.uint16) * 255 // np.maximum(background, 1)).clip(0, 255).astype(np.uint8)
    white = 255 * PAPER
    marks = ratio[ratio < white * PAPER]
    black = min(float(np.percentile(marks, FULL_INK)), white / 2) if marks.size else 0.0
    levels = np.interp(np.arange(256), (black, white), (0, 255))
    return Image.fromarray(ratio).point(levels.round().astype(int).tolist())


def lies_sideways(flat: Image.Image, dpi: float) -> bool:
    """Letters stand closer than lines, so closing small gaps adds more ink along the lines than across them."""
    ink = np.asarray(flat) < INK
    gap = max(3, round(dpi / 40))
    return bool(bridge(ink, 1, gap).sum() > bridge(ink, gap, 1).sum())


def skew_of(flat: Image.Image, dpi: float) -> float:
    """The rotation at which the ink falls most sharply into lines."""
    ys, xs = np.nonzero(np.asarray(flat.reduce(max(1, int(dpi // SURVEY_DPI)))) < INK)
    if not ys.size:
        return 0.0

    def sharpness(degrees: float) -> float:
        heights = ys - xs * np.tan(np.radians(degrees))
        heights -= heights.min()
        rows, part = heights.astype(int), heights % 1
        profile = np.bincount(rows, 1 - part, rows.max() + 2) + np.bincount(rows + 1, part)
        return float(np.square(np.convolve(profile, (1, 1, -1, -1))).sum())

    best = 0.0
    for reach, step in ((MAX_SKEW, 0.25), (0.24, 0.02)):
        best = max(sorted(best + np.arange(-reach, reach + step / 2, step), key=abs), key=sharpness)
    return round(float(best), 2)


def level(flat: Image.Image, skew: float, size: tuple[int, int]) -> Image.Image:
    """Rotate about the centre and scale in one step, since each resampling blurs."""
    if not skew:
        return flat.resize(size, Image.Resampling.BICUBIC)
    cosine, sine = np.cos(np.radians(skew)), np.sin(np.radians(skew))
    linear = np.diag(np.divide(flat.size, size)) @ np.array([[cosine, -sine], [sine, cosine]])
    shift = np.divide(flat.size, 2) - linear @ np.divide(size, 2)
    matrix = np.column_stack([linear, shift]).ravel().tolist()
    return flat.transform(size, Image.Transform.AFFINE, matrix, Image.Resampling.BICUBIC, fillcolor=255)


def zoom_of(levelled: Image.Image) -> float:
    """How far to shrink large print, as in a cutting or a close-up. Its strokes would pass for rules."""
    step = DPI // SURVEY_DPI
    heights = [step * patch.height for patch in blots(np.asarray(levelled.reduce(step)) < INK) if patch.height > 3]
    usual = float(np.median(heights)) if len(heights) >= MIN_LETTERS else 0.0
    return LETTER / usual if usual > LARGE_LETTER else 1.0


def without_rules(levelled: Image.Image) -> Image.Image:
    shades = np.array(levelled)
    dark, faint = shades < INK, shades < 230
    rules = long_runs(spread(dark, 1, 2), RULE_ACROSS, 1) | long_runs(spread(dark, 2, 1), 1, RULE_DOWN)
    rules |= _hairlines(faint)
    shades[spread(rules, 3, 3) | (spread(rules, 7, 7) & ~dark)] = 255
    _erase_margin_codes(shades)
    return Image.fromarray(shades)


def cut_out(shades: Shades, patch: Patch) -> tuple[Image.Image, tuple[int, int]]:
    """A patch's ink with its soft edge, on a white margin as Tesseract likes a line, and its corner on the page."""
    soft = Patch(patch.left - 2, patch.top - 2, patch.right + 2, patch.bottom + 2)
    across, down = patch.height // 2, patch.height // 4
    picture = Image.fromarray(np.pad(soft.of(shades), ((down, down), (across, across)), constant_values=255))
    return picture, (soft.left - across, soft.top - down)


def _hairlines(faint: Mask) -> Mask:
    """Rules too pale to count as ink. A line of blurred text is as unbroken, but thicker."""
    across = long_runs(faint, RULE_ACROSS, 1) & ~spread(long_runs(faint, 1, 10), 9, 1)
    return across | (long_runs(faint, 1, RULE_ACROSS) & ~spread(long_runs(faint, 10, 10), 1, 9))


def _is_dithered(shades: Shades) -> bool:
    """Only black and white, or strewn with lone dots, which outlast a resampling."""
    rows = shades[2:-2:7].astype(np.int16)
    around = np.minimum(np.minimum(rows[:, :-4], rows[:, 4:]), np.minimum(shades[:-4:7], shades[4::7])[:, 2:-2])
    dots = around - rows[:, 2:-2] > DOT_DEPTH
    return bool(((rows > 0) & (rows < 255)).mean() < 0.001 or dots.mean() > DOT_SHARE)


def _panels(grey: Image.Image, dpi: float, stroke: int) -> Mask | None:
    shades = np.asarray(grey)
    dark = shades < 0.6 * np.percentile(shades[::8, ::8], 90)
    size = round(PANEL * dpi / DPI)
    cover = Image.fromarray(dark.astype(np.uint8) * 255).filter(ImageFilter.BoxBlur(size // 2))
    cores = long_runs(np.asarray(cover) > 255 * PANEL_COVER, size, 1)
    if not cores.any():
        return None
    near = spread(bridge(cores, 16 * size, 1), 2 * size, 2 * size)
    # White print has no stroke as long as the strip of paper between a panel and the line under it.
    filled = bridge(dark, stroke, stroke) & ~long_runs(~dark, 2 * size, 2)
    return near & long_runs(filled, 2 * size, size * 3 // 4)


def _erase_margin_codes(shades: NDArray[np.uint8]) -> None:
    width, length = MARGIN_CODE
    ink = long_runs(shades < INK, 2, 2)
    strips = runs(bridge((ink.sum(axis=0) > 6)[None], 9, 1)[0])
    for left, right in strips[:1] + strips[-1:]:
        along = ink[:, left:right].any(axis=1)
        if right - left <= width and np.convolve(along, np.ones(length)).max() > CODE_COVER * length:
            shades[:, max(left - 4, 0) : right + 4] = 255
