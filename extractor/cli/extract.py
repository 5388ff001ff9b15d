"""`proofsum extract`."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from ..batch.merged import MergedOutput
from ..errors import ProofsumError
from ..formats.registry import format_of, resolve_settings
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
      proofsum extract march.pdf april.pdf -t my-bank.json -f json
      proofsum extract clients/ -o books/ --report audit.json --quarantine held/
    """
    file, folder = _destination(output)
    settings = resolve_settings(settings, file)
    run = BatchRun(inputs, options, batch, folder)
    if learn:
        run.learn_on_the_way(locale)
    with run.running():
        notes = _write_per_input(run, folder, settings, batch.force) if folder else _write_merged(run, file, settings)
        if not settings.allow_unreconciled and (run.tally.statuses["failed"] or run.tally.statuses["unchecked"]):
            notes.append("Rows that are not reconciled were held back. --allow-unreconciled writes them, marked.")
        run.conclude(notes)


def _destination(output: str | None) -> tuple[Path | None, Path | None]:
    """Return the file or the folder that -o names. Both are None for standard output."""
    if output is None or output == "-":
        return None, None
    if not output:
        raise ProofsumError("-o is empty. Give a file, or a folder with / at its end.")
    is_folder = output.endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112 (Path can raise)
    return (None, Path(output)) if is_folder else (Path(output), None)


def _write_merged(run: BatchRun, file: Path | None, settings: Settings) -> list[str]:
    if not file and format_of(settings).binary and sys.stdout and sys.stdout.isatty():
        raise ProofsumError(f"{settings.format} cannot be shown on a terminal. Name a file with -o.")
    merged = MergedOutput(file, settings, run.tally, run.writer)
    for outcome, _ in run.outcomes(merged.output_errors):
        merged.add(outcome)
    return merged.finish()


def _write_per_input(run: BatchRun, folder: Path, settings: Settings, force: bool) -> list[str]:
    from ..batch.per_input import PerInputOutput

    output = PerInputOutput(folder, settings, run.tally, run.runner, run.writer, force)
    for outcome, numbers in run.outcomes(output.output_errors, output.recall):
        output.add(outcome, numbers)
    return output.finish()
