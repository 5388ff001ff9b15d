"""Complete a template with the notation, the table and the rules that a judged statement shows."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from ..judgement.habits import notation_for
from ..layout.arrange import Layout
from ..templating.build import optional_field
from ..templating.labels import NO_LABEL
from ..templating.model import Table, Template
from ..templating.names import LEADING_COLUMNS
from ..validators.records import Rules
from .period import EARLY_DAYS, LATE_DAYS, USUAL_SPAN
from .roles import AccountRoles, Roles

JUDGED_FIELDS = (
    "period_start",
    "period_end",
    "statement_date",
    "opening_balance",
    "closing_balance",
    "money_in",
    "money_out",
)


def with_notation(template: Template, roles: Roles) -> Template:
    figures = [
        piece for own in roles.accounts for row in own.rows for piece in (row.figure, row.fee, row.balance) if piece
    ]
    for own in roles.accounts:
        figures += [each.figure for each in (own.account.opening, own.account.closing) if each]
        figures += [each.figure for each in (*own.account.totals, *own.explained.totals)]
        figures += [each.figure for each in own.explained.carried]
    dates = [piece for each in roles.dates.values() for piece in (each.date, each.second) if piece and piece.formats]
    formats = [
        *map(roles.reading.format_of, dates),
        *(form for own in roles.accounts if own.period for form in own.period.formats),
    ]
    known = template.notation if template.tables else None
    notation = notation_for(roles.sheet.style, figures, formats, roles.reading, roles.card, known)
    return replace(template, notation=notation, card=roles.card, languages=template.languages or roles.sheet.languages)


def with_tables(template: Template, roles: Roles, layouts: Sequence[Layout]) -> Template:
    """Return the template with the fields, tables and rules that the layouts were made with."""
    names = [
        name
        for name in ("account", *JUDGED_FIELDS)
        if any(layout.fields.get(name) for layout in layouts) or name.endswith("balance")
    ]
    own = [field for field in template.fields if field.name not in names and field.name not in JUDGED_FIELDS]
    used = {id(item.table): item.table for layout in layouts for item in layout.items if item.role is None}
    columns = {
        column.name: column
        for table in (*template.tables, *used.values())
        for column in table.columns
        if not column.ignore
    }
    found = {column.name: column for table in used.values() for column in table.columns}
    tables = [
        Table(name, tuple((found or columns).values()), NO_LABEL, NO_LABEL, NO_LABEL, {})
        for name in dict.fromkeys(table.name for table in used.values()) or ["rows"]
    ]
    first = roles.accounts[0]
    rules = replace(
        template.rules,
        columns=tuple(dict.fromkeys([*LEADING_COLUMNS["statement"], *columns])),
        newest_first=_is_newest_first(roles, first),
        trusts_oldest_row=all(each.account.is_proved for each in roles.accounts),
    )
    return replace(
        template,
        fields=(*(optional_field("statement", name) for name in names), *own),
        tables=tuple(tables),
        rules=_with_dating(rules, roles),
    )


def _is_newest_first(roles: Roles, own: AccountRoles) -> bool:
    if any(row.balance for row in own.rows) or own.explained.carried:
        return own.account.newest_first
    days = list(days_of(roles, own))
    steps = [(later > earlier) - (later < earlier) for earlier, later in pairwise(days)]
    return steps.count(-1) > 2 * steps.count(1) + 1


def days_of(roles: Roles, own: AccountRoles) -> Iterator[datetime.date]:
    for row in own.rows:
        piece = roles.dates[row].date
        printed = roles.reading.printed(piece) if piece and piece.formats else None
        if piece and (
            day := own.days.get(piece)
            or (printed and (own.period.place(printed) if own.period else roles.reading.date(piece)))
        ):
            yield day


def _with_dating(rules: Rules, roles: Roles) -> Rules:
    """Allow the rows as far outside their period as is usual, and no further."""
    before, after, span = rules.days_before, rules.days_after, rules.span_days
    for own in roles.accounts:
        days = list(days_of(roles, own))
        if own.period and days:
            start, end = own.period.start, own.period.end
            most_early = EARLY_DAYS[roles.card] if start else 0
            is_dated_in_full = roles.card and all(
                each.date and "Y" in "".join(each.date.formats) for each in roles.dates.values()
            )
            early = [
                (start - day).days for day in days if start and (is_dated_in_full or (start - day).days <= most_early)
            ]
            before = max([before, *early])
            after = max([after, *(late for day in days if (late := (day - end).days) <= LATE_DAYS)])
            span = span if start else max(span, USUAL_SPAN, *((end - day).days for day in days))
    return replace(rules, days_before=before, days_after=after, span_days=span)
