"""Turn files of one series into its template, and check that template as `extract` will use it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from ..document import Document
from ..drafting.choice import draft_file
from ..drafting.example import File
from ..drafting.questions import Answers, Question, stop
from ..drafting.trial import without_blanks
from ..errors import InputError, OpenQuestionError, ProofsumError
from ..extraction import process
from ..pipeline import Options, choose_template, error_document, identifying_text, lines_of, read
from ..reading.page import Page
from ..reading.source import Source
from ..template.build import Json
from ..template.library import Library, TemplateFile
from . import hints
from .extending import Addition, extend
from .identity import find_publisher, identifying_labels, layout_labels
from .series import answers_in, difference, find_relatives, lacks_account, name_for
from .writing import tidied, written

STEPS = ("Reading", "Finding the sums in", "Checking")
Progress = Callable[[str, str], None]
"""Such a function is told when one of the steps begins, and for which file."""


class ConflictError(ProofsumError):
    """The file adds up, but it can neither join the template that claims it nor be told from that one's files."""


@dataclass(frozen=True)
class Learned:
    name: str
    template: Json
    origin: TemplateFile | None = None
    """This saved template is the one that was extended, replaced, or found to need no change."""
    additions: Sequence[Addition] = ()
    conclusions: Mapping[str, str] = field(default_factory=dict)
    documents: Sequence[Document] = ()
    proved: bool = False
    """If this is true, the template reconciles all of the files."""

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


@dataclass(eq=False)
class _Input:
    source: Source
    options: Options
    read: Sequence[Page]
    is_part: bool = False
    """If this is true, the pages are one stretch of the file, and its other documents do not count."""
    hints: Mapping[str, str] = field(default_factory=dict)
    last_read: tuple[str, Json, list[Document]] | None = None

    @cached_property
    def pages(self) -> File:
        return lines_of(self.read)


def teach(
    sources: Sequence[tuple[Source, Options]],
    answers: Answers,
    library: Library | None = None,
    *,
    name: str | None = None,
    afresh: bool = False,
    only: Sequence[Page] = (),
    progress: Progress = lambda step, file: None,
) -> Learned:
    """Return the template for the files. The commands and the Python API learn through this function alone.

    If the library has the series' template, that one is extended, or with `afresh` replaced. Nothing is saved.
    With `only`, the template is learned from just those pages of the one file.

    Raises InputError for a file that cannot be read or has no table, OpenQuestionError, and ConflictError.
    """
    inputs = []
    for source, options in sources:
        progress(STEPS[0], source.name)
        with _naming(source):
            inputs.append(_Input(source, options, only or read(source, options), bool(only)))
    inputs[0].hints = hints.checked_hints(answers.given, inputs[0].pages, inputs[0].source.name)
    teacher = _Teacher(answers, library, name, afresh, progress)
    left = []
    for each in inputs:
        # A later file may settle a question, or teach what a month without rows cannot.
        with suppress(OpenQuestionError, InputError):
            if len(inputs) > 1 and teacher.learn_from(each, stop):
                continue
        left.append(each)
    proved = all([teacher.learn_from(each, answers.ask) for each in left])  # noqa: C419 (every file teaches)
    result = teacher.series or teacher.drafts[0]
    if supplier := answers.given.get("--supplier", "").strip():
        result = _with_supplier(result, supplier, teacher.documents(inputs[0], result))
    documents = [document for each in inputs for document in teacher.documents(each, result)]
    return replace(result, documents=documents, proved=proved and all(each.reconciled for each in _own(documents)))


def _with_supplier(learned: Learned, name: str, documents: Sequence[Document]) -> Learned:
    """Let the template keep the supplier's name, and claim no other supplier's invoices by their layout alone.

    Where the user's name fills a gap, and corrects nothing, it gives way on an invoice that prints one.
    """
    template = dict(learned.template)
    if template["kind"] != "invoice":
        raise ProofsumError("--supplier is for invoices, and this is a statement. Leave it out.")
    is_printed = any(claim.name == "supplier" and claim.source == "page" for each in documents for claim in each.claims)
    template["fields"] = template.get("fields", {}) | {
        "supplier": without_blanks({"value": name, "optional": not is_printed})
    }
    if "identify" in template:
        template["identify"] = {key: labels for key, labels in template["identify"].items() if key != "layout"}
    if learned.origin and template != learned.origin.data:
        template = _next_version(template, learned.origin)
    return replace(learned, template=template, conclusions={**learned.conclusions, "Supplier": f"{name}, as you said"})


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


