"""Gather the evidence for a document's currency. A description or an advertisement is never evidence."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from ..layout.arrange import Layout
from ..layout.lines import Line, Phrase, gap_between, text_of
from ..notation.currencies import currencies_in, currencies_named, currencies_of
from ..notation.lexer import is_amount
from ..templating.model import Template
from ..validators.checks import Check
from ..validators.records import Cell, Record
from ..vocabulary.phrases import has_phrase, is_phrase
from .clues import Claim, Clue, claim, objection
from .places import LABEL_REACH, Places

SAMPLE_ROWS = 10
"""This many rows at each end are looked at for the amounts' own signs."""
FIGURES = ("closing_balance", "opening_balance", "money_in", "money_out", "total", "amount_due", "net", "subtotal")
"""The tax is not among them, since it may also be given in the tax office's currency."""
MONEY_COLUMNS = ("amount", "debit", "credit", "balance")


def currency_clues(layout: Layout, record: Record, template: Template) -> list[Clue]:
    """Return each place that names the currency. A clue's weight says whether it allows the one that was read."""
    return _find_clues(Places(layout, record), record, template)


def currency_claim(places: Places, record: Record, template: Template) -> Claim | None:
    if not (currency := record.fields.get("currency")):
        return None
    clues = _find_clues(places, record, template)
    if cell := record.field_cells.get("currency"):
        remedy = f"and the field called currency reads {currency}. Check where that field is read"
        clues = clues or [Clue(cell, "is read as the currency", 1, codes=currencies_read(record))]
    else:
        remedy = f'and the template says {currency}. Learn a template from this file, or change its "currency"'
    fault = objection(Check.OTHER_CURRENCY, clues, remedy, "currency")
    return claim("currency", str(currency), template, clues, len(possible_currencies(clues)) == 1, fault)


def _find_clues(places: Places, record: Record, template: Template) -> list[Clue]:
    stated = [*_beside_figures(places, record), *_on_amounts(record), *_in_headings(places)]
    stated += _any_of(_after_labels(places, template)) + _any_of(_in_sentences(places, template))
    possible = possible_currencies(stated)
    # A title may hold a bank's or a product's name, so it narrows what the figures say and never overrules them.
    titles = [clue for clue in _any_of(_in_titles(places, template)) if not stated or clue.codes & possible]
    clues = {(clue.says, clue.codes): clue for clue in reversed([*stated, *titles])}
    read = currencies_read(record)
    return [replace(clue, weight=(1 if read & clue.codes else -1) if read else 0) for clue in reversed(clues.values())]


def possible_currencies(clues: Sequence[Clue]) -> frozenset[str]:
    """Return the codes that every clue allows. There are none if there is no clue, or if the clues disagree."""
    return frozenset.intersection(*(clue.codes for clue in clues)) if clues else frozenset()


def currencies_read(record: Record) -> frozenset[str]:
    """Return the codes that the record's currency can be. A field may have read a sign in place of a code."""
    return frozenset(currencies_of(str(record.fields.get("currency", ""))))


def _any_of(clues: Iterable[Clue]) -> list[Clue]:
    """A summary may list other accounts with their currencies, so of clues that disagree, any one may be right."""
    found = list(clues)
    if not found or possible_currencies(found):
        return found
    return [replace(found[0], codes=frozenset().union(*(clue.codes for clue in found)))]


def _clues(cell: Cell, says: str) -> Iterator[Clue]:
    """Yield a clue if the cell names one currency. One that names two, as an exchange rate does, is none."""
    named = [frozenset(codes) for codes in currencies_in(cell.text)]
    if named and (codes := frozenset.intersection(*named)):
        yield Clue(cell, says, codes=codes)


def _beside_figures(places: Places, record: Record) -> Iterator[Clue]:
    for cell in filter(None, map(record.field_cells.get, FIGURES)):
        own = list(_clues(cell, "shows the currency of a balance or total"))
        yield from own
        if not (around := places.around(cell)):
            continue
        line, before, after = around
        nearest = [phrase for phrase in before[-1:] if not any(is_amount(word.text) for word in phrase)]
        # A currency that another number follows is that number's.
        if after and len(after[0]) == 1 and not any(is_amount(text_of(phrase)) for phrase in after[1:2]):
            nearest.append(after[0])
        cells = [line.cell(phrase) for phrase in nearest]
        # In a row of figures, the heading over one is its label.
        for label in cells if nearest and not _is_in_a_row(before, after) else [*cells, *places.above(line, cell)]:
            for clue in _clues(label, "names the currency of a balance or total"):
                if not own or clue.codes & own[0].codes:
                    yield clue


