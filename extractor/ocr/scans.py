"""The pipeline's way through a file with scanned pages."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..errors import InputError
from ..layout.lines import Line, group_lines
from ..reading.page import Page
from ..reading.source import Source
from ..template.model import Template

if TYPE_CHECKING:
    from ..pipeline import Options, Reading


def read(source: Source, options: "Options", pages: Sequence[Page]) -> list[Page]:
    if scans := [str(page.number) for page in pages if page.method == "scan"]:
        raise InputError(f"page {', '.join(scans)} is a scan, with no usable text. Download the text original.")
    return list(pages)


def lay_out(
    source: Source,
    options: "Options",
    pages: Sequence[Page],
    named: Template | None,
    choose: Callable[[Sequence[Sequence[Line]]], Template],
    arrange: Callable[[Sequence[Page], Sequence[Sequence[Line]], Template], "Reading"],
) -> "Reading":
    pages = read(source, options, pages)
    lines = [group_lines(page) for page in pages]
    return arrange(pages, lines, choose(lines))
