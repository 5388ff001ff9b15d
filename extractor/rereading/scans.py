"""Propose better words and cells for a scan, and let the pipeline and its checks judge them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ..errors import InputError
from ..layout.arrange import Layout
from ..ocr.scanner import Scanner
from ..parsing.record import parse
from ..pipeline import Options, Reading, arrange_pages, lines_of, read_and_identify, scanner_for
from ..reading.page import Page
from ..reading.source import Source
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


def best_reading(source: Source, options: Options, library: Library, pages: Sequence[Page]) -> Reading:
    """Someone else's OCR layer gets the first try, since it costs far less than a reading of our own."""
    with scanner_for(source, options) as scanner:
        if not any(page.method == "ocr-layer" for page in pages):
            return _proofread(source, options, library, scanner, pages)
        layered = None
        with suppress(InputError):  # If the layer is not to blame, the second try meets the same error.
            layered = _proofread(source, options, library, scanner, pages)
        if layered and not _failures(layered):
            return layered
        bare = [replace(page, method="scan", words=()) if page.method in OCR_METHODS else page for page in pages]
        own = _proofread(source, options, library, scanner, bare)
        return layered if layered and _failures(layered) < _failures(own) else own


def _proofread(source: Source, options: Options, library: Library, scanner: Scanner, pages: Sequence[Page]) -> Reading:
    """Take the pipeline's first reading, mend its words, and then settle its cells."""
    pages, template, languages = read_and_identify(scanner, pages, options, library)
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


def _failures(reading: Reading) -> int:
    """Count the checks that do not pass, for want of cover too: a layer may lack the line with the total."""
    proofs = (prove(parse(layout, reading.template)) for layout in reading.layouts)
    return sum(finding.fails for _, findings in proofs for finding in findings)
