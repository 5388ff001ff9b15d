"""Turn files of one series into its template, and check that template as `extract` will use it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..document import Document
from ..errors import InputError, OpenQuestionError, ProofsumError
from ..extraction import process
from ..judgement.habits import answers_of
from ..judgement.questions import Answers, Hints
from ..judging import sheet_of
from ..layout.lines import Line
from ..pipeline import Options, choose_template, error_document, identifying_text, lines_of, read, rules_finder
from ..reading.page import Page
from ..reading.source import Source
from ..templating.build import Json, build
from ..templating.library import Library, TemplateFile
from .answers import Ask, TypedHints, checked_hints, checked_pins, fit_hints, stop, with_answers
from .drafts import Draft, draft_of
from .series import difference, find_relatives, name_for, with_constants, with_layout
from .writing import tidied, written

STEPS = ("Reading", "Finding the sums in", "Checking")
Progress = Callable[[str, str], None]
"""Such a function is told when one of the steps begins, and for which file."""
_BY_NAME = "Learn it with -o NAME.json, and read it with -t NAME.json."
_KEPT_ANSWERS = ("kind", "signs", "currency", "calendar", "dates")


class ConflictError(ProofsumError):
    """The file adds up, but it can neither join the template that claims it nor be told from that one's files."""


@dataclass(frozen=True)
class Learned:
    name: str
    template: Json
    origin: TemplateFile | None = None
    """This saved template is the one that was extended, replaced, or found to need no change."""
    added: Json | None = None
    """This is the layout that was learned last, if any was."""
    conclusions: Mapping[str, str] = field(default_factory=dict)
    documents: Sequence[Document] = ()
    proved: bool = False
    """If this is true, the template reconciles all of the files, as far as they print figures to check."""

    @property
    def text(self) -> str:
        return written(self.template)

    @property
    def is_draft(self) -> bool:
        """Return whether the template reconciles none of the files."""
        return "draft" in self.template

    @property
    def is_unchanged(self) -> bool:
        return self.origin is not None and self.origin.data == self.template


@dataclass(frozen=True)
class Lesson:
    """A lesson is what the user says about the files, and whom to ask for the rest."""

    answers: Answers = field(default_factory=Answers)
    hints: TypedHints = field(default_factory=TypedHints)
    """These are about the first file."""
    ask: Ask = stop
    asks_for_blanks: bool = False
    """If this is true, an invoice's supplier and type are asked for where the page shows none, and not left blank."""


@dataclass(eq=False)
class _Input:
    source: Source
    options: Options
    read: Sequence[Page]
    is_part: bool = False
    """If this is true, the pages are one stretch of the file, and its other documents do not count."""
    hints: Hints = field(default_factory=Hints)
    last_read: tuple[str, Json, list[Document]] | None = None

    @cached_property
    def pages(self) -> list[list[Line]]:
        return lines_of(self.read)


def teach(
    sources: Sequence[tuple[Source, Options]],
    lesson: Lesson,
    library: Library | None = None,
    *,
    name: str | None = None,
    extending: TemplateFile | None = None,
    afresh: bool = False,
    only: Sequence[Page] = (),
    progress: Progress = lambda step, file: None,
) -> Learned:
    """Return the template for the files. The commands, the app and the Python API learn through this function alone.

    The template `extending`, or else the series' one in the library, gains a layout, or with `afresh` is replaced.
    Nothing is saved. With `only`, the template is learned from just those pages of the one file.
    Raises InputError for a file that cannot be read or has no table, OpenQuestionError, and ConflictError.
    """
    inputs = []
    for source, options in sources:
        progress(STEPS[0], source.name)
        with _naming(source):
            inputs.append(_Input(source, options, only or read(source, options), bool(only)))
    if any(lesson.hints):
        sheet = sheet_of(inputs[0].pages, lesson.answers)
        inputs[0].hints = checked_hints(lesson.hints, sheet, sources[0][0].name)
        lesson = replace(lesson, answers=replace(lesson.answers, pins=checked_pins(lesson.hints.points, sheet)))
    teacher = _Teacher(lesson, library, name, afresh, progress)
    teacher.series = _saved(extending) if extending else None
    left = []
    for each in inputs:
        # A later file may settle a question, or teach what a month without rows cannot.
        with suppress(OpenQuestionError, InputError):
            if len(inputs) > 1 and teacher.learn_from(each, stop):
                continue
        left.append(each)
    proved = all([teacher.learn_from(each, lesson.ask) for each in left])  # noqa: C419 (every file teaches)
    result = teacher.series or teacher.drafts[0]
    if teacher.answers.supplier or teacher.answers.type:
        result = _with_constants(result, teacher.answers, teacher.documents(inputs[0], result))
    documents = [document for each in inputs for document in teacher.documents(each, result)]
    return replace(result, documents=documents, proved=proved and are_proved(_own(documents)))


