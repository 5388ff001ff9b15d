"""The options that `extract` and `check` share: how a batch is run, and what is kept of it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from ..batch.inputs import MAX_DOWNLOAD
from ..batch.runner import TIMEOUT, RunLimits
from ..books.period import Period, read_period
from .flags import gathered
from .input_options import MaxDownload
from .options import Force


@dataclass(frozen=True, slots=True)
class BatchOptions:
    limits: RunLimits
    corrections: tuple[Path, ...]
    strict: bool
    period: Period | None
    report: Path | None
    quarantine: Path | None
    force: bool


def _option(flag: str, metavar: str, help: str, **bounds: Any) -> Any:
    return typer.Option(flag, metavar=metavar, help=help, show_default=False, **bounds)


def _gather(
    corrections: Annotated[
        list[Path] | None,
        _option("--corrections", "FILE", "Use this, not NAME.corrections.json beside its input. May be repeated."),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Exit 1 on a gap, an overlap, a duplicate or a like warning.")
    ] = False,
    period: Annotated[
        str | None,
        _option("--period", "PERIOD", "Only 2025, 2025-Q2, 2025-03 or 2025-04-06..2026-04-05, with its gaps."),
    ] = None,
    report: Annotated[
        Path | None, _option("--report", "FILE", "Write an audit report: JSON, or JUnit for a name in .xml.")
    ] = None,
    quarantine: Annotated[
        Path | None, _option("--quarantine", "DIR", "Copy here each file that did not reconcile, with its findings.")
    ] = None,
    force: Force = False,
    jobs: Annotated[
        int | None, _option("--jobs", "N", "Read this many files at once. By default, one for each core.", min=1)
    ] = None,
    timeout: Annotated[
        int | None, _option("--timeout", "SECONDS", f"Give up on a file after this long. {TIMEOUT} in a batch.", min=1)
    ] = None,
    scheduler: Annotated[str | None, _option("--scheduler", "ADDRESS", "Read the files on this Dask cluster.")] = None,
    max_download: MaxDownload = MAX_DOWNLOAD,
) -> BatchOptions:
    limits = RunLimits(jobs, timeout, scheduler, max_download)
    days = None if period is None else read_period(period)
    return BatchOptions(limits, tuple(corrections or ()), strict, days, report, quarantine, force)


with_batch_options = gathered("batch", _gather)
