"""Find the headers of tables: lines of short phrases, without figures, that name columns."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from ..layout.alignment import column_spans
from ..layout.header import LINE_GAP
from ..layout.lines import Phrase, text_of
from .study import Study
from .tokens import Printed, Token

LONGEST_HEADING = 7
"""In words."""
SAMPLE = 12
"""How many lines under a header show where its cells are."""
NOUNS = ("date", "balance", "amount", "in", "out", "description", "reference", "quantity", "price", "tax", "discount")
_HEADING = (
    *NOUNS,
    "booking",
    "deal",
    "value",
    "payment",
    "sign",
    "number",
    "unit",
    "position",
    "total",
    "net",
    "gross",
)


@dataclass(frozen=True)
class Heading:
    text: str
    """Empty for a column that has none."""
    x0: float
    x1: float


@dataclass(frozen=True, eq=False)
class Header:
    headings: Sequence[Heading]
    first: int
    end: int
    """Its lines are those from `first` to before `end`."""

    @property
    def texts(self) -> tuple[str, ...]:
        return tuple(heading.text.casefold() for heading in self.headings)

    @property
    def blocks(self) -> int:
        """How often the headings are repeated across the page."""
        texts = self.texts
        return next(
            count
            for count in range(len(texts), 0, -1)
            if count == 1 or (texts[0] and texts == texts[: len(texts) // count] * count)
        )

    def column(self, token: Token) -> int:
        """The heading that a token overlaps most. Failing that, text is under the last to its left."""
        best = max(range(len(self.headings)), key=lambda at: token.overlap(self.headings[at].x0, self.headings[at].x1))
        if token.kind == "text" and self.headings[best].x0 > token.x1:
            return max(best - 1, 0)
        return best


def find_headers(study: Study) -> list[Header]:
    headers: list[Header] = []
    for printed in study.lines:
        floor = headers[-1].end if headers else 0
        if printed.at < floor or len(printed.line.words) < 2 or not _is_wordy(printed):
            continue
        block = _block(study, printed, floor)
        fullest = max(block, key=lambda line: len(line.line.phrases))
        block = _block(study, fullest, floor) if fullest is not printed else block
        body = _body(study, block[-1])
        headings = _stacked([[part for p in line.line.phrases for part in _parted(study, p, body)] for line in block])
        known = sum(study.meaning(heading.text).has(*_HEADING) for heading in headings)
        over_row = len(headings) > 2 and body and _is_dated_row(body[0]) and study.neighbour(block[-1], 1, 2)
        if known >= 2 and 2 * known >= len(headings) and len(fullest.line.phrases) > 1:
            headers.append(Header(headings, block[0].at, block[-1].at + 1))
        elif over_row and headers and block[0].at == floor and study.neighbour(block[0], -1, LINE_GAP):
            headers[-1] = replace(headers[-1], end=block[-1].at + 1)  # The same headings in a second language.
        elif over_row:
            headers.append(Header(headings, block[0].at, block[-1].at + 1))
    return headers


def bare_headers(study: Study) -> list[Header]:
    """For tables whose headings are missing or are no use: columns from the way that the dated rows line up."""
    rows = [
        printed
        for printed in study.lines
        if printed.amounts
        and printed.amounts[-1].alone
        and len(printed.tokens) > 2
        and study.tokenizer.as_date(printed.tokens[0])
    ]
    if len(rows) < 2:
        return []
    headings = [Heading("", *span) for span in column_spans([row.line for row in rows])]
    firsts = rows[:1]
    for upper, row in pairwise(rows):
        between = study.lines[upper.at + 1 : row.at]
        titled = any(
            each.tokens[0].x0 < headings[0].x1
            and study.meaning(each.tokens[0].text).has("in", "out", "payment", "lookalike")
            for each in between
        )
        firsts += [row] * (titled or row.file != upper.file)
    return [Header(headings, row.at, row.at) for row in firsts]


def _body(study: Study, last: Printed) -> list[Printed]:
    lines = study.lines[last.at + 1 :][:SAMPLE]
    gaps = (
        at for at, printed in enumerate(lines) if at and not study.neighbour(printed, -1, 1.2) and not printed.amounts
    )
    return lines[: next(gaps, len(lines))]


def _is_dated_row(printed: Printed) -> bool:
    return bool(printed.amounts) and printed.tokens[0].kind == "date" and len(printed.line.phrases) > 1


def _is_wordy(printed: Printed) -> bool:
    short = all(len(phrase) <= LONGEST_HEADING for phrase in printed.line.phrases)
    return short and not printed.amounts and not printed.dates and sum(map(str.isdigit, printed.line.text)) < 2


def _block(study: Study, seed: Printed, floor: int) -> list[Printed]:
    """The line and those that are stacked on it. A title or a row's first line is not."""
    block = [seed]
    if len(seed.line.phrases) < 2:
        return block
    for step in (-1, 1):
        edge = seed
        while len(block) < 4 and (other := study.neighbour(edge, step, LINE_GAP)) and other.at >= floor:
            if not _is_wordy(other) or not _stacks(study, other, block):
                break
            block.append(edge := other)
    return sorted(block, key=lambda printed: printed.at)


