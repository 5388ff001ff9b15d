"""Find the phrases that may be names, with the features that say whose each one is: the issuer's or the customer's."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from ..layout.lines import Phrase, text_of, words_between
from ..templating.labels import squeeze
from ..validators.records import Cell
from ..vocabulary.phrases import LEGAL_FORM
from .looks import FAR, capitals, tagged
from .sheet import Sheet
from .trees import Features

ROLES = ("other", "issuer", "customer")
LONGEST_NAME = 9
"""In words."""
BLOCK_GAP = 1.3
"""The lines of an address are at most this many text heights apart."""
HEAD, FOOT = 0.3, 0.85
"""The head of a page ends, and its foot begins, at these shares of its height."""

_SEPARATOR = re.compile(
    r" [-–—·|•/*] |[:：;] ?|[|•·] ?|, (?!(?:Inc|LLC|Ltd|L\.?L|S\.?\s?[ALC]|N\.A|Lda|a\.s|s\.r|spol|P\.C)\b)"
)
_PROPER_START = re.compile(
    r"(?:©|\(c\))? ?(?:20\d\d )?((?:[A-ZÀ-ÞĀ-ŽА-Я&][\w&'’.-]*(?: (?:of|de|del|do|du|la|and|&|und))? ?){1,6})"
    r"(?<! )(?= [a-zà-ÿа-я(\d])"
)
_POSTCODE = re.compile(
    r"(?<![\d.,/-])\d{4,6}(?:-\d{3,4})?(?![\d.,/-])"
    r"|\b[A-Z]{1,2}\d[A-Z\d]? ?\d[A-Z]{1,2}\d?\b|\b\d{2,3}[- ]\d{2,4} [A-Z]"
)
_CONTACT = re.compile(r"www\.|@|\.(?:com|example)\b|(?i:\b(?:tel|phone|fax|t[eé]l))|\+\d\d")
_DOMAIN = re.compile(r"(?:www\.|@|\b)([a-z][a-z0-9-]{3,})\.(?:com|example|co|org|net|[a-z]{2})\b", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d_]{4,}|[\u2e80-\ud7af]{2,3}")


class Spot(NamedTuple):
    """A spot is a stretch of one phrase."""

    at: int
    phrase: Phrase
    start: int
    end: int

    @property
    def text(self) -> str:
        return text_of(self.phrase)[self.start : self.end]

    @property
    def before(self) -> str:
        """Return the phrase's text before it."""
        return text_of(self.phrase)[: self.start].strip()

    def cell(self, sheet: Sheet) -> Cell:
        return (
            sheet.lines[self.at]
            .cell(words_between(self.phrase, self.start, self.end))
            ._replace(text=self.text, stored=None)
        )


def front_lines(sheet: Sheet, row_lines: Collection[int]) -> list[int]:
    """Return the lines that are no rows on the first two pages and on the last."""
    pages = {*sheet.page_numbers[:2], *sheet.page_numbers[-1:]}
    return [at for at, line in enumerate(sheet.lines) if line.page.number in pages and at not in row_lines]


def label_of(sheet: Sheet, spot: Spot) -> str:
    """Return the words that lead up to a spot: within its phrase, or else in the phrase before that."""
    if any(map(str.isalpha, spot.before)):
        return " ".join(re.split(r"[|•·;]|\d{3}\S*", spot.before)[-1].split()[-5:])
    phrases = sheet.lines[spot.at].phrases
    earlier = [text_of(phrase) for phrase in phrases[: phrases.index(spot.phrase)]]
    return next((text for text in reversed(earlier[-2:]) if any(map(str.isalpha, text))), "")


