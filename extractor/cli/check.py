"""`proofsum check`."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import typer

from ..batch.output_errors import OutputErrors
from ..batch.runner import Outcome
from ..document import NotReconciledError
from ..errors import InputError, ProofsumError
from ..formats.destination import Writer
from ..pipeline import Options
from .batch_options import BatchOptions, with_batch_options
from .input_options import Inputs
from .options import with_options
from .run import BatchRun


@with_options()
@with_batch_options
def check(
    options: Options,
    inputs: Inputs,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="List the checks that hold, too.")] = False,
    update: Annotated[
        bool,
        typer.Option("--update", help="Write the expected rows, fields and checks beside each file that reconciles."),
    ] = False,
    no_expected: Annotated[
        bool, typer.Option("--no-expected", help="Do not compare with what --update wrote.")
    ] = False,
    require_expected: Annotated[
        bool, typer.Option("--require-expected", help="Fail if a file has no NAME.csv, or a pinned file is gone.")
    ] = False,
    *,
    batch: BatchOptions,
) -> None:
    """Run the checks and write no rows. For CI.

    Where NAME.csv lies beside NAME.pdf, the rows must also be the ones in it. NAME.expected.json does the same for the
    fields and the checks.

    \b
    Examples:
      proofsum check statements/ --templates templates/ --strict --report junit.xml
      proofsum check march.pdf --verbose
    """
    if update and no_expected:
        raise ProofsumError("--update writes the files that --no-expected passes over. Give one of them.")
    if require_expected and no_expected:
        raise ProofsumError("--require-expected asks for the files that --no-expected passes over. Give one of them.")
    run = BatchRun(inputs, options, batch)
    expected = _ExpectedFiles(update, require_expected, run.writer)
    with run.running():
        for _ in run.outcomes((lambda outcome: {}) if no_expected else expected.output_errors, verbose=verbose):
            pass
        gone = [] if no_expected else expected.orphans(inputs)
        if gone and require_expected:
            run.tally.exit_status = max(run.tally.exit_status, NotReconciledError.exit_status)
        run.conclude(expected.notes(gone))


@dataclass
class _ExpectedFiles:
    """Compares each input's rows and fields with the files beside it, or with --update writes those."""

    update: bool
    required: bool
    writer: Writer
    seen: set[Path] = field(default_factory=set)
    folders: set[Path] = field(default_factory=set)
    written: list[Path] = field(default_factory=list)
    counts: Counter[bool] = field(default_factory=Counter)
    """This counts the comparisons by whether the rows agreed."""

    def output_errors(self, outcome: Outcome) -> OutputErrors:
        from ..batch import expected, expected_fields

        documents = outcome.result.documents
        if outcome.result.error:
            return {}
        if not outcome.item.path:
            return self._missing("expected rows can lie only beside a file on disk. Save it there.")
        self.folders.add(outcome.item.path.parent)
        path, fields = expected.beside(outcome.item.path), expected_fields.beside(outcome.item.path)
        # A scan and a download of one name share the files: the first writes them, and the second is held to them.
        may_write = self.update and path not in self.seen and all(document.reconciled for document in documents)
        try:
            if may_write:
                self.seen.add(path)
                has_new_rows = expected.update(path, documents, self.writer)
                if has_new_rows:
                    self.written.append(path)
                if expected_fields.update(fields, documents, self.writer):
                    self.written.append(fields)
                if has_new_rows:
                    return {}
            found = expected_fields.differences(fields, documents) if os.path.exists(fields) else []  # noqa: PTH110
            if os.path.exists(path):  # noqa: PTH110 (Path raises for a name that is too long)
                found = [*expected.differences(path, documents), *found]
            elif not found:
                return self._missing(f"there is no {path}. Write it with --update, and check its rows.")
            if found and not self.update and all(document.reconciled for document in documents):
                found.append("If what was read is right, --update makes it what is expected.")
        except InputError as error:
            found = [str(error)]
        self.counts[not found] += 1
        return {0: {"not as expected": found}} if found else {}

    def _missing(self, message: str) -> OutputErrors:
        return {0: {"no expected rows": [message]}} if self.required else {}

    def orphans(self, inputs: Sequence[str]) -> list[Path]:
        """Return the expected fields whose document is gone, beside the files that were read or under a folder."""
        from ..batch.expected_fields import SUFFIX, orphans

        under = (path.parent for name in inputs if os.path.isdir(name) for path in Path(name).rglob(f"*{SUFFIX}"))  # noqa: PTH112
        return [path for folder in sorted({*self.folders, *under}) for path in orphans(folder)]

    def notes(self, orphans: Sequence[Path]) -> list[str]:
        notes = [f"Wrote {path}." for path in self.written]
        notes += [f"{path} checks nothing: its document is gone. Put that back, or remove this." for path in orphans]
        if self.counts.total() > 1:
            notes.append(f"Expected rows: {self.counts[True]} of {self.counts.total()} files agree.")
        return notes