def _with_constants(learned: Learned, answers: Answers, documents: Sequence[Document]) -> Learned:
    """Keep the supplier's name and the type. Where one only fills a gap, a page that prints it wins."""
    if learned.template["kind"] != "invoice":
        raise ProofsumError("--supplier and --type are for invoices, and this is a statement. Leave them out.")
    claims = {claim.name: claim.value for each in documents for claim in each.claims if claim.source == "page"}
    if answers.type and claims.get("type", answers.type) != answers.type:
        raise ProofsumError(f"--type is {answers.type}, but the page's title says {claims['type']}. Leave it out.")
    is_printed = "supplier" in claims or answers.supplier in learned.template.get("identify", {}).get("all", ())
    said = {name: text for name, text in (("supplier", answers.supplier), ("type", answers.type)) if text}
    fields = {
        name: {"value": text} | ({} if name == "supplier" and is_printed else {"optional": True})
        for name, text in said.items()
    }
    template = with_constants(learned.template, fields)
    if learned.origin and template != learned.origin.data:
        template = _next_version(template, learned.origin)
    conclusions = {name.capitalize(): f"{text}, as you said" for name, text in said.items()}
    return replace(learned, template=template, conclusions={**learned.conclusions, **conclusions})


@contextmanager
def _naming(source: Source) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        error.args = (f"{source.name}: {error}",)
        raise


def _own(documents: Sequence[Document]) -> list[Document]:
    """Return the documents without those that stand for another publisher's pages."""
    return [document for document in documents if not (document.error and document.pages)]


def are_proved(documents: Sequence[Document]) -> bool:
    """A further section that prints no figure to check stays unchecked, and no template could do more for it."""
    further = (
        each.reconciled or (each.status == "unchecked" and "opening_balance" not in each.fields)
        for each in documents[1:]
    )
    return bool(documents) and documents[0].reconciled and all(further)


