"""Propose better words and cells for a scan, and let the pipeline and its checks judge them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from ...errors import InputError
from ...parsing.record import parse
from ...pipeline import Options, Reading, arrange_pages, engines_of, lines_of, scanner_for
from ...reading.page import Page
from ...reading.routing import as_scan
from ...reading.source import Source
from ...splitting.division import Stretch, divide
from ...templating.library import Library
from ...templating.model import Template
from ...validators.checks import Check
from ...validators.proof import prove
from ...validators.records import OCR_METHODS, Finding
from ..ocr.scanner import TOO_BLURRED, Scanner
from ..ocr.sheets import ScannedPage
from .mending import mend, with_readings
from .proposal import Proposal
from .readings import Rereader
from .resolving import resolve
from .spelling import respell

MENDING_ROUNDS = 3
"""A mended line can bring the lines beside it into the table, so mending is repeated up to this many times."""


def best_reading(source: Source, options: Options, library: Library, pages: Sequence[Page]) -> list[Stretch]:
    """Someone else's OCR layer gets the first try, because it costs far less than a reading of our own."""
    with scanner_for(source, options) as scanner:
        if not any(page.method == "ocr-layer" for page in pages):
            return _divide(source, options, library, scanner, pages)
        layered = None
        with suppress(InputError):  # If the layer is not to blame, the second try meets the same error.
            layered = _divide(source, options, library, scanner, pages)
        if layered and not _failures(layered):
            return layered
        bare = [as_scan(page) if page.method in OCR_METHODS else page for page in pages]
        own = _divide(source, options, library, scanner, bare)
        return layered if layered and _failures(layered) < _failures(own) else own


def _divide(
    source: Source, options: Options, library: Library, scanner: Scanner, pages: Sequence[Page]
) -> list[Stretch]:
    """Divide the first reading into stretches, and proofread each with its own template."""
    first_engines = engines_of(options, library.find(options.template).template if options.template else None)
    first = scanner.read(pages, first_engines)
    unread, recognised = ({page.number: page for page in each} for each in (pages, first))

    def improve(reading: Reading) -> Reading:
        if all(page.method not in OCR_METHODS for page in reading.pages):
            return reading
        own = [page if page.method in OCR_METHODS else recognised[page.number] for page in reading.pages]
        engines = engines_of(options, reading.template)
        if engines.first != first_engines.first and all(page is recognised[page.number] for page in own):
            own = scanner.read([unread[page.number] for page in own], engines)
        return _proofread(
            source,
            options,
            own,
            reading.stored or reading.template,
            Rereader(scanner, reading.template.notation, engines),
        )

    try:
        return divide(source, options, library, first, improve)
    except InputError as error:
        is_wordless = not any(page.words for page in first)
        if not (advice := [f"the picture is blank, or {TOO_BLURRED}"] if is_wordless else _advice(first)):
            raise
        opening = f"{advice[0]} As it is, "
        raise type(error)(opening + str(error), in_python=opening + (error.in_python or str(error))) from error


def _proofread(
    source: Source, options: Options, pages: Sequence[Page], template: Template, rereader: Rereader
) -> Reading:
    """Mend the words of a first reading, and then resolve its cells."""
    pages = [respell(page, template) if page.method in OCR_METHODS else page for page in pages]
    reading = arrange_pages(source, options, pages, lines_of(pages), template)
    for _ in range(MENDING_ROUNDS):
        mended = mend(pages, reading.lines, reading.layouts, reading.template, rereader)
        if mended == pages:
            break
        pages, reading = mended, arrange_pages(source, options, mended, lines_of(mended), template)
    for rounds_left in reversed(range(MENDING_ROUNDS)):
        proposals = [Proposal(layout, reading.template, pages, rereader) for layout in reading.layouts]
        layouts = [resolve(proposal, rereader) for proposal in proposals]
        # Roles that were judged on misread figures are judged again, on the readings that stand.
        is_judged = reading.template.judgement != "never" and rounds_left
        if not is_judged or (mended := with_readings(pages, proposals)) == pages:
            break
        pages, reading = mended, arrange_pages(source, options, mended, lines_of(mended), template)
    warnings = [Finding.of(Check.PICTURE, False, advice, warning=True) for advice in _advice(pages)]
    return replace(reading, layouts=layouts, warnings=warnings)


def _advice(pages: Sequence[Page]) -> list[str]:
    return [page.advice for page in pages if isinstance(page, ScannedPage) and page.advice]


def _failures(stretches: Sequence[Stretch]) -> int:
    """Count the checks that do not pass, for want of cover too, because a layer may lack the line with the total."""
    readings = (stretch for stretch in stretches if isinstance(stretch, Reading))
    proofs = (prove(parse(layout, reading.template)) for reading in readings for layout in reading.layouts)
    return sum(finding.fails for _, findings in proofs for finding in findings)
