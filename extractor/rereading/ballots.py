"""Second readings: each reading of a cell's pixels is a vote for what is printed there."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import groupby
from statistics import median
from typing import NamedTuple

from ..layout.lines import box_of, text_of
from ..notation.types import Notation
from ..ocr import tesseract
from ..ocr.scanner import Scanner, scale_of
from ..reading.page import Page, Word
from ..validators.records import Box, Cell
from .crops import VIEWS, Crop, View, crop
from .forms import Form, alphabet, meaning, well_formed
from .shapes import Typeface, typeface_of

CROPS_A_CALL = 300
"""Starting Tesseract costs as much as twenty crops, and a call's crops are all in memory."""
SHAPE_VOTES, AGREED_VOTES = 3, 3 * len(VIEWS)
"""The shapes alone are enough to raise a doubt. With one reading by Tesseract they outweigh all its others."""
SAMPLE_CELLS = 250
"""The shapes are learned from so many of a document's cells."""


class Candidate(NamedTuple):
    """A value that was read, and how often."""

    text: str
    meaning: Hashable
    votes: int
    confidence: float | None
    """Of the surest second reading that gave it."""


@dataclass(eq=False, slots=True)
class Ballot:
    """The readings of one cell."""

    page: Page
    words: Sequence[Word]
    form: Form
    notation: Notation
    first: str
    around: tuple[int, int] = (0, 0)
    """How many characters of the words stand before and after the cell, as in `Date:12.03.25`."""
    seconds: dict[View, tuple[str, float]] = field(default_factory=dict)
    """The text and confidence from each view so far."""
    shaped: str | None = None
    """The text as the shapes of its digits say, where they are plain."""
    candidates: list[Candidate] = field(init=False)
    """The well-formed readings, the one with the most votes first. The first reading wins a tie."""

    def __post_init__(self) -> None:
        self.count()

    @property
    def vouched_for(self) -> bool:
        """Do Tesseract and the shapes agree on the digits?"""
        return bool(self.candidates) and self.candidates[0].votes > AGREED_VOTES

    @property
    def unanimous(self) -> bool:
        """No reading is at odds with the others. One that came to nothing is at odds, unless the shapes vouch."""
        return len(self.candidates) == 1 and (self.vouched_for or self.candidates[0].votes > len(self.seconds))

    def count(self) -> None:
        found: dict[Hashable, list[tuple[str, float | None]]] = defaultdict(list)
        for text, confidence in [(self.first, None), *(self.seconds[view] for view in VIEWS if view in self.seconds)]:
            if (formed := well_formed(self.form, text, self.notation)) is not None:
                found[meaning(self.form, formed, self.notation)].append((formed, confidence))
        ranked = [
            Candidate(votes[0][0], key, len(votes), max((one for _, one in votes if one is not None), default=None))
            for key, votes in found.items()
        ]
        if self.shaped and (key := meaning(self.form, self.shaped, self.notation)) is not None:
            agreeing = [one for one in ranked if _digits(one.text) == _digits(self.shaped)]
            # The shapes do not see signs, so readings that differ only there keep their proportions.
            ranked = [one._replace(votes=one.votes * (AGREED_VOTES + 1)) if one in agreeing else one for one in ranked]
            ranked += [] if agreeing else [Candidate(self.shaped, key, SHAPE_VOTES, None)]
        self.candidates = sorted(ranked, key=lambda candidate: -candidate.votes)

    def cast(self, view: View, tokens: Sequence[tesseract.Token]) -> None:
        text = " ".join(token.text for token in tokens)
        if any(self.around):
            text = text.replace(" ", "")[self.around[0] : -self.around[1] or None]
        self.seconds[view] = text, min((token.confidence for token in tokens), default=0.0)


_Task = tuple[Ballot, View]