class _Teacher:
    def __init__(self, lesson: Lesson, library: Library | None, name: str | None, afresh: bool, progress: Progress):
        self.answers, self._library, self._name = lesson.answers, library, name
        self._asks_for_blanks = lesson.asks_for_blanks
        self._afresh, self._progress = afresh, progress
        self.series: Learned | None = None
        """This is the template as far as the files have proved it."""
        self.drafts: list[Learned] = []
        """These did not reconcile their own files."""

    def learn_from(self, file: _Input, ask: Ask) -> bool:
        """Make the series' template read this file too, and return whether it now does."""
        known = self.series or (None if self._afresh else self._chosen(file, self._library))
        if known and self._reads(file, known):
            self.series = known
            return True
        relatives = [self.series] if self.series else self._relatives(file)
        try:
            new = self._draft(file, ask, [] if self._afresh else relatives)
        except InputError:
            if self.series:
                return False
            raise
        if not self._reads(file, new):
            self.drafts.append(replace(new, template=tidied(new.template | {"draft": True})))
            return False
        relative = next((each for each in relatives if not difference(each.template, new.template)), None)
        if relative and (self.series or not self._afresh):
            self.series = self._extended(file, relative, new)
        elif self.series:
            raise _conflict(file, self.series, new)
        else:
            self.series = self._placed(file, new, relative)
        return True

    def documents(self, file: _Input, learned: Learned) -> list[Document]:
        """Return what `extract` makes of the file when the template is named."""
        template = {key: value for key, value in learned.template.items() if key != "draft"}
        if file.last_read is None or file.last_read[:2] != (learned.name, template):
            self._progress(STEPS[2], file.source.name)
            library = Library()
            try:
                options = replace(file.options, template=library.add(template, learned.name))
                # A scan is read again, because its second readings need the pictures.
                is_text = not file.is_part and all(page.method == "text" for page in file.read)
                documents = process(file.source, options, library, pages=file.read if is_text else None)
                numbers = {page.number for page in file.read}
                documents = [each for each in documents if not numbers.isdisjoint(each.pages)]
            except InputError as error:
                documents = [error_document(file.source.name, error, file.source)]
            file.last_read = learned.name, template, documents
        return file.last_read[2]

    def _reads(self, file: _Input, learned: Learned) -> bool:
        """Return whether the template reconciles the file, and agrees with all that the user has said."""
        template = build(learned.name, learned.added or learned.template)
        if not set(self.answers.pins) <= set(template.pins):
            return False
        kept = answers_of(template)
        pairs = ((getattr(self.answers, topic), getattr(kept, topic)) for topic in _KEPT_ANSWERS)
        if any(said and own and said != own and own != "year-first" for said, own in pairs):
            return False
        documents = _own(self.documents(file, learned))
        return are_proved(documents) and fit_hints(documents, file.hints)

    def _chosen(self, file: _Input, library: Library | None) -> Learned | None:
        """Return the template that `extract` takes for the file, if it takes one."""
        with suppress(InputError):
            if library:
                name = choose_template(file.pages, replace(file.options, template=None), library).name
                # Another supplier's template reads the same layout, but keeps none of this one's answers.
                return None if library.files[name].misfit(identifying_text(file.pages)) else _saved(library.files[name])
        return None

    def _relatives(self, file: _Input) -> list[Learned]:
        found = map(_saved, find_relatives(self._library, identifying_text(file.pages)) if self._library else ())
        return [each for each in found if self._afresh or self.answers.kind in (None, each.template["kind"])]

    def _draft(self, file: _Input, ask: Ask, relatives: Sequence[Learned]) -> Learned:
        """Return the file's own template. What the page leaves open is taken from its relatives', or else asked."""
        self._progress(STEPS[1], file.source.name)
        kept = [answers_of(build(each.name, each.template)) for each in relatives]
        while True:
            with _naming(file.source):
                answers = replace(self.answers, hints=file.hints)
                draft = draft_of(file.pages, answers, rules_finder(file.source, file.options))
            learned = self._named(draft)
            # No answer would mend a reading that does not add up.
            questions = [*draft.questions, *(draft.blanks if self._asks_for_blanks and not relatives else ())]
            if not questions or not (draft.is_proved or self._reads(file, learned)):
                return learned
            question = questions[0]
            said = {getattr(each, question.topic) for each in kept}
            answer = said.pop() if len(said) == 1 else None
            self.answers = with_answers(self.answers, {question.topic: answer or ask(question)})

    def _named(self, draft: Draft) -> Learned:
        name = self._name or name_for(draft.template, draft.publisher, self._library.files if self._library else ())
        return Learned(name, draft.template, added=draft.template, conclusions=draft.conclusions)

    def _extended(self, file: _Input, known: Learned, new: Learned) -> Learned:
        template = with_layout(known.template, new.template)
        template = _next_version(template, known.origin) if known.origin else template
        extended = replace(known, template=template, added=new.template, conclusions=new.conclusions)
        contradicted = known.added is None and all(each.reconciled for each in _own(self.documents(file, known)))
        if contradicted or not self._reads(file, extended):
            raise _conflict(file, known, new)
        return extended

    def _placed(self, file: _Input, new: Learned, relative: Learned | None) -> Learned:
        """Return the new template, once it is sure that `extract` will take it for the file among the saved ones."""
        if self._library is None:
            return new
        if not relative:
            chosen = self._chosen(file, self._library.including(new.name, new.template))
            if chosen and chosen.name == new.name:
                return new
            relative = self._chosen(file, self._library)
            if not relative:
                raise ConflictError(f"{file.source.name} adds up, but no words on it mark its series. {_BY_NAME}")
            if not self._afresh:
                raise _conflict(file, relative, new)
        assert relative.origin
        return replace(
            new, name=relative.name, origin=relative.origin, template=_next_version(new.template, relative.origin)
        )


def _saved(file: TemplateFile) -> Learned:
    return Learned(file.name, file.data, file)


def _next_version(template: Json, origin: TemplateFile) -> Json:
    return {"format": template["format"], "version": None} | template | {"version": origin.template.version + 1}


def _conflict(file: _Input, known: Learned, new: Learned) -> ConflictError:
    cause = difference(known.template, new.template)
    needs = f"{file.source.name} adds up, but it needs {cause or 'a different reading'}"
    if known.origin is None or known.added:
        return ConflictError(f"{needs}, so it cannot share a template with the other files. Learn it by itself.")
    return ConflictError(
        f"{needs}. Nothing on the page tells it from the files of the template {known.name}. If that template is wrong "
        f"or out of date, replace it: `proofsum learn` with --force. Or is this another account? {_BY_NAME}"
    )
