"""Find the phrases of an invoice that are about its customer, so that none is taken for the supplier's."""

import re
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..layout.lines import Line, Phrase, text_of
from ..validators.records import Cell
from ..vocabulary.phrases import has_phrase, is_phrase, without_phrases
from .places import Places

HEAD = 0.36
"""The head of a page ends at this share of its height."""
SMALL = 0.85
"""The sender's line over an address is at most this many times the size of the address."""
BLOCK_GAP = 2.2
"""The lines of an address are at most this many text heights apart."""
_END_OF_NAME = re.compile(r" [-–·|•](?: |$)|, (?=.*\d)|\s\S*\d{2}")
_POSTCODE = re.compile(
    r"(?<![\d.,/])\d{4,5}(?![\d./])|\b[A-Z]{1,2}\d[A-Z\d]? \d[A-Z]{2}\b|\b\d{3} \d\d\b|\b\d\d-\d{3}\b"
)


class Entry(NamedTuple):
    """This is a phrase with the line on which it stands."""

    line: Line
    words: Phrase

    @property
    def text(self) -> str:
        return text_of(self.words)

    @property
    def cell(self) -> Cell:
        return self.line.cell(self.words)

    @property
    def depth(self) -> float:
        return self.line.top / self.line.page.height


class Customers:
    def __init__(self, places: Places) -> None:
        self._places = places
        self.entries = [Entry(line, phrase) for line in places.lines for phrase in line.phrases]

    def cells(self) -> set[Cell]:
        """Return the phrases under or after a label such as "Bill to", or under the sender's line of a letter."""
        heads = [entry for entry in self.entries if self._labels(entry, "buyer") or self._is_senders_line(entry)]
        found = {entry.cell for head in heads for entry in self._headed_by(head)}
        return found | {head.cell for head in heads if not self._is_senders_line(head)}

    def _labels(self, entry: Entry, party: str) -> bool:
        """Return whether the phrase begins with a label for this party. "Customer number" heads no address."""
        label = _label_of(entry.text)
        rest = without_phrases(label, party)
        return (
            has_phrase(label, party)
            and not any(map(str.isdigit, label))
            and (not rest or self._places.meaning(" ".join(rest)).within("description", "holder"))
        )

    def _is_senders_line(self, entry: Entry) -> bool:
        """A letter has its sender's name and address in one small line, over the address of its receiver."""
        is_small = 0 < entry.words[0].size < SMALL * max((each.words[0].size for each in self._below(entry)), default=0)
        return entry.depth < HEAD and self._has_address_in_line(entry) and is_small

    def _has_address_in_line(self, entry: Entry) -> bool:
        parts = _END_OF_NAME.split(entry.text, maxsplit=1)
        return len(re.findall(r" [-–·|•] |, ", entry.text)) > 1 and len(parts) > 1 and bool(_POSTCODE.search(parts[1]))

    def _headed_by(self, label: Entry) -> list[Entry]:
        """Return the phrases that a label stands over, and the values to the right of it or of further labels."""
        block = [label, *self._below(label, slack=3 * label.line.height)]
        found = block[1:]
        for entry in block:
            is_bare = entry.text.endswith(":") or (entry is label and len(block) == 1)
            for before, after in pairwise(entry.line.phrases) if is_bare or entry is label else ():
                is_close = after[0].x0 - before[-1].x1 < 2 * entry.line.height
                beside = Entry(entry.line, after)
                if before is entry.words and (is_bare or is_close) and not beside.text.endswith(":"):
                    found += [beside, *(self._below(beside) if entry is label else ())]
        return sorted(found, key=lambda entry: (entry.line.top, entry.words[0].x0))

    def _below(self, head: Entry, slack: float = 3) -> list[Entry]:
        """Return the phrases that are stacked under this one, flush left, flush right or centred."""
        block, last = [], head
        x0, x1 = head.words[0].x0, head.words[-1].x1
        for entry in self.entries[self._indexes[head.cell] + 1 :]:
            height = max(last.line.height, entry.line.height)
            if entry.line.page is not head.line.page or entry.line.top - last.line.bottom > BLOCK_GAP * height:
                break
            left, right = entry.words[0].x0 - x0, entry.words[-1].x1 - x1
            if entry.line is not last.line and (-3 < left < slack or abs(right) < 1 or abs(left + right) < 2):
                if self._labels(entry, "buyer") != self._labels(entry, "seller") and entry.text.rstrip(":").istitle():
                    break
                block.append(last := entry)
            if len(block) == 8:
                break
        return block

    @cached_property
    def _indexes(self) -> dict[Cell, int]:
        return {entry.cell: at for at, entry in enumerate(self.entries)}


def _label_of(text: str) -> str:
    """A label ends at its colon. One of two words, such as "Sold by", needs none."""
    start = " ".join(text.split()[:2])
    return start if ":" not in text and is_phrase(start, "seller") else text.partition(":")[0]