class Ballots:
    """A file's ballots, by their place on the page, so that no crop is read twice in the same way."""

    def __init__(self, scanner: Scanner, notation: Notation, languages: Sequence[str]) -> None:
        self._scanner, self._notation, self._languages = scanner, notation, languages
        self._known: dict[tuple[int, Box, Form, tuple[int, int]], Ballot] = {}
        self._typeface: Typeface | None = None

    def of_words(self, page: Page, words: Sequence[Word], form: Form, text: str | None = None) -> Ballot:
        """`text` is the part of the words that the cell takes, if not all."""
        before, found, after = "".join(text_of(words).split()).partition("".join((text or "").split()) or "\0")
        around = (len(before), len(after)) if found else (0, 0)
        if (key := (page.number, box_of(words), form, around)) not in self._known:
            self._known[key] = Ballot(page, words, form, self._notation, text or text_of(words), around)
        return self._known[key]

    def of_cell(self, page: Page, cell: Cell, form: Form) -> Ballot | None:
        x0, top, x1, bottom = cell.box
        words = [word for word in page.words if word.x0 < x1 and x0 < word.x1 and top < _middle(word) < bottom]
        # A neighbour's box may touch the cell's.
        words = [word for word in words if x0 < (word.x0 + word.x1) / 2 < x1] or words
        words.sort(key=lambda word: (round(word.baseline), word.x0))
        return self.of_words(page, words, form, cell.text) if words else None

    def read(self, ballots: Iterable[Ballot], views: int = len(VIEWS)) -> None:
        """Bring each ballot up to so many second readings."""
        due = [ballot for ballot in dict.fromkeys(ballots) if len(ballot.seconds) < views]
        if not due:
            return
        due.sort(key=lambda ballot: ballot.page.number)
        alike: dict[str, list[_Task]] = defaultdict(list)
        for ballot in due:
            letters = "" if any(ballot.around) else alphabet(ballot.form, self._notation)
            for view in VIEWS[:views]:
                if view not in ballot.seconds:
                    alike[letters if view.restricted else ""].append((ballot, view))
        calls = [
            (letters, tasks[at : at + CROPS_A_CALL])
            for letters, tasks in alike.items()
            for at in range(0, len(tasks), CROPS_A_CALL)
        ]
        with ThreadPoolExecutor(self._scanner.jobs) as pool:
            list(pool.map(lambda call: self._call(*call), calls))
        for ballot in due:
            ballot.count()
        self._compare_shapes([ballot for ballot in due if ballot.form != "text"])

    def confirm(self, ballots: Sequence[Ballot]) -> None:
        """Read each a second time, and in every view where the readings differ."""
        self._compare_shapes([ballot for ballot in ballots if ballot.seconds and ballot.form != "text"])
        self.read(ballots, 1)
        self.read((ballot for ballot in ballots if not ballot.vouched_for), 2)
        self.read(ballot for ballot in ballots if not ballot.unanimous)

    def learn_shapes(self, ballots: Sequence[Ballot]) -> None:
        sample = [ballot for ballot in ballots if ballot.candidates and not any(ballot.around)][:SAMPLE_CELLS]
        cells = [(cut, ballot.candidates[0].text) for ballot, cut in zip(sample, self._crops(sample), strict=True)]
        self._typeface = typeface_of(cells, median(cut.capital for cut, _ in cells)) if cells else None

    def _compare_shapes(self, ballots: Sequence[Ballot]) -> None:
        due = [one for one in ballots if one.candidates and not (one.vouched_for or any(one.around))]
        for ballot, cut in zip(due, self._crops(due), strict=True) if self._typeface else ():
            ballot.shaped = self._typeface and self._typeface.read(cut, ballot.candidates[0].text)
            ballot.count()

    def _call(self, letters: str, tasks: Sequence[_Task]) -> None:
        crops = self._crops([ballot for ballot, _ in tasks])
        pictures = [cut.drawn(view) for cut, (_, view) in zip(crops, tasks, strict=True)]
        readings = tesseract.read_crops(pictures, self._languages, self._scanner.folder, letters)
        for (ballot, view), tokens in zip(tasks, readings, strict=True):
            ballot.cast(view, tokens)

    def _crops(self, ballots: Sequence[Ballot]) -> Iterator[Crop]:
        for number, on_page in groupby(ballots, key=lambda ballot: ballot.page.number):
            shades = self._scanner.shades(number)
            yield from (crop(shades, scale_of(ballot.page), ballot.page, ballot.words) for ballot in on_page)


def _digits(text: str) -> str:
    return "".join(filter(str.isdigit, text))


def _middle(word: Word) -> float:
    return (word.top + word.bottom) / 2
