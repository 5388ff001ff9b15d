"""The first reading of a file's scanned pages, and the cleaned pictures that second readings go back to."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image

from ..reading.image import PAPER_POINTS
from ..reading.page import Page, Word
from ..reading.source import Source
from . import cleaning, orientation, sheets, tesseract, words
from .ink import INK, Mask, Shades
from .progress import Advance, page_bar
from .sheets import ScannedPage
from .tesseract import TextLine
from .untangling import untangled

LETTER_POINTS = 612.0
PAGES_A_JOB = 2
"""Pages are read in batches of so many for each job, so that memory does not grow with the file."""


def scale_of(page: Page) -> float:
    """Pixels a point in the page's cleaned picture. A page larger than paper is a picture placed at 72 dpi."""
    shorter = min(page.width, page.height)
    zoom = page.zoom if isinstance(page, ScannedPage) else 1.0
    return zoom * cleaning.DPI / 72 * (LETTER_POINTS / shorter if shorter > PAPER_POINTS[1] else 1)


@contextmanager
def open_scanner(source: Source, passwords: Sequence[str], jobs: int | None, progress: bool) -> Iterator["Scanner"]:
    """The pictures are of users' statements. They are removed however the block ends."""
    with TemporaryDirectory(prefix="proofsum-") as folder, page_bar(source.name, progress) as advance:
        yield Scanner(source, passwords, jobs or os.cpu_count() or 1, Path(folder), advance)


class Scanner:
    def __init__(self, source: Source, passwords: Sequence[str], jobs: int, folder: Path, advance: Advance) -> None:
        self._source, self._passwords, self._advance = source, passwords, advance
        self.folder, self.jobs = folder, jobs
        self._cleaned: dict[int, ScannedPage] = {}
        self._read: dict[tuple[int, tuple[str, ...]], Page] = {}

    def read(self, pages: Sequence[Page], languages: Sequence[str]) -> list[Page]:
        tesseract.require(languages)
        names = tuple(languages)
        due = [page for page in pages if (page.number, names) not in self._read]
        size = PAGES_A_JOB * self.jobs
        for start in range(0, len(due), size):
            self._advance(len(pages) - len(due) + start, len(pages))
            self._read |= {(page.number, names): page for page in self._read_batch(due[start : start + size], names)}
        self._advance(len(pages), len(pages))
        return [self._read[page.number, names] for page in pages]

    def adopt(self, page: Page, languages: Sequence[str]) -> Page:
        """Take a page with its own OCR layer as it is, but for print that the layer lacks."""
        tesseract.require(languages)
        self._cleaned.pop(page.number, None)
        return self._completed(self._clean(page, self._original(page), keep_place=True), languages)

    def shades(self, number: int) -> Shades:
        with Image.open(self._path(number)) as picture:
            return np.asarray(picture)

    def _read_batch(self, pages: Sequence[Page], languages: Sequence[str]) -> Iterator[Page]:
        fresh = [page for page in pages if page.number not in self._cleaned]
        # PDFium is not thread-safe, so only the cleaning is shared out.
        originals = [self._original(page) for page in fresh]
        with ThreadPoolExecutor(self.jobs) as pool:
            self._cleaned |= {page.number: page for page in pool.map(self._clean, fresh, originals)}
        del originals
        results = tesseract.read_pages([self._path(page.number) for page in pages], languages, self.jobs)
        for page, lines in zip(pages, results, strict=True):
            lines = self._upright(page.number, lines, languages)
            cleaned, ink = self._cleaned[page.number], self._ink(page.number)
            found = words.words_of(untangled(lines, ink), ink, scale_of(cleaned))
            yield self._completed(replace(cleaned, words=found, method="ocr"), languages)

    def _upright(self, number: int, lines: list[TextLine], languages: Sequence[str]) -> list[TextLine]:
        """Most pages lie the right way up, so only one that reads badly is tried the other ways."""
        if orientation.is_legible(lines):
            return lines
        read = partial(tesseract.read_crops, languages=languages, folder=self.folder, mode=tesseract.BLOCK)
        if not (turn := orientation.best_turn(self.shades(number), read)):
            return lines
        page = _turned(self._cleaned[number], turn)
        self._cleaned[number] = self._clean(page, self._original(page), keep_turn=True)
        return tesseract.read_pages([self._path(number)], languages, 1)[0]

    def _completed(self, page: Page, languages: Sequence[str]) -> Page:
        shades, scale = self.shades(page.number), scale_of(page)
        ink = shades < INK
        patches = words.overlooked(page.words, ink, scale)
        cuttings = [cleaning.cut_out(shades, patch) for patch in patches]
        readings = tesseract.read_crops([picture for picture, _ in cuttings], languages, self.folder)
        late: list[Word] = []
        for patch, (_, place), tokens in zip(patches, cuttings, readings, strict=True):
            placed = [token._replace(patch=token.patch.moved(*place)) for token in tokens]
            late += words.late_words(placed, patch, page.words, ink, scale)
        return replace(page, words=[*page.words, *late])

    def _original(self, page: Page) -> Image.Image:
        return sheets.original(self._source, self._passwords, page, 72 * scale_of(page)).convert("L")

    def _clean(
        self, page: Page, picture: Image.Image, keep_turn: bool = False, keep_place: bool = False
    ) -> ScannedPage:
        scale, turn = scale_of(page), page.turn
        dpi = cleaning.DPI * picture.width / (page.width * scale)
        flat = cleaning.flatten(picture, dpi)
        if not (keep_turn or keep_place) and cleaning.lies_sideways(flat, dpi):
            page, flat = _turned(page, 90), flat.rotate(-90, expand=True)
        skew = 0.0 if keep_place else cleaning.skew_of(flat, dpi)
        levelled = cleaning.level(flat, skew, (round(page.width * scale), round(page.height * scale)))
        zoom = page.zoom if isinstance(page, ScannedPage) else 1.0
        cleaned = ScannedPage(page.number, page.width, page.height, page.words, page.method, page.turn, skew, zoom)
        if zoom == 1 and (zoom := cleaning.zoom_of(levelled)) < 1:
            size = round(page.width * scale * zoom), round(page.height * scale * zoom)
            turned = picture.rotate(turn - page.turn, expand=True).resize(size, Image.Resampling.LANCZOS)
            return self._clean(replace(cleaned, zoom=zoom), turned, keep_turn=True, keep_place=keep_place)
        cleaning.without_rules(levelled).save(self._path(page.number), dpi=(cleaning.DPI,) * 2, compress_level=1)
        return cleaned

    def _ink(self, number: int) -> Mask:
        return self.shades(number) < INK

    def _path(self, number: int) -> Path:
        return self.folder / f"{number}.png"


def _turned(page: Page, degrees: int) -> Page:
    width, height = (page.height, page.width) if degrees % 180 else (page.width, page.height)
    return replace(page, width=width, height=height, turn=(page.turn + degrees) % 360)
