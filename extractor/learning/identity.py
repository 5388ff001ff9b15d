"""Find the fixed words by which a series is known: its publisher's name, or else where its headings stand."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, zip_longest

from ..evidence.invoice_facts import invoice_facts
from ..invoices.identity import find_names
from ..judgement.judged import Judged
from ..judgement.names import Spot, front_lines, name_features, own_words
from ..judgement.pieces import Piece
from ..judgement.sheet import Sheet, has_letters, is_amount
from ..judgement.trees import Features, Models, Odds, model
from ..layout.lines import Line
from ..parsing.record import parse
from ..templating.build import Json, as_list, label
from ..templating.labels import ELLIPSIS
from ..templating.library import DocumentText
from .labels import LONGEST_QUOTE, known_start

LABELS_WITH_NAME = 2
"""This many labels tell a series from its publisher's other documents."""
SURE_ENOUGH, MAY_BE_PRIVATE = 0.4, 0.4
"""A name is the publisher's, and its words may be the customer's, from these likelihoods on."""
MAY_BE_A_NAME = 0.15
SOME_HEADINGS = 3
LAYOUT_LABELS = 7
"""With this many labels and headings in common, two invoices come from one program."""
MOST_PLACES = 6
FEWEST_PLACES = 2
ADDRESS_LINES = 4
TELLING_LABELS, TELLING_LETTERS = 3, 56
"""So many labels are a publisher's own if they have so many letters together."""


def find_publisher(judged: Judged, models: Models = model) -> str | None:
    """Return the issuer's name, or None if nothing is surely that. A name with a word of the customer's never is."""
    sheet = judged.sheet
    features, odds = _name_odds(judged, models)
    private = _private_words(sheet, odds)
    names = [
        spot
        for spot, each in odds.items()
        if each["issuer"] > SURE_ENOUGH
        and sheet.lines[spot.at].page.number == sheet.page_numbers[0]
        and not any(map(str.isdigit, spot.text[3:]))
        and private.isdisjoint(own_words(sheet, spot.text))
        and not sheet.meaning(spot.text).exact
        and not _may_be_holder(sheet, spot, features)
    ]
    best = max(names, key=lambda spot: odds[spot]["issuer"] - len(spot.text) / 200, default=None)
    return best and best.text


def _name_odds(judged: Judged, models: Models) -> tuple[Mapping[Spot, Features], dict[Spot, Odds]]:
    features = name_features(judged.sheet, front_lines(judged.sheet, _lines_of_rows(judged)))
    return features, dict(zip(features, models("statement-names").odds(list(features.values())), strict=True))


def _private_words(sheet: Sheet, odds: Mapping[Spot, Odds]) -> set[str]:
    private = (spot for spot, each in odds.items() if each["customer"] > MAY_BE_PRIVATE)
    return {word for spot in private for word in own_words(sheet, spot.text)}


def _lines_of_rows(judged: Judged) -> set[int]:
    prose = {(line.page.number, line.top) for layout in judged.layouts for line in layout.prose}
    return {at for at, line in enumerate(judged.sheet.lines) if (line.page.number, line.top) not in prose}


def _may_be_holder(sheet: Sheet, name: Spot, features: Mapping[Spot, Features]) -> bool:
    """Return whether a name heads an address somewhere, and nothing but its place says that it is a bank's."""
    words = own_words(sheet, name.text)
    same = [each for spot, each in features.items() if words and own_words(sheet, spot.text)[:1] == words[:1]]
    is_a_bank = any(each.get("own: bank") or each["key in domain"] for each in same)
    return not is_a_bank and any(each["lines to postcode"] <= ADDRESS_LINES for each in same)


def identify_by(judged: Judged, notes: Json, publisher: str | None, text: DocumentText) -> Json:
    """Return the template's `identify`. Each label is in `text`, by which the teacher itself will be identified."""
    headings = [column["heading"] for column in notes.get("columns", {}).values() if "heading" in column]
    headings = [each for each in headings if text.shows(label(each))]
    labels = [each for each in dict.fromkeys(_balance_labels(notes)) if text.shows(label(each))]
    if publisher and text.shows(label(publisher)):
        # A month with no rows prints no headings, and a balance's label may change with its sign. Either one will do.
        pairs = zip_longest(sorted(headings, key=len, reverse=True)[:LABELS_WITH_NAME], labels[:LABELS_WITH_NAME])
        choices = [list(filter(None, pair)) for pair in pairs]
        return {"all": [publisher, *(choices if headings and len(labels) > 1 else choices[:1] if labels else choices)]}
    if title := _own_title(judged, text):
        return {"all": [title, *sorted(headings, key=len, reverse=True)[:LABELS_WITH_NAME]]}
    wordy = sorted(
        {each for each in _other_labels(judged) if text.shows(label(each))} - {*labels},
        key=lambda each: (-len(each), each),
    )
    if len(headings) > 2 and sum(map(len, wordy[:TELLING_LABELS])) >= TELLING_LETTERS:
        return {"all": [*wordy[:TELLING_LABELS], *headings]}
    # Many publishers print the same headings, but hardly two in the same places.
    lines = [entry.line for entry in judged.layouts[0].entries if entry.role == "header"]
    places = _places([piece.text for piece in _pieces_of(judged, lines[:2])], lines, text)
    if len(places) < FEWEST_PLACES:
        places |= _places([*labels, *_other_labels(judged)], judged.sheet.lines, text)
    if len(places) < FEWEST_PLACES:
        places |= _places(_unknown_labels(judged), judged.sheet.lines, text)
    return {"all": list(places), "at": places} if len(places) >= FEWEST_PLACES else {}


