"""Find who issued an invoice. One layout serves many suppliers, so the name is looked for on every invoice anew."""

import re
import statistics
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ..layout.lines import Line, Phrase, text_of
from ..validators.records import Cell
from ..vocabulary.meanings import words_of
from ..vocabulary.phrases import has_phrase, is_phrase, without_phrases
from .clues import Clue
from .places import Places

LEGAL_FORM = re.compile(
    r"\b(?:GmbH|GMBH|AG|eG|KG|UG|Ltda?|LTDA?|Limited|Inc|INC|LLC|LLP|Corp|plc|PLC|Pty|B\.?V\.?|N\.?V\.?|S\.?A\.?S?|SARL"
    r"|S\.?r\.?l\.?|S\.?p\.?A\.?|S\.L\.|Lda|s\.r\.o\.|z o\.o\.|ApS|A/S|AB|Oy)(?!\w)"
)
CONVINCING = 3
"""A name is taken for the supplier's only if its clues weigh this much."""
HEAD, FOOT = 0.36, 0.86
"""The head of a page ends, and its foot begins, at these shares of its height."""
LARGE, SMALL = 1.25, 0.85
"""A letterhead's type is this many times the usual size, and the sender's line over an address is this small."""
LONGEST_NAME = 7
"""In words."""
BLOCK_GAP = 2.2
"""The lines of an address are at most this many text heights apart."""
_END_OF_NAME = re.compile(r" [-–·|•](?: |$)|, (?=.*\d)|\s\S*\d{2}")
_DOMAIN = re.compile(r"(?:@|www\.|//)(?:www\.)?([\w-]{3,})\.[a-z]", re.IGNORECASE)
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


