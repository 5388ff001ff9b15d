"""Recognise a second amount under a row's own, such as a purchase's price in a foreign currency."""

from collections.abc import Sequence
from itertools import pairwise

from ..notation.currencies import currencies_of, is_other_currency
from ..reading.page import Word
from ..templating.model import Template
from ..validators.records import OCR_METHODS
from .blocks import Block
from .entries import Entry
from .spacing import OTHER_SIZE, is_closer_than_rows, size_ratio

_FIGURE = "0123456789.,'()+-−=@"


def restated_columns(run: Sequence[Entry], at: int, row: Block, template: Template) -> list[str]:
    """Return the columns in which the line at `at` only restates the row above. A balance is still the row's."""
    entry = run[at]
    if "date" not in entry.bands.columns or template.kind == "table" or _is_plain_row(entry):
        return []
    has_balance = "balance" in entry.cells and entry.bands.accepts("balance", entry.cells["balance"])
    if has_balance and row.typed_words("balance"):
        return []
    if is_conversion(entry, template):
        names = list(entry.cells)
    elif entry.leads and not entry.may_have_date and _is_second_amount(run, at, row, template):
        names = [name for name in entry.cells if name in entry.bands.typed or name == "sign"]
    else:
        return []
    return [name for name in names if not (name == "balance" and has_balance)]


def is_conversion(entry: Entry, template: Template) -> bool:
    """Return whether the line ends among the amounts, and has only figures and currencies, of which one is foreign."""
    if entry.line.phrases[-1][-1].x1 <= entry.bands.amounts_left or entry.may_have_date:
        return False
    names = [name for word in entry.line.words for name in _names_in(word)]
    return all(map(currencies_of, names)) and any(_is_foreign(name, template) for name in names)


def _is_plain_row(entry: Entry) -> bool:
    """Return whether the line is plainly no second amount. This quick test rules out most lines.

    It ends before the amounts, or it has text and then only figures, in a table where a row needs no date.
    """
    phrases = entry.line.phrases
    if phrases[-1][-1].x1 <= entry.bands.amounts_left:
        return True
    if entry.table.needs_date or not entry.leads or entry.cells.get("description") != phrases[0]:
        return False
    for phrase in phrases[1:]:
        for word in phrase:
            if word.text.strip(f"{_FIGURE} "):
                return False
    return not currencies_of(phrases[0][0].text)


def _is_second_amount(run: Sequence[Entry], at: int, row: Block, template: Template) -> bool:
    """Return whether the template, another currency, smaller type or closer spacing shows that this is no row."""
    entry = run[at]
    amount = _amount(entry)
    before = [word for phrase in entry.line.phrases for word, after in pairwise(phrase) if after is amount[0]]
    names = [name for word in (*before, *amount) for name in _names_in(word)]
    if entry.table.undated_is_text or any(_is_foreign(name, template) for name in names):
        return True
    if entry.line.page.method in OCR_METHODS or entry.line.ruled:
        return False
    if size_ratio(amount[-1], _amount(next(line for line in row.entries if line.leads))[-1]) < 1 - OTHER_SIZE:
        return entry.table.needs_date or entry.is_bare
    return entry.table.needs_date and entry.is_bare and is_closer_than_rows(run, at)


def _amount(entry: Entry) -> Sequence[Word]:
    return next(words for name, words in entry.cells.items() if name in entry.bands.leading)


def _names_in(word: Word) -> list[str]:
    """Return what the word has besides a figure. A rate such as GBP/USD has two names."""
    return [name for part in word.text.split("/") if (name := part.strip(_FIGURE))]


def _is_foreign(name: str, template: Template) -> bool:
    """Return whether this is another currency than the account's."""
    if template.currency:
        return is_other_currency(name, template.currency)
    return bool(currencies_of(name)) and name.casefold() not in template.notation.numbers.symbols
