"""Write an invoice's currency, and the decimals that follow from it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from ..evidence.claims import gather_claims
from ..evidence.clues import Clue
from ..evidence.currency import currency_clues, possible_currencies
from ..judgement.currency import scale_question, settle_currency
from ..notation.currencies import decimals_of, is_code, local_currencies
from ..template.build import Json
from ..vocabulary.phrases import is_phrase
from .example import Example
from .trial import Trial, judge, without_blanks

_CODE = "[A-Z]{3}"


def currency_of(example: Example, trial: Trial) -> str | None:
    """Return the currency that the user or the page names, or None if none is printed."""
    settled = settle_currency(next(filter(None, _currency_clues(trial)), []), example.answers)
    example.questions.extend(filter(None, [settled.question]))
    if settled.value:
        example.conclusions["Currency"] = f"{settled.value}, {settled.reason}"
    return settled.value


def decimals_for(example: Example, trial: Trial, currency: str | None) -> int:
    """Return the decimals by which amounts such as 12,910 are to be read.

    With no printed currency, they matter only if every amount can be read in two ways.
    """
    if currency:
        return decimals_of(currency)
    claims = gather_claims(trial.layouts[0], trial.records[0], trial.template)
    if not trial.proved or all(claim.source == "page" for claim in claims if claim.name == "scale"):
        return example.style.decimals
    if question := scale_question(claims, example.answers):
        return decimals_of(example.answer(question))
    return min(map(decimals_of, local_currencies(example.locale)))


def with_currency(example: Example, trial: Trial, currency: str | None) -> Json:
    """Return the draft with its currency, and with a note of what the user settled."""
    draft = trial.draft | without_blanks({"currency": currency, "confirmed": example.answers.confirmed})
    own = [possible_currencies(clues) for clues in _currency_clues(trial)]
    if currency and len(own) > 1 and any(codes and currency not in codes for codes in own):
        # The file's documents differ in currency, so a field must read each one's.
        for place in _currency_places(trial):
            other = judge(example.pages, draft | {"fields": draft["fields"] | {"currency": place | {"optional": True}}})
            read = [record.fields["currency"] for record in other.records]
            if len(read) == len(own) and all(code in codes for code, codes in zip(read, own, strict=True) if codes):
                return other.draft
    return draft


def _currency_clues(trial: Trial) -> Iterator[list[Clue]]:
    return map(partial(currency_clues, template=trial.template), trial.layouts, trial.records)


def _currency_places(trial: Trial) -> Iterator[Json]:
    """Yield the places from which a field may read the currency: by its label, or within a title or heading."""
    labels = (word.text.strip(":") for line in trial.layouts[0].prose for word in line.words)
    for label in dict.fromkeys(label for label in labels if is_phrase(label, "currency_label")):
        yield from ({direction: label, "pattern": _CODE} for direction in ("right_of", "below"))
    clues: Sequence[Clue] = next(_currency_clues(trial))
    for text in (clue.cell.text for clue in clues):
        for code in filter(is_code, re.findall(_CODE, text)):
            before, _, after = text.partition(code)
            # Only the neighbouring word is quoted, and no digits, since a title may hold private text.
            words = [re.findall(r"[^\W\d_]+\W*$", before), re.findall(r"^\W*[^\W\d_]+", after)]
            if any(words):
                shape = _CODE.join(re.escape("".join(side)).replace("\\ ", " ") for side in words)
                yield {"match": shape, "pattern": rf"\b{_CODE}\b"}
