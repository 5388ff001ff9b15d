"""Small changes that may mend a draft. None of them drops a row or a check that could show a fault."""

import copy
import datetime
import re
from collections.abc import Callable, Iterator
from typing import Any

from ..layout.lines import text_of
from ..template.build import Json, as_list
from ..template.names import BALANCE_FIELDS
from ..validators.checks import UNREADABLE_CELLS, Check
from .labels import Wording
from .privacy import Privacy
from .study import Study
from .trial import NOT_READ, Trial, judge

MOST_TRIALS = 24
MOST_DAYS_OUTSIDE = 62
_SUMS = (Check.RUNNING_BALANCE, Check.CLOSING_BALANCE, Check.CARRIED_FIGURE)


def mended(study: Study, privacy: Privacy, trial: Trial) -> Trial:
    """Keep each change that leaves fewer faults. Words of the page go into the draft only if they lead to a proof."""
    tried, plain = [trial.draft], trial
    while not trial.proved and len(tried) < MOST_TRIALS:
        for draft in (draft for change in _CHANGES for draft in change(study, privacy, trial) if draft not in tried):
            tried.append(draft)
            other = judge(study, draft, trial.rows_wanted)
            if other.badness < trial.badness:
                plain = other if plain is trial and _labels(draft) == _labels(trial.draft) else plain
                trial = other
                break
        else:
            break
    return trial if trial.proved else plain


def _labels(draft: Json) -> set[str]:
    return {
        str(label)
        for table in draft["tables"].values()
        for key, labels in table.items()
        if key != "notes"
        for label in as_list(labels)
    }


def _changed(draft: Json, *path: str, to: Any) -> Json:
    draft = inner = copy.deepcopy(draft)
    for key in path[:-1]:
        inner = inner.setdefault(key, {})
    if to is None:
        inner.pop(path[-1], None)
    else:
        inner[path[-1]] = to
    return draft


def _in_tables(draft: Json, change: Callable[[Json], object]) -> Json:
    draft = copy.deepcopy(draft)
    for table in draft["tables"].values():
        if not table.get("ignore"):
            change(table)
    return draft


def _listing(draft: Json, key: str, label: Wording) -> Json:
    return _in_tables(draft, lambda table: table.update({key: [*as_list(table.get(key)), label]}))


def _wider_period(study: Study, privacy: Privacy, trial: Trial) -> Iterator[Json]:
    dating = dict(trial.draft.get("dating") or {})
    for record in trial.records if trial.failing(Check.DATES_IN_PERIOD) else ():
        dates = [row.date for row in record.rows if row.date]
        start, end = (
            record.fields.get("period_start"),
            record.fields.get("period_end") or record.fields.get("statement_date"),
        )
        if dates and isinstance(end, datetime.date):
            key, edge = ("days_before", start) if isinstance(start, datetime.date) else ("span_days", end)
            for name, days in ((key, (edge - min(dates)).days), ("days_after", (max(dates) - end).days)):
                if (
                    dating.get(name, 35 * (name == "span_days"))
                    < days
                    <= (366 if name == "span_days" else MOST_DAYS_OUTSIDE)
                ):
                    dating[name] = days + (31 if name == "span_days" else 5)
    if dating:
        yield _changed(trial.draft, "dating", to=dating)


def _other_order(study: Study, privacy: Privacy, trial: Trial) -> Iterator[Json]:
    if trial.failing(Check.RUNNING_BALANCE):
        yield _changed(trial.draft, "order", to=None if trial.draft.get("order") else "newest_first")


def _totals_as_balances(study: Study, privacy: Privacy, trial: Trial) -> Iterator[Json]:
    """What is headed as a total may be the balance so far, or the total of all that came before."""

    def moved(source: str, target: str) -> Callable[[Json], None]:
        def change(table: Json) -> None:
            labels = table.pop(source, [])
            if labels:
                table[target] = [*table.get(target, []), *labels]

        return change

    if trial.failing(Check.TABLE_TOTAL, Check.TABLE_SUBTOTAL):
        for source, target in (("subtotal", "carried"), ("total", "carried"), ("subtotal", "total")):
            yield _in_tables(trial.draft, moved(source, target))


def _unread_lines(study: Study, privacy: Privacy, trial: Trial) -> Iterator[Json]:
    """A line without an amount may be skipped or end the table. One with an amount must be checked as a figure."""
    faulty = {
        (finding.cell.page, round(finding.cell.box[1]))
        for finding in trial.faults
        if finding.cell and finding.check in NOT_READ
    }
    lines = [
        printed
        for printed in study.lines
        if any((printed.line.page.number, round(printed.line.top) + slip) in faulty for slip in (-1, 0, 1))
    ]
    with_notes = [_in_tables(trial.draft, lambda table: table.update(notes=True))] if trial.failing(*NOT_READ) else []
    if trial.draft["kind"] == "invoice":  # The next one's notes on its items will be others.
        yield from with_notes
    for printed in [printed for printed in lines if printed.texts and printed.tokens[0].kind == "text"][:3]:
        text = printed.texts[0].text
        meaning = study.meaning(text)
        if printed.amounts:
            if label := privacy.quote(text, fixed=True):
                keys = (
                    ("carried", "total", "end")
                    if trial.draft["kind"] == "statement"
                    else ("subtotal", "carried", "end")
                )
                yield from (_listing(trial.draft, key, label) for key in keys)
        elif label := privacy.quote(text):
            yield from (
                _listing(trial.draft, key, label)
                for key in (("skip", "end") if meaning.unknown < 3 else ("end", "skip"))
            )
    yield from with_notes


