"""Write a statement's template from the accounts that the search found, and confirm it with the pipeline."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from decimal import Decimal

from ..errors import TemplateError
from ..relations.accounts import Account
from ..relations.dated_tables import DatedTable
from ..relations.pieces import CutLine, Piece
from ..relations.sections import Section
from ..template.build import Json, build
from .account_number import account_place, find_splits
from .claims import is_card
from .columns import anchors_for
from .dates import DateReader
from .example import Example
from .locators import FieldPlacer
from .no_rows import with_skips
from .notation import numbers_key
from .overprints import find_overprints
from .period import MARGINS, find_period
from .questions import Answers
from .statement_columns import StatementColumns, zones_of
from .statement_tables import Part, StatementTables, shape_of_figures
from .trial import Trial, judge, without_blanks

LONGEST_FIELD_LINE = 16
"""In words. A date in a longer line is in small print, and proves nothing."""
FIELD_LINES = 400
"""A long statement's fields are looked for in so many lines at each end."""
MOST_ENDS = 3
"""A draft is given at most so many further labels at which its tables end."""


def draft_statement(example: Example, answers: Answers, accounts: Sequence[Account]) -> Trial:
    """Return the draft that reads exactly the accounts' rows and adds up, or else the one that comes nearest."""
    drafter = _Drafter(example, answers, accounts)
    trial, choice = drafter.best()
    # A card's draft reads the same cells with other signs, so a long file need not be read again.
    return replace(trial, draft=drafter.draft(choice, card=True)) if is_card(example, answers, trial) else trial


