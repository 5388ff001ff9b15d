"""Make the first reading of a file's scanned pages, and keep their levelled pictures for second readings."""

import os
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from PIL import Image

from ...reading.image import A4_POINTS, PAPER_POINTS
from ...reading.page import Page, Word
from ...reading.source import Source
from ...scratch import scratch_folder
from . import sheets, words
from .first_readings import first_readings
from .ink import Shades
from .languages import Engines
from .levelling import WHOLE, Corners, find_level, find_sheet, sides, warp, within
from .progress import Advance, page_bar
from .sheets import SCALE, ScannedPage

BLURRED = 0.2
"""A page is blurred if more than this share of its words are read with little confidence."""
TOO_BLURRED = (
    "too blurred to read. Take it again in good light, from straight above and with the phone held still, or scan it "
    "at 300 dpi."
)
CUT_OFF_WORDS = 2
"""A page is cut off if this many of its words touch the picture's edge."""


@contextmanager
def open_scanner(source: Source, passwords: Sequence[str], jobs: int | None, progress: bool) -> Iterator["Scanner"]:
    """The pictures show users' statements, so they are removed however the block ends."""
    with scratch_folder() as folder, page_bar(source.name, progress) as advance:
        yield Scanner(source, passwords, jobs or os.cpu_count() or 1, folder, advance)


class Scanner:
    def __init__(self, source: Source, passwords: Sequence[str], jobs: int, folder: Path, advance: Advance) -> None:
        self._source, self._passwords, self._folder, self._advance = source, passwords, folder, advance
        self.jobs = jobs

    def read(self, pages: Sequence[Page], engines: Engines) -> list[Page]:
        """Return the pages with words on the scanned ones. An OCR layer is kept, and gets the print that it lacks."""
        read = {page.number: self._complete(page, engines) for page in pages if page.method == "ocr-layer"}
        known, scans = first_readings(self._source.sha256), []
        for page in (each for each in pages if each.method == "scan"):
            if isinstance(earlier := known.get((engines, page.number)), ScannedPage):
                read[page.number] = self._redrawn(page, earlier)
            else:
                scans.append(page)
        self._advance(0, len(scans))
        for done, page in enumerate(self._read_side_by_side(scans, engines), 1):
            read[page.number] = known[engines, page.number] = page
            self._advance(done, len(scans))
        return [read.get(page.number, page) for page in pages]

    def shades(self, number: int) -> Shades:
        with Image.open(self._path(number)) as picture:
            return np.asarray(picture)

    def _read_side_by_side(self, pages: Sequence[Page], engines: Engines) -> Iterator[ScannedPage]:
        """Only this thread draws and levels, since PDFium is for one thread. It stays a page ahead of the readers."""
        pending: deque[Future[ScannedPage]] = deque()
        readers = ThreadPoolExecutor(self.jobs)
        try:
            for page in pages:
                pending.append(readers.submit(self._with_words, self._level(page, engines), engines))
                if len(pending) > self.jobs:
                    yield pending.popleft().result()
            yield from (each.result() for each in pending)
        finally:
            readers.shutdown(cancel_futures=True)

    def _with_words(self, page: ScannedPage, engines: Engines) -> ScannedPage:
        text = words.read_page(self.shades(page.number), engines)
        page = replace(page, words=_scaled(text.words, 1 / page.scale), method="ocr", engine=engines.first)
        return replace(page, advice=_advice(page, text.unsure))

    def _redrawn(self, page: Page, known: ScannedPage) -> ScannedPage:
        self._save(page, self._original(page), np.array(known.corners, np.float32), known.width, known.height)
        return known

    def _complete(self, page: Page, engines: Engines) -> ScannedPage:
        kept = self._save(page, self._original(page), WHOLE, page.width, page.height)
        late = words.read_overlooked(self.shades(page.number), _scaled(page.words, kept.scale), engines)
        return replace(kept, words=[*page.words, *_scaled(late, 1 / kept.scale)])

    def _level(self, page: Page, engines: Engines) -> ScannedPage:
        """Save the page's sheet upright and level. Its picture is warped only once, because each warp blurs it."""
        original = self._original(page)
        sheet = find_sheet(original)
        width, height = _size(page, sheet)
        survey = warp(original, sheet, (round(width * _scale(page)), round(height * _scale(page))))
        corners = within(sheet, find_level(survey, partial(words.read_lines, engines=engines)))
        return self._save(page, original, corners, *_size(page, corners))

    def _save(self, page: Page, original: Shades, corners: Corners, width: float, height: float) -> ScannedPage:
        scale = _scale(page)
        shades = warp(original, corners, (round(width * scale), round(height * scale)))
        Image.fromarray(shades).save(self._path(page.number), compress_level=0)
        place = tuple((x, y) for x, y in corners.tolist())
        return ScannedPage(page.number, width, height, page.words, page.method, page.turn, place, scale)

    def _original(self, page: Page) -> Shades:
        # The sheet may fill only a part of the picture, so more pixels are drawn than are read.
        return np.asarray(sheets.original(self._source, self._passwords, page, 108 * _scale(page)).convert("L"))

    def _path(self, number: int) -> Path:
        return self._folder / f"{number}.png"


def touches_edge(page: ScannedPage, word: Word) -> bool:
    """Return whether a word reaches the edge of the file's picture, so that a part of it may be missing."""
    ends = np.array([(word.x0, word.baseline), (word.x1, word.baseline), (word.x0, word.top + word.size / 4)])
    places = within(np.array(page.corners, np.float32), (ends / (page.width, page.height)).astype(np.float32))
    return bool(np.abs(places - 0.5).max() > 0.5 - word.size / 4 / max(page.width, page.height))


def _advice(page: ScannedPage, unsure: float) -> str:
    if unsure > BLURRED:
        return f"page {page.number} is {TOO_BLURRED}"
    if sum(touches_edge(page, word) for word in page.words) >= CUT_OFF_WORDS:
        return f"page {page.number} is cut off. Take it again with all four corners of the sheet in the picture."
    return ""


def _scale(page: Page) -> float:
    """Return the pixels a point. A page that is larger than paper is a picture that was placed at 72 dpi."""
    shorter = min(page.width, page.height)
    return SCALE * (A4_POINTS / shorter if shorter > PAPER_POINTS[1] else 1)


def _size(page: Page, corners: Corners) -> tuple[float, float]:
    """Return the width and height in points of the sheet between the corners, enlarged to the page's own area."""
    across, down = sides(corners, page.width, page.height)
    zoom = (page.width * page.height / (across * down)) ** 0.5
    return round(across * zoom, 1), round(down * zoom, 1)


def _scaled(found: Sequence[Word], factor: float) -> list[Word]:
    return [Word._make([word.text, *(float(factor * measure) for measure in word[1:7]), None]) for word in found]
