"""The pipeline's way through a file with scanned pages."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from ..errors import InputError
from ..layout.lines import Line, group_lines
from ..parsing.record import parse
from ..reading.page import Page
from ..reading.source import Source
from ..template.model import Template
from ..validators.proof import prove
from ..validators.records import OCR_METHODS
from . import tesseract
from .ballots import Ballots
from .draft import Draft
from .languages import Languages, asked_for, of_template
from .mending import mend
from .scanner import Scanner, open_scanner
from .settling import settle
from .slots import slots_of
from .spelling import respell

if TYPE_CHECKING:
    from ..pipeline import Options, Reading

MENDING_ROUNDS = 3
"""A mended line can bring the lines beside it into the table."""

Choose = Callable[[Sequence[Sequence[Line]]], Template]
Arrange = Callable[[Sequence[Page], Sequence[Sequence[Line]], Template], "Reading"]


def read(source: Source, options: "Options", pages: Sequence[Page]) -> list[Page]:
    if not (scans := [page for page in pages if page.method == "scan"]):
        return list(pages)
    with open_scanner(source, options) as scanner:
        return _merged(pages, scanner.read(scans, asked_for(options.language or "en").names))


def lay_out(
    source: Source, options: "Options", pages: Sequence[Page], named: Template | None, choose: Choose, arrange: Arrange
) -> "Reading":
    """Someone else's OCR layer gets the first try, since it costs far less than a reading of our own."""
    with open_scanner(source, options) as scanner:
        job = _Job(scanner, options.language, named, choose, arrange)
        if not any(page.method == "ocr-layer" for page in pages):
            return job.run(pages)
        layered = None
        with suppress(InputError):  # If the layer is not to blame, the second try meets the same error.
            layered = job.run(pages)
        if layered and not _failures(layered):
            return layered
        own = job.run(
            [replace(page, method="scan", words=()) if page.method in OCR_METHODS else page for page in pages]
        )
        return layered if layered and _failures(layered) < _failures(own) else own


@dataclass(frozen=True, slots=True)
class _Job:
    scanner: Scanner
    language: str | None
    named: Template | None
    choose: Choose
    arrange: Arrange

    def run(self, surveyed: Sequence[Page]) -> "Reading":
        scans = [page for page in surveyed if page.method == "scan"]
        template = self.named or self._guess(surveyed, scans)
        languages = self._languages(template)
        pages = self._read(surveyed, scans, languages)
        template = self.choose(_lines(pages))
        if (final := self._languages(template)).names != languages.names:
            pages = self._read(surveyed, scans, final)
        reading = self._proofread(pages, template, Ballots(self.scanner, template.notation, final.names))
        return replace(reading, warnings=final.warnings)

    def _guess(self, pages: Sequence[Page], scans: Sequence[Page]) -> Template | None:
        """The template gives the language, so it is looked for in the first page before the others are read."""
        if self.language or not scans:
            return None
        first = self.scanner.read(scans[:1], self._languages(None).names) if scans[0] is pages[0] else []
        try:
            return self.choose(_lines(_merged(pages, first)))
        except InputError:
            return None

    def _languages(self, template: Template | None) -> Languages:
        if self.language or not template:
            return asked_for(self.language or "en")
        return of_template(template.languages, tesseract.installed())

    def _read(self, pages: Sequence[Page], scans: Sequence[Page], languages: Languages) -> list[Page]:
        layers = [self.scanner.adopt(page, languages.names) for page in pages if page.method == "ocr-layer"]
        return _merged(pages, [*layers, *self.scanner.read(scans, languages.names)])

    def _proofread(self, pages: Sequence[Page], template: Template, ballots: Ballots) -> "Reading":
        pages = [respell(page, template) if page.method in OCR_METHODS else page for page in pages]
        reading = self.arrange(pages, _lines(pages), template)
        for _ in range(MENDING_ROUNDS):
            mended = mend(pages, reading.lines, reading.layouts, template, ballots)
            if mended == pages:
                break
            pages, reading = mended, self.arrange(mended, _lines(mended), template)
        numbered = {page.number: page for page in pages}
        layouts = []
        for layout in reading.layouts:
            slots = slots_of(layout, template, numbered, ballots)
            ballots.learn_shapes([slot.ballot for slot in slots if slot.table])
            layouts.append(settle(Draft(layout, template, slots), ballots))
        return replace(reading, layouts=layouts)


def _failures(reading: "Reading") -> int:
    """The checks that do not pass, for want of cover too: a layer may lack the line with the total."""
    proofs = (prove(parse(layout, reading.template)) for layout in reading.layouts)
    return sum(finding.fails for _, findings in proofs for finding in findings)


def _lines(pages: Sequence[Page]) -> list[list[Line]]:
    return [group_lines(page) for page in pages]


def _merged(pages: Sequence[Page], read: Sequence[Page]) -> list[Page]:
    numbered = {page.number: page for page in read}
    return [numbered.get(page.number, page) for page in pages]
