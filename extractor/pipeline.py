"""One file's way through the stages: bytes, words, lines, cells, typed rows, findings."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field

from .document import Document
from .errors import InputError
from .layout.arrange import Layout, arrange
from .layout.lines import Line, group_lines
from .parsing.record import parse
from .reading.page import Page
from .reading.pdf import Reader, open_pdf, read_pages
from .reading.source import Source, file_type
from .template.library import Library, Text
from .template.model import Template
from .validators.invoice import tax_of
from .validators.proof import prove
from .validators.records import Record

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


@dataclass(frozen=True, slots=True)
class Reading:
    """A file up to its cells: what `inspect` shows, and what the documents are parsed from."""

    pages: Sequence[Page]
    lines: Sequence[Sequence[Line]]
    template: Template
    layouts: Sequence[Layout]


def process(source: Source, options: Options, library: Library | None = None) -> list[Document]:
    """Raises InputError for a file that cannot be read, and TemplateError for a template that is invalid."""
    reading = lay_out(source, options, library or Library(options.folders))
    return [conclude(source, reading, layout, parse(layout, reading.template)) for layout in reading.layouts]


def error_document(name: str, error: InputError, source: Source | None = None) -> Document:
    return Document(file=name, status="error", error=str(error), sha256=source.sha256 if source else None)


def read(source: Source, options: Options) -> list[Page]:
    kind = file_type(source.data)
    if kind != "pdf":
        from .reading import office

        return (office.read_workbook if kind == "xlsx" else office.read_word_file)(source.data)
    with open_pdf(source.data, options.passwords) as pdf:
        pages = read_pages(pdf, options.reader)
    if scans := [str(page.number) for page in pages if page.method == "scan"]:
        raise InputError(f"page {', '.join(scans)} is a scan, with no usable text. Download the text original.")
    return pages


def lay_out(source: Source, options: Options, library: Library) -> Reading:
    pages = read(source, options)
    lines = [group_lines(page) for page in pages]
    template = choose_template(lines, options, library)
    if template.grid and file_type(source.data) == "pdf":
        from .reading.grid import gather_cells

        with open_pdf(source.data, options.passwords) as pdf:
            pages = gather_cells(pdf.data, pdf.password, pages, template.grid.snap, template.grid.join)
        lines = [group_lines(page) for page in pages]
    return Reading(pages, lines, template, arrange(lines, template))


def choose_template(lines: Sequence[Sequence[Line]], options: Options, library: Library) -> Template:
    if not any(lines):
        raise InputError("the file has no text: every page is blank. Check that it is the right file.")
    text = Text("\n".join(line.text for page in list(filter(None, lines))[:IDENTIFYING_PAGES] for line in page))
    if options.template is None:
        return library.identify(text).template
    named = library.find(options.template)
    if misfit := named.misfit(text):
        raise InputError(f"the template {named.name} does not fit: {misfit}. Leave out -t to try the others.")
    return named.template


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
        findings=findings,
        pages={number: methods[number] for number in layout.pages},
    )
