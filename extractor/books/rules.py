"""A user's rules set each row's payee and other account. They change no amount, date or description."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import filterfalse
from pathlib import Path
from typing import NamedTuple

from ..document import Document
from ..errors import InputError, ProofsumError
from ..validators.records import Row
from ..vocabulary.phrases import is_phrase
from .saved_csv import SavedCsv, normal, read_saved_csv

HEADINGS = ("match", "payee", "account")
_FURTHER_HEADINGS = ("needs_invoice", "tax_rate")
_ANSWERS = {"": True, "yes": True, "true": True, "no": False, "false": False}
PAYEE, OTHER_ACCOUNT = "payee", "other_account"
"""A row holds what the rules say under these names, which are also those of the columns in CSV and XLSX."""
_QUOTES = str.maketrans("‘’“”–—−", "''\"\"---")
"""A spreadsheet changes these marks as they are typed."""


class Rule(NamedTuple):
    """A row whose description contains `match` gets this payee and this other account. Either may be empty."""

    match: str
    payee: str
    account: str
    line: int
    """This is the number of the rule's line in its file."""
    needs_invoice: bool = True
    tax: str = ""
    """This is the name of a rate of tax in the user's accounting service."""


class Rules:
    """The rules of one file, in their order. They are indexed, so that a row costs the same however many there are."""

    def __init__(self, rules: Iterable[Rule], path: Path) -> None:
        self.path, self._rules = path, tuple(rules)
        self._by_match = {_plain(rule.match): rule for rule in reversed(self._rules)}
        self._starts = {match[:end] for match in self._by_match for end in range(1, len(match) + 1)}

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._rules)

    def __repr__(self) -> str:
        return repr(self._rules)

    def first_in(self, text: str) -> Rule | None:
        """Return the first rule whose match the text contains."""
        plain, found = _plain(text), []
        for start in range(len(plain)):
            end = start + 1
            while end <= len(plain) and plain[start:end] in self._starts:
                found.append(self._by_match.get(plain[start:end]))
                end += 1
        return min(filter(None, found), key=lambda rule: rule.line, default=None)


def read_rules(path: Path) -> Rules:
    """Return the rules of a CSV file. Lines above the headings, and further columns, are the user's own notes."""
    try:
        lines, delimiter = read_saved_csv(path)
    except InputError as error:
        raise ProofsumError(str(error)) from error
    names = [_as_headings(cells) for _, cells in lines]
    start = _line_of_headings(names, path)
    headings, rules = names[start], []
    if twice := [name for name in (*HEADINGS, *_FURTHER_HEADINGS) if headings.count(name) > 1]:
        raise ProofsumError(f"{path}, line {lines[start][0]}: two columns are headed {twice[0]}. Rename one.")
    for (number, cells), plain in zip(lines[start + 1 :], names[start + 1 :], strict=True):
        if any(map(str.strip, cells[len(headings) :])):
            raise ProofsumError(f"{path}, line {number}: a value has no heading. Quote any that holds {delimiter!r}.")
        values = dict(zip(headings, map(normal, cells), strict=False))
        if plain == headings:
            continue
        if (needs_invoice := _ANSWERS.get(values.get("needs_invoice", "").casefold())) is None:
            raise ProofsumError(f"{path}, line {number}: needs_invoice takes yes or no. Leave it empty for yes.")
        match, payee, account = (values.get(name, "") for name in HEADINGS)
        rule = Rule(match, payee, account, number, needs_invoice, values.get("tax_rate", ""))
        if not rule.match and (rule.payee or rule.account):
            raise ProofsumError(f"{path}, line {number}: match is empty. Give the text that a description contains.")
        rules += [rule] if rule.match else []
    return Rules(rules, path)


def _as_headings(cells: Sequence[str]) -> list[str]:
    return [re.sub("[ -]", "_", normal(cell).casefold()) for cell in cells]


