"""Work out the template that the user's pointing and answers give, and how the file would be read by it."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, lru_cache
from typing import NamedTuple, get_args

from ...document import Document
from ...errors import InputError, ProofsumError
from ...extraction import conclude_all, parse_all
from ...judgement.pointing import pin_at
from ...judgement.questions import Answers, Question, Topic
from ...judgement.sheet import Sheet
from ...judging import sheet_of
from ...layout.lines import text_of
from ...learning.answers import with_answers
from ...learning.drafts import Draft
from ...learning.revising import contradicts, redraft, revisions, said_so_far
from ...learning.series import difference, find_relatives, name_for
from ...learning.teaching import Learned
from ...pipeline import Reading, arrange_pages, identifying_text, lines_of, rules_finder
from ...splitting.division import Stretch
from ...templating.build import Json, build
from ...templating.library import TemplateFile
from ...templating.model import Template
from ...templating.pins import REPEATED_ROLES, ROW_ROLES, Pin, PinRole
from ..tasks import FileTask, stretches_of
from .changes import Change

CHOICES: dict[Topic, tuple[str, ...]] = {
    "kind": ("statement", "invoice"),
    "signs": ("holder", "card"),
    "dates": ("day-first", "month-first"),
    "booking_date": ("first", "second"),
    "calendar": ("gregorian", "buddhist", "japanese"),
}
_TYPED: tuple[Topic, ...] = ("currency", "year", "supplier")
_UNMARKED = "Nothing tells this series from others. Point at the name of the bank or the supplier, or type it."
_BETWEEN_NAMES = re.compile(r"[·|•]|:\s")


class Proposal(NamedTuple):
    """This is how the file would be read. It has no template to save if `obstacle` says why."""

    stretches: Sequence[Stretch]
    """These are the whole file's."""
    own: Sequence[Stretch]
    """These are the ones on the pages that are being taught."""
    learned: Learned | None = None
    draft: Draft | None = None
    obstacle: str = ""


