"""Find the number of each account. A doubtful one is left blank, since a wrong one would join two accounts."""

from collections.abc import Mapping, Sequence

from ..judgement.identifiers import identifier_features, is_like_iban
from ..judgement.names import Spot, label_of
from ..judgement.sheet import Sheet
from ..judgement.trees import Models

SURE_ENOUGH = 0.5
CARD_LENGTHS = range(14, 20)
MOST_LINES = 90
"""A number is looked for in this many lines above its account's first row."""


def lines_above(extent: range, first_row: int | None) -> range:
    return range(extent.start, min(extent.stop if first_row is None else first_row, extent.start + MOST_LINES))


def account_numbers(sheet: Sheet, fronts: Sequence[range], models: Models, card: bool) -> list[Spot | None]:
    """Return the number in each account's front. Of several accounts, each has the one nearest above its rows."""
    features = identifier_features(sheet, sorted({at for front in fronts for at in front}))
    odds = models("account-number").odds(list(features.values()))
    likelihoods = {
        spot: each["own"] for spot, each in zip(features, odds, strict=True) if sum(map(str.isdigit, spot.text)) > 2
    }
    if card and len(fronts) == 1:
        likelihoods = _without_the_issuers_account(sheet, _without_ibans(sheet, likelihoods, fronts[0]))
    return [_best(likelihoods, front, is_alone=len(fronts) == 1) for front in fronts]


def _without_ibans(sheet: Sheet, likelihoods: dict[Spot, float], front: range) -> dict[Spot, float]:
    """A card has no IBAN, so one on its statement is the issuer's or the one to be debited. A loan may have its own."""
    is_a_loan = any("loan_account" in sheet.line_tags(at) for at in front)
    return {spot: each for spot, each in likelihoods.items() if is_a_loan or not is_like_iban(spot.text)}


def _without_the_issuers_account(sheet: Sheet, likelihoods: dict[Spot, float]) -> dict[Spot, float]:
    """Return only the card's number, if there is one and the likeliest is short. That is an account to pay into."""
    cards = {spot: 1.0 for spot in likelihoods if sheet.meaning(label_of(sheet, spot)).has("card") and _is_long(spot)}
    best = max(likelihoods, key=likelihoods.__getitem__, default=None)
    return cards if len({spot.text for spot in cards}) == 1 and best and not _is_long(best) else likelihoods


def _is_long(spot: Spot) -> bool:
    return len(spot.text.replace(" ", "").replace("-", "")) in CARD_LENGTHS


def _best(likelihoods: Mapping[Spot, float], front: range, is_alone: bool) -> Spot | None:
    likely = [spot for spot, likelihood in likelihoods.items() if spot.at in front and likelihood > SURE_ENOUGH]
    return max(likely, key=likelihoods.__getitem__ if is_alone else lambda spot: spot.at, default=None)