def stacked(sheet: Sheet, at: int, phrase: Phrase, step: int, gap: float = BLOCK_GAP) -> Iterator[Phrase]:
    """Yield the phrases that line up with this one, going up or down, as the lines of an address do."""
    edge, page = phrase, sheet.lines[at].page
    for line in sheet.lines[at + step :: step][:16] if at + step >= 0 else ():
        height = edge[0].bottom - edge[0].top
        if line.page is not page or max(line.top - edge[0].bottom, edge[0].top - line.bottom) > gap * height + 2:
            return
        for other in line.phrases:
            shifts = (other[0].x0 - phrase[0].x0, other[-1].x1 - phrase[-1].x1)
            if min(*map(abs, shifts), abs(sum(shifts)) / 2) <= 1 + sheet.slack:
                yield (edge := other)
                break


def name_features(sheet: Sheet, lines: Sequence[int]) -> dict[Spot, Features]:
    spots = [spot for at in lines for phrase in sheet.lines[at].phrases for spot in _spots(at, phrase)]
    context = _Context(sheet, lines, spots)
    return {spot: {**_own(sheet, spot), **_around(sheet, spot), **context.of(spot)} for spot in spots}


def _spots(at: int, phrase: Phrase) -> Iterator[Spot]:
    text, start = text_of(phrase), 0
    for end, following in [*(found.span() for found in _SEPARATOR.finditer(text)), (len(text), 0)]:
        part = text[start:end]
        proper = _PROPER_START.match(part)
        legal = LEGAL_FORM.search(part)
        spans = [
            (0, len(part.rstrip(" ,:"))),
            proper.span(1) if proper else (0, 0),
            (proper.start(1) if proper else 0, legal.end()) if legal else (0, 0),
        ]
        for first, last in dict.fromkeys(spans):
            name = part[first:last]
            is_word = sum(map(str.isalpha, name)) >= max(2, 2 * sum(map(str.isdigit, name)))
            is_proper = not name[:1].islower() or name.count(" ") < 3 or bool(legal and last == legal.end())
            if is_word and is_proper and name.count(" ") < LONGEST_NAME:
                yield Spot(at, phrase, start + first, start + last)
        start = following


def own_words(sheet: Sheet, text: str) -> list[str]:
    """Return the words of a name that are no everyday labels."""
    return [word.casefold() for word in _WORD.findall(text) if not sheet.meaning(word).entries]


def _own(sheet: Sheet, spot: Spot) -> Features:
    text, line, word = spot.text, sheet.lines[spot.at], spot.phrase[0]
    words, whole = text.split(), text_of(spot.phrase)
    return {
        **tagged("own", sheet, text),
        "words": len(words),
        "letters": len(text),
        "capitals": capitals(text),
        "proper words": sum(not each[0].islower() for each in words) / len(words),
        "has digits": any(map(str.isdigit, text)),
        "has legal form": bool(LEGAL_FORM.search(text)),
        "ends in legal form": any(found.end() >= len(text) - 1 for found in LEGAL_FORM.finditer(text)),
        "has initial": bool(re.search(r"\b[A-Z]\.? [A-Z]\w", text)),
        "is web address": bool(_CONTACT.search(text)),
        "starts phrase": not spot.start,
        "ends phrase": spot.end >= len(whole) - 1,
        "is followed by colon": whole[spot.end : spot.end + 2].strip().startswith((":", "：")),
        "is followed by separator": bool(_SEPARATOR.match(whole, spot.end)),
        "phrase words": len(spot.phrase),
        "phrase has postcode": bool(_POSTCODE.search(whole)),
        "phrase has contact": bool(_CONTACT.search(whole)),
        "type size": (word.bottom - word.top) / sheet.height,
        "across": word.x0 / line.page.width,
        "off centre": abs(word.x0 + spot.phrase[-1].x1 - line.page.width) / line.page.width,
        "down": word.top / line.page.height,
        "page width": line.page.width,
        "is on first page": line.page.number == sheet.page_numbers[0],
        "line": min(spot.at, 40),
        "lines to end": min(len(sheet.lines) - spot.at, 20),
        "phrases on line": len(line.phrases),
        "figures on line": sum(bool(piece.number) for piece in sheet.pieces[spot.at]),
    }


