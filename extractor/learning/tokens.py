"""Cut lines into amounts, dates and text, before any template says how they are written."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Literal

from ..layout.lines import Line, Phrase, text_of
from ..notation.dates import month_names
from ..vocabulary.meanings import CURRENCY_CODES, Vocabulary, words_of

SYMBOL = rf"(?:[A-Z]{{0,2}}\$|[€£¥₹₦₱₩₪₺]|Rs\.?|Fr\.|kr\.?|zł|Kč|RM|{'|'.join(sorted(CURRENCY_CODES))})"
_PLAIN = str.maketrans("−–‒‐‑’\xa0\u202f\u2009", "-----'   ")
_DECIMALS = re.compile(
    r"(?<![\d.,/:])\d+(?:[.,']\d\d(?=[.,']\d{3})|[.,']\d{3})*([.,])\d\d(?![\d/:]|[.,]\d| ?%)\D{0,6}$"
)
_SPACED = re.compile(r"\D{0,6}\d{1,3}(?: \d{3})+[.,]\d\d\D{0,6}")
_TIME = r"(?P<time>,? \d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?)?"
_EDGE = r"(?![\w/%]|[.,-]\d\d?(?![\d./]))"
_YEAR = r"(?P<year>(?:19|20)\d\d|\d\d(?![.,:]\d))"
_NAME = r"(?P<name>[^\W\d_]{3,10})\.?"
_DAY = r"(?P<day>[0-3]?\d)(?P<ordinal>st|nd|rd|th|er)?"
_WEEKDAY = r"(?P<weekday>(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?"
_DATES = [
    re.compile(rf"(?<![\w.,/]){form}{_TIME}{_EDGE}")
    for form in (
        r"(?P<year>(?:19|20)\d\d)(?P<mark>[./-])(?P<month>[01]?\d)(?P=mark)(?P<day>[0-3]?\d)",
        rf"{_WEEKDAY}{_DAY}(?:\.? ?|[-/]| de | of ){_NAME}(?:(?:,? ?|[-/]| de | '){_YEAR})?",
        rf"{_WEEKDAY}{_NAME}[ -]?{_DAY}(?:(?: ?, ?| |-|/)(?P<year>(?:19|20)\d\d|(?<=/)\d\d))?",
        r"(?P<first>[0-3]?\d)(?P<mark>[./-])(?P<second>[0-3]?\d)(?:(?P=mark)(?P<year>(?:19|20)?\d\d)|\.(?!\d))?",
    )
]


@dataclass(frozen=True, eq=False)
class Token:
    kind: Literal["money", "date", "text"]
    text: str
    x0: float
    x1: float
    alone: bool
    """It is a whole phrase."""
    parts: re.Match[str] | None = None

    def part(self, name: str) -> str:
        return (self.parts.groupdict().get(name) or "") if self.parts else ""

    @property
    def size(self) -> Decimal:
        """An amount without its sign."""
        return Decimal(f"{re.sub(r'[^0-9]', '', self.part('whole')) or 0}.{self.part('cents')}")

    @property
    def form(self) -> str:
        """An amount's sign as a template writes it: -1, (1), 1 DR."""
        before, after = (re.sub(SYMBOL, "", self.part(side)).replace(" ", "") for side in ("before", "after"))
        return f"{before}1{after} {self.part('mark').strip()}".strip()

    def overlap(self, x0: float, x1: float) -> float:
        return min(self.x1, x1) - max(self.x0, x0)


@dataclass(frozen=True, eq=False)
class Printed:
    """A line, cut into tokens."""

    line: Line
    tokens: Sequence[Token]
    file: int
    at: int
    """Its place among the lines of all the files."""

    @cached_property
    def amounts(self) -> list[Token]:
        return [token for token in self.tokens if token.kind == "money"]

    @cached_property
    def dates(self) -> list[Token]:
        return [token for token in self.tokens if token.kind == "date"]

    @cached_property
    def texts(self) -> list[Token]:
        return [token for token in self.tokens if token.kind == "text" and any(map(str.isalpha, token.text))]


