"""Propose better words and cells for a scan, and let the pipeline and its checks judge them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..errors import InputError
from ..layout.arrange import Layout
from ..ocr.languages import Languages
from ..ocr.scanner import Scanner
from ..parsing.record import parse
from ..pipeline import Options, Reading, arrange_pages, languages_for, lines_of, read_first, read_in, scanner_for
from ..reading.page import Page
from ..reading.source import Source
from ..stretches.division import Stretch, divide
from ..template.library import Library
from ..template.model import Template
from ..validators.proof import prove
from ..validators.records import OCR_METHODS
from .ballots import Ballots
from .draft import Draft
from .mending import mend
from .settling import settle
from .slots import slots_of
from .spelling import respell

MENDING_ROUNDS = 3
"""A mended line can bring the lines beside it into the table."""


def best_reading(source: Source, options: Options, library: Library, pages: Sequence[Page]) -> list[Stretch]:
    """Someone else's OCR layer gets the first try, since it costs far less than a reading of our own."""
    with scanner_for(source, options) as scanner:
        if not any(page.method == "ocr-layer" for page in pages):
            return _divide(source, options, library, scanner, pages)
        layered = None
        with suppress(InputError):  # If the layer is not to blame, the second try meets the same error.
            layered = _divide(source, options, library, scanner, pages)
        if layered and not _failures(layered):
            return layered
        bare = [replace(page, method="scan", words=()) if page.method in OCR_METHODS else page for page in pages]
        own = _divide(source, options, library, scanner, bare)
        return layered if layered and _failures(layered) < _failures(own) else own


def _divide(
    source: Source, options: Options, library: Library, scanner: Scanner, pages: Sequence[Page]
) -> list[Stretch]:
    """Divide the first reading into stretches, and proofread each in its own template's languages."""
    first, guessed = read_first(scanner, pages, options, library)
    unread, recognised = ({page.number: page for page in each} for each in (pages, first))

    def improve(reading: Reading) -> Reading:
        if all(page.method not in OCR_METHODS for page in reading.pages):
            return reading
        own = [page if page.method in OCR_METHODS else recognised[page.number] for page in reading.pages]
        languages = languages_for(reading.template, options)
        if languages.names != guessed.names and all(page is recognised[page.number] for page in own):
            own = read_in(scanner, [unread[page.number] for page in own], languages)
        return _proofread(source, options, scanner, own, reading.template, languages)

    return divide(source, options, library, first, improve)


def _proofread(
    source: Source, options: Options, scanner: Scanner, pages: Sequence[Page], template: Template, languages: Languages
) -> Reading:
    """Take the pipeline's first reading, mend its words, and then settle its cells."""
    ballots = Ballots(scanner, template.notation, languages.names)
    pages = [respell(page, template) if page.method in OCR_METHODS else page for page in pages]
    reading = arrange_pages(source, options, pages, lines_of(pages), template)
    for _ in range(MENDING_ROUNDS):
        mended = mend(pages, reading.lines, reading.layouts, template, ballots)
        if mended == pages:
            break
        pages, reading = mended, arrange_pages(source, options, mended, lines_of(mended), template)
    layouts = [_settled(layout, template, pages, ballots) for layout in reading.layouts]
    return replace(reading, layouts=layouts, warnings=languages.warnings)


def _settled(layout: Layout, template: Template, pages: Sequence[Page], ballots: Ballots) -> Layout:
    slots = slots_of(layout, template, {page.number: page for page in pages}, ballots)
    ballots.learn_shapes([slot.ballot for slot in slots if slot.table])
    return settle(Draft(layout, template, slots), ballots)


def _failures(stretches: Sequence[Stretch]) -> int:
    """Count the checks that do not pass, for want of cover too: a layer may lack the line with the total."""
    readings = (stretch for stretch in stretches if isinstance(stretch, Reading))
    proofs = (prove(parse(layout, reading.template)) for reading in readings for layout in reading.layouts)
    return sum(finding.fails for _, findings in proofs for finding in findings)