def _around(sheet: Sheet, spot: Spot) -> Features:
    above = list(stacked(sheet, spot.at, spot.phrase, -1))
    below = [text_of(each) for each in stacked(sheet, spot.at, spot.phrase, 1)][:7]
    further = above or list(stacked(sheet, spot.at, spot.phrase, -1, 3))[:1]
    phrases = sheet.lines[spot.at].phrases
    after = phrases[phrases.index(spot.phrase) + 1 :][:1]
    return {
        **tagged("before", sheet, label_of(sheet, spot)),
        **tagged("above", sheet, text_of(further[0]) if further else ""),
        **{
            f"block: {tag}": 1
            for each in above[1:5]
            for tag in sheet.tags(text_of(each)) & {"buyer", "seller", "holder", "bank"}
        },
        **{
            f"under: {tag}": 1
            for each in below
            for tag in sheet.tags(each) & {"tax_id_label", "account", "buyer", "holder"}
        },
        "lines above in block": len(above),
        "lines below in block": len(below),
        "size of line above": (above[0][0].bottom - above[0][0].top) / sheet.height if above else 0,
        "postcode above": any(_POSTCODE.search(text_of(each)) for each in above[:3]),
        "lines to postcode": next((at for at, each in enumerate(below, 1) if _POSTCODE.search(each)), FAR),
        "lines to digits": next((at for at, each in enumerate(below, 1) if any(map(str.isdigit, each))), FAR),
        "contacts below": sum(bool(_CONTACT.search(each)) for each in below),
        "legal form above": any(LEGAL_FORM.search(text_of(each)) for each in above[:2]),
        "legal form below": any(LEGAL_FORM.search(each) for each in below[:2]),
        "next has digits": any(map(str.isdigit, text_of(after[0]))) if after else -1,
    }


class _Context:
    """What the whole document says of a name: where else its words stand, and how its type compares."""

    def __init__(self, sheet: Sheet, lines: Sequence[int], spots: Sequence[Spot]) -> None:
        self._sheet = sheet
        self._lines = [sheet.lines[at] for at in lines]
        self._domains = [
            squeeze(found).replace("-", "") for line in self._lines for found in _DOMAIN.findall(line.text)
        ]
        self._texts = Counter(squeeze(spot.text) for spot in spots)
        named = [
            spot
            for spot in spots
            if own_words(sheet, spot.text) and sheet.lines[spot.at].page.number == sheet.page_numbers[0]
        ]
        self._sizes = sorted({round(spot.phrase[0].size, 1) for spot in named}, reverse=True)
        self._first = {spot: index for index, spot in enumerate(named)}
        self._legal = [squeeze(spot.text) for spot in spots if LEGAL_FORM.search(spot.text)]

    def of(self, spot: Spot) -> Features:
        key = next(iter(own_words(self._sheet, spot.text)), "\0")
        text, own = squeeze(spot.text), self._sheet.lines[spot.at]
        elsewhere = [line for line in self._lines if line is not own and key in line.squeezed]
        return {
            "repeats": self._texts[text],
            "key repeats": len(elsewhere),
            "whole repeats": sum(text in line.squeezed for line in elsewhere),
            "key in foot": any(line.top > FOOT * line.page.height for line in elsewhere),
            "key in head": any(line.top < HEAD * line.page.height for line in elsewhere),
            "key in first line": key in self._lines[0].squeezed,
            "key in sentence": any(line.text.count(" ") > 12 for line in elsewhere),
            "key on other pages": len({line.page.number for line in elsewhere} - {own.page.number}),
            "key in domain": sum(key in domain for domain in self._domains),
            "has any domain": bool(self._domains),
            "key has legal form": any(key in each for each in self._legal),
            "is part of legal name": any(text in each and text != each for each in self._legal),
            "rank by size": sum(size > spot.phrase[0].size + 0.1 for size in self._sizes),
            "rank by place": min(self._first.get(spot, FAR), 20),
        }