class _Teacher:
    def __init__(self, answers: Answers, library: Library | None, name: str | None, afresh: bool, progress: Progress):
        self._given = {option: value for option, value in answers.given.items() if option not in hints.OPTIONS}
        self._locale, self._library, self._name = answers.locale, library, name
        self._afresh, self._progress = afresh, progress
        self.series: Learned | None = None
        """This is the template as far as the files have proved it."""
        self.drafts: list[Learned] = []
        """These did not reconcile their own files."""

    def learn_from(self, file: _Input, ask: Callable[[Question], str]) -> bool:
        """Make the series' template read this file too, and return whether it now does."""
        known = self.series or (None if self._afresh else self._chosen(file, self._library))
        if known and self._reads(file, known) and not lacks_account(_own(self.documents(file, known)), known.origin):
            self.series = known
            return True
        relatives = [self.series] if self.series else self._relatives(file)
        try:
            new = self._draft(file, partial(self._answer, ask, [] if self._afresh else relatives))
        except InputError:
            if self.series:
                return False
            raise
        relative = next((each for each in relatives if not difference(each.template, new.template)), None)
        extended = self._extended(file, relative, new) if relative and (self.series or not self._afresh) else None
        if extended and self._reads(file, extended):
            self.series = extended
        elif known and self._reads(file, known):
            self.series = known
        elif not self._reads(file, new):
            self.drafts.append(replace(new, template=tidied(new.template | {"draft": True})))
            return False
        elif self.series or (relative and not self._afresh):
            raise _conflict(file, relatives[0] if self.series else relative or new, new)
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
        if any(self._given.get(option, own) != own for option, own in answers_in(learned.template).items()):
            return False
        documents = _own(self.documents(file, learned))
        has_rows = any(document.rows for document in documents) or self.series or learned.origin
        return (
            bool(has_rows and documents)
            and all(each.reconciled for each in documents)
            and hints.fit_hints(documents, file.hints)
        )

    def _chosen(self, file: _Input, library: Library | None) -> Learned | None:
        """Return the template that `extract` takes for the file, if it takes one."""
        with suppress(InputError):
            if library:
                name = choose_template(file.pages, replace(file.options, template=None), library).name
                return _saved(library.files[name])
        return None

    def _relatives(self, file: _Input) -> list[Learned]:
        found = map(_saved, find_relatives(self._library, file.pages) if self._library else ())
        return [each for each in found if self._afresh or self._given.get("--kind") in (None, each.template["kind"])]

    def _answer(self, ask: Callable[[Question], str], relatives: Sequence[Learned], question: Question) -> str:
        """Return the answer that the series' template keeps, or else the user's."""
        kept = {answers_in(each.template).get(question.option) for each in relatives}
        if len(kept) == 1 and (answer := kept.pop()):
            return answer
        return self._given.setdefault(question.option, ask(question))

    def _draft(self, file: _Input, ask: Callable[[Question], str]) -> Learned:
        self._progress(STEPS[1], file.source.name)
        with _naming(file.source):
            example, draft = draft_file(file.pages, Answers({**self._given, **file.hints}, self._locale, ask))
        kind = draft["kind"]
        publisher = find_publisher(file.pages, kind)
        text = identifying_text(file.pages)
        labels = identifying_labels(example, draft, publisher, text)
        layout = layout_labels(example, draft, text) if publisher in labels else []
        identify = labels and without_blanks({"all": labels, "layout": layout})
        keys = {"version": 1, "title": f"{publisher or 'Learned'} {kind}", "identify": identify}
        template = tidied(draft | keys)
        name = self._name or name_for(template, publisher, self._library.files if self._library else ())
        return Learned(name, template, conclusions=example.conclusions)

    def _extended(self, file: _Input, known: Learned, new: Learned) -> Learned | None:
        if not (found := extend(known.template, new.template, file.pages)):
            return None
        template, additions = found
        if additions and known.origin:
            template = _next_version(template, known.origin)
        return replace(known, template=template, additions=[*known.additions, *additions])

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
        return replace(relative, template=_next_version(new.template, relative.origin), conclusions=new.conclusions)


_BY_NAME = "Learn it with -o NAME.json, and read it with -t NAME.json."


def _saved(file: TemplateFile) -> Learned:
    return Learned(file.name, file.data, file)


def _next_version(template: Json, origin: TemplateFile) -> Json:
    return {"format": template["format"], "version": None} | template | {"version": origin.template.version + 1}


def _conflict(file: _Input, known: Learned, new: Learned) -> ConflictError:
    cause = difference(known.template, new.template)
    needs = f"{file.source.name} adds up, but it needs {cause or 'a different reading'}"
    if known.origin is None or known.additions:
        return ConflictError(f"{needs}, so it cannot share a template with the other files. Learn it by itself.")
    reason = "Nothing on the page tells it from the files of" if cause else "That cannot be added to"
    return ConflictError(
        f"{needs}. {reason} the template {known.name}. If that template is wrong or out of date, replace it: "
        f"`proofsum learn` with --force. Or is this another account? {_BY_NAME}"
    )