def _number_series(judged: Judged) -> Iterator[Json]:
    """Yield the shape of an invoice's number. Where no name is printed, it tells apart two users of one program."""
    for _, cell in judged.layouts[0].fields.get("number", ())[:1]:
        shape = re.sub(r"\d", r"\\d", re.escape(cell.text))
        yield {"regex": rf"(?<![\w/-]){shape}(?![\w/-])"}


def identify_supplier_by(judged: Judged, notes: Json, supplier: str | None, text: DocumentText) -> Json:
    """Return an invoice's `identify`: the supplier's name, or else its tax ID or account, or else the layout."""
    layout = judged.layouts[0]
    facts = invoice_facts(layout, parse(layout, judged.template), judged.template).fields
    names = find_names(judged.sheet, front_lines(judged.sheet, _lines_of_rows(judged)), model).suppliers
    likely = sorted((spot for spot in names if names[spot] > MAY_BE_A_NAME), key=names.__getitem__, reverse=True)
    marks = (supplier, facts.get("supplier_tax_id"), facts.get("iban"), *(spot.text for spot in likely))
    own = next((str(each) for each in marks if each and text.shows(label(str(each)))), None)
    if own is None:
        identify = identify_by(judged, notes, None, text)
        return identify | {"all": [*identify["all"], *_number_series(judged)]} if identify and supplier else identify
    # A heading keeps a supplier's template from the statements that only mention it. Any one will do.
    headings = [column["heading"] for column in notes.get("columns", {}).values()]
    headings = sorted((each for each in headings if text.shows(label(each))), key=len, reverse=True)
    front = (
        piece.text.strip(" :")
        for line in judged.sheet.pieces[: len(layout.front)]
        for piece in line[:-1]
        if piece.is_text
    )
    known = (each for each in front if judged.sheet.meaning(each).exact and not any(map(str.isdigit, each)))
    labels = dict.fromkeys([*headings, *(each for each in known if text.shows(label(each)))])
    # A label further down may be of a field that only this supplier fills in.
    shared = (
        {"layout": list(labels)[: max(LAYOUT_LABELS, len(headings))]}
        if len(labels) >= LAYOUT_LABELS and supplier
        else {}
    )
    return {"all": [own, *[headings[:SOME_HEADINGS]] * bool(headings)]} | shared


def _own_title(judged: Judged, text: DocumentText) -> str | None:
    """Return a first line such as "Oakum Account Statement", whose one word of its own is printed in no address."""
    sheet = judged.sheet
    title = sheet.pieces[0][0].text
    words = own_words(sheet, title)
    is_title = sheet.meaning(title).has("statement") and title.replace(" ", "").isalpha() and title.istitle()
    is_elsewhere = any(word in line.squeezed for word in words for line in sheet.lines[1:] if line.text != title)
    is_own = len(words) == 1 and title.casefold().startswith(words[0]) and not is_elsewhere
    return title if is_title and is_own and text.shows(label(title)) else None


def _pieces_of(judged: Judged, lines: Sequence[Line]) -> list[Piece]:
    sheet = judged.sheet
    own = (
        pieces for line, pieces in zip(sheet.lines, sheet.pieces, strict=True) if any(line is each for each in lines)
    )
    return [piece for pieces in own for piece in pieces if has_letters(piece) and not any(map(str.isdigit, piece.text))]


def _places(labels: Sequence[str], lines: Sequence[Line], text: DocumentText) -> dict[str, int]:
    """Return where each label first begins on these lines."""
    lefts = {
        each: [match.words[0].x0 for line in lines for match in line.find(label(each)) if match.words]
        for each in labels
    }
    found = [(each, round(own[0])) for each, own in lefts.items() if own and own[0] in text.places(label(each))]
    return dict(found[:MOST_PLACES])


def _unknown_labels(judged: Judged, models: Models = model) -> list[str]:
    """Return the words that lead to a date or a figure outside the rows, if no name of the customer's is among them."""
    sheet, rows = judged.sheet, _lines_of_rows(judged)
    private = _private_words(sheet, _name_odds(judged, models)[1])
    lines = (line for at, line in enumerate(sheet.pieces) if at not in rows)
    labels = (
        piece.text.strip(" :")
        for line in lines
        for piece, following in pairwise(line)
        if has_letters(piece) and (following.formats or is_amount(sheet, following)) and piece.starts_phrase
    )
    plain = (each for each in labels if len(each.split()) <= LONGEST_QUOTE and not any(map(str.isdigit, each)))
    return [each for each in dict.fromkeys(plain) if private.isdisjoint(own_words(sheet, each))][:MOST_PLACES]


def _balance_labels(notes: Json) -> Iterator[str]:
    for name in ("opening_balance", "period", "closing_balance"):
        for place in as_list(notes.get("fields", {}).get(name)):
            yield (place.get("right_of") or place["below"]).removesuffix(ELLIPSIS)


def _other_labels(judged: Judged) -> Iterator[str]:
    """Yield the labels of figures and dates above the first row. In an unknown language, those of the balances."""
    sheet, layout = judged.sheet, judged.layouts[0]
    front = sheet.pieces[: len(layout.front)]
    for line in front:
        for piece, following in zip(line, [*line[1:], line[-1]], strict=False) if line else ():
            if (
                has_letters(piece)
                and (not following.is_text or piece.text.endswith(":"))
                and (quote := known_start(sheet, piece.text))
            ):
                yield quote.removesuffix(ELLIPSIS)
    for name in ("opening_balance", "closing_balance"):
        for _, cell in layout.fields.get(name, ()):
            figure = next((each for each in sheet.figures if sheet.cell(each) == cell), None)
            label = (sheet.label_before(figure) or sheet.label_above(figure)) if figure else ""
            if label and not sheet.meaning(label).entries and not any(map(str.isdigit, label)):
                yield label
