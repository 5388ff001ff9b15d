"""Follow a statement's lines from each header, and tell its rows from its titles, figures and small print."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import pairwise

from ..layout.breaks import WRAP_GAP
from .headers import Header, bare_headers, find_headers
from .labels import Labelled, label_after, label_of, labelled_values, period_side, quotable
from .roles import DATES, MOVES, contents, stands_in, statement_roles
from .study import Study
from .tokens import Printed, Token
from .vocabulary import Meaning, words_of

TITLE_GAP = 3.0
"""In text heights. A title is this near to its header."""
LONGEST_TITLE = 8
"""In words."""
ALIGNED = 16
"""In points. Cells of one column have their left edges, right edges or middles this near."""


@dataclass(frozen=True, eq=False)
class Row:
    printed: Printed
    """The line of its amount."""
    cells: dict[str, Token]
    """Its dates, amounts and sign, by role."""
    late: bool
    """Its date is on a line above."""


@dataclass(frozen=True, eq=False)
class Figure:
    """A labelled line of figures: a balance or a total."""

    label: Labelled
    cells: dict[str, Token]
    position: int
    """How many of the section's rows come before it."""

    @property
    def needs_table(self) -> bool:
        """In a debit or credit column, or after other figures, a balance cannot be read by its label alone."""
        return len(self.label.printed.amounts) > 1 or not {"amount", "balance"} & set(self.cells)


@dataclass(eq=False)
class Section:
    header: Header
    roles: Sequence[str]
    """For each heading of a block."""
    blocks: int
    """How often the headings are repeated across the page."""
    title: Token | None
    meaning: Meaning
    first: int
    rows: list[Row] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    after: Printed | None = None
    """The first line after the last row that is no part of the table."""
    runs_on: bool = False
    """After that line come amounts that stand in the table's columns."""
    dated_lines: int = 0

    @property
    def has_columns(self) -> bool:
        return "date" in self.roles and any(role in MOVES for role in self.roles)

    def role(self, token: Token) -> str:
        return self.roles[self.header.column(token) % len(self.roles)]

    def holds(self, figure: Figure) -> bool:
        """Does the figure line up with the rows' amounts? One that only happens to stand over them does not."""
        if "balance" in self.roles:
            return "balance" in figure.cells
        for role in set(figure.cells) & set(MOVES):
            token, heading = figure.cells[role], self.header.headings[self.header.column(figure.cells[role])]
            spans = [(row.cells[role].x0, row.cells[role].x1) for row in self.rows if role in row.cells]
            offsets = ((token.x0 - x0, token.x1 - x1) for x0, x1 in spans or [(heading.x0, heading.x1)])
            aligned = any(min(abs(left), abs(right), abs(left + right)) < ALIGNED for left, right in offsets)
            if aligned and token.alone and (role == "amount" or self.role(figure.label.printed.texts[0]) not in MOVES):
                return True
        return False


def find_sections(study: Study) -> list[Section]:
    sections = list(_sections(study, find_headers(study)))
    if any(section.rows for section in sections):
        return sections
    rows = [printed for printed in study.lines if printed.amounts and study.tokenizer.as_date(printed.tokens[0])]
    rows = [printed for printed in rows if len(printed.line.phrases) > 1]
    return list(_sections(study, bare_headers(study, rows))) if len(rows) > 1 else sections


