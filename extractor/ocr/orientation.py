"""Which way up a page reads."""

from collections.abc import Callable, Sequence

import numpy as np
from PIL import Image

from .ink import INK, Shades
from .tesseract import TextLine, Token

LEGIBLE = 0.7
"""Tesseract's mean confidence. A poor scan gets 0.8, and one that is upside down 0.4."""
SURE = 0.8
"""Letters that are upside down are seldom read with this confidence."""
SAMPLE_PIXELS = 900
"""The side of the square that is tried all four ways."""


def is_legible(lines: Sequence[TextLine]) -> bool:
    confidences = [token.confidence for line in lines for token in line.tokens for _ in token.text]
    return sum(confidences) > LEGIBLE * len(confidences)


def best_turn(shades: Shades, read: Callable[[Sequence[Image.Image]], list[list[Token]]]) -> int:
    """The degrees clockwise at which the page's busiest part reads best."""
    edges = np.diff(shades < INK, axis=1)
    top, left = (int(np.convolve(edges.sum(axis=axis), np.ones(SAMPLE_PIXELS), "valid").argmax()) for axis in (1, 0))
    sample = Image.fromarray(shades[top : top + SAMPLE_PIXELS, left : left + SAMPLE_PIXELS])
    turns = (0, 90, 180, 270)
    readings = read([sample.rotate(-turn, expand=True) for turn in turns])
    # Tesseract turns print that runs down the page by itself, so only words that lie level count.
    scores = [
        sum(len(text) for text, patch, confidence in tokens if confidence > SURE and patch.width > 1.5 * patch.height)
        for tokens in readings
    ]
    return turns[scores.index(max(scores))]