def _is_in_a_row(before: Sequence[Phrase], after: Sequence[Phrase]) -> bool:
    return any(is_amount(text_of(phrase)) for phrase in (*before[-1:], *after[:1]))


def _on_amounts(record: Record) -> Iterator[Clue]:
    for row in (*record.rows[:SAMPLE_ROWS], *record.rows[SAMPLE_ROWS:][-SAMPLE_ROWS:]):
        for name in MONEY_COLUMNS:
            if row.number(name) is not None and name in row.cells:
                yield from _clues(row.cells[name], "shows the currency of a row")


def _in_headings(places: Places) -> Iterator[Clue]:
    for name, heading in places.headings():
        if name in MONEY_COLUMNS:
            yield from _clues(heading, "names the currency of a column")


def _after_labels(places: Places, template: Template) -> Iterator[Clue]:
    """Yield the currency after a label that fills its phrase, so that "Foreign currency USD" is none."""
    for line, at in places.labels:
        phrase = line.phrases[at]
        if not has_phrase(text_of(phrase), "currency_label"):
            continue
        words = text_of(phrase).replace(":", " ").split()
        end = max(
            (end for end in range(len(words) + 1) if is_phrase(" ".join(words[:end]), "currency_label")), default=0
        )
        if not end:
            continue
        values = [(line, phrase, " ".join(words[end:]))] if words[end:] else _next_to(places, line, at)
        for holder, value, text in values:
            following = holder.phrases[holder.phrases.index(value) + 1 :][:1] if holder is line else ()
            codes = _spelt(text, places, template)
            if codes and not _runs_on(text) and not any(is_amount(text_of(one)) for one in following):
                yield Clue(holder.cell(value), "is given as the currency", codes=codes)
                break


def _in_sentences(places: Places, template: Template) -> Iterator[Clue]:
    """Yield the currency of a sentence about this document's amounts. One about foreign payments is none."""
    for line in places.lines_and_last_page:
        for sentence in (part for phrase in line.phrases for part in re.split(r"(?<=\w{3})\. ", text_of(phrase))):
            is_about_it = sentence.count(" ") > 2 and has_phrase(sentence, "currency_sentence")
            if is_about_it and not has_phrase(sentence, "foreign") and not any(map(str.isdigit, sentence)):
                is_one = len(set(currencies_in(sentence))) < 2
                if is_one and (codes := _spelt(sentence, places, template)):
                    yield Clue(line.cell()._replace(text=sentence), "names the currency of the amounts", codes=codes)


def _runs_on(text: str) -> bool:
    """Return whether a code is only part of a longer text, as in "EUR 12.00" or "EUR are converted daily"."""
    return any(map(str.isdigit, text)) or any(map(str.islower, text.split()[1:] if currencies_in(text) else ()))


def _next_to(places: Places, line: Line, at: int) -> list[tuple[Line, Phrase, str]]:
    """Return the phrase to the right of a label and the one under it, each with its line and its text."""
    label = line.phrases[at]
    found = [(line, phrase) for phrase in line.phrases[at + 1 :] if text_of(phrase) != ":"][:1]
    index = next(index for index, other in enumerate(places.lines) if other is line)
    for below in places.lines[index + 1 : index + 2]:
        if below.page is line.page and gap_between(line, below) < LABEL_REACH:
            found += [(below, one) for one in below.phrases if one[0].x0 < label[-1].x1 and label[0].x0 < one[-1].x1]
    return [(holder, phrase, text_of(phrase)) for holder, phrase in found]


def _in_titles(places: Places, template: Template) -> Iterator[Clue]:
    for title in places.titles("statement_title", "account_title", "invoice_title"):
        if has_phrase(title.text, "currency_unit") and not places.meaning(title.text).has("bank"):
            if codes := _spelt(title.text, places, template):
                yield Clue(title, "names the currency in the title", codes=codes)
        else:
            yield from _clues(title, "names the currency in the title")


def _spelt(text: str, places: Places, template: Template) -> frozenset[str]:
    """Return the codes that a text gives by a code, a sign or a name in words."""
    named = [frozenset(codes) for codes in currencies_in(text)]
    if len(named) != 1 or len(named[0]) > 1:
        named += filter(None, [currencies_named(text, (places.language, *template.languages, "en"))])
    return frozenset.intersection(*named) if named else frozenset()