class Series:
    """This is one stretch of a file, with the template that reads it so far, if there is one."""

    def __init__(self, task: FileTask, index: int, locale: str | None) -> None:
        self._task, self.stretches = task, stretches_of(task)
        self.index = min(max(index, 0), len(self.stretches) - 1)
        self.stretch = self.stretches[self.index]
        self.lines = lines_of(self.stretch.pages)
        self._rules_on = rules_finder(task.source, task.options)
        self.origin, self.template = self._known()
        self.said = Answers(locale)
        """This is what the saved template keeps of the user's words."""
        if self.origin and self.template:
            self.said = said_so_far(self.template, self.origin.template, self.said)
        self.propose = lru_cache(maxsize=8)(self._propose)
        self._sheet = lru_cache(maxsize=2)(self._sheet_under)

    @cached_property
    def documents(self) -> list[Document]:
        """Return the stretch's documents as the saved template reads them, with no correction."""
        return conclude_all(self._task.source, parse_all([self.stretch]))

    def sheet(self, answers: Answers, with_pins: bool = False) -> Sheet:
        return self._sheet(Answers(answers.locale, currency=answers.currency, pins=answers.pins * with_pins))

    def changed(self, answers: Answers, change: Change) -> Answers:
        """Return the answers after a change. Raises ProofsumError if it cannot be made."""
        if change.action == "unpoint":
            return replace(answers, pins=tuple(pin for pin in answers.pins if key_of_pin(pin) != change.key))
        if change.action == "answer":
            return _answered(answers, change.key, change.text)
        if change.key == "supplier":
            return replace(answers, supplier=self._name_at(*change.place))
        if not (role := next((each for each in get_args(PinRole) if each == change.key), None)):
            raise ProofsumError(f"there is no role {change.key!r}.")
        pin = pin_at(self.sheet(answers), role, *change.place)
        answers = _answered(answers, "kind", pin.kind) if pin.kind else answers
        return replace(answers, pins=(*(each for each in answers.pins if not _gives_way(each, pin)), pin))

    def trial(self, answers: Answers) -> list[Document]:
        """Return what the pages would give under these answers, without the work of a whole proposal."""
        with suppress(ProofsumError):
            return conclude_all(self._task.source, parse_all([self._reading(self._draft(answers).template)]))
        return []

    def _known(self) -> tuple[TemplateFile | None, Template | None]:
        """Return the series' template file and its layout. Another supplier's, which only shares that, is none."""
        text, library = identifying_text(self.lines), self._task.templates
        if isinstance(self.stretch, Reading) and (file := library.files.get(self.stretch.template.name)):
            is_own = not file.misfit(text) and file.template.kind != "table"
            return (file, self.stretch.stored or self.stretch.template) if is_own else (None, None)
        return None, None

    def _sheet_under(self, answers: Answers) -> Sheet:
        return sheet_of(self.lines, answers)

    def _name_at(self, page: int, x: float, y: float) -> str:
        lines = (
            line for each in self.lines for line in each if line.page.number == page and line.top <= y <= line.bottom
        )
        for phrase in (phrase for line in lines for phrase in line.phrases if phrase[0].x0 <= x <= phrase[-1].x1):
            before = text_of(word for word in phrase if word.x1 < x)
            return _BETWEEN_NAMES.split(text_of(phrase))[len(_BETWEEN_NAMES.findall(f"{before} "))].strip(" ,:")
        raise ProofsumError("no name is printed there. Point at another word, or type the name.")

    def _draft(self, answers: Answers) -> Draft:
        return redraft(self.lines, answers, self._rules_on, self.template, self.documents)

    def _reading(self, template: Json) -> Reading:
        task = self._task
        return arrange_pages(task.source, task.options, self.stretch.pages, self.lines, build("draft", template))

    def _propose(self, answers: Answers) -> Proposal:
        try:
            draft = self._draft(answers)
        except InputError:
            others = [each for each in self.stretches if each is not self.stretch]
            return Proposal(others, (), obstacle="No rows were found. Click a row's amount, and say that it is one.")
        for name, origin in self._homes(draft, answers):
            *keeping, alone = revisions(origin.data, draft.template, answers) if origin else [draft.template]
            if proposal := self._tried(Learned(name, alone, origin), draft):
                wider = (self._tried(Learned(name, each, origin), draft) for each in keeping if each != alone)
                return next((each for each in wider if each and _outline(each) == _outline(proposal)), proposal)
        reading = self._reading(draft.template)
        stretches = [reading if each is self.stretch else each for each in self.stretches]
        return Proposal(stretches, [reading], None, draft, _UNMARKED)

    def _homes(self, draft: Draft, answers: Answers) -> Iterator[tuple[str, TemplateFile | None]]:
        """Yield the names that the template could have, each with the file that has it now."""
        library = self._task.templates
        new_name = name_for(draft.template, draft.publisher, library.files)
        if self.origin:
            # A publisher's other account, in another currency or with other signs, is a series of its own.
            if contradicts(self.origin.data, answers) and not all(each.reconciled for each in self.documents):
                yield new_name, None
            yield self.origin.name, self.origin
            return
        for file in find_relatives(library, identifying_text(self.lines)):
            if not difference(file.data, draft.template) and not contradicts(file.data, answers):
                yield file.name, file
        yield new_name, None

    def _tried(self, learned: Learned, draft: Draft) -> Proposal | None:
        """Return the proposal, if the template would be chosen for these pages once it is saved."""
        stretches = stretches_of(replace(self._task, trial=(learned.name, json.dumps(learned.template))))
        pages = {page.number for page in self.stretch.pages}
        readings = (each for each in stretches if isinstance(each, Reading) and each.template.name == learned.name)
        own = [each for each in readings if not pages.isdisjoint(page.number for page in each.pages)]
        return Proposal(stretches, own, learned, draft) if own else None


def key_of_pin(pin: Pin) -> str:
    return json.dumps(pin.as_json())


def open_question(proposal: Proposal, adds_up: bool) -> Question | None:
    """No answer would mend a reading that does not add up, so its questions wait."""
    draft = proposal.draft
    return next(iter(draft.questions), None) if draft and (draft.is_proved or adds_up) else None


def _answered(answers: Answers, topic: str, text: str) -> Answers:
    known = next((each for each in (*CHOICES, *_TYPED) if each == topic), None)
    if known is None or (known in CHOICES and text not in CHOICES[known]):
        raise ProofsumError(f"{text!r} is no answer to that question.")
    if known == "kind" and answers.kind not in (None, text):
        pins = tuple(pin for pin in answers.pins if pin.kind is None)
        answers = replace(answers, pins=pins, signs=None, booking_date=None)
    said = " ".join(text.split())
    return with_answers(answers, {known: said}) if said else replace(answers, **{known: None})  # type: ignore[arg-type]


def _gives_way(earlier: Pin, later: Pin) -> bool:
    """Return whether a pin is replaced by another: by one for the same single role, or by one on the same thing."""
    if earlier.role == later.role and later.role not in REPEATED_ROLES:
        return True
    if earlier.role in ROW_ROLES and later.role in ROW_ROLES:
        is_alike = "row" in (earlier.role, later.role) or (earlier.sign, earlier.title) == (later.sign, later.title)
        return is_alike and (earlier.x[1], earlier.begins, earlier.right_of) == (
            later.x[1],
            later.begins,
            later.right_of,
        )
    return replace(earlier, role=later.role) == later


def _outline(proposal: Proposal) -> object:
    return [(dict(record.fields), [row.values for row in record.rows]) for *_, record in parse_all(proposal.own)]
