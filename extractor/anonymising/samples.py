"""Draw copies of a document until one gets the same verdict, keeping no more words than that takes."""

import hashlib
import random
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from ..document import Document
from ..errors import InputError, NoTemplateError
from ..extraction import Parsed, lay_out, parse_all, process
from ..judgement.questions import Answers
from ..judging import sheet_of
from ..layout.lines import Line, Phrase, text_of
from ..learning.drafts import draft_of
from ..pipeline import Options, arrange_pages, error_document, lines_of, read, read_without_ocr, rules_finder
from ..reading.attachments import xml_attachments
from ..reading.page import Page, Word
from ..reading.source import Source
from ..splitting.division import Stretch, Unread, pages_of
from ..templating.build import build
from ..templating.library import Library
from ..validators.checks import Check
from ..validators.records import Box, Cell
from .amounts import AmountChooser
from .coincidences import found_relations
from .disguise import Disguise, runs_of, written_like
from .pdf_file import on_paper, pdf_of
from .relations import ProvedRelations
from .sorting import Reach, Sorter, Span

TRIES = 3
"""So many copies are drawn at each reach."""
SHORTEST_RULE, BAR_REACH = 8, 9
"""In points. Shorter lines are no rules, and three side by side within this reach are the bars of a code."""


class Sample(NamedTuple):
    pdf: bytes
    original: Sequence[Document]
    copy: Sequence[Document]
    kept: Sequence[str]
    """These words and numbers of the original are in the copy too."""
    had_xml: bool
    """The original has an invoice's XML in it. The copy has none, so both verdicts are those of the pages alone."""

    @property
    def kept_words(self) -> list[str]:
        return [each for each in self.kept if not any(map(str.isdigit, each))]

    @property
    def kept_numbers(self) -> list[str]:
        return [each for each in self.kept if any(map(str.isdigit, each))]

    @property
    def has_same_verdict(self) -> bool:
        return _verdicts(self.original) == _verdicts(self.copy)

    @property
    def lost_checks(self) -> list[str]:
        """Return the checks that hold on the original and are not made on the copy, which is then read otherwise."""
        return sorted(check.label for check in _held(self.original) - _held(self.copy))


def anonymise(source: Source, options: Options, library: Library) -> Sample:
    """Return a copy that gets the original's verdict, if possible by the same checks, and keeps the fewest words."""
    # The stand-ins follow from the file's bytes, and not from the hash that the outputs print.
    chance = random.Random(hashlib.sha256(b"stand-ins" + source.data).digest())
    if has_xml := bool(xml_attachments(source, options.passwords)):
        pages, rules_on = read(source, options), rules_finder(source, options)
        source = Source(source.name, pdf_of(pages, {page.number: rules_on(page) for page in pages}))
    stretches = _stretches(source, options, library)
    original = _documents(source, options, library, stretches)
    if any(page.method == "cells" for page in pages_of(stretches)):
        source = Source(source.name, pdf_of(list(map(on_paper, pages_of(stretches))), {}))
        stretches = _stretches(source, options, library)
    copier, options = _Copier(source, options, library, stretches), replace(options, ocr="auto")

    def draw(reach: Reach) -> Sample:
        pdf, kept = copier.copy(reach, chance)
        return Sample(pdf, original, _read_copy(Source(source.name, pdf), options, library), kept, has_xml)

    return _best(draw)


def _best(draw: Callable[[Reach], Sample]) -> Sample:
    """A wider reach keeps more words, so it is tried only for the verdict's sake, and not for that of a check."""
    samples = []
    for reach in Reach:
        for _ in range(TRIES):
            samples.append(draw(reach))
            if samples[-1].has_same_verdict and not samples[-1].lost_checks:
                return samples[-1]
        if same := [each for each in samples if each.has_same_verdict]:
            return min(same, key=lambda each: len(each.lost_checks))
    return samples[0]


def _read_copy(copy: Source, options: Options, library: Library) -> list[Document]:
    try:
        return _documents(copy, options, library, _stretches(copy, options, library))
    except InputError as error:
        return [error_document(copy.name, error, copy)]


def _stretches(source: Source, options: Options, library: Library) -> list[Stretch]:
    try:
        return lay_out(source, options, library)
    except NoTemplateError as error:
        return [Unread(read(source, options), error)]


def _documents(source: Source, options: Options, library: Library, stretches: Sequence[Stretch]) -> list[Document]:
    if len(stretches) == 1 and isinstance(stretches[0], Unread):
        return [error_document(source.name, stretches[0].cause, source)]
    return process(source, options, library, stretches=stretches)


def _verdicts(documents: Sequence[Document]) -> list[object]:
    def faults(document: Document) -> set[tuple[Check, int | None]]:
        return {(each.check, each.row) for each in document.findings if each.fails}

    return [(each.status, each.template, len(each.rows), faults(each)) for each in documents]


def _held(documents: Sequence[Document]) -> set[Check]:
    return {each.check for document in documents for each in document.findings if each.passed}


