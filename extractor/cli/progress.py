"""A bar that counts a batch's files or the steps of learning, on a terminal only."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress


class ProgressBar:
    def __init__(self, total: int) -> None:
        self._progress: Progress | None = None
        self._begun = 0
        if total > 1 and sys.stderr.isatty():
            from rich import console, progress

            self._progress = progress.Progress(
                progress.TextColumn("{task.description}", markup=False),
                progress.BarColumn(),
                progress.MofNCompleteColumn(),
                progress.TimeRemainingColumn(),
                console=console.Console(stderr=True),
                transient=True,
                redirect_stdout=False,
                redirect_stderr=False,
            )
            self._task = self._progress.add_task("Reading", total=total)

    def show(self) -> None:
        if self._progress:
            self._progress.start()

    def hide(self) -> None:
        if self._progress:
            self._progress.stop()

    def advance(self) -> None:
        if self._progress:
            self._progress.advance(self._task)

    def begin(self, step: str, file: str) -> None:
        """Name the step that begins, and count the one before it as done."""
        if self._progress:
            self._progress.update(self._task, description=f"{step} {file}", completed=self._begun)
            self._begun += 1

    @contextmanager
    def shown(self) -> Iterator[None]:
        self.show()
        try:
            yield
        finally:
            self.hide()

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """Hide the bar while the block prints or asks something."""
        was_shown = self._progress is not None and self._progress.live.is_started
        self.hide()
        try:
            yield
        finally:
            if was_shown:
                self.show()
