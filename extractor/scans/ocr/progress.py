"""Show a bar while a file's pages are read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath

Advance = Callable[[int, int], None]
"""This is called with the number of pages that are done, and the number of all pages."""


@contextmanager
def page_bar(name: str, shown: bool) -> Iterator[Advance]:
    if not shown:
        yield lambda done, total: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeElapsedColumn

    label = TextColumn("Reading the scan {task.description}", markup=False)
    columns = label, BarColumn(), MofNCompleteColumn(), TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("".join(filter(str.isprintable, PurePath(name).name)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
