"""Write a statement's `tables`: which title starts each section, and what each line that is no row is."""

import re
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from itertools import accumulate, pairwise

from ..layout.entries import find_standalone_label
from ..notation.types import Notation
from ..relations.accounts import Account
from ..relations.dated_tables import TableLine
from ..relations.pieces import CutLine, Piece
from ..relations.sections import ZERO, Section, sums_rows
from ..relations.statements import is_another_account
from ..template.build import Json, label
from ..template.labels import ELLIPSIS
from ..vocabulary.meanings import words_of
from .example import Example
from .privacy import closed

_FIGURE_WORDS = ("total", "subtotal", "balance", "carried")
_TOTALS_WORDS = ("total", "subtotal", "in", "out", "deal", "amount", "payment", "page")


@dataclass
class Part:
    """A part is one of the template's tables. It reads the sections that have one header, one sign and one title."""

    sections: list[Section]
    sign: int
    """This is 0 for a look-alike that is passed over."""
    start: str | None
    labels: dict[str, list[str | Json]] = field(default_factory=dict)
    unlabelled: str | None = None

    def add(self, key: str, wording: str | Json) -> bool:
        known = self.labels.setdefault(key, [])
        is_new = str(wording).casefold() not in (str(each).casefold() for each in known)
        known += [wording] * is_new
        return is_new

    def keys(self) -> Json:
        labels = {key: _widened(own) if key == "subtotal" else own for key, own in self.labels.items()}
        return {"start": self.start, **labels, "unlabelled": self.unlabelled, "ignore": not self.sign}

    @property
    def name(self) -> str:
        words = [word for word in words_of(closed(self.start or "")) if word.isascii()]
        return "_".join(words[:3]) or "rows"


