"""An output for each input, in a folder that mirrors the inputs' tree and remembers what is done."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path, PurePath

from ..document import Document
from ..errors import ProofsumError, TemplateError
from ..formats.destination import Originals, make_folder, remove, write
from ..formats.registry import format_of, render_parts
from ..formats.settings import CannotHoldError, Settings
from .audit import Audit
from .inputs import InputFile
from .job import Job, JobResult
from .output_errors import OutputErrors, refusals
from .places import numbered, places
from .receipts import Receipt, Receipts
from .runner import Outcome, Runner
from .tally import Tally

_Parts = list[tuple[str, bytes]]


class Mirror:
    def __init__(self, folder: Path, settings: Settings, tally: Tally, runner: Runner, originals: Originals) -> None:
        self._folder, self._settings, self._tally, self._runner, self._originals = (
            folder,
            settings,
            tally,
            runner,
            originals,
        )
        self._extension = format_of(settings).extension
        make_folder(folder)
        self._receipts = Receipts(folder, self._extension)
        self._stems: dict[InputFile, PurePath] = {}
        self._claims: dict[str, InputFile] = {}
        self._delivered: dict[InputFile, tuple[range, list[int]]] = {}
        self._rendered: tuple[Sequence[Document], _Parts] = (), []
        self._stale: list[Path] = []
        """Outputs of earlier runs that were left alone, although their inputs now give no rows."""
        for item, place in places(runner.items).items():
            self._stems[item] = self._choose_stem(item, place)
            originals.protect(folder / f"{self._stems[item]}{self._extension}")

    def recall(self, item: InputFile, job: Job) -> JobResult | None:
        receipt = self._receipts.load(self._stems[item])
        if not receipt or not receipt.fingerprint or receipt.fingerprint != self._fingerprint(job, receipt.audits):
            return None
        paths = {self._beside(item, name): digest for name, digest in receipt.outputs.items()}
        return JobResult((), receipt.audits) if all(_digest(path) == digest for path, digest in paths.items()) else None

    def output_errors(self, outcome: Outcome) -> OutputErrors:
        """An input that its outputs cannot hold must not stop the others."""
        documents = outcome.result.documents
        parts, reason = self._render(documents)
        self._rendered = documents, parts
        return refusals(outcome.result, self._settings, reason)

    def add(self, outcome: Outcome, numbers: range) -> None:
        item, job, result = outcome
        if item not in self._stems or item in self._delivered:  # The same argument may be given twice.
            return
        receipt = self._receipts.load(self._stems[item])
        if result.documents or not receipt:
            copies = self._tally.copies(numbers)
            self._deliver(item, result, copies, self._fingerprint(job, result.audits) if job else None)
        else:
            copies = receipt.copies
        self._delivered[item] = numbers, copies

    def finish(self) -> list[str]:
        """Only now is it certain which documents are copies. The rare input that was written otherwise is redone.

        Returns what the user should know.
        """
        for item, (numbers, written_as) in self._delivered.items():
            if (copies := self._tally.copies(numbers)) != written_as:
                receipt = self._receipts.load(self._stems[item])
                audits = [self._tally.audits[number] for number in numbers]
                result = JobResult((), audits) if len(copies) == len(numbers) else self._runner.read(item)
                if [audit.entry.sha256 for audit in result.audits] != [audit.entry.sha256 for audit in audits]:
                    raise ProofsumError(f"{item.name} could not be read a second time. Run the command again.")
                self._deliver(item, replace(result, audits=audits), copies, receipt.fingerprint if receipt else None)
        left = "is from an earlier run, and was left alone"
        notes = [f"{path} {left}: its input now gives no rows." for path in self._stale]
        return notes + [f"{path} {left}: it has the rows of {name} a second time." for path, name in self._twins()]

    def _twins(self) -> Iterator[tuple[Path, str]]:
        """Outputs that an input got under another name, before it was moved or renamed."""
        names = {entry.sha256: entry.file for entry in self._tally.series.entries if entry.reconciled}
        for receipt in self._receipts.other_than(self._stems.values()):
            if receipt.audits and (name := names.get(receipt.audits[0].entry.sha256)):
                paths = ((self._folder / receipt.stem).with_name(output) for output in receipt.outputs)
                yield from ((path, name) for path in paths if path.exists())

    def _render(self, documents: Sequence[Document]) -> tuple[_Parts, str | None]:
        try:
            return list(render_parts(documents, self._settings)), None
        except CannotHoldError as error:
            return [], str(error)

    def _deliver(self, item: InputFile, result: JobResult, copies: list[int], fingerprint: str | None) -> None:
        stem = self._stems[item]
        earlier = receipt.outputs if (receipt := self._receipts.load(stem)) else {}
        documents = [document for position, document in enumerate(result.documents) if position not in copies]
        outputs = {}
        rendered, parts = self._rendered
        for ending, data in parts if rendered is result.documents and not copies else self._render(documents)[0]:
            names = (name + ending for name in chain([stem.name], numbered(stem.name)))
            name = next(name for name in names if self._claim(stem.with_name(name), item))
            self._originals.protect(path := self._beside(item, name))
            make_folder(path.parent)
            write(path, data)
            outputs[name] = hashlib.sha256(data).hexdigest()
        left_over = {self._beside(item, name): digest for name, digest in earlier.items() if name not in outputs}
        if outputs or len(copies) == len(result.audits):
            # They would put the same rows in the folder twice. One that the user has changed is no longer ours.
            for path in (path for path, digest in left_over.items() if _digest(path) == digest):
                self._originals.protect(path)
                remove(path)
        else:
            self._stale += filter(Path.exists, left_over)
            outputs = earlier
        done = all(audit.exit_status == 0 for audit in result.audits)
        fingerprint, audits = (fingerprint, result.audits) if done else (None, ())
        origin = self._origin(item)
        self._receipts.save(Receipt(origin, stem.as_posix(), self._extension, fingerprint, outputs, copies, audits))

    def _choose_stem(self, item: InputFile, place: PurePath) -> PurePath:
        """`march`, or where another input has that, in this run or an earlier one, `march.pdf` or `march (2)`."""
        stems = map(place.with_name, chain([place.stem, place.name], numbered(place.stem)))
        return next(
            stem
            for stem in stems
            if not self._is_anothers(stem, item) and self._claim(stem.with_name(stem.name + self._extension), item)
        )

    def _is_anothers(self, stem: PurePath, item: InputFile) -> bool:
        receipt = self._receipts.load(stem)
        if not receipt or receipt.input == self._origin(item):
            return False
        return os.path.exists(self._folder.resolve() / receipt.input)  # noqa: PTH110 (Path raises for a URL that is too long)

    def _claim(self, name: PurePath, item: InputFile) -> bool:
        """Without regard to case, as on Windows and macOS."""
        return self._claims.setdefault(str(name).casefold(), item) == item

    def _origin(self, item: InputFile) -> str:
        if not item.path:
            return item.name
        path, folder = item.path.resolve(), self._folder.resolve()
        return os.path.relpath(path, folder) if path.anchor == folder.anchor else str(path)

    def _fingerprint(self, job: Job, audits: Sequence[Audit]) -> str | None:
        """Only the template that was used counts, so that adding one does not redo an archive."""
        names = {audit.entry.template for audit in audits if audit.entry.template}
        try:
            templates = [self._runner.library.find(job.options.template or name).data for name in sorted(names)]
        except TemplateError:
            return None
        return hashlib.sha256(ascii((job.fingerprint, self._settings, templates)).encode()).hexdigest()

    def _beside(self, item: InputFile, name: str) -> Path:
        return self._folder / self._stems[item].with_name(name)


def _digest(path: Path) -> str | None:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None
