"""Read a very long file a batch of pages at a time, so that only its rows stay in memory."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from ..errors import InputError
from ..layout.arrange import Layout
from ..layout.batches import BatchArranger
from ..layout.document_starts import may_hold_several
from ..layout.lines import Line
from ..layout.packed_cells import PackedCells
from ..layout.rows import CellRow
from ..parsing.unbooked import names_unbooked
from ..pipeline import IDENTIFYING_PAGES, Options, Reading, lines_of
from ..reading.page import Page, Word
from ..reading.pdf import open_pdf, read_batches
from ..reading.source import Source, file_type
from ..templating.library import Library
from ..templating.model import Template
from ..validators.records import Cell
from .division import Stretch, divide, identify, other_documents, reconciles
from .starts import OpenDocument

LONG_PAGES, BATCH_PAGES = 500, 50
"""A file of more than the first number of pages is read in batches of the second."""


def read_long_file(source: Source, options: Options, library: Library) -> list[Stretch]:
    """Return the stretches of a long text PDF, without their rows' words, and none for any other file.

    Scans, and pending rows in one long statement, need a second look at the lines. At the first sign of one of those
    the work is dropped, and the caller reads the file whole.
    """
    if file_type(source.data) != "pdf" or options.ocr == "force":
        return []
    with open_pdf(source.data, options.passwords) as pdf:
        if len(pdf.document) <= LONG_PAGES or pdf.document.count_attachments():
            return []
        batches = partial(read_batches, pdf, BATCH_PAGES, options.reader)
        if reading := _read(map(_sharing_words, batches()), options, library):
            return [reading, *other_documents(source, options, library, reading)]
        try:
            return _read_merged(map(_sharing_words, batches()), partial(divide, source, options, library))
        except InputError:
            return []


def _read_merged(batches: Iterator[list[Page]], divided: Callable[[list[Page]], list[Stretch]]) -> list[Stretch]:
    """Divide the pages as they come, and let go of the words of all that stands before a sure end of a document."""
    done: list[Stretch] = []
    waiting: list[Page] = []
    tried = 0
    for batch in batches:
        if any(page.method != "text" for page in batch):
            return []
        waiting += batch
        if len(waiting) > 2 * tried:  # So that the pages of one long document are not divided again and again.
            finished = _before_a_sure_end(divided(waiting))
            done += (_packed(each) if isinstance(each, Reading) else each for each in finished)
            last = max((page.number for each in finished for page in each.pages), default=0)
            waiting = [page for page in waiting if page.number > last]
            tried = len(waiting)
    return [*done, *divided(waiting)]


def _before_a_sure_end(stretches: list[Stretch]) -> list[Stretch]:
    """A document surely ends where it reconciles, and the next page begins another that reconciles too."""
    for at in reversed(range(1, len(stretches) - 1)):
        pair = stretches[at - 1 : at + 1]
        is_apart = pair[0].pages[-1].number < pair[1].pages[0].number
        if is_apart and all(isinstance(each, Reading) and reconciles(each) for each in pair):
            return stretches[:at]
    return []


def _packed(reading: Reading) -> Reading:
    def packed(row: CellRow) -> CellRow:
        is_plain = all(cell == Cell(*cell[:3]) for cell in row.cells.values())
        return row._replace(cells=PackedCells(row.cells)) if is_plain else row

    bare = cells_alone(reading)
    return replace(bare, layouts=[replace(each, items=list(map(packed, each.items))) for each in bare.layouts])


def cells_alone(reading: Reading) -> Reading:
    """Return the reading without the words and lines of its rows, which are most of a long file's memory."""
    pages = {page.number: replace(page, words=()) for page in reading.pages}

    def detached(line: Line) -> Line:
        return replace(line, page=pages[line.page.number])

    layouts = [
        replace(
            layout,
            entries=[replace(entry, line=detached(entry.line)) for entry in layout.entries if entry.role == "header"],
            prose=list(map(detached, layout.prose)),
            front=list(map(detached, layout.front)),
            outside=(),
        )
        for layout in reading.layouts
    ]
    return replace(reading, pages=list(pages.values()), lines=(), layouts=layouts, as_written=None)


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
