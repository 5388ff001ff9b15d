"""Take one file through the stages: bytes, words, lines, cells, typed rows and findings.

The stages read each thing once. Second readings, corrections and learning stand above them, and call them with
proposals.
"""

import io
import os
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING

from .document import Document
from .errors import InputError
from .evidence.addressees import is_a_suppliers_statement, names_over_addresses
from .evidence.claims import gather_claims
from .evidence.invoice_facts import OTHER, invoice_facts, leaves_supplier_open
from .evidence.painted_over import painted_over
from .layout.arrange import Layout
from .layout.lines import Line, group_lines
from .layout.payees import around_rows
from .layout.two_up import two_up_warnings
from .parsing.record import parse
from .reader import read_roles
from .reading.own_exports import is_own_export
from .reading.page import Page
from .reading.pdf import Ocr, Reader, open_pdf, read_pages
from .reading.routing import as_scan
from .reading.source import Source, file_type
from .templating.labels import Label
from .templating.library import DocumentText, Library
from .templating.model import Template
from .validators.checks import Check
from .validators.invoice import net_of, tax_of
from .validators.proof import prove
from .validators.records import OCR_METHODS, Box, Cell, Finding, Record

if TYPE_CHECKING:
    from PIL.Image import Image

    from .scans.ocr.languages import Engines
    from .scans.ocr.scanner import Scanner

IDENTIFYING_PAGES = 5
"""A template is identified by the text of the first pages, so a long file costs no more than a short one."""
_PARTS_OF_AMOUNT = ("debit", "credit", "sign")


@dataclass(frozen=True, slots=True)
class Options:
    """These options say how to read a file. They are plain data, so that they can be sent to another process."""

    template: str | os.PathLike[str] | None = None
    folders: tuple[str | os.PathLike[str], ...] = ()
    passwords: tuple[str, ...] = field(default=(), repr=False)
    reader: Reader = "pdfium"
    ocr: Ocr = "auto"
    language: str | None = None
    """Scans are read in this language, such as de or de+fr. The default is the template's language."""
    jobs: int | None = None
    """This many scanned pages may be read at once. The default is one for each core."""
    progress: bool = False
    """Show a bar on standard error while scans are read. Turn it off under a bar of your own."""
    password_files: tuple[str | os.PathLike[str], ...] = field(default=(), repr=False)

    @property
    def files(self) -> list[str | os.PathLike[str] | None]:
        """Return the files that these options name, which no output may replace."""
        return [self.template, *self.password_files]


@dataclass(frozen=True, slots=True)
class Reading:
    """This holds the pages that one template reads, as far as their cells. The documents are parsed from it."""

    pages: Sequence[Page]
    lines: Sequence[Sequence[Line]]
    template: Template
    layouts: Sequence[Layout]
    warnings: Sequence[Finding] = ()
    """These warnings are about all of its documents."""
    as_written: "Reading | None" = None
    """If a variant of the template had to be taken, this is what the template itself read."""
    stored: Template | None = None
    """This is the template as it was chosen, before the reader added anything to it."""
    causes: Sequence[Finding] = ()
    """These warnings are given only with a document that does not reconcile."""


def error_document(name: str, error: InputError, source: Source | None = None) -> Document:
    return Document(file=name, status="error", error=str(error), sha256=source.sha256 if source else None)


def read_without_ocr(source: Source, options: Options) -> list[Page]:
    """Return the file's pages. Those that need OCR have the method "scan" and no words."""
    kind = file_type(source.data)
    if kind != "pdf" and is_own_export(io.BytesIO(source.data)):
        raise InputError("proofsum wrote this file, so it is no statement or invoice. Give the files it was made from.")
    if kind == "xml":
        raise InputError("an XML invoice has no page, and needs no template. Read it with `proofsum extract`.")
    if kind == "image":
        from .reading import image

        return image.read_pages(source.data)
    if kind != "pdf":
        from .reading import office

        return (office.read_workbook if kind == "xlsx" else office.read_word_file)(source.data)
    with open_pdf(source.data, options.passwords) as pdf:
        pages = read_pages(pdf, options.reader)
    return [as_scan(page) for page in pages] if options.ocr == "force" else pages


def read(source: Source, options: Options) -> list[Page]:
    """Return the file's pages, with a first reading of the scanned ones. No template is needed."""
    pages = read_without_ocr(source, options)
    return read_scans(source, options, pages) if needs_ocr(pages, options) else pages


def read_scans(source: Source, options: Options, pages: Sequence[Page]) -> list[Page]:
    """Return the pages with words on the scanned ones. An OCR layer is taken as it is."""
    if not (scans := _scans(pages)):
        return list(pages)
    with scanner_for(source, options) as scanner:
        return _with_pages(pages, scanner.read(scans, engines_of(options)))


def scanner_for(source: Source, options: Options) -> AbstractContextManager["Scanner"]:
    from .scans.ocr.scanner import open_scanner

    return open_scanner(source, options.passwords, options.jobs, options.progress)


def engines_of(options: Options, template: Template | None = None) -> "Engines":
    """Return the engines that read the language of the options, or else of the template."""
    from .scans.ocr.languages import asked_for, engines_for

    return engines_for(asked_for(options.language) if options.language else template.languages if template else ())


def _scans(pages: Sequence[Page]) -> list[Page]:
    return [page for page in pages if page.method == "scan"]


def _with_pages(pages: Sequence[Page], replacements: Sequence[Page]) -> list[Page]:
    numbered = {page.number: page for page in replacements}
    return [numbered.get(page.number, page) for page in pages]


