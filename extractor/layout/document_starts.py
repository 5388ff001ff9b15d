"""Find where a further account or invoice begins among lines that one template reads."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import pairwise

from ..templating.model import Field, Locator, Template
from ..validators.records import OCR_METHODS, Cell
from .entries import Entry
from .lines import Line

Places = Sequence[tuple[Locator, Cell]]

HEAD_FIELDS = {"statement": ("account", "opening_balance"), "invoice": ("number",), "table": ()}
"""A document prints these before its rows, so another value of one begins another document."""
FIGURES = {"statement": ("opening_balance", "closing_balance"), "invoice": ("total",), "table": ()}
"""Each document prints these for itself."""
COMMON_FIELDS = ("period_start", "period_end", "statement_date", "year")
"""The accounts of one statement may print these only once."""
ACCOUNT_DIGITS = 4
"""A word with this many digits and nothing else may be an account's number."""


def declared_starts(
    lines: Sequence[Line], template: Template, find: Callable[[Field, Sequence[Line]], Places]
) -> list[int]:
    """Return the index of the line at which each document begins by the template's `split`."""
    split = template.split
    starts = [at for at, line in enumerate(lines) if line.has(split.at)] if split else []
    if split and split.whole_pages:
        tops = {line.page.number: at for at, line in reversed(list(enumerate(lines)))}
        starts = sorted({tops[lines[at].page.number] for at in starts})
    if not (split and split.by):
        return starts
    field = next(field for field in template.fields if field.name == split.by)
    kept: list[int] = []
    current = None
    for start, end in pairwise([*starts, len(lines)]):
        value = next((cell.text for _, cell in find(field, lines[start:end])), current)
        if value != current or not kept:
            kept.append(start)
        current = value
    return kept


def found_starts(
    lines: Sequence[Line], template: Template, fields: Mapping[str, Places], entries: Sequence[Entry]
) -> list[int]:
    """Return the index of the line at which each document after the first begins, where no `split` says so.

    `fields` and `entries` come from reading the lines as one document. A further one begins where the account, the
    opening balance or the invoice's number changes after some rows, if it goes on to print its own figures.
    """
    heads, figures = HEAD_FIELDS[template.kind], FIGURES[template.kind]
    if not may_hold_several(template, fields):
        return []
    if any(field.sum for field in template.fields if field.name in figures):
        return []
    tops = {(line.page.number, word.top): at for at, line in enumerate(lines) for word in line.words}
    amounts = {field.name for field in template.fields if field.type == "amount"}
    marks = sorted(
        (tops[cell.page, cell.box[1]], name, _digits(cell))
        for name in {*heads, *amounts}
        for _, cell in fields.get(name, ())
        if (cell.page, cell.box[1]) in tops
    )
    with_money = (entry for entry in entries if entry.has_money)
    rows = sorted(at for one in with_money if (at := tops.get((one.line.page.number, one.line.top))) is not None)
    starts = [_start_before(lines, used, at) for used, at in _changes(marks, rows, heads)]
    values = [
        {name: value for at, name, value in reversed(marks) if start <= at < end}
        for start, end in pairwise([0, *starts, len(lines)])
    ]
    own = [name for name in figures if fields.get(name)]
    return [
        start
        for start, (before, after) in zip(starts, pairwise(values), strict=True)
        if own
        and all(name in after for name in own)
        and _is_another(before, after, (*heads, *figures), lines[start].page.method in OCR_METHODS)
    ]


def may_hold_several(template: Template, fields: Mapping[str, Places]) -> bool:
    """Return whether a field that each document prints before its rows has more than one value."""
    return any(len({_digits(cell) for _, cell in fields.get(name, ())}) > 1 for name in HEAD_FIELDS[template.kind])


def shares(field: Field, front: Sequence[Line]) -> bool:
    """Return whether a document that `found_starts` began takes this field from the one before, if it lacks it.

    It keeps the account only if no other number stands above its rows, as in a second currency's part of one account.
    """
    if field.name != "account":
        return field.name in COMMON_FIELDS
    words = (word.text.strip("#*:()xX•.").replace("-", "") for line in front for word in line.words)
    return not any(word.isdigit() and len(word) >= ACCOUNT_DIGITS for word in words)


def _changes(
    marks: Sequence[tuple[int, str, str]], rows: Sequence[int], heads: Sequence[str]
) -> Iterator[tuple[int, int]]:
    """Yield the last line that a document uses, and the line on which a value of its head changes."""
    seen: dict[str, str] = {}
    start = used = 0
    for at, name, value in marks:
        above = bisect_left(rows, at)
        last_row = rows[above - 1] if above else -1
        if seen.get(name, value) == value:
            seen[name] = value
            used = used if name in heads else at
        elif name in heads and last_row >= start:
            yield max(used, last_row), at
            seen, start = {name: value}, at + 1


def _start_before(lines: Sequence[Line], used: int, at: int) -> int:
    """Return the first line after `used` that is on the page of the line `at`."""
    while at - 1 > used and lines[at - 1].page is lines[at].page:
        at -= 1
    return at


def _is_another(before: Mapping[str, str], after: Mapping[str, str], names: Sequence[str], scanned: bool) -> bool:
    """Return whether the values are another document's. On a scan, one that differs may only be misread."""
    changed = {name for name in names if name in before and name in after and before[name] != after[name]}
    # A page may open on the balance with which the page before it closed.
    carried = before.get("closing_balance") == after.get("opening_balance") is not None and "account" not in changed
    return len(changed) > scanned and not carried


def _digits(cell: Cell) -> str:
    return "".join(filter(str.isdigit, cell.text))
