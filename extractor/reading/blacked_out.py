"""Find the words that are blacked out with block characters, as some redaction tools and typists do it."""

import re
from collections.abc import Sequence
from dataclasses import replace

from .page import Page, Word

COVERED_SHARE = 0.2
"""A word is covered if blocks lie over more than this share of its width. Neighbours may touch a little."""
_BLOCKS = re.compile("[█▇▉▊▓■▮◼⬛]+")


def without_blacked_out_words(page: Page) -> Page:
    """Return the page with such words among its covered ones. The blocks that hide them are no words either."""
    blocks = [word for word in page.words if not word.text.isascii() and _BLOCKS.fullmatch(word.text)]
    if not blocks:
        return page
    hidden = [word for word in page.words if not _BLOCKS.fullmatch(word.text) and _is_under(word, blocks)]
    gone = {*hidden, *(block for block in blocks if any(_overlap(word, block) for word in hidden))}
    return replace(page, words=[word for word in page.words if word not in gone], covered=[*page.covered, *hidden])


def _is_under(word: Word, blocks: Sequence[Word]) -> bool:
    return sum(_overlap(word, block) for block in blocks) > COVERED_SHARE * (word.x1 - word.x0)


def _overlap(word: Word, block: Word) -> float:
    is_level = block.top < (word.top + word.bottom) / 2 < block.bottom
    return max(min(word.x1, block.x1) - max(word.x0, block.x0), 0) if is_level else 0
