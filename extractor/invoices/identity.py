"""Find what no sum proves: an invoice's number and its supplier. A doubtful one is left blank."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from ..judgement.identifiers import identifier_features, labels_of
from ..judgement.names import Spot, name_features, own_words
from ..judgement.sheet import Sheet
from ..judgement.trees import Models
from ..layout.lines import text_of
from ..templating.labels import squeeze
from ..vocabulary.phrases import LEGAL_FORM, is_phrase
from .weighing import BARE, NAMED, SURE_ENOUGH, TYPE_CODE, clear_winner, weighed

SURE_OF_NAME = 0.7
PARTY_LINES, PARTY_INDENT = 4, 130
"""A heading such as Seller is at most this many lines above its name, and this many points to the left."""
TILL_WIDTH = 330
"""In points. A narrower page is a till's, which names no customer."""
LOGO_SIZE = 1.5
"""A logo is at least this many times as high as the usual text."""
STEM_LETTERS, FIRM_WORDS = 6, 4
"""So many first letters of a logo are looked for among so many words before a legal form."""
LONGER = 0.15
"""A longer text that holds the likeliest one is taken in its place from this likelihood on."""


def _holds(one: Spot, other: Spot) -> bool:
    return squeeze(other.text) in squeeze(one.text)


def _longest(best: Spot | None, likelihoods: Mapping[Spot, float]) -> Spot | None:
    longer = (spot for spot, each in likelihoods.items() if best and each > LONGER and _holds(spot, best))
    return max(longer, key=lambda spot: (len(spot.text), likelihoods[spot]), default=None)


def number_likelihoods(sheet: Sheet, lines: Sequence[int], models: Models) -> dict[Spot, float]:
    features = identifier_features(sheet, lines)
    odds = models("invoice-number").odds(list(features.values()))
    pairs = zip(features, odds, strict=True)
    return {spot: _with_its_label(sheet, spot, each["own"]) for spot, each in pairs}


def _with_its_label(sheet: Sheet, spot: Spot, likelihood: float) -> float:
    """Return a number's likelihood once a label such as "invoice number", "invoice" or just "number" is weighed."""
    if spot.before.endswith("("):  # It is a remark, such as the code of the document's type.
        return weighed(likelihood, 1 / NAMED)
    before, above = labels_of(sheet, spot)
    before = before if spot.start else _label_beside(sheet, spot) or before
    label = before if spot.start or sheet.meaning(before).exact else above
    meaning = sheet.meaning(label)
    if sheet.lines[spot.at].page.width < TILL_WIDTH and not meaning.has("invoice", "number"):
        # A till prints many numbers, such as its own and its cashier's. Only that of the transaction is the receipt's.
        is_of_the_sale = sheet.meaning(label.rpartition(" ")[2]).within("deal")
        return weighed(max(likelihood, SURE_ENOUGH), BARE) if is_of_the_sale else weighed(likelihood, 1 / BARE)
    if is_phrase(label, "credit_note_number") or (TYPE_CODE.search(spot.before) and meaning.within("number")):
        return weighed(max(likelihood, SURE_ENOUGH), NAMED)
    if meaning.has("quoted") and meaning.has("invoice") and not meaning.unknown:
        return weighed(min(likelihood, SURE_OF_NAME), 1 / NAMED)
    # A word such as "Beleg" names both an invoice and a row's voucher.
    allowed = ("invoice", "number", "tax", *["deal"] * (meaning.has("invoice") and len(meaning.entries) < 3))
    if meaning.has("order") and meaning.has("number") and sheet.meaning(" ".join(label.split()[-2:])).has("order"):
        return weighed(likelihood, 1 / BARE)
    if any(map(str.isdigit, label)) or not meaning.within(*allowed):
        last = sheet.meaning(spot.before.rpartition(" ")[2])
        return weighed(likelihood, BARE if last.within("invoice") and not meaning.has("quoted") else 1)
    is_numbered = meaning.has("number") or any(sign in label for sign in "#№º°")
    if is_numbered and meaning.has("invoice"):
        return weighed(max(likelihood, SURE_ENOUGH), NAMED)
    return weighed(likelihood, BARE if meaning.has("invoice") or not meaning.has("tax") else 1)


