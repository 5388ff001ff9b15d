"""Follow a statement's lines from each header, and tell its rows from its titles, figures and small print."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from ..layout.breaks import WRAP_GAP
from ..vocabulary.meanings import words_of
from .headers import Header
from .labels import Labelled, label_after, label_of, labelled_values, period_side, quotable
from .roles import DATES, MOVES, contents, stands_in, statement_roles
from .sections import Figure, Row, Section
from .study import Study
from .tokens import Printed, Token

TITLE_GAP = 3.0
"""In text heights. A title is this near to its header."""
ROW_GAP = WRAP_GAP + 1
"""In text heights. A row without a date is this near to the line before."""
LONGEST_TITLE = 8
"""In words."""

Repeated = set[tuple[str, Decimal]]
"""Labelled amounts that are printed twice, as balances are and rows are not."""


def find_sections(study: Study, headers: Sequence[Header]) -> list[Section]:
    if not headers:
        return []
    stretches = list(zip(headers, [*(header.first for header in headers[1:]), len(study.lines)], strict=True))
    repeated = {*_in_summary(study, headers[0]), *_carried_over(study)}
    roles: dict[tuple[str, ...], list[str]] = {}
    sections: list[Section] = []
    for header, end in stretches:
        texts = header.texts
        if texts not in roles:
            held = contents(study, [stretch for stretch in stretches if stretch[0].texts == texts])
            width = len(texts) // header.blocks
            roles[texts] = statement_roles(study, texts[:width], held[:width])
        title = _title(study, header)
        if _goes_on(study, header, title, sections):
            title = sections[-1].title
        section = Section(header, roles[texts], title, study.meaning(title.text if title else ""), header.first)
        sections += _Walk(study, section, repeated).through(study.lines[header.end : end])
    titles = {section.title for section in sections if not section.is_inner}
    return [section for section in sections if not (section.is_inner and section.title in titles and not section.rows)]


def _in_summary(study: Study, first: Header) -> Iterator[tuple[str, Decimal]]:
    for each in labelled_values(study, study.lines[: first.first], "money"):
        if not each.meaning.has("in", "out", "payment"):
            yield each.label, each.value.size


def _carried_over(study: Study) -> Iterator[tuple[str, Decimal]]:
    """An undated amount that ends one page and begins the next, under another label."""
    lines = [printed for printed in study.lines if printed.amounts and printed.amounts[-1].alone]
    for foot, head in pairwise(lines):
        if foot.line.page is not head.line.page and not (foot.dates or head.dates):
            last, first = (label_of(study, printed, printed.amounts[0]) for printed in (foot, head))
            if last and first and last.value.size == first.value.size and last.label != first.label:
                yield from ((each.label, each.value.size) for each in (last, first))


def _title(study: Study, header: Header) -> Token | None:
    """The nearest line above that names a kind of section, or else the very nearest."""
    candidates: list[Token] = []
    printed: Printed | None = study.lines[header.first]
    while printed and len(candidates) < 3 and (printed := study.neighbour(printed, -1, TITLE_GAP)):
        if printed.amounts and printed.amounts[-1].alone:
            break
        candidates.append(printed.tokens[0])
    titles = [token for token in candidates if _is_short(token)]
    known = (title for title in titles if study.meaning(title.text).has("in", "out", "payment", "lookalike", "deal"))
    return next(known, titles[0] if titles and titles[0] is candidates[0] else None)


def _goes_on(study: Study, header: Header, title: Token | None, earlier: Sequence[Section]) -> bool:
    """Does the section before go on under its repeated header? A running head is no title."""
    last, line = earlier[-1] if earlier else None, study.lines[header.first]
    if not last or not last.rows or last.header.texts != header.texts or last.rows[-1].printed.file != line.file:
        return False
    front = {token.text for printed in study.lines[: earlier[0].first] for token in printed.tokens}
    untitled = title is None or (
        title.text in front and not study.meaning(title.text).has("in", "out", "payment", "lookalike")
    )
    return untitled and last.rows[-1].printed.line.page is not line.line.page


def _is_short(token: Token) -> bool:
    return token.kind == "text" and 0 < len(quotable(token.text).split()) <= LONGEST_TITLE


class _Walk:
    def __init__(self, study: Study, section: Section, repeated: Repeated) -> None:
        self.study, self.section, self.repeated = study, section, repeated
        self.dates: dict[str, Token] = {}
        """Of a row whose amount is still to come."""
        self.open = True
        """No gap, foreign line or closing balance has come since the header or the last row."""

    def through(self, lines: Sequence[Printed]) -> Iterator[Section]:
        for printed in lines:
            if printed.file != lines[0].file:
                break
            if self._is_title(printed):
                yield self.section
                title, shared = printed.tokens[0], self.section
                self.section = Section(shared.header, shared.roles, title, self.study.meaning(title.text), printed.at)
                self.open = True
            else:
                self._read(printed, first=printed is lines[0])
        yield self.section

    def _is_title(self, printed: Printed) -> bool:
        """Sections may share one header."""
        if len(printed.tokens) > 1 or not _is_short(printed.tokens[0]) or not self._is_foreign(printed):
            return False
        meaning = self.study.meaning(printed.tokens[0].text)
        named = meaning.has("lookalike") or (meaning.has("in", "out", "payment") and meaning.unknown <= 1)
        return named and not meaning.has("total")

    def _read(self, printed: Printed, first: bool) -> None:
        section, cells = self.section, self._cells(printed)
        dates = {role: token for role, token in cells.items() if role in DATES}
        moves = any(role in MOVES for role in cells)
        section.dated_lines += bool(printed.amounts and self.study.tokenizer.as_date(printed.tokens[0]))
        section.has_amounts |= any(token.alone for token in printed.amounts)
        follows = self.open and not self._is_foreign(printed) and (first or self._near(printed, -1, ROW_GAP))
        if label := self._figure_label(printed, cells):
            section.figures.append(Figure(label, cells, len(section.rows)))
            self.dates, self.open = {}, self.open and not (section.rows and period_side(label.meaning))
        elif moves and section.has_columns and (dates or follows):
            section.rows.append(Row(printed, self.dates | cells, late=bool(self.dates) and not dates))
            self.dates, self.open, section.after, section.runs_on = {}, True, None, False
        elif dates and printed.texts and not printed.amounts:
            self.dates, self.open = dates, True
        elif not (follows and (first or self._near(printed, -1, WRAP_GAP))):
            section.after, self.dates, self.open = section.after or printed, {}, not section.rows and not moves
            section.runs_on |= moves or "balance" in cells

    def _near(self, printed: Printed, step: int, gap: float) -> bool:
        return self.study.neighbour(printed, step, gap) is not None

    def _is_foreign(self, printed: Printed) -> bool:
        """Words that begin where the first column has its dates."""
        first, heading = printed.tokens[0], self.section.header.headings[0]
        return self.section.roles[0] in DATES and first in printed.texts and first.x0 < heading.x1

    def _cells(self, printed: Printed) -> dict[str, Token]:
        cells: dict[str, Token] = {}
        for token in printed.tokens:
            role = self.section.role(token)
            if role in DATES:
                date = self.study.tokenizer.as_date(token)
                if date and (token.alone or token is printed.tokens[0] or role != "date"):
                    cells.setdefault(role, date)
            elif role == "sign" or (
                role in (*MOVES, "balance") and token.kind == "money" and stands_in(self.section.header, printed, token)
            ):
                cells.setdefault(role, token)
        return cells

    def _figure_label(self, printed: Printed, cells: dict[str, Token]) -> Labelled | None:
        if not printed.amounts or self._is_over(printed):
            return None
        label = label_of(self.study, printed, printed.amounts[0]) or label_after(self.study, printed)
        if label is None or label.meaning.has("aside", "count"):
            return None
        dated = any(role in DATES for role in cells)
        return (
            label
            if self._is_balance(label, cells, dated)
            or (
                (not dated or (label.meaning.exact and len(printed.amounts) > 1 and "balance" not in cells))
                and self._is_total(label)
            )
            else None
        )

    def _is_over(self, printed: Printed) -> bool:
        """Has the table ended before this line?"""
        section = self.section
        if self.open or section.after is None:
            return False
        closed = any(figure.position == len(section.rows) for figure in section.figures)
        return section.runs_on or closed or printed.at - section.after.at > 1

    def _is_balance(self, label: Labelled, cells: dict[str, Token], dated: bool) -> bool:
        meaning, lower = label.meaning, self.study.neighbour(label.printed, 1, ROW_GAP)
        among_rows = bool(self.section.rows and lower)
        if set(cells) - {*DATES, "sign"} == {"balance"}:
            # Whatever its label, unless the line is the last of a row.
            return meaning.exact or (self.open and (dated or not among_rows or self._is_repeated(label)))
        if dated and among_rows and lower and lower.tokens[0].kind == "date" and not meaning.has("carried"):
            return False  # Between two dated rows, NEW BALANCE is a shop.
        if not meaning.exact:
            return self._is_repeated(label)
        return bool(period_side(meaning)) or (meaning.has("balance", "carried") and not meaning.has("in", "out"))

    def _is_repeated(self, label: Labelled) -> bool:
        return (label.label, label.value.size) in self.repeated

    def _is_total(self, label: Labelled) -> bool:
        """A shop called TOTAL has other words in its name, stands among the descriptions and has rows after it."""
        title = set(words_of(self.section.title.text)) if self.section.title else set()
        words = words_of(label.label)
        if not label.meaning.has("total", "subtotal"):
            return False
        if label.meaning.exact or not any(word not in title and self.study.meaning(word).unknown for word in words):
            return True
        all_dated = all("date" in row.cells for row in self.section.rows)
        last = all_dated and not self.dates and not self._near(label.printed, 1, WRAP_GAP)
        return self.study.meaning(words[0]).has("total", "subtotal") and (last or self._is_foreign(label.printed))
