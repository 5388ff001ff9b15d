"""Cut a file's lines into numbers, dates and text, each with its place on the page."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from ..layout.alignment import Span, overlap
from ..layout.lines import Line, Phrase, gap_between, text_of
from ..notation.currencies import currencies_of
from ..notation.lexer import PLAIN, Date, Number, as_date, as_number, lex
from ..notation.signs import side_of_mark

MARK_REACH = 2.5
"""In text heights. A mark such as CR belongs to a number that ends this near to it."""
VOTERS = 400
"""So many lines are enough to settle how a file writes its amounts."""


@dataclass(eq=False, slots=True)
class Piece:
    """A number, a date, or the text between them within one phrase."""

    text: str
    x0: float
    x1: float
    at: int
    """The index of its line in the file."""
    first: bool
    """No text stands before it in its phrase."""
    last: bool
    """No text stands after it in its phrase."""
    number: Number | None = None
    size: Decimal = Decimal(0)
    """The number without its sign."""
    formats: tuple[str, ...] = ()
    """The formats that read it as a date."""
    is_money: bool = False

    @property
    def is_text(self) -> bool:
        return not (self.number or self.formats)

    @property
    def span(self) -> Span:
        return self.x0, self.x1

    @property
    def form(self) -> str:
        return self.number.form if self.number else ""

    @property
    def value(self) -> Decimal:
        """The number with its printed minus or brackets. Marks such as CR are left to the caller."""
        return -self.size if self.number and self.number.has_minus else self.size


@dataclass(eq=False, slots=True)
class CutLine:
    line: Line
    at: int
    pieces: list[Piece]

    @property
    def page(self) -> int:
        return self.line.page.number

    @property
    def money(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.is_money]

    def remark_around(self, figure: Piece) -> str:
        """Return the words in brackets around a figure, if the line's own figure stands outside them."""
        found = re.search(rf"\([^()]*[^\W\d]{{2}} {re.escape(figure.text)}[^()]*\)", self.line.text)
        return found[0] if found and any(each.text not in found[0] for each in self.money) else ""

    @property
    def dates(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.formats]

    @property
    def texts(self) -> list[Piece]:
        return [piece for piece in self.pieces if piece.is_text and any(map(str.isalpha, piece.text))]


@dataclass(frozen=True, slots=True)
class AmountStyle:
    decimal_mark: str = "."
    decimals: int = 2
    spaced: bool = False
    """Spaces group the thousands."""


def gap(upper: CutLine, lower: CutLine) -> float:
    """Return the white space between two lines in text heights. Lines of two pages are endlessly far apart."""
    return gap_between(upper.line, lower.line) if upper.page == lower.page else float("inf")


def amount_style(lines: Sequence[Line], currency_decimals: int = 2) -> AmountStyle:
    """Let the numbers that end phrases vote. Only the currency's decimals can tell 12,910 dinars from 12,910 yen."""
    votes: Counter[tuple[str, int]] = Counter()
    groups: Counter[str] = Counter()
    spaced = False
    for line in lines[:VOTERS]:
        for phrase in line.phrases[-3:]:
            text = text_of(phrase)
            number = next((token for token in reversed(lex(text, ())) if isinstance(token, Number)), None)
            if not number or number.end < len(text) or number.symbol == "%":
                continue
            marks = [mark for mark in ".," if number.size(mark) is not None]
            if len(marks) == 1 and marks[0] in number.digits:
                # A date such as 04.11 and a number within a sentence say little.
                weight = 4 if number.start == 0 and not (as_date(text, ()) and phrase is not line.phrases[-1]) else 1
                votes[marks[0], len(number.digits.rpartition(marks[0])[2])] += weight
            elif number.start == 0:
                groups.update(set(number.digits) & set(".,"))
            spaced = spaced or (number.start == 0 and bool(re.search(r" \d{3}[.,]\d", number.digits)))
    cents = Counter({key: count for key, count in votes.items() if key[1] == 2})
    thousandths = Counter({key: count for key, count in votes.items() if key[1] == 3})
    if thousandths and (currency_decimals == 3 or not cents):
        return AmountStyle(*thousandths.most_common(1)[0][0], spaced)
    if currency_decimals == 3 and groups.total() > cents.total():
        return AmountStyle(groups.most_common(1)[0][0], 3, spaced)
    if cents and (currency_decimals or cents.total() > 4 * groups.total()):
        return AmountStyle(*cents.most_common(1)[0][0], spaced)
    return AmountStyle("," if groups["."] > groups[","] else ".", 0, spaced=not groups)


def cut_lines(lines: Sequence[Line], style: AmountStyle, languages: tuple[str, ...]) -> list[CutLine]:
    """`languages` are those whose month names may be printed."""
    cut = [
        CutLine(line, at, [piece for phrase in _cells(line) for piece in _cut(phrase, at, style, languages)])
        for at, line in enumerate(lines)
    ]
    for line in cut:
        _settle_twins(line)
        if line.at + 1 < len(cut):
            _take_mark_below(line, cut[line.at + 1])
            _take_stacked_dates(line, cut[line.at + 1 : line.at + 3], languages)
    return cut