def lines_of(pages: Sequence[Page]) -> list[list[Line]]:
    return [group_lines(page) for page in pages]


def rules_finder(source: Source, options: Options) -> Callable[[Page], Sequence[Box]]:
    """Return a function that gives the lines which are drawn on a page of text. Few readings need them."""

    def rules_on(page: Page) -> Sequence[Box]:
        if page.method != "text" or file_type(source.data) != "pdf":
            return ()
        from .reading.shapes import read_shapes

        with open_pdf(source.data, options.passwords) as pdf, closing(pdf.document[page.number - 1]) as drawn:
            return read_shapes(drawn, drawn.get_bbox(), page.turn)[0]

    return rules_on


def picture(source: Source, options: Options, page: Page, dpi: float) -> "Image":
    """Return a page of a PDF or picture file, turned and levelled so that its words' boxes lie on it."""
    from .scans.ocr import sheets

    return sheets.picture(source, options.passwords, page, dpi)


def choose_template(
    lines: Sequence[Sequence[Line]], options: Options, library: Library, whole: bool = True
) -> Template:
    """Return the template for these pages. Only a `whole` document is tried with each of several that match."""
    if not any(lines):
        raise InputError("the file has no text: every page is blank. Check that it is the right file.")
    text = identifying_text(lines)
    if options.template is None:
        without_rows = partial(identifying_text, lines, around_rows)
        return library.identify(text, without_rows, partial(_count_misfits, lines) if whole else None).template_for(
            text
        )
    named = library.find(options.template)
    if (misfit := named.misfit(text)) and not named.has_layout_of(text):
        cause = f"the template {named.name} does not fit: {misfit}."
        raise InputError(
            f"{cause} Leave out -t to try the others.", in_python=f"{cause} Leave out `template` to try the others."
        )
    return named.template_for(text)


def _count_misfits(lines: Sequence[Sequence[Line]], template: Template) -> int:
    """Count what shows that a template is for another series, such as a missing field, or other signs or currency.

    Sums do not count, or a document that does not add up would go to the template that checks least.
    """
    count = 0
    template, layouts, _ = read_roles(lines, template)
    for layout in layouts:
        record = parse(layout, template)
        count += sum(claim.objection is not None for claim in gather_claims(layout, record, template))
        count += sum(fault.check in (Check.MISSING_FIELD, Check.MISSED_HEADER) for fault in record.faults)
        count += not record.rows
    return count


def identifying_text(
    pages: Sequence[Sequence[Line]], part: Callable[[Sequence[Line]], Sequence[Line]] = list
) -> DocumentText:
    """Return the text by which a file's template is identified, or that of a part of each page."""
    lines = [line for page in list(filter(None, pages))[:IDENTIFYING_PAGES] for line in part(page)]
    is_scanned = any(line.page.method in OCR_METHODS for line in lines)
    return DocumentText("\n".join(line.text for line in lines), is_scanned, partial(_places, lines))


def _places(lines: Sequence[Line], label: Label) -> list[float]:
    return [match.words[0].x0 for line in lines for match in line.find(label) if match.words]


def needs_ocr(pages: Sequence[Page], options: Options) -> bool:
    if options.ocr != "never":
        return any(page.method in ("scan", *OCR_METHODS) for page in pages)
    if scans := [str(page.number) for page in pages if page.method == "scan"]:
        cause = f"page {', '.join(scans)} is a scan, with no usable text."
        raise InputError(
            f"{cause} Leave out --ocr never to read it.", in_python=f'{cause} Leave out ocr="never" to read it.'
        )
    return False


def arrange_pages(
    source: Source, options: Options, pages: Sequence[Page], lines: Sequence[Sequence[Line]], template: Template
) -> Reading:
    if template.grid and file_type(source.data) == "pdf":
        from .reading.grid import gather_cells

        texts = [page for page in pages if page.method == "text"]
        with open_pdf(source.data, options.passwords) as pdf:
            texts = gather_cells(pdf, texts, template.grid.snap, template.grid.join)
        pages = _with_pages(pages, texts)
        lines = lines_of(pages)
    roles = read_roles(lines, template, rules_finder(source, options))
    written = roles.as_written and Reading(pages, lines, roles.as_written.template, roles.as_written.layouts)
    return Reading(pages, lines, roles.template, roles.layouts, (), written, template, two_up_warnings(pages))


def _judged_supplier(layout: Layout, record: Record, template: Template) -> Cell | None:
    if not (layout.prose and leaves_supplier_open(record, template)):
        return None
    from .judging import judge_supplier

    return judge_supplier(layout.prose)


def conclude(source: Source, reading: Reading, layout: Layout, record: Record) -> Document:
    template = reading.template
    facts = invoice_facts(layout, record, template, _judged_supplier(layout, record, template))
    claims = (*gather_claims(layout, record, template), *facts.claims)
    objections = [claim.objection for claim in claims if claim.objection]
    status, findings = prove(replace(record, faults=[*record.faults, *objections]))
    fields = {**record.fields, **facts.fields}
    if is_a_suppliers_statement(record, template):
        fields["type"] = OTHER
    if (tax := tax_of(record)) is not None:
        fields["tax"] = tax
    if template.kind == "invoice" and (net := net_of(record)) is not None:
        fields["net"] = net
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
        claims=claims,
        findings=(
            *(() if status == "reconciled" else reading.causes),
            *findings,
            *facts.warnings,
            *reading.warnings,
            *painted_over(record, reading.pages),
        ),
        pages={number: methods[number] for number in layout.pages},
        set_aside=[line.cell() for line in layout.set_aside],
        names=tuple(names_over_addresses(layout)),
    )