class StatementTables:
    def __init__(self, example: Example, accounts: Sequence[Account], notation: Notation) -> None:
        self._example, self._accounts, self._notation = example, accounts, notation
        kept = [pair for account in accounts for pair in account.kept]
        self._kept = [section for section, _ in kept]
        self._pages = len({row.line.page for section in self._kept for row in section.rows})
        self._rows = {row.line.at for section, _ in kept for row in section.rows}
        # Titles are needed under a header whose sections differ in sign, or of which only some have a total.
        neighbours = (pair for account in accounts for pair in pairwise(account.kept))
        self._by_title = {one.table for (one, _), (later, _) in neighbours if later.total and not one.total}
        self._by_title |= {
            one.table for (one, sign), (other, way) in pairwise(kept) if sign != way for one in (one, other)
        }
        self.parts: list[Part] = []
        self.closing_prints: list[Piece] = []
        """These closing balances end a table, and only a field can check them."""
        self._part_of: dict[Section, Part] = {}
        for account in accounts:
            self._add_parts(account)
        for account, following in zip(accounts, [*accounts[1:], None], strict=True):
            self._label_figures(account, following.sections[0].first if following else len(example.lines))

    def _add_parts(self, account: Account) -> None:
        before: Section | None = None
        for section, sign in zip(account.sections, account.signs, strict=True):
            if not sign and is_another_account(self._example, account, section):
                continue
            last = self._part_of[before] if before else None
            start = self._title(section) if section.table in self._by_title or not sign else None
            goes_on = before and last and last.sign == sign and (not sign or before.table is section.table)
            if last and before and goes_on and not (sign and start and (before.total or section.total)):
                part = last
            elif not sign and not (start := start or self._first_heading(section)):
                continue
            else:
                same = (each for each in self.parts if each.sections[0].table is section.table)
                part = next((each for each in same if (each.sign, each.start) == (sign, start)), Part([], sign, start))
                self.parts += [part] * (not part.sections)
            if last and before and not last.sign and sign and not part.start:
                ends = [self._quote(before.total.line) if before.total else None, self._title(section)]
                last.labels["end"] = list(filter(None, ends))
            part.sections.append(section)
            self._part_of[before := section] = part

    def _title(self, section: Section) -> str | None:
        def is_known(title: Piece) -> bool:
            meaning = self._example.meaning(title.text)
            return meaning.has("in", "out", "payment", "lookalike") and meaning.unknown < 3

        ranked = sorted(section.titles, key=lambda title: not is_known(title))
        quotes = filter(None, (self._quote(self._example.lines[title.at], title) for title in ranked))
        return next((quote for quote in quotes if not self._is_a_rows_text(quote)), None)

    def _is_a_rows_text(self, quote: str) -> bool:
        """Return whether the label would be found among the rows, where it would break their table."""
        wanted, lines = label(quote), self._example.lines
        own = {title.at for section in self._kept for title in section.titles}
        among = (line for each in self._kept for line in lines[each.first : each.last + 1] if line.at not in own)
        heads = (line for line in among if not line.money and line.page == lines[line.at - 1].page)
        return sum(bool(find_standalone_label(line.line, wanted, self._notation)) for line in heads) > self._pages - 1

    def _first_heading(self, section: Section) -> str | None:
        """Return a heading that only this section's header has, to stand for a title."""
        own = {line.at for block in section.table.blocks for line in block.header}
        for line in section.rows[0].block.header:
            for quote in filter(None, (self._quote(line, piece) for piece in line.texts)):
                if all(other.at in own for other in self._example.lines if other.line.has(label(quote))):
                    return quote
        return None

    def _quote(self, line: CutLine, piece: Piece | None = None) -> str | None:
        """Return a label by which the engine knows this line."""
        meaning = self._example.meaning
        ranked = sorted(line.texts[:3], key=lambda text: (not meaning(text.text).has(*_FIGURE_WORDS), -len(text.text)))
        for text in [piece] if piece else ranked:
            if quote := self._example.privacy.quote(text.text):
                alone = find_standalone_label(line.line, label(quote), self._notation)
                return quote if alone else closed(quote) + ELLIPSIS
        return None

    def _label_figures(self, account: Account, end: int) -> None:
        """Give each line of figures its role by its value. One that is named a total and is wrong stays a total."""
        balances = _Balances(account)
        totals = [section.total for section, _ in account.kept if section.total]
        floor = 0
        for at, (section, sign) in enumerate(zip(account.sections, account.signs, strict=True)):
            if not sign:
                continue
            part = self._part_of[section]
            following = account.sections[at + 1] if at + 1 < len(account.sections) else None
            is_last = following is None or self._part_of.get(following) is not part
            stop = min(following.first if following else end, section.rows[-1].block.end if is_last else end)
            start = max(floor, section.rows[0].block.start)
            figures = [line for line in section.table.lines if start <= line.line.at < stop]
            own = [each for each in part.sections if each in account.sections[: at + 1]]
            floor = section.last + 1
            for line in (line for line in figures if line.line.at not in self._rows):
                trails = is_last and line.line.at > section.last
                role = self._role(line, section, own, account, balances.at(line, section, sign), trails)
                if role is None and line.line.at > section.last and floor == section.last + 1 and not section.total:
                    # The first figure after the rows is their total if other sections have one, or nothing proves them.
                    role = "total" if totals or not account.adds_up else None
                if role == "carried" and trails and self._is_closing_line(line, part):
                    role = "end"
                    self.closing_prints += line.money.values()
                role = role or ("end" if trails else "skip" if line.line.at < section.first else None)
                self._give(part, line, role)
                floor = line.line.at + 1
                if trails and role in ("total", "end"):
                    break

    def _role(
        self,
        line: TableLine,
        section: Section,
        own: Sequence[Section],
        account: Account,
        carries: bool | None,
        trails: bool,
    ) -> str | None:
        meaning = self._example.meaning(" ".join(piece.text for piece in line.line.texts))
        rows = [row for each in own for row in each.rows if row.line.at < line.line.at] if trails else []
        sums_all = trails and sums_rows(line, rows, section.roles)
        if line is section.total or sums_all:
            if carries and len(line.money) == 1 and not meaning.has("in", "out", "deal"):
                # After an opening balance of zero, a total cannot be told from a balance.
                return "carried" if meaning.has("balance", "carried") else "end" if trails else "skip"
            return "total" if sums_all else "subtotal"
        if carries is not None and not (len(line.money) > 1 and meaning.has("total")):
            return "carried" if carries else "skip"
        sizes = {piece.size for piece in line.money.values()}
        opening = account.opening.value if account.opening else ZERO
        if sizes <= {
            account.rise,
            account.rise - account.net,
            account.rise + opening,
            abs(opening + account.net),
        } or any(piece in line.money.values() for piece in (*account.turnover.rises, *account.turnover.falls)):
            return "end" if trails else "skip"
        if meaning.exact and meaning.has("carried"):
            return "carried"
        is_next = not any(line.line.at > other.line.at > section.last for other in section.table.lines)
        if meaning.within(*_TOTALS_WORDS) and meaning.has("total", "subtotal") and is_next and any(sizes):
            return "total" if trails else "subtotal"
        return None

    def _is_closing_line(self, line: TableLine, part: Part) -> bool:
        """Return whether a balance after the rows is the closing one, and stands in the column of amounts.

        It then ends the table and is read as a field. As a carried figure, it would hide a shop of the same name.
        """
        quote = self._quote(line.line)
        is_carried = quote in part.labels.get("carried", ()) or self._example.meaning(quote or "").has("carried")
        return bool(quote) and not (is_carried or line.dates or part.sections[0].roles.balance in line.money)

    def _give(self, part: Part, line: TableLine, role: str | None) -> None:
        if role and role != "carried" and line.dates and len(line.money) < 2:
            role = "skip"  # The engine takes any other line with a date and one amount for a row.
        if role and (quote := self._quote(line.line)):
            part.add(role, quote)
        elif not role or line.line.texts or line.dates or list(line.money) == [part.sections[0].roles.balance]:
            return
        elif role in ("carried", "subtotal", "total"):
            part.unlabelled = role
        else:
            part.add("skip", {"regex": shape_of_figures(self._example, line.line)})

    def end_before(self, extras: Iterable[int]) -> bool:
        """End each table before the first of these lines that follow its rows. Return whether anything changed.

        The engine has taken the lines for a table's, as it does under a header that is repeated over a summary.
        """
        changed = False
        kept, lines = self._kept, self._example.lines
        for section, following in zip(kept, [*kept[1:], None], strict=True):
            part = self._part_of[section]
            if following and self._part_of[following] is part and len(self._accounts) == 1:
                continue
            after = [at for at in extras if section.last < at < (following.first if following else len(lines))]
            for line in reversed(lines[max(section.last + 1, min(after) - 3) : min(after) + 1]) if after else ():
                if (quote := self._quote(line)) and not self._interrupts(quote, part) and part.add("end", quote):
                    changed = True
                    break
        return changed

    def _interrupts(self, quote: str, part: Part) -> bool:
        wanted = label(quote)
        among = (line for each in part.sections for line in self._example.lines[each.first : each.last + 1])
        return any(find_standalone_label(line.line, wanted, self._notation) for line in among)


