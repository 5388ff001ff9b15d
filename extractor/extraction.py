"""One file to its documents: the pipeline, with second readings for a scan and with the user's corrections."""

from dataclasses import replace

from .corrections.model import Corrections
from .document import Document
from .layout.lines import Line
from .parsing.record import parse
from .pipeline import Options, Reading, arrange_pages, choose_template, conclude, lines_of, needs_ocr, read_without_ocr
from .reading.source import Source
from .template.library import Library


def process(
    source: Source, options: Options, library: Library | None = None, corrections: Corrections | None = None
) -> list[Document]:
    """Return each of the file's documents with its verdict.

    Raises InputError for a file that cannot be read or corrections that do not fit it, and TemplateError for a
    template that is invalid.
    """
    reading = lay_out(source, options, library or Library(options.folders))
    if corrections is None:
        reading = _cells_alone(reading)
    read = [(layout, parse(layout, reading.template)) for layout in reading.layouts]
    if corrections is None:
        return [conclude(source, reading, layout, record) for layout, record in read]
    from .corrections.apply import correct

    corrected = correct(corrections, source.sha256, reading.template, read)
    return [
        replace(conclude(source, reading, layout, record), corrections=made)
        for layout, (record, made) in zip(reading.layouts, corrected, strict=True)
    ]


def lay_out(source: Source, options: Options, library: Library) -> Reading:
    """Return the file's cells. A scan's come with their second readings made, and with the doubts that remain."""
    pages = read_without_ocr(source, options)
    if needs_ocr(pages, options):
        from .rereading.scans import best_reading

        return best_reading(source, options, library, pages)
    lines = lines_of(pages)
    return arrange_pages(source, options, pages, lines, choose_template(lines, options, library))


def _cells_alone(reading: Reading) -> Reading:
    """Return the reading without the words and lines of its rows, which are most of a long file's memory."""
    pages = {page.number: replace(page, words=()) for page in reading.pages}

    def detached(line: Line) -> Line:
        return line._replace(page=pages[line.page.number])

    layouts = [
        replace(
            layout,
            entries=[entry._replace(line=detached(entry.line)) for entry in layout.entries if entry.role == "header"],
            prose=list(map(detached, layout.prose)),
            front=list(map(detached, layout.front)),
        )
        for layout in reading.layouts
    ]
    return replace(reading, pages=list(pages.values()), lines=(), layouts=layouts)
