"""One file's way through the stages: bytes, words, lines, cells, typed rows, findings."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from .corrections.model import Corrections
from .document import Document
from .errors import InputError
from .layout.arrange import Layout, arrange
from .layout.lines import Line, group_lines
from .layout.payees import around_rows
from .parsing.record import parse
from .reading.page import Page
from .reading.pdf import Ocr, Reader, open_pdf, read_pages
from .reading.source import Source, file_type
from .template.library import Library, Text
from .template.model import Template
from .validators.invoice import tax_of
from .validators.proof import prove
from .validators.records import OCR_METHODS, Finding, Record

if TYPE_CHECKING:
    from PIL.Image import Image

IDENTIFYING_PAGES = 5
"""A template is identified by the text of the first pages, so a long file costs no more than a short one."""
_PARTS_OF_AMOUNT = ("debit", "credit", "sign")


@dataclass(frozen=True, slots=True)
class Options:
    """Plain data, so that it can be sent to another process."""

    template: str | os.PathLike[str] | None = None
    folders: tuple[str | os.PathLike[str], ...] = ()
    passwords: tuple[str, ...] = field(default=(), repr=False)
    reader: Reader = "pdfium"
    ocr: Ocr = "auto"
    language: str | None = None
    """What scans are written in, such as de or de+fr. By default, the template's language."""
    jobs: int | None = None
    """How many scanned pages may be read at once. By default, one for each core."""
    progress: bool = False
    """Show a bar on standard error while scans are read. Turn it off under a bar of your own."""


@dataclass(frozen=True, slots=True)
class Reading:
    """A file up to its cells: what `inspect` shows, and what the documents are parsed from."""

    pages: Sequence[Page]
    lines: Sequence[Sequence[Line]]
    template: Template
    layouts: Sequence[Layout]
    warnings: Sequence[Finding] = ()
    """About the file as a whole."""


def process(
    source: Source, options: Options, library: Library | None = None, corrections: Corrections | None = None
) -> list[Document]:
    """Raises InputError for a file that cannot be read or corrections that do not fit it.

    Raises TemplateError for a template that is invalid.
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


def error_document(name: str, error: InputError, source: Source | None = None) -> Document:
    return Document(file=name, status="error", error=str(error), sha256=source.sha256 if source else None)


def survey(source: Source, options: Options) -> list[Page]:
    """The pages without OCR. Those that need it have the method "scan" and no words."""
    kind = file_type(source.data)
    if kind == "image":
        from .reading import image

        return image.read_pages(source.data)
    if kind != "pdf":
        from .reading import office

        return (office.read_workbook if kind == "xlsx" else office.read_word_file)(source.data)
    with open_pdf(source.data, options.passwords) as pdf:
        pages = read_pages(pdf, options.reader)
    return [replace(page, method="scan", words=()) for page in pages] if options.ocr == "force" else pages


def read(source: Source, options: Options) -> list[Page]:
    """The pages, with a first reading of the scanned ones. Second readings need a template: see `lay_out`."""
    pages = survey(source, options)
    if not _needs_ocr(pages, options):
        return pages
    from .ocr import scans

    return scans.read(source, options, pages)


def picture(source: Source, options: Options, page: Page, dpi: float) -> "Image":
    """A page of a PDF or picture file, turned and levelled so that its words' boxes lie on it."""
    from .ocr import sheets

    return sheets.picture(source, options.passwords, page, dpi)


def lay_out(source: Source, options: Options, library: Library) -> Reading:
    """A scan's cells come back with their second readings made, and with the doubts that remain."""
    pages = survey(source, options)
    if not _needs_ocr(pages, options):
        lines = [group_lines(page) for page in pages]
        return _arranged(source, options, pages, lines, choose_template(lines, options, library))
    from .ocr import scans

    named = library.find(options.template).template if options.template else None
    choose = partial(choose_template, options=options, library=library)
    return scans.lay_out(source, options, pages, named, choose, partial(_arranged, source, options))


def choose_template(lines: Sequence[Sequence[Line]], options: Options, library: Library) -> Template:
    if not any(lines):
        raise InputError("the file has no text: every page is blank. Check that it is the right file.")
    first = list(filter(None, lines))[:IDENTIFYING_PAGES]
    text = _text_of(first)
    if options.template is None:
        return library.identify(text, lambda: _text_of([around_rows(page) for page in first])).template
    named = library.find(options.template)
    if misfit := named.misfit(text):
        raise InputError(f"the template {named.name} does not fit: {misfit}. Leave out -t to try the others.")
    return named.template


def _text_of(pages: Sequence[Sequence[Line]]) -> Text:
    lines = [line for page in pages for line in page]
    return Text("\n".join(line.text for line in lines), any(line.page.method in OCR_METHODS for line in lines))


def _cells_alone(reading: Reading) -> Reading:
    """Without its words and lines, which are most of a long file's memory."""
    pages = [replace(page, words=()) for page in reading.pages]
    return replace(reading, pages=pages, lines=(), layouts=[replace(layout, entries=()) for layout in reading.layouts])


def _needs_ocr(pages: Sequence[Page], options: Options) -> bool:
    if options.ocr != "never":
        return any(page.method in ("scan", *OCR_METHODS) for page in pages)
    if scans := [str(page.number) for page in pages if page.method == "scan"]:
        raise InputError(f"page {', '.join(scans)} is a scan, with no usable text. Leave out --ocr never to read it.")
    return False


def _arranged(
    source: Source, options: Options, pages: Sequence[Page], lines: Sequence[Sequence[Line]], template: Template
) -> Reading:
    if template.grid and file_type(source.data) == "pdf":
        from .reading.grid import gather_cells

        texts = [page for page in pages if page.method == "text"]
        with open_pdf(source.data, options.passwords) as pdf:
            texts = gather_cells(pdf.data, pdf.password, texts, template.grid.snap, template.grid.join)
        gathered = {page.number: page for page in texts}
        pages = [gathered.get(page.number, page) for page in pages]
        lines = [group_lines(page) for page in pages]
    return Reading(pages, lines, template, arrange(lines, template))


def conclude(source: Source, reading: Reading, layout: Layout, record: Record) -> Document:
    template = reading.template
    status, findings = prove(record)
    fields = dict(record.fields)
    if (tax := tax_of(record)) is not None:
        fields["tax"] = tax
    hidden = _PARTS_OF_AMOUNT if template.kind == "statement" else ()
    methods = {page.number: page.method for page in reading.pages}
    return Document(
        file=source.name,
        status=status,
        sha256=source.sha256,
        template=template.name,
        template_version=template.version,
        kind=template.kind,
        fields=fields,
        columns=tuple(name for name in template.rules.columns if name not in hidden),
        rows=record.rows,
        newest_first=template.rules.newest_first,
        card=template.card,
        findings=(*findings, *reading.warnings),
        pages={number: methods[number] for number in layout.pages},
    )
