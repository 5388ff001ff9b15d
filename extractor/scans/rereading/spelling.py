"""Spell a scan's labels and headings as the template quotes them, so that the usual reader finds them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, combinations
from typing import NamedTuple

from ...layout.lines import Line, group_lines, text_of
from ...notation.types import Notation
from ...reading.page import Page, Word
from ...templating.labels import ELLIPSIS, Label, quoted, squeeze
from ...templating.likeness import allowance, outline, same_digits, slips
from ...templating.model import Template

DISTINCT = 12
"""A label of this many letters is recognised among other words. A shorter one must stand apart."""
HEADING_SLIPS = 2
"""Beside two other headings, even a short one may have this many misread letters."""


class Wording(NamedTuple):
    text: str
    outline: str
    open: bool
    heading: bool


class Likeness(NamedTuple):
    """The words of a line from `start` up to `end` come near a wording, with `slips` misread letters."""

    start: int
    end: int
    slips: int
    wording: Wording


def respell(page: Page, template: Template) -> Page:
    wordings = _wordings(template)
    spelled: dict[Word, Word | None] = {}
    for line in group_lines(page):
        words = line.words
        for start, end, _, wording in _best(line, wordings, template.notation):
            # A wording may end in a mark, such as #, that is a word of its own and has no outline.
            run, text = words[start:end], text_of(words[start : end + 1])
            if not quoted(wording.text).spans(text, squeeze(text)):
                spelled |= dict.fromkeys(run)
                spelled[run[0]] = run[0]._replace(text=wording.text, x1=run[-1].x1)
    return replace(page, words=[new for word in page.words if (new := spelled.get(word, word))])


def _wordings(template: Template) -> list[Wording]:
    furniture = template.furniture
    labels: list[Label] = [furniture.header, furniture.footer, furniture.erase]
    labels += [label for label, _ in furniture.anchors]
    labels += [locator.label for field in template.fields for locator in field.locators]
    labels += [template.split.at] if template.split else []
    labels += [template.taxes.label] if template.taxes else []
    headings: list[str] = []
    for table in template.tables:
        labels += [table.start, table.end, table.skip, *table.figures.values()]
        for parts in (one.split() for column in table.columns for one in column.headings if isinstance(one, str)):
            # A heading may be stacked over lines, so each run of its words counts.
            headings += [" ".join(parts[start:end]) for start, end in combinations(range(len(parts) + 1), 2)]
    texts = [(text, False) for label in labels for text in label.wordings if isinstance(text, str)]
    return [
        Wording(text.removesuffix(ELLIPSIS).strip(), outline(text), text.endswith(ELLIPSIS), heading)
        for text, heading in dict.fromkeys([*texts, *((text, True) for text in headings)])
    ]


def _best(line: Line, wordings: Sequence[Wording], notation: Notation) -> Iterator[Likeness]:
    """Where likenesses overlap, the longest wins, and then the nearest."""
    found = list(_likenesses(line, wordings, notation))
    headings = [one for one in found if one.wording.heading]
    if len({one.start for one in headings if one.slips <= 1}) < 2:
        headings = []
    # Where "Date" stands in the header, "Rate" is another column's heading.
    nearest = {one.wording: one.slips for one in sorted(headings, key=lambda one: -one.slips)}
    found = [one for one in found if not one.wording.heading]
    found += [one for one in headings if one.slips <= max(nearest[one.wording], allowance(one.wording.outline) - 1)]
    taken: set[int] = set()
    for likeness in sorted(found, key=lambda one: (2 * one.slips - len(one.wording.outline), one.end - one.start)):
        if taken.isdisjoint(range(likeness.start, likeness.end)):
            taken.update(range(likeness.start, likeness.end))
            yield likeness


def _likenesses(line: Line, wordings: Sequence[Wording], notation: Notation) -> Iterator[Likeness]:
    words = line.words
    outlines = [outline(word.text) for word in words]
    edges = {0, *accumulate(map(len, line.phrases))}
    # A line that begins with a date is most likely a row, and the shop RESORT must not become a "Report".
    dated = any(notation.accepts("date", text_of(words[:count])) for count in (1, 2, 3))
    longest = max((len(wording.outline) for wording in wordings), default=0)
    for start, end in combinations(range(len(words) + 1), 2):
        text = "".join(outlines[start:end])
        if not (outlines[start] and outlines[end - 1]) or len(text) > longest + allowance(text):
            continue
        begins = start in edges or not notation.is_prose(words[start - 1].text)
        ends = end in edges or not notation.is_prose(words[end].text)
        for wording in wordings:
            if not ((begins and (ends or wording.open)) or len(wording.outline) >= DISTINCT):
                continue
            limit = allowance(wording.outline)
            if dated:
                limit -= len(wording.outline) < DISTINCT and limit > 0
            elif wording.heading:
                limit = max(limit, min(len(wording.outline) // 2, HEADING_SLIPS))
            count = slips(wording.outline, text, limit)
            if count is not None and _keeps_figures(wording.text, words[start:end]):
                yield Likeness(start, end, count, wording)


def _keeps_figures(wording: str, words: Sequence[Word]) -> bool:
    """A number beside a label is no slip in it: the 5 of "Total 5" stays."""
    if any(map(str.isdigit, wording)):
        return same_digits(wording, text_of(words))
    return all(any(map(str.isalpha, word.text)) for word in (words[0], words[-1]))
