"""Read one file into a dump."""

from collections.abc import Sequence
from contextlib import nullcontext
from dataclasses import replace

from ..errors import InputError
from ..layout.lines import group_lines
from ..pipeline import Options, read_scans, read_without_ocr
from ..reading.page import Page
from ..reading.pdf import Pdf, open_pdf
from ..reading.shapes import read_shapes
from ..reading.source import Source, file_type
from . import office
from .bullets import with_bullets
from .fonts import read_slanted, read_styles, without_drawn_symbols
from .margins import find_margins
from .metadata import read_metadata
from .model import Dump
from .structure import structure
from .styled_page import StyledPage, printed_words, styled_scan


def read_dump(source: Source, options: Options, wanted: Sequence[slice] = (), keep_headers: bool = False) -> Dump:
    """Return the file's dump, or raise InputError. Each slice in `wanted` is a range of pages, with both ends."""
    kind = file_type(source.data)
    pages = read_without_ocr(source, replace(options, ocr="auto"))
    needs_ocr = [page.number for page in pages if page.method == "scan"]
    chosen = _with_ocr(source, options, _choose(pages, wanted))
    with open_pdf(source.data, options.passwords) if kind == "pdf" else nullcontext() as pdf:
        metadata = read_metadata(source, len(pages), pdf)
        if kind in ("docx", "xlsx"):
            cells = [block for page in chosen for block in office.cell_blocks(page)]
            return Dump(source.name, metadata, needs_ocr, office.STYLE, cells)
        styled_pages = [
            _styled_page(pdf, page) if pdf and page.method == "text" else styled_scan(page) for page in chosen
        ]
    # A running header is known by its other pages, chosen or not.
    every = {page.number: page for page in (*pages, *(styled.page for styled in styled_pages))}
    margins = dict(zip(every, find_margins([group_lines(page) for page in every.values()]), strict=True))
    body, blocks = structure(styled_pages, [margins[page.number] for page in chosen], keep_headers)
    return Dump(source.name, metadata, needs_ocr, body, blocks)


def _choose(pages: Sequence[Page], wanted: Sequence[slice]) -> Sequence[Page]:
    last = max((page.number for page in pages), default=0)
    if missing := [span.start for span in wanted if span.start > last]:
        raise InputError(f"there is no page {missing[0]}: the file has {last}. Change --pages.")
    return [
        page for page in pages if not wanted or any(span.start <= page.number <= (span.stop or last) for span in wanted)
    ]


def _with_ocr(source: Source, options: Options, pages: Sequence[Page]) -> Sequence[Page]:
    if options.ocr == "force":
        pages = [page if page.method == "cells" else replace(page, method="scan", words=()) for page in pages]
    if options.ocr == "never" or all(page.method != "scan" for page in pages):
        return pages
    return read_scans(source, options, pages)


def _styled_page(pdf: Pdf, page: Page) -> StyledPage:
    drawn = pdf.document[page.number - 1]
    crop, text_page = drawn.get_bbox(), drawn.get_textpage()
    rules, dots = read_shapes(drawn, crop, page.turn)
    page = replace(page, words=without_drawn_symbols(text_page, crop, page))
    page = replace(page, words=with_bullets(printed_words(page), dots))
    styled = StyledPage(page, read_styles(text_page, crop, page), rules, list(read_slanted(text_page, crop, page.turn)))
    text_page.close()
    drawn.close()
    return styled