def _label_beside(sheet: Sheet, spot: Spot) -> str:
    """Return the nearest words to the left. They may have a baseline of their own, or stand before a colon."""
    word, lines = spot.phrase[0], sheet.lines[max(spot.at - 1, 0) : spot.at + 1]
    level = (
        each for line in lines for each in line.phrases if word.top < (each[0].top + each[0].bottom) / 2 < word.bottom
    )
    left = [each for each in level if each[-1].x1 <= word.x0 and text_of(each) != ":"]
    return text_of(max(left, key=lambda each: each[-1].x1, default=()))


def find_number(likelihoods: Mapping[Spot, float]) -> Spot | None:
    best = clear_winner(likelihoods, lambda one, other: _holds(one, other) or _holds(other, one))
    return _longest(best, {spot: each for spot, each in likelihoods.items() if best and spot.phrase == best.phrase})


def _key(sheet: Sheet, name: Spot) -> str:
    return next(iter(own_words(sheet, name.text)), squeeze(name.text))


class Names(NamedTuple):
    suppliers: dict[Spot, float]
    """These may be the supplier's. A name that begins like a likelier customer's is not among them."""
    is_borne_out: dict[Spot, bool]
    """Beside its place, something shows whose a name is: another is the customer's, or it is printed again."""


def find_names(sheet: Sheet, lines: Sequence[int], models: Models) -> Names:
    features = name_features(sheet, lines)
    odds = dict(zip(features, models("invoice-names").odds(list(features.values())), strict=True))
    labelled = {spot for spot in odds if not spot.start and _is_shown_as_a_name(sheet, spot)}
    parties = {
        spot: _party_over(sheet, spot) for spot, each in odds.items() if each["other"] < 0.99 or spot in labelled
    }
    for spot, party in parties.items():
        named = max(odds[spot]["issuer"] + odds[spot]["customer"], SURE_OF_NAME * (spot in labelled))
        if party:
            odds[spot] = {"issuer": named * (party == "seller"), "customer": named * (party == "buyer")}
    customers: dict[str, float] = {}
    for spot, each in odds.items():
        customers[_key(sheet, spot)] = max(customers.get(_key(sheet, spot), 0), each["customer"])
    own = {spot: each["issuer"] for spot, each in odds.items() if not _is_a_label(sheet, spot.text)}
    own = {
        spot: each
        for spot, each in own.items()
        if parties.get(spot) == "seller" or customers[_key(sheet, spot)] < max(each, SURE_ENOUGH)
    }
    if sellers := {_key(sheet, spot) for spot, each in own.items() if parties.get(spot) and each > SURE_ENOUGH}:
        own = {spot: weighed(each, BARE if _key(sheet, spot) in sellers else 1 / BARE) for spot, each in own.items()}
    is_of_a_till, best = sheet.lines[0].page.width < TILL_WIDTH, max(own, key=own.__getitem__, default=None)
    if is_of_a_till and best and best.at == 0:  # A till prints its shop's name first.
        own[best] = weighed(own[best], NAMED * BARE)
    is_clear = max(customers.values(), default=0) > SURE_ENOUGH or is_of_a_till
    signs = ("key in domain", "key in foot", "under: tax_id_label", "contacts below")
    borne_out = {spot: is_clear or bool(parties.get(spot)) or any(map(features[spot].get, signs)) for spot in own}
    if brand := _brand(sheet, lines, [spot for spot, each in odds.items() if each["customer"] < SURE_ENOUGH]):
        others = (spot for spot in own if brand not in squeeze(spot.text) and not LEGAL_FORM.search(spot.text))
        borne_out |= {spot: False for spot in others if not parties.get(spot)}
    # Beside a name that is labelled as the seller's, one that has only its place to show is no rival.
    return Names({spot: each for spot, each in own.items() if borne_out[spot] or not sellers}, borne_out)


