"""The pipeline's way through a file with scanned pages."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from ..layout.lines import Line, group_lines
from ..reading.page import Page
from ..reading.source import Source
from ..template.model import Template
from .languages import tesseract_names
from .scanner import open_scanner

if TYPE_CHECKING:
    from ..pipeline import Options, Reading


def read(source: Source, options: "Options", pages: Sequence[Page]) -> list[Page]:
    if not (scans := [page for page in pages if page.method == "scan"]):
        return list(pages)
    with open_scanner(source, options) as scanner:
        done = {
            page.number: page for page in scanner.read(scans, tesseract_names((options.language or "en").split("+")))
        }
    return [done.get(page.number, page) for page in pages]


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
