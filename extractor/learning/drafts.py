"""Read a file with an empty template, and write down the template that this reading shows."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..errors import InputError
from ..judgement.questions import Answers, Question
from ..judging import Pages, RulesOn, judge_afresh, sheet_of
from ..pipeline import identifying_text
from ..template.build import Json
from .identity2 import find_publisher, identify_by
from .notes import notes_on
from .writing import tidied


class Draft(NamedTuple):
    template: Json
    publisher: str | None
    is_proved: bool
    questions: Sequence[Question]
    conclusions: Mapping[str, str]


def draft_of(pages: Pages, answers: Answers, rules_on: RulesOn) -> Draft:
    """Return the file's template, whether or not the file adds up. Raises InputError if it has no rows."""
    judged = judge_afresh(sheet_of(pages, answers, rules_on), answers)
    if not judged.is_proved and not any(item.role is None for layout in judged.layouts for item in layout.items):
        raise InputError("found no table of dated rows with amounts to learn from. Learn from a month that has transactions.")
    notes, publisher = notes_on(judged, answers, pages), find_publisher(judged)
    identify = identify_by(judged, notes, publisher, identifying_text(pages))
    keys = {"version": 1, "title": f"{publisher or 'Learned'} {notes['kind']}", "identify": identify}
    return Draft(tidied(notes | keys), publisher, judged.is_proved, judged.questions, judged.reasons)
