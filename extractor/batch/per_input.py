"""`-o DIR/` gives each input its own output, in a tree like that of the inputs, and skips what is already done."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePath

from ..books.overlaps import Cut
from ..books.statements import in_account, without_repeats
from ..document import BankAccount, Document
from ..errors import ProofsumError, TemplateError
from ..formats.destination import Writer, real_path
from ..formats.registry import books_of, format_of, keys_of_rows, prepare, render_parts
from ..formats.settings import CannotHoldError, Settings
from .audit import Audit
from .inputs import InputFile
from .job import Job, JobResult
from .manifest import ManifestEntry, identity_of
from .output_errors import OutputErrors, refusals
from .output_folder import KeptFile, OutputFolder
from .output_names import numbered, relative_paths, shortened
from .runner import Outcome, Runner
from .tally import Tally

_Parts = list[tuple[str, bytes]]
"""These are one input's files, each with the ending that follows the stem in its name."""
_LEFT_ALONE = "is from an earlier run, and was left alone"


class PerInputOutput:
    def __init__(
        self, folder: Path, settings: Settings, tally: Tally, runner: Runner, writer: Writer, force: bool
    ) -> None:
        self._settings, self._tally, self._runner = settings, tally, runner
        self._extension = format_of(settings).extension
        self._folder = OutputFolder(folder, self._extension, format_of(settings).file_type, writer, force)
        self._manifest = self._folder.manifest
        self._stems: dict[InputFile, PurePath] = {}
        self._claims: dict[str, InputFile] = {}
        self._delivered: dict[InputFile, tuple[range, Sequence[int] | None, str | None]] = {}
        """This has each input's numbers in the tally, the positions left out as copies, and its fingerprint."""
        self._rendered: tuple[Sequence[Document], _Parts] = (), []
        self._kept: dict[InputFile, list[KeptFile]] = {}
        self._notes: list[str] = []
        for item, path in relative_paths(runner.items).items():
            self._stems[item] = stem = self._choose_stem(item, path)
            writer.claim(folder / f"{stem}{self._extension}")
            writer.tidy(folder / stem.parent)

    def recall(self, item: InputFile, job: Job) -> JobResult | None:
        """Return an earlier run's result for the input, if nothing that it depends on has changed."""
        entry = self._manifest.load(self._stems[item])
        if not entry or not entry.fingerprint or entry.fingerprint != self._fingerprint(job, entry.audits):
            return None
        return JobResult((), entry.audits) if self._folder.is_intact(entry) else None

    def output_errors(self, outcome: Outcome) -> OutputErrors:
        """Render the input's files, and return what the format cannot hold. That must not stop the other inputs."""
        documents = outcome.result.documents
        parts, reason = self._render(documents)
        self._rendered = documents, parts
        return refusals(outcome.result, self._settings, reason)

    def add(self, outcome: Outcome, numbers: range) -> None:
        """Write an input's files, unless an earlier run has."""
        item, job, result = outcome
        if item not in self._stems or item in self._delivered:  # The same argument may be given twice.
            return
        entry = self._manifest.load(self._stems[item])
        if entry and not result.documents:
            self._delivered[item] = numbers, entry.copies, entry.fingerprint
            return
        copies, fingerprint = self._tally.copies(numbers), self._fingerprint(job, result.audits) if job else None
        if entry and entry.depends_on_others:  # It is likely to again, so it waits for the others.
            self._delivered[item] = numbers, None, fingerprint
            return
        self._deliver(item, result, copies, fingerprint)
        self._delivered[item] = numbers, copies, fingerprint

    def finish(self) -> list[str]:
        """Return what the user should know, and count the inputs that could not be written in the tally.

        Only now is it certain which documents and rows others have too, so the rare input that was written otherwise is
        done again.
        """
        register = self._tally.register
        for item, (numbers, written_without, fingerprint) in self._delivered.items():
            held_back = [at for at, number in enumerate(numbers) if number in register.held_back]
            left_out = sorted([*self._tally.copies(numbers), *held_back])
            cuts = {at: register.cuts[number] for at, number in enumerate(numbers) if number in register.cuts}
            if cuts or written_without is None or left_out != list(written_without):
                audits = [self._tally.audits[number] for number in numbers]
                result = JobResult((), audits) if len(left_out) == len(numbers) else self._runner.read(item)
                if [audit.entry.sha256 for audit in result.audits] != [audit.entry.sha256 for audit in audits]:
                    raise ProofsumError(f"{item.name} could not be read a second time. Run the command again.")
                documents = [_cut(each, cuts.get(at)) for at, each in enumerate(result.documents)]
                depends = bool(cuts or held_back)
                self._deliver(item, JobResult(documents, audits), left_out, None if depends else fingerprint, depends)
            if missing := [kept.message for kept in self._kept.get(item, ()) if not kept.up_to_date]:
                self._tally.mark_not_written(numbers, missing)
        return [*(kept.message for files in self._kept.values() for kept in files), *self._notes, *self._doubles()]

    def _doubles(self) -> Iterator[str]:
        """Yield a note for each output that an input got under another name, before it was moved or renamed."""
        names = {entry.sha256: entry.file for entry in self._tally.register.entries if entry.reconciled}
        for entry in self._manifest.other_than(self._stems.values()):
            if entry.input.sha256 and (name := names.get(entry.input.sha256)):
                for path in filter(os.path.exists, self._folder.paths_of(entry)):
                    yield f"{path} {_LEFT_ALONE}: it has the rows of {name} a second time."

    def _prepared(self, documents: Sequence[Document]) -> Sequence[Document]:
        return prepare(books_of(documents, self._settings), self._settings)

    def _render(self, documents: Sequence[Document]) -> tuple[_Parts, str | None]:
        """Return the documents' files, or none and the reason why the format cannot hold them."""
        try:
            return list(render_parts(self._prepared(documents), self._settings)), None
        except CannotHoldError as error:
            return [], str(error)

    def _deliver(
        self,
        item: InputFile,
        result: JobResult,
        copies: list[int],
        fingerprint: str | None,
        depends_on_others: bool = False,
    ) -> None:
        """Write the input's documents, other than the copies, and record that in the manifest."""
        stem = self._stems[item]
        documents = [document for position, document in enumerate(result.documents) if position not in copies]
        rendered, parts = self._rendered
        if copies or rendered is not result.documents:
            parts, _ = self._render(documents)
        files = {self._choose_name(item, ending): data for ending, data in parts}
        identity = identity_of(self._folder.path_to(item), result.audits)
        entry = ManifestEntry(
            identity, stem.as_posix(), self._extension, copies=copies, depends_on_others=depends_on_others
        )
        if all(audit.exit_status == 0 for audit in result.audits):
            entry = replace(entry, fingerprint=fingerprint, audits=result.audits)
        earlier = self._manifest.load(stem)
        existing = list(filter(os.path.exists, self._folder.paths_of(earlier))) if earlier else []
        is_copy = earlier and identity.is_same_input(earlier.input) and len(copies) == len(result.audits)
        if files or is_copy or not existing:
            self._kept[item] = self._folder.write(
                entry,
                files,
                keys_of_rows(self._prepared(documents) if self._settings.period else documents, self._settings),
            )
            left = [path for path in existing if path.name not in files and path.exists() and not self._kept[item]]
            self._notes += [f"{path} {_LEFT_ALONE}: it has been changed, or is another input's." for path in left]
        else:
            self._notes += [f"{path} {_LEFT_ALONE}: its input now gives no rows." for path in existing]

    def _choose_stem(self, item: InputFile, path: PurePath) -> PurePath:
        """Return `march`, or `march.pdf` or `march (2)` where another input has that, in this run or an earlier one."""
        names = chain([(path.stem, ""), (path.name, "")], ((path.stem, number) for number in numbered()))
        stems = (path.with_name(shortened(name, number + self._extension) + number) for name, number in names)
        return next(
            stem
            for stem in stems
            if not self._is_taken(stem, item) and self._claim(stem.with_name(stem.name + self._extension), item)
        )

    def _choose_name(self, item: InputFile, ending: str) -> str:
        """Return the name for one of the input's files, with a number in it if another input has that name."""
        stem = self._stems[item]
        names = (shortened(stem.name, number + ending) + number + ending for number in chain([""], numbered()))
        return next(name for name in names if self._claim(stem.with_name(name), item))

    def _is_taken(self, stem: PurePath, item: InputFile) -> bool:
        """Return whether an earlier run used the stem for another input, which is still there."""
        entry = self._manifest.load(stem)
        if not entry or entry.input.path == self._folder.path_to(item):
            return False
        earlier = real_path(self._folder.path) / entry.input.path
        return os.path.exists(earlier) or any(map(os.path.isfile, earlier.parents))  # noqa: PTH110 (It may be in a ZIP.)

    def _claim(self, name: PurePath, item: InputFile) -> bool:
        """Reserve a name for the input, and return whether it was free. Case is ignored, as on Windows and macOS."""
        return self._claims.setdefault(str(name).casefold(), item) == item

    def _fingerprint(self, job: Job, audits: Sequence[Audit]) -> str | None:
        """Return a hash of all that the outputs depend on. Of the templates, only those that were used count."""
        names = {audit.entry.template for audit in audits if audit.entry.template and not audit.entry.is_xml}
        try:
            templates = [self._runner.library.find(job.options.template or name).data for name in sorted(names)]
        except TemplateError:
            return None
        return hashlib.sha256(ascii((job.fingerprint, self._settings, templates)).encode()).hexdigest()


def _cut(statement: Document, cut: Cut | None) -> Document:
    if cut is None:
        return statement
    account = BankAccount(statement.template or "", "", statement.currency or "", statement.card)
    return without_repeats(in_account(statement, account), cut)
