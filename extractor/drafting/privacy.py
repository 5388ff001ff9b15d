"""Keep the customer's words out of a template, so that it can be shared."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile

from ..relations.pieces import CutLine, Piece
from ..template.labels import ELLIPSIS
from ..vocabulary.meanings import Meaning, words_of

ADDRESS_LINES = 6
ADDRESS_GAP = 1.5
"""The lines of an address are at most this many text heights apart."""
FRONT_LINES = 150
"""An address is among this many lines from the start of a file."""
LONGEST_QUOTE = 6
"""A label is cut after this many words."""
_POSTCODE = re.compile(r"(?<![\d.,/-])\d{4,6}(?:-\d{3,4})?(?![\d.,/-])|\b[A-Z]{1,2}\d[A-Z\d]? ?\d+[A-Z]{1,2}\d?\b")
_LEADING_FIGURES = re.compile(r"^(?:\S*\d\S* )+")


def closed(label: str) -> str:
    """Return the label without the ellipsis that lets other words follow it."""
    return label.removesuffix(ELLIPSIS)


class Privacy:
    """Any word in an address, or after a label such as Name, may be the customer's. So may any word with a digit."""

    def __init__(self, lines: Sequence[CutLine], meaning: Callable[[str], Meaning]) -> None:
        self._meaning = meaning
        self._front = list(takewhile(lambda line: not (line.money and line.pieces[0].formats), lines[:FRONT_LINES]))
        self.addressed = {piece for line in self._front for piece in self._addressed(line)}
        self._words = {word for piece in self.addressed for word in words_of(piece.text) if meaning(word).unknown}

    def quote(self, text: str) -> str | None:
        """Return the start of a text as a label, up to its first private word, or None if too little is left.

        The label ends in an ellipsis if words were cut off.
        """
        words = _LEADING_FIGURES.sub("", text).split()
        kept = list(takewhile(lambda word: self.allows(word) and not any(map(str.isdigit, word)), words))
        kept = kept[:LONGEST_QUOTE]
        label = " ".join(kept).strip(" :*=_(-–—+,/#").removesuffix("...").rstrip(" ")
        label = re.sub(r"(?: ?\.){2,}$", "", label)
        if sum(map(str.isalpha, label)) < 2:
            return None
        return label + ELLIPSIS * bool(re.search(r"[^\W\d_]{2}", " ".join(words[len(kept) :])))

    def allows(self, text: str) -> bool:
        return self._words.isdisjoint(words_of(text))

    def _addressed(self, line: CutLine) -> Iterator[Piece]:
        for at, piece in enumerate(line.pieces):
            meaning = self._meaning(piece.text)
            if piece.is_text and meaning.has("holder") and not line.money and len(piece.text.split()) <= LONGEST_QUOTE:
                yield from line.pieces[at : at + 1 + meaning.exact]
                yield from self._stack(line, piece, 1)[: 1 * meaning.exact]
        for phrase in line.line.phrases:
            text = " ".join(word.text for word in phrase)
            inside = [piece for piece in line.pieces if phrase[0].x0 <= piece.x0 < phrase[-1].x1]
            plain = inside and not any(piece.formats or piece.is_money for piece in inside)
            if plain and _POSTCODE.search(text) and len(phrase) <= LONGEST_QUOTE and not self._meaning(text).concepts:
                yield from (*inside, *self._stack(line, inside[0], -1))

    def _stack(self, line: CutLine, piece: Piece, step: int) -> list[Piece]:
        """Return the phrases that line up with this piece, going up or down. A figure's label is not among them."""
        stack, edge = [], line.line
        for other in self._front[line.at + step :: step][: 2 * ADDRESS_LINES] if line.at + step >= 0 else ():
            gap = max(other.line.top - edge.bottom, edge.top - other.line.bottom)
            if other.line.page is not edge.page or gap > ADDRESS_GAP * edge.height:
                break
            for phrase in other.line.phrases:
                inside = [each for each in other.pieces if phrase[0].x0 <= each.x0 < phrase[-1].x1]
                after = [each for each in other.pieces if each.x1 > phrase[-1].x1][:1]
                is_label = any(each.is_money or each.formats for each in (*inside, *after))
                if abs(phrase[0].x0 - piece.x0) < 2 and not is_label:
                    stack.append(inside)
                    edge = other.line
        return [each for inside in stack[:ADDRESS_LINES] for each in inside]
