"""`proofsum extract`."""

import os
import sys
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal

import typer

from ..batch.merged import MergedOutput
from ..batch.per_account import PerAccountOutput
from ..batch.remarks import Remarks
from ..document import NotReconciledError
from ..errors import ProofsumError
from ..formats.registry import check_parts, format_of, resolve_settings
from ..formats.settings import Settings
from ..pipeline import Options
from .batch_options import BatchOptions, with_batch_options
from .export_options import with_export_options
from .input_options import Inputs
from .learn import LocaleOption
from .options import with_options
from .run import BatchRun


@with_options()
@with_batch_options
@with_export_options
def extract(
    options: Options,
    inputs: Inputs,
    output: Annotated[
        str | None,
        typer.Option("--output", "-o", metavar="FILE|DIR/", help="One file for all, or a folder with one for each."),
    ] = None,
    per: Annotated[
        Literal["file", "account"], typer.Option(help="With -o DIR/, write one file for each input or each account.")
    ] = "file",
    learn: Annotated[
        bool, typer.Option("--learn", help="Learn or extend a template for each input that needs it.")
    ] = False,
    locale: LocaleOption = None,
    *,
    settings: Settings,
    batch: BatchOptions,
) -> None:
    """Write the rows of every document that reconciles.

    \b
    Examples:
      proofsum extract march.pdf -o march.csv
      proofsum extract shoebox/ --learn --per account -f xero -o books/
      proofsum extract shoebox/ --learn --period 2025 -o books.xlsx
      proofsum extract clients/ -o books/ --report audit.json --quarantine held/
    """
    file, folder = _destination(output)
    is_for_folders = any(map(os.path.isdir, inputs))
    settings = resolve_settings(replace(settings, period=batch.period, is_for_folders=is_for_folders), file)
    if folder:
        check_parts(settings)
    if per == "account" and not folder:
        raise ProofsumError("--per account writes several files. Name a folder for them, as in -o books/.")
    run = BatchRun(inputs, options, batch, folder, settings.rules.path if settings.rules is not None else None)
    if learn:
        run.learn_on_the_way(locale)
    remarks = Remarks(settings)
    with run.running():
        if folder and per == "file":
            notes = _write_per_input(run, folder, settings, batch.force, remarks)
        else:
            notes = _write_at_the_end(run, _collector(run, file, folder, settings, batch.force), remarks)
        notes += remarks.notes(has_seen_all=not run.tally.skipped)
        if not settings.allow_unreconciled and (run.tally.statuses["failed"] or run.tally.statuses["unchecked"]):
            notes.append("Rows that are not reconciled were held back. --allow-unreconciled writes them, marked.")
        if run.tally.register.held_back or (remarks.found_only_other_kinds and not run.tally.skipped):
            run.tally.exit_status = max(run.tally.exit_status, NotReconciledError.exit_status)
        run.conclude(notes, by_account=per == "account")


def _destination(output: str | None) -> tuple[Path | None, Path | None]:
    """Return the file or the folder that -o names. Both are None for standard output."""
    if output is None or output == "-":
        return None, None
    if not output:
        raise ProofsumError("-o is empty. Give a file, or a folder with / at its end.")
    is_folder = output.endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112 (Path can raise)
    return (None, Path(output)) if is_folder else (Path(output), None)


def _collector(
    run: BatchRun, file: Path | None, folder: Path | None, settings: Settings, force: bool
) -> MergedOutput | PerAccountOutput:
    if folder:
        return PerAccountOutput(folder, settings, run.tally, run.writer, force)
    if not file and format_of(settings).binary and sys.stdout and sys.stdout.isatty():
        raise ProofsumError(f"{settings.format} cannot be shown on a terminal. Name a file with -o.")
    return MergedOutput(file, settings, run.tally, run.writer)


def _write_at_the_end(run: BatchRun, output: MergedOutput | PerAccountOutput, remarks: Remarks) -> list[str]:
    for outcome, _ in run.outcomes(output.output_errors):
        output.add(outcome)
        remarks.add(outcome.result.documents)
    return output.finish()


def _write_per_input(run: BatchRun, folder: Path, settings: Settings, force: bool, remarks: Remarks) -> list[str]:
    from ..batch.per_input import PerInputOutput

    output = PerInputOutput(folder, settings, run.tally, run.runner, run.writer, force)
    for outcome, numbers in run.outcomes(output.output_errors, output.recall):
        output.add(outcome, numbers)
        remarks.add(outcome.result.documents)
    return output.finish()
