"""Gather the evidence for the direction of a statement's signs.

The sums hold just as well with every sign turned round. Since they tie all the signs together, every clue votes on the
same question: does the template read money in as positive?
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from ..layout.arrange import Layout
from ..layout.lines import text_of
from ..notation.lexer import PLAIN
from ..notation.signs import side_of_mark
from ..templating.labels import Label
from ..templating.model import Template
from ..templating.names import BALANCE_FIELDS
from ..validators.checks import Check
from ..validators.records import ZERO, Cell, Record, Row
from ..vocabulary.meanings import Meaning
from ..vocabulary.phrases import has_phrase
from .accounts import Account, credit_limit, is_payment_due, kind_of_account
from .clues import Claim, Clue, Verdict, claim, objection
from .places import Places

STATED, IMPLIED, HINTED = 6, 2, 1
"""These are the weights of a clue that names a side, of one that follows from the account, and of a mere hint."""
SETTLING_WEIGHT = IMPLIED
"""The clues settle the signs if one side outweighs the other by this much."""
SAMPLE_ROWS = 60
"""This many rows of each table are looked at. The sums tie the others to them."""
FEWEST_ROWS = 3
"""With fewer rows than this, it means nothing that most go one way."""
_SIDES = {1: "money in", -1: "money out"}
_LETTERS = re.compile(r"[^\W\d_]+")
_TOPICS_OF_DEBT = ("card_account", "loan_account", "minimum_payment", "credit_limit")
_IN_A_SIDES_LABEL = ("in", "out", "payment", "deal", "total", "subtotal", "amount", "continued", "paid", "card")


class _Balance(NamedTuple):
    cell: Cell
    sign: int
    """This is the sign with which the template reads it."""
    printed: int
    """This is -1 if it is printed with a minus or in brackets, and otherwise 1."""


def sign_clues(layout: Layout, record: Record, template: Template) -> list[Clue]:
    """Return the clues for and against the signs as the template reads them. Only a statement has any."""
    return _find_clues(Places(layout, record), record, template)


def signs_claim(places: Places, record: Record, template: Template) -> Claim | None:
    if template.kind != "statement":
        return None
    clues = _find_clues(places, record, template)
    verdicts = {weigh_signs(clues), weigh_signs([clue for clue in clues if clue.weight > 0 or not clue.habit])}
    remedy = 'and the template turns the signs the other way. Learn a template from this file, or check "card"'
    fault = objection(Check.SIGNS, clues, remedy) if verdicts == {"against"} else None
    return claim("signs", "money in is positive", template, clues, verdicts == {"for"}, fault)


def _find_clues(places: Places, record: Record, template: Template) -> list[Clue]:
    if template.kind != "statement":
        return []
    tables: dict[str, list[Row]] = {}
    for row in record.rows:
        if len(sample := tables.setdefault(row.table, [])) < SAMPLE_ROWS and row.amount:
            sample.append(row)
    rows = [row for sample in tables.values() for row in sample]
    balances = _balances(record, rows)
    named = {balance: label for balance in balances[:2] if (label := _label_of_debt(places, balance.cell))}
    balances = [balance for balance in balances if balance not in named]
    return [
        *_headings(places, rows),
        *_marks(rows, balances),
        *(Clue(label, "says that a balance is a debt", -STATED * balance.sign) for balance, label in named.items()),
        *_section_titles(places, template, tables),
        *_labels_of_sums(places, record, template),
        *_by_account(places, template, rows, [balance for balance in balances if not _mark(balance.cell)]),
    ]


def weigh_signs(clues: Sequence[Clue]) -> Verdict:
    """Return whether the clues are for the template's signs, against them, or leave them unsettled."""
    weight = sum(clue.weight for clue in clues)
    return "for" if weight >= SETTLING_WEIGHT else "against" if weight <= -SETTLING_WEIGHT else "unsettled"


def _headings(places: Places, rows: Sequence[Row]) -> Iterator[Clue]:
    """Yield a clue for each of the two columns whose heading names a side."""
    seen = set()
    for name, heading in places.headings():
        if name in ("debit", "credit") and name not in seen and (side := _side(places.meaning(heading.text))):
            seen.add(name)
            if direction := _direction([row for row in rows if row.number(name)]):
                yield Clue(heading, f"heads {_SIDES[side]}", STATED * side * direction)