class _Copier:
    def __init__(self, source: Source, options: Options, library: Library, stretches: Sequence[Stretch]) -> None:
        read = parse_all(stretches)
        # A template with a grid has joined the words of each cell, so a page of text is taken as the file has it.
        texts = {page.number: page for page in read_without_ocr(source, options) if page.method == "text"}
        self._pages = [texts.get(page.number) or _as_read_again(page, read) for page in pages_of(stretches)]
        self._lines = lines_of(self._pages)
        rules_on, first = rules_finder(source, options), next((each.reading.template for each in read), None)
        self._rules = {page.number: _without_bars(rules_on(page)) for page in self._pages}
        currency, languages = (first.currency, first.languages) if first else (None, ())
        self._sheet = sheet_of(self._lines, Answers(currency=currency), languages=languages)
        names = dict.fromkeys(each.reading.template.name for each in read)
        files = [library.find(options.template)] if options.template else filter(None, map(library.files.get, names))
        self._sorter = Sorter(self._sheet, read, [file.data for file in files])
        amounts = [span for *_, spans in self._phrases(Reach.LABELS) for span in spans if span.number]
        units, self._grouping = _units(amounts), _usual_grouping(amounts)
        read += [
            each for stretch in stretches if isinstance(stretch, Unread) for each in _judged(source, options, stretch)
        ]
        proved = [relation for each in read for relation in ProvedRelations(each, units).relations()]
        self._chooser = AmountChooser(
            units, [*proved, *found_relations(self._sheet, [each.record for each in read], units)]
        )

    def copy(self, reach: Reach, chance: random.Random) -> tuple[bytes, list[str]]:
        """Return a new PDF, and what it keeps of the original."""
        printed = (run for line in self._sheet.lines for _, run in runs_of(line.text))
        disguise, amounts = Disguise(printed, self._sorter.is_known, chance), self._chooser.choose(chance)
        words: dict[int, list[Word]] = {page.number: [] for page in self._pages}
        kept: dict[str, None] = {}
        for line, phrase, spans in self._phrases(reach):
            texts = {span: self._text(text_of(phrase), span, disguise, amounts) for span in spans}
            kept |= dict.fromkeys(new for span, new in texts.items() if new == text_of(phrase)[span.start : span.end])
            words[line.page.number] += _rewritten(phrase, texts)
        return pdf_of([replace(page, words=words[page.number]) for page in self._pages], self._rules), list(kept)

    def _text(self, phrase: str, span: Span, disguise: Disguise, amounts: Mapping[Decimal, Decimal]) -> str:
        if span.number:
            return written_like(
                span.number, amounts[span.size], span.decimal_mark, self._grouping.replace(span.decimal_mark, "")
            )
        text = phrase[span.start : span.end]
        return text if span.fate == "kept" else disguise.of(text)

    def _phrases(self, reach: Reach) -> Iterator[tuple[Line, Phrase, list[Span]]]:
        lines = (line for page in self._lines for line in page)
        return ((line, phrase, self._sorter.spans(line, phrase, reach)) for line in lines for phrase in line.phrases)


def _units(amounts: Sequence[Span]) -> dict[Decimal, Decimal]:
    """Return, for the size of each amount, the value of its last digit where it is printed with the fewest."""
    units: dict[Decimal, Decimal] = {}
    for size in (each.size for each in amounts):
        units[size] = max(units.get(size, Decimal(0)), Decimal(1).scaleb(int(size.as_tuple().exponent)))
    return units


def _usual_grouping(amounts: Sequence[Span]) -> str:
    wholes = (each.number.digits.partition(each.decimal_mark)[0] for each in amounts if each.number)
    marks = Counter(mark for whole in wholes for mark in whole if not mark.isdigit())
    return max(marks, key=marks.__getitem__, default="")


def _judged(source: Source, options: Options, stretch: Unread) -> list[Parsed]:
    """Return what the reader makes of pages that no template reads. Its sums are kept, proved or not."""
    lines = lines_of(stretch.pages)
    with suppress(InputError):
        template = build("draft", draft_of(lines, Answers(), rules_finder(source, options)).template)
        return parse_all([arrange_pages(source, options, stretch.pages, lines, template)])
    return []


def _as_read_again(page: Page, read: Sequence[Parsed]) -> Page:
    """Return a scanned page with the text that stands for each cell after its second readings."""
    cells: list[Cell] = [cell for each in read for item in each.layout.items for cell in item.cells.values()]
    cells += [cell for each in read for places in each.layout.fields.values() for _, cell in places]
    words = list(page.words)
    for cell in (each for each in cells if each.page == page.number and each.first_reading is not None):
        left, top, right, bottom = cell.box
        inside = [each for each in words if left <= (each.x0 + each.x1) / 2 <= right and top <= each.baseline <= bottom]
        if inside:
            words = [
                *(each for each in words if each not in inside),
                inside[0]._replace(text=cell.text, x0=left, x1=right),
            ]
    return replace(page, words=words)


def _rewritten(phrase: Phrase, texts: Mapping[Span, str]) -> Iterator[Word]:
    """Yield the phrase's words with new texts in these spans. An amount with spaces in it becomes one word."""
    whole, start, first = text_of(phrase), 0, 0
    for at, word in enumerate(phrase):
        end = start + len(text_of(phrase[first : at + 1]))
        if any(span.start < end < span.end and span.number for span in texts):
            continue
        text = whole[start:end]
        for span in reversed([each for each in texts if start <= each.start and each.end <= end]):
            text = text[: span.start - start] + texts[span] + text[span.end - start :]
        yield phrase[first]._replace(text=text, x1=word.x1, stored=None)
        start, first = end + 1, at + 1


def _without_bars(rules: Sequence[Box]) -> list[Box]:
    """A bar code may spell an account's number or an amount."""

    def place(box: Box) -> tuple[bool, int, int]:
        """Return whether a line is upright, how far along it begins, and where it stands across."""
        is_upright = box[3] - box[1] > box[2] - box[0]
        return is_upright, round(box[is_upright]), round(box[not is_upright])

    long = [box for box in dict.fromkeys(rules) if max(box[2] - box[0], box[3] - box[1]) >= SHORTEST_RULE]
    places = set(map(place, long))

    def is_a_bar(box: Box) -> bool:
        is_upright, along, across = place(box)
        return sum((is_upright, along, across + step) in places for step in range(-BAR_REACH, BAR_REACH + 1)) > 2

    return [box for box in long if not is_a_bar(box)]
