"""Draft an invoice's template."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from ..template.build import Json
from ..vocabulary.meanings import Meaning
from . import identity
from .columns import columns_of
from .dates import Calendar, shape
from .items import Items, is_sum
from .labels import Labelled, above, closed, labelled_values, left_of
from .mending import mended
from .numbers import currency_of, number_format
from .privacy import Privacy
from .study import Study
from .sums import readings
from .tokens import Printed, Token
from .trial import Trial, judge, reads, same_text

MOST_READINGS = 16
_MORE_OF_NUMBER = r"(?: [/-] \S*\d\S*| \d+(?!\S))*"
"""As in 2025 / 17."""
_FOREIGN = ("order", "holder", "account", "tax", "reference", "due", "page", "period", "date")
"""A number or date with such a label is not the invoice's own."""


def learn_invoice(study: Study, privacy: Privacy, items: Items) -> tuple[Trial, str | None]:
    """The best trial, and the publisher's name."""
    rows = {printed.at for printed in items.rows}
    prose = [printed for printed in study.lines if printed.at not in rows]
    name = identity.publisher(study, privacy, prose, is_bank=False)
    last_row = max(printed.at for printed in items.rows if printed.file == items.rows[0].file)
    own = [printed for printed in prose if printed.file == items.rows[0].file]
    amounts = labelled_values(study, own, "money")
    tokens = items.amounts + [each.value for each in amounts if each.meaning.exact]
    footer = identity.footer(study, privacy, name, rows)
    draft: Json = {
        "format": 1,
        "kind": "invoice",
        "currency": currency_of(study, tokens, (token.text for printed in own for token in printed.texts)),
        "numbers": number_format(study, tokens, credits_negative=True, whole_numbers=items.whole_numbers),
        "page": {"footer": footer} if footer else None,
        "columns": columns_of(items.headers, "invoice"),
        "tables": {"rows": _table(study, privacy, items, amounts, last_row)},
    }
    draft = {key: value for key, value in draft.items() if value}
    fields = _number_and_dates(study, draft, own, items.headers[0][0].first)
    if (
        (place := fields.get("number"))
        and len(items.headers) > 1
        and len(set(reads(draft, "number", place, own)[0])) > 1
    ):
        draft["split"] = {"at": place.get("right_of") or place["below"], "whole_pages": True, "by": "number"}
    if place and study.meaning(title := place.get("right_of", "")).within("invoice"):
        # The next one may be a credit note.
        fields["number"] = place | {
            "right_of": list(dict.fromkeys([title, *study.vocabulary.expected("invoice_titles")]))
        }
    trials: list[Trial] = []
    for reading in islice([*readings(study, privacy, amounts, last_row)] or [{"fields": {}}], MOST_READINGS):
        trial = judge(study, draft | reading | {"fields": fields | reading["fields"]}, len(rows))
        if not trials:  # What mends the table holds for every reading.
            trial = mended(study, privacy, trial)
            draft |= {key: trial.draft[key] for key in ("columns", "tables")}
        trials.append(trial)
        if not trial.proved and (included := _included(study, items)):
            table = draft["tables"]["rows"]
            trial = judge(
                study,
                trial.draft | {"tables": {"rows": table | {"skip": [*table.get("skip", ()), *included]}}},
                len(rows),
            )
        if trial.proved:
            return trial, name
    return min(trials, key=lambda trial: trial.badness), name


def _table(study: Study, privacy: Privacy, items: Items, amounts: Sequence[Labelled], last_row: int) -> Json:
    carried = [each.label for each in items.sums if each.meaning.has("carried")]
    among = [each.label for each in items.sums if each.printed.at < last_row and each.label not in carried]
    following = [
        each for each in amounts if each.printed.at > last_row and each.label not in carried and each.meaning.entries
    ]
    # A label that also stands among the rows cannot end them.
    ends = [
        each for each in following if each.label not in among and each.meaning.unknown <= 1 and _ends_items(each, items)
    ][:2]
    labels = [each.label for each in ends]
    upto = ends[0].printed.at if ends else len(study.lines)
    between = [
        printed
        for printed in study.lines[last_row + 1 : upto]
        if printed.texts and not study.neighbour(printed, -1, 1.6)
    ]
    if any(printed.amounts for printed in study.lines[last_row + 1 : upto]) or not ends:
        labels += [
            label
            for printed in between
            if printed.tokens[0].text not in among and (label := privacy.quote(printed.tokens[0].text))
        ][:1]
    repeated = {each.label for each in following}
    table = {
        "carried": carried,
        "subtotal": [label for label in among if label not in repeated],
        "skip": [label for label in among if label in repeated],
        "end": [label for label in labels if label not in among and privacy.allows(label)],
    }
    return {key: list(dict.fromkeys(value)) for key, value in table.items() if value}


