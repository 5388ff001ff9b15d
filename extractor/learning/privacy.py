"""Keep the customer's words out of a template, so that it can be shared."""

import re
from collections.abc import Iterator

from ..vocabulary.meanings import words_of
from .labels import closed, quotable
from .study import Study
from .tokens import Printed, Token

ADDRESS_LINES = 6
ADDRESS_GAP = 1.5
"""In text heights."""
LONGEST_QUOTE = 6
"""In words."""
_POSTCODE = re.compile(r"(?<![\d.,/-])\d{4,6}(?:-\d{3,4})?(?![\d.,/-])|\b[A-Z]{1,2}\d[A-Z\d]? ?\d+[A-Z]{1,2}\d?\b")


class Privacy:
    """Any word in an address, or after a label such as Name, may be the customer's."""

    def __init__(self, study: Study) -> None:
        self._study = study
        first_rows = {
            printed.file: printed.at
            for printed in reversed(study.lines)
            if printed.amounts and printed.tokens[0].kind == "date"
        }
        front = [printed for printed in study.lines if printed.at < first_rows.get(printed.file, len(study.lines))]
        self.addressed = {token for printed in front for token in self._addressed(printed)}
        self._words = {word for token in self.addressed for word in words_of(token.text) if study.meaning(word).unknown}

    def quote(self, text: str, fixed: bool = False) -> str | None:
        """The start of a text, as a label. Unless it is known to be `fixed`, it must have a word of the vocabulary."""
        label = quotable(text)
        words = closed(label).split()
        private = (at for at, word in enumerate(words) if self._words.intersection(words_of(word)))
        kept = words[: min(next(private, len(words)), len(words) if fixed else LONGEST_QUOTE)]
        quoted = " ".join(kept)
        if sum(map(str.isalpha, quoted)) < 3 or not (fixed or self._study.meaning(quoted).entries):
            return None
        return label if len(kept) == len(words) else f"{quoted}..."

    def allows(self, label: str) -> bool:
        return not self._words.intersection(words_of(label))

    def _addressed(self, printed: Printed) -> Iterator[Token]:
        for at, token in enumerate(printed.tokens):
            meaning = self._study.meaning(token.text)
            if token.kind != "text":
                continue
            if meaning.has("holder") and not printed.amounts and len(token.text.split()) <= LONGEST_QUOTE:
                yield from printed.tokens[at : at + 1 + meaning.exact]
                yield from self._stack(printed, token, 1)[: 1 * meaning.exact]
            elif (
                _POSTCODE.search(token.text)
                and token.alone
                and len(token.text.split()) <= LONGEST_QUOTE
                and not meaning.concepts
            ):
                yield from (token, *self._stack(printed, token, -1))

    def _stack(self, printed: Printed, token: Token, step: int) -> list[Token]:
        """The texts that line up with this one, going up or down."""
        stack, edge = [], printed.line
        for other in self._study.lines[printed.at + step :: step][: 2 * ADDRESS_LINES] if printed.at else ():
            gap = max(other.line.top - edge.bottom, edge.top - other.line.bottom)
            if other.line.page is not edge.page or gap > ADDRESS_GAP * edge.height:
                break
            for each in other.tokens:
                if abs(each.x0 - token.x0) < 2 and each.kind == "text":
                    stack.append(each)
                    edge = other.line
        return stack[:ADDRESS_LINES]