def _cells(line: Line) -> list[Phrase]:
    """Return the phrases, with a currency sign or a sign mark that stands apart joined to its number."""
    cells: list[Phrase] = []
    for phrase in line.phrases:
        if cells and (len(cells[-1]) == 1 or len(phrase) == 1) and _belong_together(cells[-1], phrase):
            cells[-1] += phrase
        else:
            cells.append(phrase)
    return cells


def _belong_together(left: Phrase, right: Phrase) -> bool:
    if len(left) == 1 and len(left[0].text) <= 3 and currencies_of(left[0].text):
        # A sign may stand at the far edge of its cell. A code so far away has a column of its own.
        far = left[0].text.isalpha() and right[0].x0 - left[0].x1 > 2 * MARK_REACH * right[0].size > 0
        return not far and as_number(text_of(right)) is not None
    near = right[0].x0 - left[-1].x1 < MARK_REACH * right[0].size
    return near and len(right) == 1 and left[-1].text[-1].isdigit() and _is_mark(right[0].text)


def _is_mark(text: str) -> bool:
    # A small letter alone is a unit, such as h for hours.
    return text == "+" or (bool(side_of_mark(text)) and not (len(text) == 1 and text.islower()))


def _cut(phrase: Phrase, at: int, style: AmountStyle, languages: tuple[str, ...]) -> Iterator[Piece]:
    text = text_of(phrase)
    pieces: list[Piece] = []
    start = 0

    def add(begin: int, end: int) -> Piece:
        whole = begin == 0 and end == len(text)
        x0, x1 = (phrase[0].x0, phrase[-1].x1) if whole else _reach(phrase, begin, end)
        pieces.append(Piece(text[begin:end].strip(), x0, x1, at, True, True))
        return pieces[-1]

    for token in lex(text, languages, style.spaced):
        size = token.size(style.decimal_mark) if isinstance(token, Number) else None
        if isinstance(token, Number) and size is None:
            continue
        if text[start : token.start].strip():
            add(start, token.start)
        piece = pieces[-1] if token.start < start else add(token.start, token.end)
        start = token.end
        if isinstance(token, Date):
            piece.formats = token.formats
        elif size is not None:
            decimals = len(token.digits.partition(style.decimal_mark)[2])
            piece.number, piece.size = token, size
            exact = decimals == style.decimals and (decimals > 0 or (len(piece.text) == len(text) and size < 10**12))
            piece.is_money = token.symbol != "%" and (
                exact or (bool(token.symbol) and decimals <= max(style.decimals, 2))
            )
    if text[start:].strip():
        add(start, len(text))
    texts = [index for index, piece in enumerate(pieces) if piece.is_text]
    for index, piece in enumerate(pieces):
        piece.first, piece.last = not texts or index <= texts[0], not texts or index >= texts[-1]
        yield piece


def _reach(phrase: Phrase, start: int, end: int) -> Span:
    """Return from where to where on the page these characters of the phrase stand."""
    offset, inside = 0, []
    for word in phrase:
        if offset < end and start < offset + len(word.text):
            inside.append(word)
        offset += len(word.text) + 1
    return inside[0].x0, inside[-1].x1


def _settle_twins(line: CutLine) -> None:
    """Text such as 02.10 is a date if more follows it and the line begins with such a date. Else it is money."""
    for index, piece in enumerate(line.pieces):
        if piece.number and piece.formats:
            first, rest = line.pieces[0], line.pieces[index + 1 :]
            follows = any(other.is_text for other in rest) if piece is first else any(other.is_money for other in rest)
            if follows and set(first.formats) & set(piece.formats) and len(piece.text) == len("02.10"):
                piece.number, piece.is_money = None, False
            else:
                piece.formats = ()


def _take_mark_below(line: CutLine, lower: CutLine) -> None:
    """Give an amount the mark that has wrapped on to the next line."""
    for mark in [piece for piece in lower.pieces if len(piece.text) == 2 and side_of_mark(piece.text)]:
        for piece in line.money:
            if piece.number and piece.form == "1" and overlap(piece.span, mark.span) > 0 and gap(line, lower) < 1:
                piece.number = piece.number._replace(form=f"1 {mark.text}")
                lower.pieces.remove(mark)
                break


def _take_stacked_dates(line: CutLine, lower: Sequence[CutLine], languages: tuple[str, ...]) -> None:
    """Join a date whose month or year stands on the lines under its day."""
    for piece in line.pieces[:2]:
        if not (piece.first and piece.text[0].isdigit()) or piece.is_money or "Y" in "".join(piece.formats):
            continue
        under = [(other, each) for other in lower for each in other.pieces[:2] if overlap(piece.span, each.span) > 0]
        for count in range(len(under), 0, -1):
            parts = [each for _, each in under[:count]]
            if any(part.formats or not (part.first and part.last) for part in parts) or parts[0].at > line.at + 1:
                continue
            text = " ".join(part.text for part in (piece, *parts)).translate(PLAIN)
            if (date := as_date(text, languages) or as_date(text.replace(" ", ""), languages)) and (
                not piece.formats or len(parts[-1].text) == len("2025")
            ):
                piece.text, piece.formats, piece.number, piece.is_money = text, date.formats, None, False
                for other, each in under[:count]:
                    other.pieces.remove(each)
                break