def _stacks(study: Study, other: Printed, block: Sequence[Printed]) -> bool:
    phrases, seed = other.line.phrases, block[0].line
    if abs(other.line.height - seed.height) > 0.25 * seed.height or not text_of(phrases[0]).isprintable():
        return False
    meanings = [study.meaning(text_of(phrase)) for phrase in phrases]
    fitting = sum(bool(meaning.entries) and meaning.unknown <= 1 for meaning in meanings)
    spanned = sum(each[0].x0 < phrases[0][-1].x1 and phrases[0][0].x0 < each[-1].x1 for each in seed.phrases)
    if (
        other.at < block[0].at
        and len(phrases) < len(seed.phrases)
        and phrases[0][0].x0 < seed.phrases[0][-1].x1
        and (spanned > 1 or meanings[0].has("in", "out", "payment"))
    ):
        return False  # A title, with a note beside it.
    if len(phrases) > 1:
        return 2 * fitting >= len(phrases) or len(phrases) > len(seed.phrases)
    (phrase,), (meaning,) = phrases, meanings
    over = [each for each in seed.phrases if each[0].x0 < phrase[-1].x1 and phrase[0].x0 < each[-1].x1]
    if meaning.unknown or len(over) > 1 or meaning.has("carried", "start", "continued"):
        return False
    if over and over[0] is seed.phrases[0]:  # Where a title would stand.
        return meaning.within("date", "booking", "value") or (other.at > block[0].at and meaning.within("deal"))
    return True


def _parted(study: Study, phrase: Phrase, body: Sequence[Printed]) -> Iterator[Phrase]:
    """Two headings may stand as close as two words. The cells under them show the gap."""
    for cut in range(1, len(phrase)):
        left, right = phrase[:cut], phrase[cut:]
        one, other = (study.meaning(text_of(part)) for part in (left, right))
        if not (one.exact and other.exact and one.has(*_HEADING) and other.has(*_HEADING)):
            continue
        if len(study.meaning(text_of(phrase)).entries) < len(one.entries) + len(other.entries):
            continue
        nouns = one.has(*NOUNS) and other.has(*NOUNS) and not one.has(*other.concepts)
        apart = sum(
            before.overlap(left[0].x0, left[-1].x1) > 0 < after.overlap(right[0].x0, right[-1].x1)
            and before.x1 < right[0].x0 + 1
            and after.x0 > left[-1].x1 - 1
            and ((before.alone and after.alone) or (nouns and {before.kind, after.kind} != {"text"}))
            for printed in body
            if printed.amounts
            for before, after in pairwise(printed.tokens)
        )
        if (
            4 * apart >= sum(bool(printed.amounts) for printed in body) > 0
            or (nouns and apart)
            or (one.within("number", "reference") and other.within("description"))
        ):
            yield left
            yield from _parted(study, right, body)
            return
    yield phrase


def _stacked(lines: Sequence[Sequence[Phrase]]) -> list[Heading]:
    """Join the phrases that stand over each other. One that spans several headings begins each of them."""
    headings: list[Heading] = []
    for phrases in reversed(lines):
        for phrase in phrases:
            text, x0, x1 = text_of(phrase), phrase[0].x0, phrase[-1].x1
            under = [at for at, heading in enumerate(headings) if heading.x0 < x1 and x0 < heading.x1]
            for at in under:
                lower = headings[at]
                reach = (min(x0, lower.x0), max(x1, lower.x1)) if len(under) == 1 else (lower.x0, lower.x1)
                headings[at] = Heading(f"{text} {lower.text}", *reach)
            if not under and any(char.isalnum() or char in "#%" for char in text):
                headings.append(Heading(text, x0, x1))
    return sorted(headings, key=lambda heading: heading.x0)
