"""Read a very long statement a batch of pages at a time, so that only its rows stay in memory."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from ..layout.arrange import Layout
from ..layout.batches import BatchArranger
from ..layout.document_starts import may_hold_several
from ..parsing.unbooked import names_unbooked
from ..pipeline import IDENTIFYING_PAGES, Options, Reading, lines_of
from ..reading.page import Page, Word
from ..reading.pdf import open_pdf, read_batches
from ..reading.source import Source, file_type
from ..templating.library import Library
from ..templating.model import Template
from .division import Stretch, identify, other_documents
from .starts import OpenDocument

LONG_PAGES, BATCH_PAGES = 500, 50
"""A file of more than the first number of pages is read in batches of the second."""


def read_long_file(source: Source, options: Options, library: Library) -> list[Stretch]:
    """Return the stretches of a long text PDF that is one document, and none for any other file.

    Scans, several documents and pending rows need a second look at the lines. At the first sign of one of those the
    work is dropped, and the caller reads the file whole.
    """
    if file_type(source.data) != "pdf" or options.ocr == "force":
        return []
    with open_pdf(source.data, options.passwords) as pdf:
        if len(pdf.document) <= LONG_PAGES or pdf.document.count_attachments():
            return []
        reading = _read(map(_sharing_words, read_batches(pdf, BATCH_PAGES, options.reader)), options, library)
    return [reading, *other_documents(source, options, library, reading)] if reading else []


def _read(batches: Iterator[list[Page]], options: Options, library: Library) -> Reading | None:
    first = next(batches)
    head = [lines for lines in lines_of(first[: 2 * IDENTIFYING_PAGES]) if lines]
    template = identify(options, library, head, whole=False) if len(head) >= IDENTIFYING_PAGES else None
    if template is None or not _reads_in_one_pass(template):
        return None
    document, arranger = OpenDocument(head, 0, partial(identify, options, library)), BatchArranger(template)
    pages: list[Page] = []
    for batch in chain([first], batches):
        lines = lines_of(batch)
        later = (own for own in lines if own and own[0].page is not head[0][0].page)
        if any(page.method != "text" for page in batch) or any(document.start_on(own, 0) for own in later):
            return None
        arranger.add(lines)
        pages += batch
    layout = arranger.layout()
    return None if _needs_its_lines(layout, template) else Reading(pages, (), template, [layout])


def _sharing_words(pages: list[Page]) -> list[Page]:
    """Return the pages with one object for each word that recurs in the same place, as those of a running head do."""
    same = dict[Word, Word]().setdefault
    return [replace(page, words=list(map(same, page.words, page.words))) for page in pages]


def _reads_in_one_pass(template: Template) -> bool:
    """Return whether the template can read each page once, without knowing the pages that follow.

    An invoice may be read again with a variant of its template, and a table's pages may be counted from the end.
    """
    has_pages = any(table.pages for table in template.tables)
    return not (
        template.kind == "invoice"
        or template.split
        or template.grid
        or has_pages
        or template.judgement != "never"
        or template.other_layouts
    )


def _needs_its_lines(layout: Layout, template: Template) -> bool:
    """Return whether missing pages, further accounts or pending rows call for the lines that were dropped."""
    has_gaps = bool(layout.page_gaps or layout.open_gaps)
    return has_gaps or may_hold_several(template, layout.fields) or names_unbooked(layout, template)
