"""A bar that counts a batch's files, on a terminal only."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress


class ProgressBar:
    def __init__(self, total: int) -> None:
        self._progress: Progress | None = None
        if total > 1 and sys.stderr.isatty():
            from rich import console, progress

            self._progress = progress.Progress(
                "Reading",
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeRemainingColumn(),
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._task = self._progress.add_task("", total=total)

    def show(self) -> None:
        if self._progress:
            self._progress.start()

    def hide(self) -> None:
        if self._progress:
            self._progress.stop()

    def advance(self) -> None:
        if self._progress:
            self._progress.advance(self._task)

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Hide the bar while the block prints or asks something."""
        self.hide()
        yield
        self.show()