def _unlabelled_totals(study: Study, privacy: Privacy, trial: Trial) -> Iterator[Json]:
    """A last row with nothing but amounts may be a line of totals."""
    for record in trial.records[:1]:
        bare = [
            row
            for row in record.rows[-3:]
            if not any(map(str.isalpha, "".join(cell.text for cell in row.cells.values()))) and "date" not in row.cells
        ]
        for row in bare[:1] if len(record.rows) > 2 else ():
            figures = r"\S*\d[.,]\d\d"
            yield _listing(trial.draft, "total", {"regex": f"^(?={' '.join([figures] * len(row.cells))}$)"})


def _overprinted_foot(study: Study, privacy: Privacy, trial: Trial) -> Iterator[Json]:
    """What other pages print at the height of an unreadable row is their foot, and lies over this one."""
    for cell in [finding.cell for finding in trial.failing(*UNREADABLE_CELLS) if finding.cell][:1]:
        level = [printed for printed in study.lines if abs(printed.line.top - cell.box[1]) < printed.line.height]
        feet = [printed for printed in level if printed.line.page.number != cell.page and not printed.amounts]
        if len(feet) > 1 and len({re.sub(r"\d+", "", printed.line.text) for printed in feet}) == 1:
            texts = [text_of(phrase) for phrase in feet[0].line.phrases]
            labels = [
                {"regex": r"(?<!\S)" + re.sub(r"\d+", r"\\d+", re.escape(text)) + "$"}
                if re.search(r"\d", text)
                else privacy.quote(text, fixed=True)
                for text in texts
            ]
            if all(labels):
                yield _changed(trial.draft, "page", "erase", to=labels)


def _other_wrap(study: Study, privacy: Privacy, trial: Trial) -> Iterator[Json]:
    description = trial.draft["columns"].get("description")
    if description is not None and trial.failing(*NOT_READ):
        for wrap in (None, "above", "around"):
            yield _changed(trial.draft, "columns", "description", "wrap", to=wrap)


def _columns_as_text(study: Study, privacy: Privacy, trial: Trial) -> Iterator[Json]:
    """A column that no sum depends on is kept as printed if it does not read as its type."""
    columns = trial.draft["columns"]
    for name in ("other_date", "value_date", "quantity", "unit_price", "discount", "tax_rate"):
        unread = trial.failing(Check.UNREADABLE_CELL, Check.DOUBTFUL_READING)
        if name in columns and any(finding.column == name for finding in unread):
            renamed = {
                (f"printed_{key}" if key == name else key): ({**spec, "type": "text"} if key == name else spec)
                for key, spec in columns.items()
            }
            yield _changed(trial.draft, "columns", to=renamed)


def _partial_summary(study: Study, privacy: Privacy, trial: Trial) -> Iterator[Json]:
    """A summary may net refunds against purchases, or list fees apart. Any other difference is a fault."""
    gaps = [abs(finding.difference or 0) for finding in trial.failing(Check.MONEY_IN, Check.MONEY_OUT)]
    if not gaps or trial.failing(*_SUMS) or not set(BALANCE_FIELDS) <= set(trial.draft["fields"]):
        return
    rows = {(row.page, round(row.box[1])) for record in trial.records for row in record.rows}
    summary = [
        each for each in study.lines if not each.dates and (each.line.page.number, round(each.line.top)) not in rows
    ]
    listed = {
        token.size
        for each in summary
        if each.texts and study.meaning(each.texts[0].text).concepts
        for token in each.amounts
    }
    if (len(gaps) == 2 and gaps[0] == gaps[1]) or set(gaps) <= listed:
        yield _changed(_changed(trial.draft, "fields", "money_in", to=None), "fields", "money_out", to=None)


def _optional_fields(study: Study, privacy: Privacy, trial: Trial) -> Iterator[Json]:
    """A field that only some of the documents print."""
    for name, places in trial.draft["fields"].items():
        found = [name in record.fields for record in trial.records]
        if name not in (*BALANCE_FIELDS, "total", "period") and not all(found):
            first, *rest = as_list(places)
            yield _changed(
                trial.draft,
                "fields",
                name,
                to=[first | {"optional": True}, *rest] if any(found) or name != "account" else None,
            )


_CHANGES = (
    _wider_period,
    _optional_fields,
    _other_order,
    _totals_as_balances,
    _columns_as_text,
    _overprinted_foot,
    _unlabelled_totals,
    _unread_lines,
    _other_wrap,
    _partial_summary,
)