def _included(study: Study, items: Items) -> list[str]:
    """A line that begins "Incl." shows a part of the item above it."""
    firsts = (printed.texts[0].text.split()[0] for printed in items.rows if printed.texts)
    return list(dict.fromkeys(f"{word} ..." for word in firsts if study.meaning(word).within("gross")))


def _ends_items(each: Labelled, items: Items) -> bool:
    """A sum under the items stands where their amounts do, or in a grid. A note on an item does neither."""
    header, roles = items.headers[-1]
    return (
        each.direction == "below"
        or roles[header.column(each.printed.amounts[-1])] == "amount"
        or (is_sum(each.meaning) and len(each.printed.tokens) == 2)
    )


def _number_and_dates(study: Study, draft: Json, lines: Sequence[Printed], table: int) -> Json:
    """Also adds the formats of these dates to the draft."""
    fields: Json = {}
    number_line = None
    for _, place, text, printed in sorted(_numbers(study, lines), key=lambda found: found[0]):
        if (found := reads(draft, "number", place, lines)[0]) and found[0] == text:
            fields["number"], number_line = place, printed
            break
    dates = [each for each in labelled_values(study, lines, "date") if each.value.part("year")]
    calendar = Calendar(study, [token for printed in study.lines for token in printed.dates if token.part("year")])
    own = sorted(
        (
            each
            for each in dates
            if each.meaning.has("date") and each.meaning.within("date", "invoice", "statement", "deal")
        ),
        key=lambda each: not each.meaning.has("invoice"),
    )
    labelled = {each.value for each in dates if each.meaning.has(*_FOREIGN[:-2]) or each.meaning.unknown}
    bare = [
        token
        for printed in lines
        if printed.at < table
        for token in printed.dates
        if token.part("year") and token not in labelled
    ]
    beside_number = [
        token
        for token in (number_line.dates if number_line else ())
        if not any(each.value is token and each.meaning.has(*_FOREIGN[:-2]) for each in dates)
    ]
    choices: dict[str, list[tuple[Json, Token]]] = {
        "date": [
            *((each.place, each.value) for each in own if each.meaning.has("invoice") or each.printed is number_line),
            *((place, token) for token in beside_number[:1] for place in _after_number(fields["number"], token)),
            *((each.place | {"occurrence": 1}, each.value) for each in own),
            *(
                ({"match": shape(token), "occurrence": 1}, token)
                for token in bare
                if len({each.text for each in bare}) == 1
            ),
        ],
        "due_date": [
            (each.place | {"optional": True}, each.value)
            for each in dates
            if each.meaning.has("due") and each.meaning.within("due", "date", "payment", "invoice")
        ],
    }
    used: list[Token] = []
    for name, places in choices.items():
        for place, token in places:
            keys = {key: value for key, value in calendar.keys([*used, token]).items() if value}
            if (found := reads(draft | keys, name, place, lines)[0]) and same_text(found[0], token.text):
                fields[name] = place | ({"occurrence": 1} if len(set(found)) > 1 and name == "due_date" else {})
                used.append(token)
                draft |= keys
                break
    return fields


def _after_number(number: Json, date: Token) -> Iterator[Json]:
    """As in "Invoice no. 17 of 3 May 2025"."""
    if "right_of" in number:
        yield {"match": rf"{re.escape(number['right_of'])}.*?{shape(date)}".replace("\\ ", " "), "occurrence": 1}


def _numbers(study: Study, lines: Sequence[Printed]) -> Iterator[tuple[int, Json, str, Printed]]:
    """Each word with a digit that may be the invoice's number, with its rank and place."""
    for printed in lines:
        for token in printed.tokens:
            for match in re.finditer(rf"[^\s:#]*\d\S*{_MORE_OF_NUMBER}", token.text) if token.kind == "text" else ():
                before = token.text[: match.start()].strip(" :") or "".join(
                    each.text for each in left_of(study, printed, token)[-1:]
                )
                label = re.split(r"\S*\d\S*", before)[-1].strip(" :")
                pattern = (
                    {"pattern": rf"^\S+{_MORE_OF_NUMBER}"}
                    if token.text[match.end() :].strip() or not (token.alone or token is printed.tokens[-1])
                    else {}
                )
                if (rank := _rank(study.meaning(label), study.meaning(before), label)) is not None:
                    yield rank, {"right_of": label} | pattern, match[0], printed
                for each in above(study, printed, token) if match.start() == 0 else ():
                    if (rank := _rank(each.meaning, each.meaning, each.label)) is not None:
                        yield rank, {"below": closed(each.label)} | pattern, match[0], printed


def _rank(meaning: Meaning, context: Meaning, label: str) -> int | None:
    if meaning.has(*_FOREIGN, "total", "amount") or meaning.unknown > 1 or not label:
        return None
    if context.has("invoice"):
        return (
            (0 if meaning.has("number") or "#" in label else 2) + (not meaning.exact)
            if meaning.has("invoice", "number")
            else None
        )
    return 4 if meaning.within("number") or label == "#" else None
