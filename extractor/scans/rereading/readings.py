"""Read cells again from their pixels. Each reading is a vote for what is printed there."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import NamedTuple

from ...layout.lines import box_of, text_of
from ...notation.types import Notation
from ...reading.page import Word
from ...validators.records import Box, Cell
from ..ocr import rapid, tesseract
from ..ocr.ink import Token
from ..ocr.languages import Engines
from ..ocr.scanner import Scanner
from ..ocr.sheets import ScannedPage
from ..ocr.words import plain_text
from .crops import VIEWS, Crop, View, crop
from .forms import Form, meaning, well_formed

CROPS_A_CALL = 300
"""Starting Tesseract costs as much as twenty crops, and all the crops of one call are in memory."""
SURE = 0.9
"""A reading with this confidence in every character has two votes, as the first reading has. Others have one."""
FIRST_VOTES = 2


class Candidate(NamedTuple):
    """A candidate is a value that was read in a cell."""

    text: str
    meaning: Hashable
    votes: int
    confidence: float | None
    """This is the confidence of the surest second reading that gave it."""


@dataclass(eq=False, slots=True)
class CellReadings:
    """This holds all the readings of one cell."""

    page: ScannedPage
    words: Sequence[Word]
    form: Form
    notation: Notation
    first: str
    around: tuple[int, int] = (0, 0)
    """This many characters of the words stand before and after the cell, as in `Date:12.03.25`."""
    seconds: dict[View, tuple[str, float]] = field(default_factory=dict)
    """This holds the text and the confidence from each view so far."""
    candidates: list[Candidate] = field(init=False)
    """These are the well-formed readings, with the most votes first. The first reading wins a tie."""

    def __post_init__(self) -> None:
        self.count()

    @property
    def agreed(self) -> bool:
        """Return whether another engine, or a sure reading by the same one, gave the first reading's value."""
        if len(self.candidates) != 1:
            return False
        alone = all(view.engine == self.page.engine for view in self.seconds)
        return self.candidates[0].votes > FIRST_VOTES + alone

    def count(self) -> None:
        found: dict[Hashable, Candidate] = {}
        for text, confidence in [(self.first, None), *self.seconds.values()]:
            if (formed := well_formed(self.form, text, self.notation)) is not None:
                key = meaning(self.form, formed, self.notation)
                known = found.get(key, Candidate(formed, key, 0, None))
                votes = FIRST_VOTES if confidence is None else 1 + (confidence >= SURE)
                surest = None if confidence is None else max(confidence, known.confidence or 0)
                found[key] = known._replace(votes=known.votes + votes, confidence=surest)
        self.candidates = sorted(found.values(), key=lambda candidate: -candidate.votes)

    def add(self, view: View, tokens: Sequence[Token]) -> None:
        text = plain_text((" " if view.engine == tesseract.NAME else "").join(token.text for token in tokens)).strip()
        if any(self.around):
            text = text.replace(" ", "")[self.around[0] : -self.around[1] or None]
        self.seconds[view] = text, min((token.confidence for token in tokens if token.text != " "), default=0.0)
        self.count()


class Rereader:
    """A rereader keeps a file's readings by their place on the page, so that no crop is read twice in one view."""

    def __init__(self, scanner: Scanner, notation: Notation, engines: Engines) -> None:
        self._scanner, self._notation, self._languages = scanner, notation, engines.languages
        usable = {rapid.NAME: rapid.is_installed(), tesseract.NAME: bool(engines.languages)}
        # The engine that did not make the first reading comes first, because its mistakes are its own.
        self._views = sorted((view for view in VIEWS if usable[view.engine]), key=lambda v: v.engine == engines.first)
        self._known: dict[tuple[int, Box, Form, tuple[int, int]], CellReadings] = {}

    def of_words(self, page: ScannedPage, words: Sequence[Word], form: Form, text: str | None = None) -> CellReadings:
        """`text` is the part of the words that the cell takes, if it does not take them whole."""
        before, found, after = "".join(text_of(words).split()).partition("".join((text or "").split()) or "\0")
        around = (len(before), len(after)) if found else (0, 0)
        if (key := (page.number, box_of(words), form, around)) not in self._known:
            self._known[key] = CellReadings(page, words, form, self._notation, text or text_of(words), around)
        return self._known[key]

    def of_cell(self, page: ScannedPage, cell: Cell, form: Form) -> CellReadings | None:
        x0, top, x1, bottom = cell.box
        words = [w for w in page.words if w.x0 < x1 and x0 < w.x1 and top < (w.top + w.bottom) / 2 < bottom]
        # A neighbour's box may touch the cell's.
        words = [word for word in words if x0 < (word.x0 + word.x1) / 2 < x1] or words
        words.sort(key=lambda word: (round(word.baseline), word.x0))
        return self.of_words(page, words, form, cell.text) if words else None

    def confirm(self, cells: Sequence[CellReadings]) -> None:
        """Read each cell a second time, and in every view unless the two readings agree."""
        self.read(cells, self._views[:1])
        self.read(cell for cell in cells if not cell.agreed)

    def read(self, cells: Iterable[CellReadings], views: Sequence[View] = ()) -> None:
        """Read the cells in these views, or else in all, where that has not been done."""
        views = views or self._views
        due = [cell for cell in dict.fromkeys(cells) if not cell.seconds.keys() >= set(views)]
        due.sort(key=lambda cell: cell.page.number)
        for start in range(0, len(due), CROPS_A_CALL):
            tasks = defaultdict(list)
            for cell, cut in self.crops(due[start : start + CROPS_A_CALL]):
                for view in (view for view in views if view not in cell.seconds):
                    tasks[view.engine].append((cell, view, cut.drawn(view)))
            lines = [rapid.read_line(picture) for *_, picture in tasks[rapid.NAME]]
            lines += tesseract.read_lines([picture for *_, picture in tasks[tesseract.NAME]], self._languages)
            for (cell, view, _), tokens in zip(tasks[rapid.NAME] + tasks[tesseract.NAME], lines, strict=True):
                cell.add(view, tokens)

    def crops(self, cells: Iterable[CellReadings]) -> Iterator[tuple[CellReadings, Crop]]:
        for number, on_page in groupby(cells, key=lambda cell: cell.page.number):
            shades = self._scanner.shades(number)
            yield from ((cell, crop(shades, cell.page, cell.words)) for cell in on_page)