def _marks(rows: Sequence[Row], balances: Sequence[_Balance]) -> Iterator[Clue]:
    """Yield a clue for the first row and the first balance with each mark, such as CR."""
    amounts = [(row.cells.get("sign") or row.cells.get("amount"), _sign(row.amount)) for row in rows]
    groups = (amounts, _SIDES), ([balance[:2] for balance in balances], {1: "a balance held", -1: "a debt"})
    for cells, names in groups:
        seen = {0}
        for cell, sign in cells:
            if cell and (side := _mark(cell)) not in seen and not _has_minus(cell):
                seen.add(side)
                yield Clue(cell, f"is marked as {names[side]}", STATED * side * sign)


def _section_titles(places: Places, template: Template, tables: dict[str, list[Row]]) -> Iterator[Clue]:
    for table in template.tables:
        rows = tables.get(table.name, ())
        # A table with a column for each side holds both, whatever its title.
        if table.start and rows and "amount" in rows[0].cells and (direction := _direction(rows)):
            for title in _printed(places, table.start)[:1]:
                if side := _side(places.meaning(title.text)):
                    yield Clue(title, f"is the title of {_SIDES[side]}", STATED * side * direction)


def _labels_of_sums(places: Places, record: Record, template: Template) -> Iterator[Clue]:
    """Yield a clue for each label that names a side and stands by the sum of one side's rows."""
    amounts = [amount for row in record.rows if (amount := row.amount)]
    money_in = sum((amount for amount in amounts if amount > 0), ZERO)
    sums = {money_in: 1, money_in - sum(amounts): -1}
    if len(sums) < len(_SIDES):
        return
    labels: dict[int, tuple[Cell, int]] = {}
    for line, at in places.labels:
        beside = [
            abs(template.notation.number("amount", text_of(one)) or ZERO) for one in line.phrases[at + 1 : at + 3]
        ]
        # A label that both sums follow is that of a line of totals, and names neither side.
        is_one_sum = beside and beside[0] and beside[0] in sums and set(beside) != sums.keys()
        if is_one_sum and (side := _side(places.meaning(text_of(line.phrases[at])))):
            labels.setdefault(side, (line.cell(line.phrases[at]), sums[beside[0]]))
    by_field = [
        (label, direction)
        for field in template.fields
        if (direction := {"money_in": 1, "money_out": -1}.get(field.name)) and record.number(field.name)
        for locator in field.locators
        for label in _printed(places, locator.label)[:1]
    ]
    for label, direction in by_field:
        if (label, -direction) not in by_field and (side := _side(places.meaning(label.text))):
            labels.setdefault(side, (label, direction))
    for side, (label, direction) in labels.items():
        yield Clue(label, f"labels the sum of {_SIDES[side]}", STATED * side * direction)


def _by_account(
    places: Places, template: Template, rows: Sequence[Row], balances: Sequence[_Balance]
) -> Iterator[Clue]:
    """Yield what the kind of account implies about balances that have no mark, and about most rows."""
    account = kind_of_account(places)
    if account is None:
        yield from _thanks(places, rows, habit=True)
        yield from _by_habit(places, rows, balances)
        yield from _by_silence(places, rows, balances)
    elif account.kind == "card":
        yield from _thanks(places, rows, habit=False)
        yield from _by_card(places, account, template, rows, balances)
    elif balances and account.kind == "loan":
        yield Clue(account.cell, "shows a loan, whose balance is a debt", -IMPLIED * balances[0].sign)
    elif balances:
        weight = IMPLIED * balances[0].sign * balances[0].printed
        yield Clue(account.cell, "shows an account whose balance is held, not owed", weight)
    elif row := next((row for row in rows if "amount" in row.cells and _has_minus(row.cells["amount"])), None):
        yield Clue(account.cell, "shows an account on which a minus is money out", -IMPLIED * _sign(row.amount), True)
    else:
        yield from _by_habit(places, rows, balances)


def _by_card(
    places: Places, account: Account, template: Template, rows: Sequence[Row], balances: Sequence[_Balance]
) -> Iterator[Clue]:
    """A card's balance is nearly always a debt. One with a minus, or with nothing to pay, may be in credit."""
    due = is_payment_due(places)
    if balances and due is not False:
        sure = due or balances[0].printed > 0
        weight = -(IMPLIED if sure else HINTED) * balances[0].sign
        yield Clue(account.cell, "shows a card, whose balance is a debt", weight, habit=not sure)
    if len(rows) >= FEWEST_ROWS and (direction := _direction(rows)):
        # A template for cards has allowed for the kind of account, so a month of refunds does not overrule it.
        yield Clue(account.cell, "shows a card, most of whose rows are purchases", -IMPLIED * direction, template.card)


