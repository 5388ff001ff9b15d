"""Teach a series again: start from what its template keeps, and keep the layouts that read its other documents."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal

from ..document import Document
from ..errors import InputError
from ..judgement.habits import answers_of
from ..judgement.questions import Answers, Hints, Topic
from ..judging import Pages, RulesOn
from ..templating.build import Json, as_layout, build
from ..templating.labels import ELLIPSIS
from ..templating.model import Template
from ..templating.pins import Pin
from .answers import with_answers
from .drafts import Draft, draft_of
from .series import with_constants, with_layout
from .writing import tidied

_CONFIRMED: dict[Topic, str] = {"signs": "signs", "currency": "currency", "dates": "dates", "calendar": "dates"}
"""A template's `confirmed` has these names for the answers."""
_OF_EVERY_LAYOUT: tuple[Topic, ...] = ("kind", "signs", "currency", "dates", "calendar", "booking_date")


def said_so_far(template: Template, series: Template, answers: Answers) -> Answers:
    """Return the answers with all that the user has said of a series. `template` is the layout that was read with."""
    kept, layouts = answers_of(template), (series, *series.other_layouts)
    said = {topic: getattr(kept, topic) for topic, claim in _CONFIRMED.items() if claim in template.confirmed}
    named = (field for field in template.fields if field.name == "supplier" and not field.optional)
    supplier = next((locator.constant for field in named for locator in field.locators), None)
    skips = (each for table in template.tables for each in table.skip.wordings if template.judgement != "never")
    pins = [pin for layout in layouts for pin in layout.pins]
    pins += [Pin("no_row", each.removesuffix(ELLIPSIS)) for each in skips if isinstance(each, str)]
    return replace(
        with_answers(answers, {**said, "supplier": supplier}), kind=kept.kind, pins=tuple(dict.fromkeys(pins))
    )


def redraft(
    pages: Pages, answers: Answers, rules_on: RulesOn, template: Template | None, read: Sequence[Document]
) -> Draft:
    """Return the pages' own template. What they leave open is taken from the `template`, and from what that `read`."""
    kept = answers_of(template) if template else Answers()
    proved = [each for each in read if each.reconciled and each.kind == answers.kind]
    years = [row.date.year for each in proved for row in each.rows if row.date]
    kept = replace(kept, year=max(years, default=None))
    draft = _settled(pages, answers, rules_on, kept)
    if not draft.is_proved and len(proved) == 1:
        with suppress(InputError):
            hinted = _settled(pages, replace(answers, hints=_hints_of(proved[0].fields)), rules_on, kept)
            return hinted if hinted.is_proved else draft
    return draft


def _settled(pages: Pages, answers: Answers, rules_on: RulesOn, kept: Answers) -> Draft:
    draft = draft_of(pages, answers, rules_on)
    topics = [each.topic for each in draft.questions if getattr(kept, each.topic) and not getattr(answers, each.topic)]
    if not topics:
        return draft
    return _settled(pages, with_answers(answers, {topics[0]: getattr(kept, topics[0])}), rules_on, kept)


def _hints_of(fields: Mapping[str, object]) -> Hints:
    values = map(fields.get, ("opening_balance", "closing_balance", "total"))
    opening, closing, total = (abs(value) if isinstance(value, Decimal) else None for value in values)
    return Hints(opening, closing, total)


def contradicts(layout: Json, answers: Answers) -> bool:
    """Return whether a layout reads the series in another way than the user has said."""
    kept = answers_of(build("layout", layout))
    pairs = ((getattr(answers, topic), getattr(kept, topic)) for topic in _OF_EVERY_LAYOUT)
    is_other = any(said and own and own not in (said, "year-first") for said, own in pairs)
    return is_other or bool(answers.currency and not kept.currency)


def revisions(old: Json, new: Json, answers: Answers) -> Iterator[Json]:
    """Yield the templates that could take the old one's place, those first that keep the most of it.

    The old layouts stay behind the new one, without their pins, and read what it cannot. One that was written by hand
    stays in front if it can.
    """
    first = {key: value for key, value in old.items() if key != "layouts"}
    layouts = [first, *(as_layout(old, each) for each in old.get("layouts", ()))]
    new = tidied(new | {"version": old.get("version", 1) + 1} | _carried_over(old, new, answers))
    unpinned = ({key: value for key, value in each.items() if key != "pointed"} for each in layouts)
    kept = [each for each in unpinned if not contradicts(each, answers)]
    by_hand = [each | {"version": new["version"]} for each in kept if "judgement" not in each]
    learned = [each for each in kept if "judgement" in each]
    if answers.supplier and new["kind"] == "invoice":
        learned = [with_constants(each, {"supplier": {"value": answers.supplier}}) for each in learned]
    if by_hand:
        yield _joined([*by_hand, new, *learned])
    yield _joined([new, *by_hand, *learned])
    yield new


def _carried_over(old: Json, new: Json, answers: Answers) -> Json:
    if old["kind"] != new["kind"]:
        return {}
    fields = {name: spec for name, spec in old.get("fields", {}).items() if name == "type" and "value" in spec}
    years = {} if answers.year else old.get("years", {})
    title = new["title"] if answers.supplier else old.get("title", new["title"])
    return {"title": title, "fields": new.get("fields", {}) | fields, "years": years | new.get("years", {})}


def _joined(layouts: Sequence[Json]) -> Json:
    distinct = {repr(tidied(each | {"version": 0, "title": ""})): each for each in reversed(layouts)}
    template, *others = (each for each in layouts if any(each is other for other in distinct.values()))
    for layout in others:
        template = with_layout(template, layout)
    return template