def _is_shown_as_a_name(sheet: Sheet, spot: Spot) -> bool:
    """Return whether a phrase is labelled as a name, or is a firm's although it begins in lower case."""
    is_a_firm = spot.text[0].islower() and any(each.end() == len(spot.text) for each in LEGAL_FORM.finditer(spot.text))
    return is_a_firm or sheet.meaning(_label_beside(sheet, spot)).entries == ("name",)


def _brand(sheet: Sheet, lines: Sequence[int], spots: Sequence[Spot]) -> str | None:
    """Return how the name in the largest type begins, if a firm's legal name begins so too.

    Another name with no legal form is then that of a branch, or of its town.
    """
    named = [spot for spot in spots if own_words(sheet, spot.text)]
    largest = max(named, key=lambda spot: spot.phrase[0].size, default=None)
    if largest is None or largest.phrase[0].size < LOGO_SIZE * sheet.height:
        return None
    stem = _key(sheet, largest)[:STEM_LETTERS]
    texts = (sheet.lines[at].text for at in lines)
    firms = (text[: form.start()].split()[-FIRM_WORDS:] for text in texts for form in LEGAL_FORM.finditer(text))
    return stem if any(word.casefold().startswith(stem) for words in firms for word in words) else None


def _is_a_label(sheet: Sheet, text: str) -> bool:
    """Return whether a text is a label, or begins with one such as "Issued by"."""
    return sheet.meaning(text).exact or is_phrase(" ".join(text.split()[:2]), "seller")


def _party_over(sheet: Sheet, name: Spot) -> str | None:
    """Return "seller" or "buyer" if the nearest heading of the block in which a name stands says just that.

    The heading is for the block's first firm. A later one may be its bank.
    """
    lowest = sheet.lines[name.at]
    before = lowest.phrases[: lowest.phrases.index(name.phrase)][-1:]
    left = next((each[0].x0 for each in before if each[-1].text.endswith(":")), name.phrase[0].x0)
    for at in range(name.at, max(name.at - PARTY_LINES, 0) - 1, -1):
        line = sheet.lines[at]
        phrases = [each for each in line.phrases if left - PARTY_INDENT < each[0].x0 < left + sheet.height]
        if line.page is not lowest.page or lowest.top - line.bottom > 2 * sheet.height:
            break
        for phrase in reversed(phrases):
            label = name.before if phrase is name.phrase else text_of(phrase)
            label = re.split(r"[:/(]", label)[0]
            if party := next((each for each in ("seller", "buyer") if is_phrase(label, each)), None):
                return party
            if phrase is not name.phrase and at < name.at - 1 and LEGAL_FORM.search(text_of(phrase)):
                return None
        lowest = line if phrases else lowest
    return None


def find_supplier(sheet: Sheet, names: Names, may_ask: bool = True) -> Spot | None:
    """Return the supplier's name, with its legal form if the page prints that anywhere.

    Where `learn` may ask, a clear winner is also given up for a far less likely rival.
    """

    def is_same(one: Spot, other: Spot) -> bool:
        return _holds(one, other) or _holds(other, one) or _key(sheet, one) == _key(sheet, other)

    best = clear_winner(names.suppliers, is_same, SURE_OF_NAME)
    if best is None or not names.is_borne_out[best]:
        return None
    # A trade name and a legal one may stand together, and only the user can say which the books have.
    rivals = {spot: each for spot, each in names.suppliers.items() if not is_same(best, spot)}
    if may_ask and any(each > (LONGER if spot.at == best.at + 1 else SURE_ENOUGH) for spot, each in rivals.items()):
        return None
    alike = {spot: each for spot, each in names.suppliers.items() if _key(sheet, spot) == _key(sheet, best)}
    return _longest(
        best, {spot: each for spot, each in alike.items() if each > SURE_OF_NAME or LEGAL_FORM.search(spot.text)}
    )