class _Drafter:
    def __init__(self, example: Example, answers: Answers, accounts: Sequence[Account]) -> None:
        self._example, self._answers, self._accounts, self._first = example, answers, accounts, accounts[0]
        self._kept = [pair for account in accounts for pair in account.kept]
        self._rows = {row.line.at: row for section, _ in self._kept for row in section.rows}
        by_table: dict[DatedTable, list[Section]] = {}
        for section, _ in self._kept:
            by_table.setdefault(section.table, []).append(section)
        self._columns = {table: StatementColumns(example, answers, own) for table, own in by_table.items()}
        self._split, starts = next(find_splits(example, accounts), ({}, [])) if len(accounts) > 1 else ({}, [])
        self._prose = self._outside_rows()
        self._own = [line for line in self._prose if not starts or starts[0] <= line.at < starts[1]]
        row_dates = [date for columns in self._columns.values() for date in columns.date_pieces]
        short = (line for line in self._prose if len(line.line.words) <= LONGEST_FIELD_LINE)
        self._dates = DateReader(
            example, answers, [*row_dates, *(d for line in short for d in line.dates if "Y" in d.formats[0])]
        )
        self._keys: Json = {"format": 1, "kind": "statement", "numbers": self._numbers(), **self._dates.keys(row_dates)}
        notation = build("draft", self._keys | {"columns": {n: {"heading": n} for n in ("date", "amount")}}).notation
        self._tables = StatementTables(example, accounts, notation)
        self._fields = self._find_fields(row_dates)

    def best(self) -> tuple[Trial, int]:
        """Try each way to write the columns, and return the best trial with that way's number."""
        tried: list[tuple[Trial, int]] = []
        for choice in range(max(len(each.drafts(self._dates, False, 1)) for each in self._columns.values())):
            for _ in range(MOST_ENDS + 1):
                try:
                    trial = judge(self._example.pages, self.draft(choice, card=False))
                except TemplateError:
                    break
                tried.append((trial, choice))
                if trial.proved and not self._distance(trial):
                    return trial, choice
                if not self._tables.end_before(list(self._extra_lines(trial))):
                    break
            if tried and not self._distance(tried[-1][0]) and all(f.is_arithmetic for f in tried[-1][0].faults):
                break  # The rows are read as they were found, so the page itself does not add up.
        return min(tried, key=lambda pair: (self._distance(pair[0]), len(pair[0].faults)))

    def draft(self, choice: int, card: bool) -> Json:
        parts = self._tables.parts
        signs = {part.sign for part in parts} - {0}
        common = signs.pop() if len(signs) == 1 else 1
        drafts = {table: each.drafts(self._dates, card, common) for table, each in self._columns.items()}
        columns = {table: found[min(choice, len(found) - 1)] for table, found in drafts.items()}
        main = max(columns, key=lambda table: len(table.lines))
        tables: Json = {}
        # Of two headers that have words in common, the engine must try the fuller one first.
        for part in sorted(parts, key=lambda part: -len(columns.get(part.sections[0].table, ())) * (not part.start)):
            table, keys = part.sections[0].table, part.keys()
            if part.sign:
                keys |= {"negate": part.sign != common, "zones": zones_of(part.sections[0].rows, table.zones)}
                keys |= {"columns": columns[table]} if columns[table] != columns[main] else {}
                keys["carried"] = list(dict.fromkeys([*keys.get("carried", ()), *self._expected_carried(part)]))
            tables[part.name + f"_{len(tables) + 1}" * (part.name in tables)] = without_blanks(keys)
        dating = self._keys.get("dating", {})
        if card and "period" in self._fields:
            dating = dating | {"days_before": max(dating.get("days_before", 0), MARGINS[1])}
        anchors = anchors_for(self._example, columns[main], [block.header for block in main.blocks if block.header])
        draft = without_blanks(
            self._keys
            | {
                "card": card,
                "order": "newest_first" if self._first.newest_first else None,
                "dating": without_blanks(dating),
                "page": without_blanks({"anchors": anchors, "erase": find_overprints(self._example, self._rows)}),
                "split": self._split,
                "fields": self._signed_fields(card),
                "columns": columns[main],
                "tables": tables | self._unseen_sections(tables, card),
            }
        )
        return with_skips(draft, self._example, self._answers)

    def _expected_carried(self, part: Part) -> list[str]:
        """Return the labels that a longer month may print at its page breaks."""
        known = [str(wording).casefold() for labels in part.labels.values() for wording in labels]
        usual = self._example.vocabulary.expected("carried") if self._example.knows_the_language else []
        is_seen = any(each.rows[0].line.page < each.rows[-1].line.page for each in part.sections)
        is_only = sum(bool(each.sign) for each in self._tables.parts) == 1
        return [wording for wording in usual if wording.casefold() not in known] * (is_only and not is_seen)

    def _unseen_sections(self, tables: Json, card: bool) -> Json:
        """Return tables for the sections that only another month prints. The sums will test their signs."""
        if not all(table.get("start") for table in tables.values()) or not any(
            t.get("negate") for t in tables.values()
        ):
            return {}
        totals = {wording.split()[0] for table in tables.values() for wording in table.get("total", ())}
        total = [f"{word.removesuffix('...')}..." for word in totals if len(totals) == 1]
        taken = {table["start"].casefold() for table in tables.values()}
        usual = self._example.vocabulary.expected("money_in") if self._example.knows_the_language else []
        credits = {"start": [title for title in usual if title.casefold() not in taken], "total": total, "negate": card}
        others = {"other_money_in": without_blanks(credits)} if credits["start"] else {}
        has_header = all(table.header for table in self._columns)
        return others | (
            {"other_money_out": without_blanks({"total": total, "negate": not card})} if has_header else {}
        )

    def _outside_rows(self) -> list[CutLine]:
        """Return the lines in which the engine looks for fields."""
        wrapped = {
            at for account in self._accounts for each in account.sections for at in range(each.first, each.last + 1)
        }
        figures = {line.line.at for table in self._columns for line in table.lines} - self._rows.keys()
        heads = {at for table in self._columns for block in table.blocks for at in range(block.start - 12, block.start)}
        prose = [
            line
            for line in self._example.lines
            if line.at not in wrapped or line.at in figures or (line.at in heads and line.at not in self._rows)
        ]
        return prose if len(prose) < 2 * FIELD_LINES else [*prose[:FIELD_LINES], *prose[-FIELD_LINES:]]

    def _figures(self, account: Account) -> list[Piece]:
        balances = [balance.piece for balance in (account.opening, account.closing) if balance]
        return [
            *balances,
            *(piece for _, piece in account.objections),
            *account.turnover.rises,
            *account.turnover.falls,
        ]

    def _numbers(self) -> Json:
        used = {
            table: {*each[0].roles.amounts, each[0].roles.balance} for each in self._kept for table in [each[0].table]
        }
        reach = range(self._kept[0][0].rows[0].block.start, self._kept[-1][0].last + 3)
        amounts = [
            piece
            for table, columns in used.items()
            for line in table.lines
            if line.line.at in self._rows or (line.line.at in reach and not line.dates)
            for column, piece in line.money.items()
            if column in columns
            and (line.line.at in self._rows or not (piece.number and piece.number.symbol.isalpha()))
        ]
        amounts += [piece for account in self._accounts for piece in self._figures(account)]
        roles = max(self._kept, key=lambda pair: len(pair[0].rows))[0].roles
        words = {word: word == roles.negative_word for each in self._columns.values() for word in each.sign_words}
        return numbers_key(self._example, amounts, roles.credits_lower, words)

    def _find_fields(self, row_dates: Sequence[Piece]) -> Json:
        example, account = self._example, self._first
        balances = {"opening_balance": account.opening, "closing_balance": account.closing}
        pieces = [balance.piece for balance in balances.values() if balance]
        last = account.sections[-1].last
        booked = [
            date for each in self._columns.values() for date in each.booking_dates(self._dates) if date.at <= last
        ]
        lines = self._prose if not self._split else [line for line in self._prose if line.at <= self._own[-1].at]
        shared = [*self._own, *(line for line in lines if line.at < self._own[0].at)] if self._own else []
        period = find_period(example, self._dates, self._keys, shared, booked, pieces)
        # A date between a label and its figure must be readable, or the engine takes it for the next label.
        beside = [date for piece in self._figures(account) for date in example.lines[piece.at].dates]
        self._keys |= self._dates.keys([*row_dates, *(period.dates if period else ()), *beside])
        fields: Json = {}
        placer = FieldPlacer(example, self._keys, [line.line for line in self._own])
        if place := account_place(example, placer, self._own):
            fields["account"] = place | ({} if self._split.get("by") == "account" else {"optional": True})
        if period:
            self._keys["dates"] = list(dict.fromkeys([*self._keys["dates"], *period.formats]))
            self._keys["dating"] = period.dating
            fields |= {name: place | ({"shared": True} if self._split else {}) for name, place in period.fields.items()}
        known = self._explained_sizes()
        for (name, balance), side in zip(balances.items(), ("start", "end"), strict=True):
            places = [self._balance_place(placer, name, balance.piece, known)] if balance else []
            places += [placer.place(name, piece, ()) for each, piece in account.objections if each == side]
            if balance and side == "end" and not balance.negated:
                repeats = (piece for piece in self._tables.closing_prints if piece.value == balance.piece.value)
                places += [place for piece in repeats if (place := placer.place(name, piece, known)) not in places][:1]
            if any(places):
                fields[name] = list(filter(None, places))
        for name, terms in (("rises", account.turnover.rises), ("falls", account.turnover.falls)):
            places = [placer.place("money_in", term) for term in terms]
            if places and all(places) and self._needs_turnover(places):
                fields[name] = (
                    places
                    if len(places) == 1
                    else [{"occurrence": 1} | (each or {}) | {"sum": True} for each in places]
                )
        return fields

    def _balance_place(self, placer: FieldPlacer, name: str, figure: Piece, known: set[Decimal]) -> Json | None:
        """Return the figure's place, or that of another print of it, or else the table's own first or last balance."""
        prints = [piece for line in self._own for piece in line.money if piece.value == figure.value and piece.size]
        places = list(
            filter(None, (placer.place(name, piece, known) for piece in dict.fromkeys([figure, *prints[:4]])))
        )
        line = self._example.lines[figure.at]
        if any(figure in each.money.values() for table in self._columns for each in table.lines):
            is_opening = name == "opening_balance"
            shaped = {"match": shape_of_figures(self._example, line), "nth": -1, "occurrence": 1 if is_opening else -1}
            own = {"from": "first_balance" if is_opening else "last_balance"}
            places.append(shaped if len(line.money) > 1 and not is_opening else own)
        return min(places, key=lambda place: "near" in place, default=None)

    def _explained_sizes(self) -> set[Decimal]:
        """Return the sizes that may stand by a balance's label elsewhere: the other balance, or one that is carried."""
        own = [line for table in self._columns for line in table.lines if line.line.at not in self._rows]
        inner = [line for line in own if self._kept[0][0].first < line.line.at < self._kept[-1][0].last]
        sizes = {piece.size for line in inner for piece in line.money.values()}
        ends = [each.piece for account in self._accounts for each in (account.opening, account.closing) if each]
        # Under a label that is not known as a balance's, another figure may be anything.
        named = any(self._example.label_meaning(piece).has("balance") for piece in ends)
        others = [] if named else [piece for line in self._own for piece in line.money]
        return sizes | {piece.size for piece in (*ends, *others)}

    def _needs_turnover(self, places: Sequence[Json | None]) -> bool:
        """A summary of several lines may change next month, so it is read only if nothing else sums each side."""
        account = self._first
        rises, falls, is_whole = account.turnover
        agrees = sum(piece.size for piece in falls) == account.rise - account.net
        agrees = agrees and (not rises or sum(piece.size for piece in rises) == account.rise)
        is_plain = is_whole and len(rises) < 2 and len(falls) < 2
        if agrees and any(place and "near" in place for place in places):
            return False
        return not agrees or is_plain or (is_whole and not all(section.total for section, _ in account.kept))

    def _signed_fields(self, card: bool) -> Json:
        names = {"rises": "money_out", "falls": "money_in"} if card else {"rises": "money_in", "falls": "money_out"}
        fields = {names.get(name, name): places for name, places in self._fields.items()}
        for name, balance in (("opening_balance", self._first.opening), ("closing_balance", self._first.closing)):
            if balance and balance.negated and name in fields:
                fields[name] = [fields[name][0] | {"negate": not card}, *fields[name][1:]]
        return fields

    def _distance(self, trial: Trial) -> int:
        """Count the rows in which the trial differs from the search, and those that lost their description."""
        wanted = Counter(sign * amount for section, sign in self._kept for amount in section.amounts)
        read = Counter(row.amount or Decimal(0) for record in trial.records for row in record.rows)
        return (wanted - read).total() + (read - wanted).total() + abs(len(trial.records) - len(self._accounts))

    def _extra_lines(self, trial: Trial) -> Iterator[int]:
        """Yield the index of each line that a failed check points at."""
        for cell in filter(None, (finding.cell for finding in trial.faults if not finding.is_arithmetic)):
            middle = (cell.box[1] + cell.box[3]) / 2
            on_page = (line for line in self._prose if line.page == cell.page)
            yield from (line.at for line in on_page if line.line.top < middle < line.line.bottom)