class Parties:
    """This sorts the phrases around an invoice's rows into the supplier's and the customer's."""

    def __init__(self, places: Places) -> None:
        self._places = places
        self.entries = [Entry(line, phrase) for line in places.lines for phrase in line.phrases]

    @cached_property
    def customers(self) -> set[Cell]:
        """These phrases stand under or after a label such as "Bill to", or under the sender's line of a letter."""
        heads = [entry for entry in self.entries if self._labels(entry, "buyer") or self._is_senders_line(entry)]
        found = {entry.cell for head in heads for entry in self._headed_by(head)}
        return found | {head.cell for head in heads if not self._is_senders_line(head)}

    def supplier(self) -> list[Clue]:
        """Return the clues for the best name, whose text each of them holds, or none if no name is convincing."""
        named = {entry.cell: name for entry in self.entries if (name := self._name(entry))}
        theirs = {named[cell].casefold() for cell in self.customers if cell in named}
        clues: dict[str, dict[str, Clue]] = {}
        for entry, says, weight in self._clues(named):
            name = named.get(entry.cell, "")
            is_labelled = weight > 2 * CONVINCING
            if name and (is_labelled or name.casefold() not in theirs):
                clue = Clue(entry.cell._replace(text=name), says, weight)
                clues.setdefault(name.casefold(), {}).setdefault(says, clue)
        best = max(clues.values(), key=lambda each: sum(clue.weight for clue in each.values()), default={})
        found = sorted(best.values(), key=lambda clue: -clue.weight)
        return found if sum(clue.weight for clue in found) >= CONVINCING else []

    def _clues(self, named: dict[Cell, str]) -> Iterator[tuple[Entry, str, int]]:
        for label in (entry for entry in self.entries if self._labels(entry, "seller")):
            if own := next((entry for entry in (label, *self._headed_by(label)) if entry.cell in named), None):
                yield own, "is labelled as the seller", 3 * CONVINCING
        first_page = self.entries[0].line.page if self.entries else None
        entries = [entry for entry in self.entries if entry.cell in named and entry.line.page is first_page]
        addresses = [entry for entry in entries if entry.depth < HEAD and self._heads_address(entry)]
        addresses = [entry for entry in addresses if entry.cell not in self.customers]
        # Of two addresses side by side, the left one is the sender's.
        level = [entry for entry in addresses if entry.line.top < addresses[0].line.bottom + entry.line.height]
        for entry in sorted(level, key=lambda entry: entry.words[0].x0)[:1]:
            yield entry, "heads the first address", CONVINCING
        domains = {"".join(words_of(found)) for entry in self.entries for found in _DOMAIN.findall(entry.text)}
        largest = max((entry.words[0].size for entry in entries if entry.depth < HEAD / 2), default=0)
        for entry in entries:
            name, is_margin = named[entry.cell], not HEAD < entry.depth < FOOT
            if is_margin and LEGAL_FORM.search(name):
                yield entry, "is a company's name", 2
            if entry.depth > FOOT and (LEGAL_FORM.search(name) or self._heads_address(entry)):
                yield entry, "stands in the page's foot", 2
            if entry.depth < HEAD / 2 and entry.words[0].size >= max(LARGE * self._usual_size, largest - 0.5):
                yield entry, "heads the page in large type", CONVINCING
            if is_margin and entry is entries[0] and entry.depth < HEAD / 2:
                yield entry, "is the first name on the page", 1
            stem = "".join(words_of(LEGAL_FORM.sub("", name)))
            if is_margin and len(stem) > 3 and any(each.startswith(stem) or stem.startswith(each) for each in domains):
                yield entry, "is in a web or mail address", 2

    def _name(self, entry: Entry) -> str:
        """Return the proper name with which the phrase begins, or an empty string."""
        label, rest = _label_and_rest(entry.text)
        text = rest if label != entry.text and is_phrase(label, "seller") else entry.text
        words = _END_OF_NAME.split(text)[0].strip(" ,-").split()
        while words and is_phrase(words[-1], "invoice_title"):
            words = words[:-2] if is_phrase(" ".join(words[-2:]), "invoice_title") else words[:-1]
        name = " ".join(words)
        if not words or len(words) > LONGEST_NAME or re.search(r"[:@]|www\.|//|^\W*\d+\W|^\W", name):
            return ""
        is_company = LEGAL_FORM.search(name) is not None and len(words) > 1
        capitals = sum(not word.islower() for word in words)
        meaning = self._places.meaning(name)
        is_label = meaning.unknown < len(meaning.entries) + meaning.has("invoice", "statement", "date", "number")
        is_label = is_label or not meaning.unknown or has_phrase(name, "invoice_title")
        is_role = any(not without_phrases(name, topic) for topic in ("seller", "buyer", "pro_forma_title"))
        is_code = len(name) < 3 or (name.isupper() and name != text and len(words) == 1)
        return name if is_company or (2 * capitals > len(words) and not (is_label or is_role or is_code)) else ""

    def _labels(self, entry: Entry, party: str) -> bool:
        """Return whether the phrase begins with a label for this party. "Customer number" heads no address."""
        label, _ = _label_and_rest(entry.text)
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

    def _heads_address(self, entry: Entry) -> bool:
        if self._has_address_in_line(entry):
            return True
        lines = [each.text for each in self._below(entry)[:4]]
        has_street = any(any(map(str.isdigit, text)) and ":" not in text for text in lines[:2])
        is_top = not any(self._name(each) and entry in self._below(each)[:1] for each in self._just_above(entry))
        is_plain = not any(map(str.isdigit, entry.text))
        return is_plain and has_street and any(_POSTCODE.search(text) for text in lines) and is_top

    def _just_above(self, entry: Entry) -> list[Entry]:
        size = entry.words[0].size
        return [
            each
            for each in self.entries
            if each.line.page is entry.line.page and 0 < entry.line.top - each.line.top < 1.6 * size
        ]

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

    @cached_property
    def _usual_size(self) -> float:
        return statistics.median([word.size for entry in self.entries for word in entry.words] or [0])


def _label_and_rest(text: str) -> tuple[str, str]:
    """A label ends at its colon. One of two words, such as "Sold by", needs none."""
    words = text.split(maxsplit=2)
    if len(words) > 2 and ":" not in text and is_phrase(" ".join(words[:2]), "seller"):
        return " ".join(words[:2]), words[2]
    label, _, rest = text.partition(":")
    return label, rest.strip()
