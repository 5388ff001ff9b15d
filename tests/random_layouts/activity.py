"""The tables of transactions, and the tables that only look like them."""

from dataclasses import replace
from datetime import timedelta

from samples.drawing.figures import ZERO, between, total
from samples.drawing.furniture import heading, labelled, note
from samples.drawing.ledger import digits
from samples.drawing.marks import BLACK, PALE, WHITE, Box
from samples.drawing.table import INSET, Column, Table

from .columns import SHIFT, columns_of
from .design import UNSIGNED
from .dice import wordings
from .front import balance_labels, printed
from .months import SECTIONS

START = 70  # points that a title, a header and a first row need together


class Activity:
    def __init__(self, flow, design, ledger, rng):
        self.flow, self.design, self.ledger, self.rng = flow, design, ledger, rng
        self.columns = columns_of(flow, design)
        self.table = Table(flow, list(self.columns.values()), design.rules == "grid", design.padding)
        self.balance = ledger.opening
        self.shown_day = None

    def draw(self):
        design, ledger = self.design, self.ledger
        ends = zip(balance_labels(design, ledger), (ledger.opening, ledger.closing), strict=True)
        ends = [(*end, day) for end, day in zip(ends, (ledger.start, ledger.end), strict=True)]
        first, last = ends[:: -1 if design.newest_first else 1]
        self._beside_table(*first)
        if design.sectioned:
            self._sections()
        else:
            self._single_table(first, last)
        self._beside_table(*last)
        if design.look_alike != "none" and ledger.entries:
            self._look_alike()

    def _single_table(self, first, last):
        design, ledger = self.design, self.ledger
        if design.titled:
            heading(self.flow, design.words["activity"])
        self._header()
        self._end_line(*first)
        self._rows(ledger.entries[:: -1 if design.newest_first else 1], design.titled and design.words["activity"])
        if not ledger.entries:
            note(self.flow, design.words["nothing"])
        if design.turnover:
            sums = {"debit": total(ledger.debits), "credit": total(ledger.credits)}
            self._figures(design.words["turnover"], {name: self._money(value) for name, value in sums.items()})
        self._end_line(*last)
        self.flow.y += 10

    def _sections(self):
        design = self.design
        if not self.ledger.entries:
            note(self.flow, design.words["nothing"])
        for kind, title in zip(SECTIONS, design.words["sections"], strict=True):
            if entries := [entry for entry in self.ledger.entries if entry.category == kind]:
                self.flow.need(START + 30)
                heading(self.flow, title)
                self._header()
                self._rows(entries, title)
                label = design.words["total"].format(title if design.language == "de" else title.lower())
                self._figures(label, self._amount(total(entry.amount for entry in entries)))
                self.flow.y += 14

    def _header(self):
        styles = {"plain": (None, BLACK), "pale": (PALE, BLACK), "dark": (self.design.house.colour, WHITE)}
        self.table.header(*styles[self.design.header])

    def _rows(self, entries, title):
        design, flow = self.design, self.flow

        def foot():
            if design.carried:
                self._figures(design.words["carried"][0], self._balance(self.balance))

        def head():
            self.table, self.shown_day = replace(self.table, indent=SHIFT * design.shift), None
            if design.repeat_header:
                if title:
                    heading(flow, f"{title} {design.words['continued']}")
                self._header()
            if design.carried:
                self._figures(design.words["carried"][1], self._balance(self.balance))

        with flow.at_breaks(foot, head):
            for index, entry in enumerate(entries):
                ends_day = index + 1 == len(entries) or entries[index + 1].date != entry.date
                shows_balance = design.running == "every row" or (design.running == "once a day" and ends_day)
                self._row(entry, shows_balance, striped=design.rules == "stripes" and index % 2)
                self.balance = entry.balance

    def _row(self, entry, shows_balance, striped):
        design, flow, rng = self.design, self.flow, self.rng
        lines = self._description(entry.lines)
        height = self.table.height([lines])
        flow.need(height)
        figures = self._amount(entry.amount) | (self._balance(entry.balance) if shows_balance else {})
        lag = timedelta(rng.choice((0, 0, 1, 2)) * (1 if design.card else -1))
        cells = {
            "date": "" if design.date_once and entry.date == self.shown_day else self._day(entry.date),
            "second date": self._day(min(entry.date + lag, self.ledger.end)),
            "reference": digits(rng, "########") if design.card or rng.random() < 0.7 else "",
            "description": lines,
            **{name: [""] * (len(lines) - 1) * design.amount_last + [text] for name, text in figures.items()},
        }
        self.shown_day = entry.date
        if striped:
            flow.add(Box(flow.left, flow.y, flow.width, height, PALE))
        expected = entry.expected(description=" ".join(lines), balance=entry.balance if shows_balance else None)
        self.table.row(flow.expect(expected), *(cells.get(name, "") for name in self.columns))
        if design.rules == "between rows":
            flow.rule(0.3, "#bbbbbb")

    def _description(self, parts):
        width = self.columns["description"].width - 3 * INSET
        if self.design.descriptions == "stacked":
            return [line for part in parts for line in self.flow.wrap(part, width)]
        lines = self.flow.wrap(" ".join(parts), width)
        return lines[:1] if self.design.descriptions == "one line" else lines

    def _day(self, day):
        return self.design.notation.date(day, self.design.row_date)

    def _money(self, value, signs=UNSIGNED):
        return printed(self.design, value, signs, self.design.row_symbol)

    def _amount(self, value):
        design = self.design
        text = self._money(value, design.row_signs)
        if design.amounts == "two columns":
            unused = {"blank": "", "dash": "-", "zero": self._money(ZERO)}[design.filler]
            return {"debit": unused, "credit": unused, "debit" if value < 0 else "credit": text}
        return {"amount": text, "sign": design.words["sign"][1 if value < 0 else 2]}

    def _balance(self, value):
        """Without a column of its own, a balance stands among the amounts and is signed as they are."""
        if "balance" in self.columns:
            return {"balance": self._money(value, self.design.signs)}
        if self.design.amounts == "two columns":
            return {"debit" if value < 0 else "credit": self._money(value)}
        return self._amount(value)

    def _figures(self, label, cells):
        room = self.columns["description"].width - 3 * INSET
        # Bold is wider than the type that wrapping measures.
        cells = cells | {"description": self.flow.wrap(label, room, self.flow.house.size * 1.12)}
        self.table.figures(*(cells.get(name, "") for name in self.columns))

    def _end_line(self, label, value, day):
        if self.design.balances == "in table":
            self._figures(label, self._balance(value) | {"date": self._day(day) if self.design.dated_ends else ""})

    def _beside_table(self, label, value, _day):
        design, flow = self.design, self.flow
        if design.balances == "around table":
            flow.need(24)
            label, text = label + design.colon, printed(design, value, design.signs, design.summary_symbol)
            width = flow.measure(f"{label} {text}", bold=True) + (2 if design.summary_left else 50)
            x = flow.left if design.summary_left else flow.right - width
            labelled(flow, x, width, [(label, text, "balance")], bold_last=True)
            flow.y += 24

    def _look_alike(self):
        design, flow, words = self.design, self.flow, self.design.words
        day = Column(words["dates"][0], self.columns["date"].width + 10)
        if design.look_alike == "daily":
            balances = {entry.date: entry.balance for entry in self.ledger.entries}
            pairs = [(self._day(each), self._money(value, design.signs)) for each, value in balances.items()]
            pairs += [("", "")] * (len(pairs) % 2)
            columns = [day, Column(words["balance"], 100, "right"), Column("", 30)] * 2
            half = len(pairs) // 2
            lines = [(*left, "", *right, "") for left, right in zip(pairs[:half], pairs[half:], strict=True)]
        else:
            columns = [day, Column(words["description"], flow.width - day.width - 110)]
            columns.append(Column(words["amount"], 110, "right"))
            payees = self.rng.sample(wordings(design.language)["purchases" if design.card else "debits"], 3)
            lines = [
                (
                    self._day(self.ledger.end + timedelta(ahead)),
                    digits(self.rng, payee.split("|")[0]),
                    self._money(-between(self.rng, "5.00", "200.00"), design.row_signs),
                )
                for ahead, payee in enumerate(payees, 2)
            ]
        table = Table(flow, columns)
        flow.y += 10
        flow.need(START + len(lines) * table.height([""]))
        heading(flow, words[design.look_alike])
        table.header()
        for line in lines:
            table.row(None, *line)
