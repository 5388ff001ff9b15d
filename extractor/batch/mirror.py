"""An output for each input, in a folder that mirrors the inputs' tree and remembers what is done."""

import hashlib
import json
import os
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import chain
from pathlib import Path, PurePath

from ..errors import ProofsumError, TemplateError
from ..export.destination import Originals, make_folder, remove, write
from ..export.formats import format_of, render_parts
from ..export.settings import Settings
from .audit import Audit, entry_of
from .inputs import Item
from .job import Job, Result
from .places import numbered, places
from .runner import Outcome, Runner
from .tally import Tally, complaints

FORMAT = 1
RECEIPTS = ".proofsum"


@dataclass(frozen=True, slots=True)
class Receipt:
    """What was written for one input. It is saved after the outputs, so an interrupted input is done again."""

    input: str
    """The file's path as seen from the output folder, or the URL."""
    fingerprint: str | None
    """Of all that the outputs depend on. None if the input is to be read again in any case."""
    outputs: dict[str, str]
    """The SHA-256 of each, by its name."""
    copies: list[int]
    audits: Sequence[Audit]
    format: int = FORMAT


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
        self._stems: dict[Item, PurePath] = {}
        self._claims: dict[str, Item] = {}
        self._delivered: dict[Item, tuple[range, list[int]]] = {}
        self.stale: list[Path] = []
        """Outputs of earlier runs that were left alone, although their inputs now give no rows."""
        for item, place in places(runner.items).items():
            self._stems[item] = self._choose_stem(item, place)
            originals.protect(folder / f"{self._stems[item]}{self._extension}")
        make_folder(folder / RECEIPTS)

    def recall(self, item: Item, job: Job) -> Result | None:
        receipt = self._load(self._stems[item])
        if not receipt or not receipt.fingerprint or receipt.fingerprint != self._fingerprint(job, receipt.audits):
            return None
        paths = {self._beside(item, name): digest for name, digest in receipt.outputs.items()}
        return Result((), receipt.audits) if all(_digest(path) == digest for path, digest in paths.items()) else None

    def add(self, outcome: Outcome, numbers: range) -> None:
        item, job, result = outcome
        if item not in self._stems or item in self._delivered:  # The same argument may be given twice.
            return
        receipt = self._load(self._stems[item])
        if result.documents or not receipt:
            copies = self._tally.copies(numbers)
            self._deliver(item, result, copies, self._fingerprint(job, result.audits) if job else None)
        else:
            copies = receipt.copies
        self._delivered[item] = numbers, copies

    def finish(self) -> None:
        """Only now is it certain which documents are copies. The rare input that was written otherwise is redone."""
        for item, (numbers, written_as) in self._delivered.items():
            if (copies := self._tally.copies(numbers)) != written_as:
                receipt = self._load(self._stems[item])
                audits = [self._tally.audits[number] for number in numbers]
                result = Result((), audits) if len(copies) == len(numbers) else self._runner.read(item)
                if [audit["sha256"] for audit in result.audits] != [audit["sha256"] for audit in audits]:
                    raise ProofsumError(f"{item.name} could not be read a second time. Run the command again.")
                self._deliver(item, replace(result, audits=audits), copies, receipt.fingerprint if receipt else None)

    def _deliver(self, item: Item, result: Result, copies: list[int], fingerprint: str | None) -> None:
        stem = self._stems[item]
        earlier = receipt.outputs if (receipt := self._load(stem)) else {}
        documents = [document for position, document in enumerate(result.documents) if position not in copies]
        outputs = {}
        for ending, data in render_parts(documents, self._settings):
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
            self.stale += filter(Path.exists, left_over)
            outputs = earlier
        done = all(audit["status"] == "reconciled" and not complaints(audit) for audit in result.audits)
        new = Receipt(self._origin(item), fingerprint if done else None, outputs, copies, result.audits if done else ())
        write(self._receipt_path(stem), json.dumps(asdict(new)).encode())

    def _choose_stem(self, item: Item, place: PurePath) -> PurePath:
        """`march`, or where another input has that, in this run or an earlier one, `march.pdf` or `march (2)`."""
        stems = map(place.with_name, chain([place.stem, place.name], numbered(place.stem)))
        return next(
            stem
            for stem in stems
            if not self._is_anothers(stem, item) and self._claim(stem.with_name(stem.name + self._extension), item)
        )

    def _is_anothers(self, stem: PurePath, item: Item) -> bool:
        receipt = self._load(stem)
        if not receipt or receipt.input == self._origin(item):
            return False
        return os.path.exists(self._folder.resolve() / receipt.input)  # noqa: PTH110 (Path raises for a URL that is too long)

    def _claim(self, name: PurePath, item: Item) -> bool:
        """Without regard to case, as on Windows and macOS."""
        return self._claims.setdefault(str(name).casefold(), item) == item

    def _origin(self, item: Item) -> str:
        if not item.path:
            return item.name
        path, folder = item.path.resolve(), self._folder.resolve()
        return os.path.relpath(path, folder) if path.anchor == folder.anchor else str(path)

    def _fingerprint(self, job: Job, audits: Sequence[Audit]) -> str | None:
        """Only the template that was used counts, so that adding one does not redo an archive."""
        names = {audit["template"]["name"] for audit in audits if audit["template"]}
        try:
            templates = [self._runner.library.find(job.options.template or name).data for name in sorted(names)]
        except TemplateError:
            return None
        return hashlib.sha256(ascii((job.fingerprint, self._settings, templates)).encode()).hexdigest()

    def _beside(self, item: Item, name: str) -> Path:
        return self._folder / self._stems[item].with_name(name)

    def _receipt_path(self, stem: PurePath) -> Path:
        key = hashlib.sha256(os.fsencode(f"{stem.as_posix()}{self._extension}".casefold())).hexdigest()[:32]
        return self._folder / RECEIPTS / f"{key}.json"

    def _load(self, stem: PurePath) -> Receipt | None:
        """A receipt that is missing, damaged or of another format only costs the work of doing the input again."""
        try:
            receipt = Receipt(**json.loads(self._receipt_path(stem).read_bytes()))
            _ = [entry_of(audit, 0) for audit in receipt.audits], [stem.with_name(name) for name in receipt.outputs]
        except (OSError, ValueError, TypeError, KeyError, AttributeError, ArithmeticError):
            return None
        return receipt if receipt.format == FORMAT else None


def _digest(path: Path) -> str | None:
    try:
        return hashlib.sha256(path.read_bytes()).hexdigest()
    except OSError:
        return None
