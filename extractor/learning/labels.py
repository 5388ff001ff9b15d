"""Values with the labels that stand before or above them, and labels as a template may quote them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from ..layout.fields import BELOW_REACH, SAME_ROW
from ..layout.header import LINE_GAP
from ..layout.lines import gap_between
from ..template.build import Json
from ..vocabulary.meanings import Meaning
from .study import Study
from .tokens import Printed, Token

Wording = str | Json
LONGEST_LABEL = 9
"""In words."""
_FIGURES = ("balance", "in", "out", "total", "tax", "net", "date", "due", "aside", "card", "period")
_LEADING_FIGURES = re.compile(r"^(?:[\d.,]+ ?%|(?:19|20)\d\d) ")
"""A year or a tax rate before a label."""


@dataclass(frozen=True, eq=False)
class Labelled:
    label: str
    """Without a digit. It ends in an ellipsis where other words follow it."""
    direction: Literal["right_of", "left_of", "below"]
    meaning: Meaning
    value: Token
    printed: Printed
    date: Token | None = None
    """A date between the label and its amount."""

    @property
    def place(self) -> Json:
        return {self.direction: self.label}


def quotable(text: str) -> str:
    """The text up to its first word with a digit: what follows may be another next month, and is the customer's."""
    words = text.split()
    plain = next((at for at, word in enumerate(words) if any(map(str.isdigit, word))), len(words))
    quoted = " ".join(words[:plain]).strip(" .:*=_(-–—+")
    quoted += "." if quoted and text.startswith(f"{quoted}.") and not text.startswith(f"{quoted}..") else ""
    return f"{quoted}..." if quoted and re.search(r"[^\W\d_]{2}", " ".join(words[plain:])) else quoted


def closed(label: str) -> str:
    return label.removesuffix("...")


def distinct(labels: Sequence[Wording]) -> list[Wording]:
    keys = [str(label).casefold() for label in labels]
    return [label for at, label in enumerate(labels) if keys[at] not in keys[:at]]


def labelled_values(study: Study, lines: Sequence[Printed], kind: str) -> list[Labelled]:
    """Each amount or date that has a label. Beside wins over above, unless only the one above is understood."""
    found = []
    for printed in lines:
        for at, token in enumerate(printed.tokens):
            if token.kind == kind:
                choices = [*_beside(study, printed, at), *above(study, printed, token)]
                if choices:
                    found.append(
                        max(
                            choices,
                            key=lambda choice: (
                                choice.meaning.exact,
                                choice.meaning.exact and choice.meaning.has(*_FIGURES),
                            ),
                        )
                    )
    return found


def label_of(study: Study, printed: Printed, before: Token) -> Labelled | None:
    return next(_beside(study, printed, printed.tokens.index(before)), None)


def label_after(study: Study, printed: Printed) -> Labelled | None:
    """For a table that has its amounts before its descriptions."""
    label = (
        quotable(printed.tokens[-1].text) if len(printed.texts) == 1 and printed.texts[0] is printed.tokens[-1] else ""
    )
    return Labelled(label, "left_of", study.meaning(label), printed.amounts[-1], printed) if label else None


def left_of(study: Study, printed: Printed, value: Token) -> list[Token]:
    """The tokens before this one, from the left. A label in smaller type may have a baseline of its own."""
    level = (study.neighbour(printed, step, -SAME_ROW) for step in (-1, 1))
    others = [token for other in level if other for token in other.tokens if token.x1 <= value.x0]
    own = list(printed.tokens[: printed.tokens.index(value)])
    return sorted([*others, *own], key=lambda token: token.x0) if others else own


def period_side(meaning: Meaning) -> str | None:
    """ "start" for the label of an opening balance, and "end" for that of a closing one."""
    if meaning.has("aside", "lookalike") or not (
        meaning.has("balance", "invoice") or meaning.within("start", "statement")
    ):
        return None
    if meaning.has("start"):
        return "start"
    return "end" if meaning.has("end") or (meaning.has("invoice") and meaning.has("total", "amount")) else None


def _beside(study: Study, printed: Printed, at: int) -> Iterator[Labelled]:
    value, date = printed.tokens[at], None
    left = left_of(study, printed, value)
    # Words may follow a balance's date, as in "Balance on 31.03.2025 at 20:03".
    around_date = [token.kind for token in left[-3:]] == ["text", "date", "text"] and not left[-1].alone
    opening = quotable(left[-3].text) if around_date and value.kind == "money" else ""
    if (meaning := study.meaning(opening)).exact and meaning.has("balance"):
        yield Labelled(f"{closed(opening)}...", "right_of", meaning, value, printed, left[-2])
        return
    for token in reversed(left):
        if token.kind == "date" and value.kind == "money":
            date = token
        elif token.kind != "text":
            return
        elif label := quotable(_LEADING_FIGURES.sub("", token.text)):
            meaning = study.meaning(token.text)
            if not meaning.concepts and not meaning.unknown and token is not printed.tokens[0]:
                continue  # A currency code, or a word such as "from".
            if len(label.split()) <= LONGEST_LABEL and any(map(str.isalpha, label)):
                yield Labelled(label, "right_of", _with_tail(study, printed, token), value, printed, date)
            return


def _with_tail(study: Study, printed: Printed, label: Token) -> Meaning:
    """A label in a narrow column may wrap on to a line of its own."""
    own = study.meaning(label.text)
    lower = study.neighbour(printed, 1, LINE_GAP)
    if lower and len(lower.tokens) == 1 and lower.texts and abs(lower.texts[0].x0 - label.x0) < 20:
        whole = study.meaning(f"{label.text} {lower.texts[0].text}")
        if whole.exact and whole.has("balance", "carried"):
            return whole
    return own


def above(study: Study, printed: Printed, value: Token) -> Iterator[Labelled]:
    """The label over a value. Of one that is stacked, the line is quoted that tells it from its neighbours."""
    stack: list[tuple[Token, Printed]] = []
    lowest = printed
    for upper in reversed(study.lines[max(printed.at - 5, 0) : printed.at]):
        reach = LINE_GAP if stack else BELOW_REACH
        if upper.line.page is not printed.line.page or gap_between(upper.line, lowest.line) > reach:
            break
        over = [token for token in upper.tokens if token.overlap(value.x0, value.x1) > 0]
        if over and (len(over) > 1 or over[0].kind != "text" or not over[0].alone or not quotable(over[0].text)):
            break
        if over and any(token.kind == "money" for token in upper.tokens[upper.tokens.index(over[0]) + 1 :][:1]):
            break  # It has a value of its own.
        if over:
            stack.insert(0, (over[0], lowest := upper))
    meanings = [study.meaning(" ".join(token.text for token, _ in stack[at:])) for at in range(len(stack))]
    first = next(
        (at for at, meaning in enumerate(meanings) if meaning.exact and not meaning.has("lookalike")), len(stack) - 1
    )
    if stack and len(stack[-1][0].text.split()) <= LONGEST_LABEL:
        texts = [token.text.casefold() for _, upper in stack for token in upper.tokens]
        quoted = min(
            (token for token, _ in stack[first:]),
            key=lambda token: (sum(token.text.casefold() in text for text in texts), -len(token.text)),
        )
        yield Labelled(quotable(quoted.text), "below", meanings[first], value, printed)