def _sections(study: Study, headers: Sequence[Header]) -> Iterator[Section]:
    ends = [*(header.first for header in headers[1:]), len(study.lines)][: len(headers)]
    alike: dict[tuple[str, ...], list[tuple[Header, int]]] = {}
    for header, end in zip(headers, ends, strict=True):
        alike.setdefault(_texts(header), []).append((header, end))
    front = study.lines[: min((header.first for header in headers), default=0)]
    summary = {
        (each.label, each.value.size)
        for each in labelled_values(study, front, "money")
        if not each.meaning.has("in", "out", "payment")
    }
    summary |= set(_carried_over(study))
    roles = {}
    for texts, group in alike.items():
        width = next(
            n
            for n in range(1, len(texts) + 1)
            if n == len(texts) or (texts[0] and texts == texts[:n] * (len(texts) // n))
        )
        roles[texts] = statement_roles(study, texts[:width], contents(study, group)[:width])
    for header, end in zip(headers, ends, strict=True):
        names, title = roles[_texts(header)], _title(study, header)
        meaning = study.meaning(title.text if title else "")
        section = Section(header, names, len(header.headings) // len(names), title, meaning, header.first)
        yield from _Walk(study, section, summary).through(study.lines[header.end : end])


def _carried_over(study: Study) -> Iterator[tuple[str, Decimal]]:
    """An undated amount that ends one page and begins the next, under another label."""
    lines = [printed for printed in study.lines if printed.amounts and printed.amounts[-1].alone]
    for foot, head in pairwise(lines):
        if foot.line.page is not head.line.page and not (foot.dates or head.dates):
            last, first = (label_of(study, printed, printed.amounts[0]) for printed in (foot, head))
            if last and first and last.value.size == first.value.size and last.label != first.label:
                yield from ((each.label, each.value.size) for each in (last, first))


def _texts(header: Header) -> tuple[str, ...]:
    return tuple(heading.text.casefold() for heading in header.headings)


def _title(study: Study, header: Header) -> Token | None:
    """The nearest line above that names a kind of section, or else the very nearest."""
    candidates: list[Token] = []
    printed: Printed | None = study.lines[min(header.first, len(study.lines) - 1)]
    while printed and len(candidates) < 3 and (printed := study.neighbour(printed, -1, TITLE_GAP)):
        if printed.amounts and len(printed.line.words) < 2 * LONGEST_TITLE:
            break
        candidates.append(printed.tokens[0])
    titles = [token for token in candidates if token.kind == "text" and _is_short(token)]
    known = (title for title in titles if study.meaning(title.text).has("in", "out", "payment", "lookalike", "deal"))
    return next(known, titles[0] if titles and titles[0] is candidates[0] else None)


def _is_short(token: Token) -> bool:
    return 0 < len(quotable(token.text).split()) <= LONGEST_TITLE


class _Walk:
    def __init__(self, study: Study, section: Section, summary: set[tuple[str, Decimal]]) -> None:
        self.study, self.section, self.summary = study, section, summary
        self.dates: dict[str, Token] = {}
        """Of a row whose amount is still to come."""
        self.open = True
        """No gap or foreign line has come since the header or the last row."""

    def through(self, lines: Sequence[Printed]) -> Iterator[Section]:
        for printed in lines:
            if printed.file != lines[0].file:
                break
            if title := self._inner_title(printed):
                yield self.section
                shared, meaning = self.section, self.study.meaning(title.text)
                self.section = Section(shared.header, shared.roles, shared.blocks, title, meaning, printed.at)
                self.open = True
            else:
                self._read(printed, first=printed is lines[0])
        yield self.section

    def _inner_title(self, printed: Printed) -> Token | None:
        """Sections may share one header."""
        token = printed.tokens[0]
        if len(printed.tokens) > 1 or token.kind != "text" or not _is_short(token) or self.section.header.column(token):
            return None
        meaning = self.study.meaning(token.text)
        named = meaning.has("lookalike") or (meaning.has("in", "out", "payment") and meaning.unknown <= 1)
        return token if named and self.section.roles[0] != "description" and not meaning.has("total") else None

    def _read(self, printed: Printed, first: bool) -> None:
        section, cells = self.section, self._cells(printed)
        dates = {role: token for role, token in cells.items() if role in DATES}
        moves = any(role in MOVES for role in cells)
        section.dated_lines += bool(printed.amounts and self.study.tokenizer.as_date(printed.tokens[0]))
        near = first or self.study.neighbour(printed, -1, WRAP_GAP + 1)
        if figure := self._figure(printed, cells, bool(dates)):
            section.figures.append(figure)
            self.dates = {}
        elif moves and section.has_columns and (dates or (self.open and near and not self._is_foreign(printed))):
            section.rows.append(Row(printed, self.dates | cells, late=bool(self.dates) and not dates))
            self.dates, self.open, section.after, section.runs_on = {}, True, None, False
        elif dates and printed.texts and not printed.amounts:
            self.dates, self.open = dates, True
        elif not self.open or self._is_foreign(printed) or not (first or self.study.neighbour(printed, -1, WRAP_GAP)):
            section.after, self.dates, self.open = section.after or printed, {}, not section.rows and not moves
            section.runs_on |= moves or "balance" in cells

    def _is_foreign(self, printed: Printed) -> bool:
        """Words where the date belongs."""
        return (
            bool(printed.texts)
            and printed.tokens[0] is printed.texts[0]
            and self.section.role(printed.texts[0]) == "date"
        )

    def _cells(self, printed: Printed) -> dict[str, Token]:
        cells: dict[str, Token] = {}
        for token in printed.tokens:
            role = self.section.role(token)
            if role in DATES:
                date = self.study.tokenizer.as_date(token)
                if date and (token.alone or token is printed.tokens[0] or role != "date"):
                    cells.setdefault(role, date)
            elif role in (*MOVES, "balance") and token.kind == "money":
                if stands_in(self.section.header, printed, token):
                    cells.setdefault(role, token)
            elif role == "sign":
                cells[role] = token
        return cells

    def _figure(self, printed: Printed, cells: dict[str, Token], dated: bool) -> Figure | None:
        section = self.section
        label = (
            (label_of(self.study, printed, printed.amounts[0]) or label_after(self.study, printed))
            if printed.amounts
            else None
        )
        if label is None or label.meaning.has("aside", "count") or self._is_over(printed):
            return None
        meaning = label.meaning
        is_balance = meaning.exact and (
            period_side(meaning) or (meaning.has("balance", "carried") and not meaning.has("in", "out"))
        )
        # So is an opening or closing line with a label that no vocabulary knows, if the summary prints it too.
        is_balance = is_balance or (
            not meaning.exact
            and (label.label, label.value.size) in self.summary
            and not (dated and section.rows and self.study.neighbour(printed, 1, WRAP_GAP))
        )
        if (dated and "balance" not in section.roles) or (dated and len(printed.amounts) > 1):
            # Between two dated rows, NEW BALANCE is a shop.
            lower = self.study.neighbour(printed, 1, WRAP_GAP + 1)
            is_balance = is_balance and not (
                section.rows and lower and lower.tokens[0].kind == "date" and not meaning.has("carried")
            )
        # A balance alone on its line is a figure whatever its label, unless the line is a row's last.
        within_rows = section.rows and not dated and self.study.neighbour(printed, 1, WRAP_GAP)
        only_balance = set(cells) - {*DATES, "sign"} == {"balance"} and self.open and not within_rows
        if is_balance or only_balance or (not dated and self._is_total(label)):
            return Figure(label, cells, len(section.rows))
        return None

    def _is_over(self, printed: Printed) -> bool:
        """Has the table ended before this line?"""
        section = self.section
        if self.open or section.after is None:
            return False
        closed = any(figure.position == len(section.rows) for figure in section.figures)
        return section.runs_on or closed or printed.at - section.after.at > 1

    def _is_total(self, label: Labelled) -> bool:
        """A shop called TOTAL has other words in its name, stands among the descriptions and has rows after it."""
        title = set(words_of(self.section.title.text)) if self.section.title else set()
        words = words_of(label.label)
        if not label.meaning.has("total", "subtotal"):
            return False
        if not any(word not in title and self.study.meaning(word).unknown for word in words):
            return True
        apart = self._is_foreign(label.printed) or not (self.dates or self.study.neighbour(label.printed, 1, WRAP_GAP))
        dated = all("date" in row.cells for row in self.section.rows) or self._is_foreign(label.printed)
        return self.study.meaning(words[0]).has("total", "subtotal") and apart and dated
