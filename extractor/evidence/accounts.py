"""Tell from a statement's title and summary whether its balance is held or owed."""

from typing import Literal, NamedTuple

from ..layout.lines import text_of
from ..notation.lexer import as_number
from ..validators.records import Cell
from ..vocabulary.phrases import has_phrase, is_phrase
from .places import Places

AccountKind = Literal["deposit", "card", "loan"]
"""A current or savings account and a debit or prepaid card are deposits. A store account is a card."""
_TOPICS: dict[AccountKind, str] = {"deposit": "deposit_account", "card": "card_account", "loan": "loan_account"}


class Account(NamedTuple):
    kind: AccountKind
    cell: Cell
    """These words show the kind."""


def kind_of_account(places: Places) -> Account | None:
    """Return the kind that the statement's title names, or else the one on which other titles and labels agree."""
    titles = [
        Account(kind, cell)
        for kind, topic in _TOPICS.items()
        for cell in places.titles(topic)
        # In "Harbour Mortgage Bank" the word is part of the bank's name.
        if has_phrase(cell.text, "statement_title") or not places.meaning(cell.text).has("bank")
    ]
    labels = [Account("card", cell) for cell, _ in _figures(places, "minimum_payment")]
    labels += [Account("deposit", cell) for cell, _ in _figures(places, "overdraft")]
    own = [title for title in titles if has_phrase(title.cell.text, "statement_title")]
    for accounts in (own, titles + labels):
        if len({account.kind == "deposit" for account in accounts}) == 1:
            return accounts[0]
    return None


def credit_limit(places: Places) -> Cell | None:
    """Return the label of a credit limit. A card has one, but so may an overdraft."""
    return next((cell for cell, _ in _figures(places, "credit_limit")), None)


def is_payment_due(places: Places) -> bool | None:
    """Return whether the minimum payment is more than zero, or None if none is printed beside its label."""
    amounts = [digits for _, digits in _figures(places, "minimum_payment") if digits]
    return any(digits.strip("0., ") for digits in amounts) if amounts else None


def _figures(places: Places, topic: str) -> list[tuple[Cell, str]]:
    """Return each label of the topic, with the digits of the number beside it if there is one."""
    found = []
    for line, at in places.labels:
        phrase = line.phrases[at]
        end = next((at for at, word in enumerate(phrase) if as_number(word.text)), len(phrase))
        if end and is_phrase(text_of(phrase[:end]), topic):
            beside = phrase[end:] or next(iter(line.phrases[at + 1 :]), ())
            number = as_number(text_of(beside))
            found.append((line.cell(phrase[:end]), number.digits if number else ""))
    return found