def shape_of_figures(example: Example, line: CutLine) -> str:
    """Return a regular expression for a line that has as many amounts as this one, and nothing else."""
    amount = rf"\S*\d{re.escape(example.style.decimal_mark)}\d+\S*"
    return f"^{' '.join([amount] * len(line.money))}$"


class _Balances:
    """This knows the balance between any two rows of an account."""

    def __init__(self, account: Account) -> None:
        rows = sorted(
            (row.line.at, sign * amount, section.roles.balance_of(row))
            for section, sign in account.kept
            for row, amount in zip(section.rows, section.amounts, strict=True)
        )
        self._places = [at for at, _, _ in rows]
        way = -1 if account.newest_first else 1
        self._moved = list(accumulate((way * amount for _, amount, _ in rows), initial=ZERO))
        top = account.closing if account.newest_first else account.opening
        printed = ((at + (way > 0), balance) for at, (_, _, balance) in enumerate(rows) if balance is not None)
        index, value = (0, top.value) if top else next(printed, (0, None))
        self._top: Decimal | None = None if value is None else value - self._moved[index]

    def at(self, line: TableLine, section: Section, sign: int) -> bool | None:
        """Return True if the line prints the balance so far, False if it does so with another sign, and else None."""
        roles = section.roles
        if roles.balance in line.money and roles.amount(line) in (None, ZERO, roles.balance_of(line)):
            return True
        if self._top is None:
            return None
        balance = self._top + self._moved[bisect_left(self._places, line.line.at)]
        if (amount := roles.amount(line)) is not None and sign * amount == balance:
            return True
        return False if any(piece.size == abs(balance) for piece in line.money.values()) else None


def _widened(wordings: Sequence[str | Json]) -> Sequence[str | Json]:
    """Return one open label for several that begin with one word, since a later month may have a further section."""
    firsts = {wording.partition(" ")[0] if isinstance(wording, str) else "" for wording in wordings}
    return [first + ELLIPSIS] if len(wordings) > len(firsts) == 1 and (first := firsts.pop()).isalpha() else wordings