class Tokenizer:
    """Settles the decimal mark by a vote of the figures that end lines."""

    def __init__(self, lines: Sequence[Line], vocabulary: Vocabulary, languages: tuple[str, ...]) -> None:
        ends = [text_of(phrase).translate(_PLAIN) for line in lines for phrase in line.phrases[-2:][::-1]]
        votes = Counter(match[1] for line in lines if (match := _DECIMALS.search(line.text.translate(_PLAIN))))
        self.has_cents = bool(votes)
        self.decimal_mark = max(".,", key=lambda mark: votes[mark])
        self.months = month_names(languages)
        groups = ("," if self.decimal_mark == "." else ".") + "'" + " " * any(map(_SPACED.fullmatch, ends))
        marks = "|".join(sorted(vocabulary.marks("debit") | vocabulary.marks("credit"), key=len, reverse=True))
        self._mark = re.compile(rf"[-+]|(?i:{marks})\.?")
        self._money = re.compile(
            rf"(?<![^\s:])(?P<before>(?:[-+(] ?)?(?:{SYMBOL} ?[-+(]? ?)?)"
            rf"(?P<whole>\d{{1,3}}(?:[{groups}]\d\d(?=[{groups}]))*(?:[{groups}]\d{{3}})+|\d{{0,12}})"
            rf"(?:[{self.decimal_mark}](?P<cents>\d\d?))?(?<=\d)"
            rf"(?P<after>(?: ?[-+)](?! ?\d))?(?: ?{SYMBOL}(?! ?\d))?(?: ?[-+)]$)?)"
            rf"(?P<mark> ?(?i:{marks})\.?$)?(?!\S| %)"
        )

    def tokens(self, line: Line) -> list[Token]:
        return [token for phrase in self._joined(line.phrases) for token in self._cut(phrase)]

    def month(self, name: str) -> int | None:
        return self.months.get("".join(words_of(name)))

    def _joined(self, phrases: Sequence[Phrase]) -> list[Phrase]:
        """A currency sign set apart belongs to the number after it, and a near mark to the number before."""
        joined: list[Phrase] = []
        for phrase in phrases:
            text, before = text_of(phrase).translate(_PLAIN), joined[-1] if joined else ()
            near = before and phrase[0].x0 - before[-1].x1 < 2 * phrase[0].size
            marks = near and self._mark.fullmatch(text) and before[-1].text[-1].isdigit() and text != "-"
            if marks or (before and re.fullmatch(SYMBOL, text_of(before)) and self._money.fullmatch(text)):
                joined[-1] += phrase
            else:
                joined.append(phrase)
        return joined

    def _cut(self, phrase: Phrase) -> Iterator[Token]:
        printed = text_of(phrase)
        text = printed.translate(_PLAIN)
        found: list[tuple[Literal["money", "date"], re.Match[str]]] = []
        if any(map(str.isdigit, text)):
            candidates: list[tuple[Literal["money", "date"], re.Match[str]]] = [
                *(("date", match) for match in self._dates(text) if match["year"]),
                *(("money", match) for match in self._money.finditer(text) if self._is_money(match)),
                *(("date", match) for match in self._dates(text) if not match["year"]),
            ]
            for kind, match in candidates:
                if all(match.end() <= other.start() or other.end() <= match.start() for _, other in found):
                    found.append((kind, match))
        start = 0
        for kind, match in sorted(found, key=lambda pair: pair[1].start()):
            if words := printed[start : match.start()].strip():
                yield Token("text", words, *_reach(phrase, start, match.start()), alone=False)
            yield Token(kind, match[0], *_reach(phrase, *match.span()), match[0] == text, match)
            start = match.end()
        if words := printed[start:].strip():
            yield Token("text", words, *_reach(phrase, start, len(text)), alone=not found)

    def _is_money(self, match: re.Match[str]) -> bool:
        """A number without its two decimals is money only by a currency sign or mark, or where no amount has them."""
        if len(match["cents"] or "") == 2:
            return True
        marked = re.search(SYMBOL, match[0]) or len((match["mark"] or "").strip()) > 1
        return bool(marked) or (not self.has_cents and match[0] == match.string and len(match["whole"]) < 12)

    def _dates(self, text: str) -> Iterator[re.Match[str]]:
        for pattern in _DATES:
            for match in pattern.finditer(text):
                parts = match.groupdict()
                if "name" in parts:
                    following = text[match.end() :].split()[:1]
                    if len(parts["year"] or "") == 2 and following and self.month(following[0]):
                        # In "15 Nov 16 Nov" the 16 is the next date's day.
                        yield from self._named(pattern, text, match.start("year"))
                    elif self.month(parts["name"]):
                        yield match
                elif "first" not in parts or 0 < min(int(parts["first"]), int(parts["second"])) <= 12:
                    yield match

    def _named(self, pattern: re.Pattern[str], text: str, cut: int) -> Iterator[re.Match[str]]:
        matches = (*pattern.finditer(text, 0, cut), *pattern.finditer(text, cut))
        return (match for match in matches if self.month(match["name"]))

    def as_date(self, token: Token) -> Token | None:
        """The token as a date, if it can be one: 02.10 is an amount too."""
        if token.kind != "money":
            return token if token.kind == "date" else None
        match = next((match for match in self._dates(token.text) if match[0] == token.text), None)
        return match and Token("date", token.text, token.x0, token.x1, token.alone, match)


def _reach(phrase: Phrase, start: int, end: int) -> tuple[float, float]:
    """From where to where on the page these characters of the phrase stand."""
    offset, inside = 0, []
    for word in phrase:
        if offset < end and start < offset + len(word.text):
            inside.append(word)
        offset += len(word.text) + 1
    return inside[0].x0, inside[-1].x1
