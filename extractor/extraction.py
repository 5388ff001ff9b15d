"""One file to its documents: the pipeline, with a scan's second readings, embedded XML and corrections."""

from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

from .corrections.model import Corrections
from .document import Document
from .errors import InputError, NoTemplateError
from .evidence.clues import Claim
from .layout.arrange import Layout
from .parsing.record import parse
from .pipeline import Options, Reading, conclude, error_document, needs_ocr, read_without_ocr
from .reading.attachments import xml_attachments
from .reading.page import Page
from .reading.source import Source, file_type
from .splitting.division import Stretch, Unread, divide
from .splitting.long_files import cells_alone, read_long_file
from .templating.library import Library
from .validators.records import Record

if TYPE_CHECKING:
    from .corrections.apply import Corrected

_FOUND_ON_THE_PAGE = ("supplier", "type", "supplier_tax_id", "iban", "due_date")
"""An invoice gets these fields whether or not its template reads them."""


class Parsed(NamedTuple):
    """This is one document as it was read, before any correction."""

    reading: Reading
    layout: Layout
    record: Record


def process(
    source: Source,
    options: Options,
    library: Library | None = None,
    corrections: Corrections | None = None,
    pages: Sequence[Page] | None = None,
    stretches: Sequence[Stretch] = (),
) -> list[Document]:
    """Return each of the file's documents with its verdict. A table that no template reads is one in `error`.

    `pages` or `stretches` spare that work to a caller that has the result of `read_without_ocr` or `lay_out` already.
    Raises InputError for a file that cannot be read or corrections that do not fit it, and TemplateError for a
    template that is invalid.
    """
    if file_type(source.data) == "xml":
        return _xml_documents(source, corrections)
    library = library or Library(options.folders)
    if not stretches and not pages and corrections is None:
        stretches = read_long_file(source, options, library)
    stretches = stretches or lay_out(source, options, library, pages)
    if corrections is not None:
        return _documents(source, stretches, corrections)
    # Each stretch is let go of once it is concluded, so that the next one's rows can take its memory.
    stretches = deque(cells_alone(each) if isinstance(each, Reading) else each for each in stretches)
    return [document for _ in range(len(stretches)) for document in _documents(source, [stretches.popleft()], None)]


def _documents(source: Source, stretches: Sequence[Stretch], corrections: Corrections | None) -> list[Document]:
    read = parse_all(stretches := as_corrected(source, stretches, corrections))
    documents = iter(conclude_all(source, read, corrections))
    return [
        document
        for stretch in stretches
        for document in (
            islice(documents, len(stretch.layouts))
            if isinstance(stretch, Reading)
            else [unread_document(source, stretch)]
        )
    ]


def _xml_documents(source: Source, corrections: Corrections | None) -> list[Document]:
    from .embedded.xml_file import xml_documents

    if corrections is not None:
        raise InputError("an XML invoice cannot be misread, so it takes no corrections. Remove the corrections file.")
    return xml_documents(source)


def lay_out(source: Source, options: Options, library: Library, pages: Sequence[Page] | None = None) -> list[Stretch]:
    """Return the file's stretches. A scan's come with their second readings made, and with the doubts that remain."""
    pages = pages or read_without_ocr(source, options)
    if attachments := xml_attachments(source, options.passwords):
        from .embedded.hybrid import with_embedded_xml

        by_templates = partial(_by_templates, source, options, library, pages)
        return with_embedded_xml(source, options, pages, attachments, library, by_templates)
    return _by_templates(source, options, library, pages)


def _by_templates(source: Source, options: Options, library: Library, pages: Sequence[Page]) -> list[Stretch]:
    if needs_ocr(pages, options):
        from .scans.rereading.scans import best_reading

        return best_reading(source, options, library, pages)
    return divide(source, options, library, pages)


def as_corrected(source: Source, stretches: Sequence[Stretch], corrections: Corrections | None) -> Sequence[Stretch]:
    """Return the stretches without variants of their templates, if the user has already mended those by hand."""
    written = [each.as_written or each if isinstance(each, Reading) else each for each in stretches]
    if corrections and any(one is not other for one, other in zip(written, stretches, strict=True)):
        with suppress(InputError):
            if all(document.reconciled for document in conclude_all(source, parse_all(written), corrections)):
                return written
    return stretches


def parse_all(stretches: Sequence[Stretch]) -> list[Parsed]:
    """Return each document that a template has read, in printed order. Corrections number the documents so."""
    readings = (stretch for stretch in stretches if isinstance(stretch, Reading))
    return [Parsed(one, layout, parse(layout, one.template)) for one in readings for layout in one.layouts]


def conclude_all(source: Source, read: Sequence[Parsed], corrections: Corrections | None = None) -> list[Document]:
    """Return the verdict on each parsed document, after the user's corrections if there are any."""
    if corrections is None:
        return [conclude(source, *one) for one in read]
    from .corrections.apply import correct

    corrected = correct(corrections, source.sha256, [(one.layout, one.reading.template, one.record) for one in read])
    return [conclude_corrected(source, *pair) for pair in zip(read, corrected, strict=True)]


def conclude_corrected(source: Source, read: Parsed, corrected: "Corrected") -> Document:
    """What the user has set or blanked stands, even where the page seems to say otherwise."""
    document = conclude(source, read.reading, read.layout, corrected.record)
    said = {each.name: each.now for each in corrected.made if each.kind == "field" and each.name in _FOUND_ON_THE_PAGE}
    fields = {**document.fields, **{name: value for name, value in corrected.record.fields.items() if name in said}}
    claims = [
        Claim(each.name, said[each.name], "user") if each.name in said else each
        for each in document.claims
        if said.get(each.name, True)
    ]
    fields = {name: value for name, value in fields.items() if said.get(name, True)}
    return replace(document, fields=fields, claims=tuple(claims), corrections=corrected.made)


def unread_document(source: Source, stretch: Unread) -> Document:
    """Return the document in `error` that stands for a stretch which no template reads."""
    pages = {page.number: page.method for page in stretch.pages}
    return replace(error_document(source.name, stretch.error, source), pages=pages)


def unread_pages(source: Source, options: Options, library: Library) -> list[Sequence[Page]]:
    """Return the pages of each stretch that lacks a template, so that one can be learned from just those words."""
    unread = (stretch for stretch in lay_out(source, options, library) if isinstance(stretch, Unread))
    return [stretch.pages for stretch in unread if isinstance(stretch.cause, NoTemplateError)]