def _line_of_headings(names: Sequence[Sequence[str]], path: Path) -> int:
    known = {*HEADINGS[1:], *_FURTHER_HEADINGS}
    start = next((at for at, cells in enumerate(names) if "match" in cells and {*cells} & known), None)
    if start is None:
        raise ProofsumError(f"{path} has no line with the headings {','.join(HEADINGS)}. Put that line first.")
    return start


def with_first_rule(path: Path, rule: Rule) -> bytes:
    """Return the text of the file, which need not exist, with this rule before all others and in place of its twin."""
    lines, delimiter = read_saved_csv(path) if path.exists() else SavedCsv([(1, list(HEADINGS))], ",")
    table = [cells for _, cells in lines]
    start = _line_of_headings(list(map(_as_headings, table)), path)
    names = _as_headings(table[start])

    def is_twin(cells: Sequence[str]) -> bool:
        return _plain(dict(zip(names, cells, strict=False)).get("match", "")) == _plain(rule.match)

    values = dict(zip(names, next(filter(is_twin, table[start + 1 :]), ()), strict=False))
    values |= {"match": rule.match, "payee": rule.payee, "account": rule.account}
    values["needs_invoice"] = "" if rule.needs_invoice else "no"
    lacking = [name for name, text in values.items() if text and name not in names]
    own = [[*table[start], *lacking], [values.get(name, "") for name in (*names, *lacking)]]
    writer = csv.writer(text := io.StringIO(), delimiter=delimiter)
    writer.writerows([*table[:start], *own, *filterfalse(is_twin, table[start + 1 :])])
    return text.getvalue().encode("utf-8-sig")


def rule_for_row(document: Document, row: Row, rules: Rules) -> Rule | None:
    """Return the first rule that fits the description, the counterparty or the supplier."""
    return rules.first_in("\0".join([row.description, payee_of(row), document.supplier or ""]))


def rule_for_invoice(invoice: Document, rules: Rules | None) -> Rule | None:
    """An invoice is booked whole, by the first rule that fits its supplier or any of its items."""
    texts = [invoice.supplier or "", *(row.description for row in invoice.rows)]
    return rules.first_in("\0".join(texts)) if rules else None


def rules_used(document: Document, rules: Rules) -> Iterator[Rule]:
    return filter(None, (rule_for_row(document, row, rules) for row in document.rows))


def with_rules(document: Document, rules: Rules) -> Document:
    rows = []
    for row in document.rows:
        rule = rule_for_row(document, row, rules) or Rule("", "", "", 0)
        values = {PAYEE: rule.payee or payee_of(row) or None, OTHER_ACCOUNT: rule.account or None}
        rows.append(replace(row, values={**row.values, **values}))
    return replace(document, rows=rows)


def payee_of(row: Row) -> str:
    """Return the payee that a rule has set, or else the text of a column that names the counterparty."""
    return next((str(text) for name in _payee_columns(tuple(row.values)) if (text := row.values[name])), "")


def other_account_of(row: Row) -> str:
    return str(row.values.get(OTHER_ACCOUNT) or "")


def check_number_of(row: Row) -> str:
    """Return the number of a cheque, from a column of its own or from a description such as "Check 1042"."""
    for name, value in row.values.items():
        if isinstance(value, str) and re.fullmatch("(check|cheque|chq)(_n[a-z]*)?", name):
            return found[1] if (found := re.fullmatch(r"\D{0,2}(\d{1,12})\W*", value)) else ""
    found = re.match(
        r"(?i)(?:check|cheque|chq)\.?(?: paid)? ?(?:#|no\.?|number)? ?(\d{1,12})(?![\d/.-])", row.description
    )
    return found[1] if found else ""


@lru_cache(maxsize=64)
def _payee_columns(names: tuple[str, ...]) -> list[str]:
    found = [name for name in names if is_phrase(name.replace("_", " "), "counterparty")]
    return sorted(found, key=lambda name: name != PAYEE)


@lru_cache(maxsize=1 << 14)
def _plain(text: str) -> str:
    return normal(text).casefold().translate(_QUOTES)