def _by_habit(places: Places, rows: Sequence[Row], balances: Sequence[_Balance]) -> Iterator[Clue]:
    """Most rows are spending, so a printed balance that most rows lower is the holder's own money.

    One that most rows raise may be savings or a debt, and shows nothing unless it has a credit limit.
    """
    direction = _direction(rows) if len(rows) >= FEWEST_ROWS else 0
    row = next((row for row in rows if _sign(row.amount) == direction), None)
    if row is None or not (cell := next(filter(None, map(row.cells.get, ("amount", "debit", "credit"))), None)):
        return
    if balances[0].sign * balances[0].printed * direction < 0 if balances else _has_minus(cell):
        yield Clue(cell, "lowers the balance, as most rows do", -IMPLIED * direction, habit=True)
    elif balances and balances[0].printed > 0 and (limit := credit_limit(places)):
        yield Clue(limit, "limits a balance that most rows raise", -IMPLIED * direction, habit=True)


def _by_silence(places: Places, rows: Sequence[Row], balances: Sequence[_Balance]) -> Iterator[Clue]:
    """A card or loan always says that it is one. So a page in a known language that says neither shows a deposit.

    This counts only where the rows are too few or too mixed to show a habit.
    """
    if not balances or (len(rows) >= FEWEST_ROWS and _direction(rows)):
        return
    meanings = [places.meaning(text_of(line.phrases[at])) for line, at in places.labels]
    is_understood = any(meaning.exact and meaning.has("balance") for meaning in meanings)
    has_hint = any(meaning.has("card", "due") for meaning in meanings) or any(
        has_phrase(line.text, topic) for line in places.lines for topic in _TOPICS_OF_DEBT
    )
    if is_understood and not has_hint:
        weight = IMPLIED * balances[0].sign * balances[0].printed
        yield Clue(balances[0].cell, "is a balance on a page that names no card, loan or debt", weight, habit=True)


def _thanks(places: Places, rows: Sequence[Row], habit: bool) -> Iterator[Clue]:
    """An issuer gives thanks for money in. Such a row goes against the run, so only those rows are read."""
    direction = _direction(rows)
    for row in rows:
        if _sign(row.amount) != direction and {"payment", "thanks"} <= places.meaning(row.description).concepts:
            yield Clue(row.cells["description"], "thanks the holder for money in", IMPLIED * _sign(row.amount), habit)
            return


def _balances(record: Record, rows: Sequence[Row]) -> list[_Balance]:
    """Return the balances that are not zero, the closing one first."""
    found = [(record.field_cells.get(name), record.number(name)) for name in reversed(BALANCE_FIELDS)]
    found += [(row.cells.get("balance"), row.balance) for row in rows]
    return [_Balance(cell, _sign(value), -1 if _has_minus(cell) else 1) for cell, value in found if cell and value]


def _label_of_debt(places: Places, balance: Cell) -> Cell | None:
    """Return the words beside a balance that call it overdrawn. Words that offer both, as a form does, say nothing."""
    if _has_minus(balance) or _mark(balance) or not (around := places.around(balance)):
        return None
    line, before, after = around
    labels = (line.cell(phrase) for phrase in (*before[-1:], *after[:1]))
    return next(
        (each for each in labels if has_phrase(each.text, "overdrawn") and not has_phrase(each.text, "in_credit")), None
    )


def _printed(places: Places, label: Label) -> list[Cell]:
    """Return the whole phrases in which a template's label is printed."""
    matches = (match for line in places.lines for match in line.find(label) if match.words)
    return [match.line.cell((*match.head, *match.words, *match.tail)) for match in matches]


def _side(meaning: Meaning) -> int:
    """Return 1 if a label names money in and nothing else, -1 for money out, and otherwise 0."""
    if meaning.unknown > 1 or not meaning.concepts.issubset(_IN_A_SIDES_LABEL):
        return 0
    return meaning.has("in") - meaning.has("out")


def _direction(rows: Sequence[Row]) -> int:
    """Return the sign that most of the rows have, or 0. A lone row with a minus may be a reversal."""
    if len(rows) == 1 and any(
        _has_minus(rows[0].cells[name]) for name in ("amount", "debit", "credit") if name in rows[0].cells
    ):
        return 0
    return _sign(sum(_sign(row.amount) for row in rows))


def _mark(cell: Cell) -> int:
    """Return the side that the cell's mark names. One letter before the digits is a currency's sign, or part of one."""
    text = re.sub(r"^\W*[^\W\d_](?=\W*\d)", "", cell.text)
    return next(filter(None, map(side_of_mark, _LETTERS.findall(text.replace("C$", "").replace("S$", "")))), 0)


def _has_minus(cell: Cell) -> bool:
    text = cell.text.translate(PLAIN)
    return "-" in text or "(" in text


def _sign(number: Decimal | int | None) -> int:
    return 0 if not number else 1 if number > 0 else -1
