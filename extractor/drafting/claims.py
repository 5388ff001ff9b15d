"""Settle what the sums leave open, by the evidence that the pipeline judges by, or else by asking."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from ..evidence.claims import gather_claims
from ..evidence.clues import Clue
from ..evidence.currency import currency_clues, possible_currencies
from ..evidence.signs import sign_clues, weigh_signs
from ..notation.currencies import commonest_first, decimals_of, is_code, local_currencies
from ..template.build import Json
from ..vocabulary.phrases import is_phrase
from .example import Example
from .questions import Answers, Question, checked_currency
from .trial import Trial, judge

SUGGESTIONS = 3
"""A question names this many of the currencies that are possible."""
_SIGNS = {"holder": "a balance without a sign is money that you have", "card": "it is money that you owe"}
_CLAIM_OF_OPTION = {
    "--kind": "kind",
    "--signs": "signs",
    "--currency": "currency",
    "--dates": "dates",
    "--calendar": "dates",
}
_CODE = "[A-Z]{3}"


def is_card(example: Example, answers: Answers, trial: Trial) -> bool:
    """Return whether the printed balances are debts. `trial` reads them as the holder's own money."""
    out = answers.figures("--money-out")
    if pointed := [
        amount for each in trial.records for row in each.rows if (amount := row.amount) and abs(amount) in out
    ]:
        answers.given["--signs"] = "holder" if min(pointed) < 0 else "card"
    documents = zip(trial.layouts, trial.records, strict=True)
    found = [sign_clues(layout, record, trial.template) for layout, record in documents]
    clues = next((clues for clues in found if weigh_signs(clues) != "unsettled"), None)
    if "--signs" in answers.given or (clues is None and trial.proved):
        doubt = "nothing on the page shows whether the balance is money that you have or that you owe."
        answer = answers.to(Question("--signs", doubt, _SIGNS))
        example.conclusions["Signs"] = f"{_describe_signs(answer == 'card')}, as you said"
        return answer == "card"
    if clues is None:
        return False  # No answer would mend the draft.
    card = weigh_signs(clues) == "against"
    reason = (min if card else max)(clues, key=lambda clue: clue.weight)
    example.conclusions["Signs"] = f"{_describe_signs(card)}, since {reason}"
    return card


def _describe_signs(card: bool) -> str:
    return f"a balance without a sign is {'a debt' if card else 'your own money'}"


def currency_of(example: Example, answers: Answers, trial: Trial) -> str | None:
    """Return the currency that the user or the page names, or None if none is printed.

    The locale only chooses among those that a sign such as $ leaves.
    """
    clues = next(filter(None, _currency_clues(trial)), [])
    # Clues that disagree must fail the document, so the draft takes the first one's side.
    codes = possible_currencies(clues) or possible_currencies(clues[:1])
    local = codes & local_currencies(example.locale)
    if "--currency" in answers.given or (len(codes) > 1 and len(local) != 1 and trial.proved):
        doubt = f"{clues[0].cell.text!r} can be in several currencies." if clues else ""
        example.conclusions["Currency"] = f"{(code := _ask_currency(answers, doubt, codes))}, as you said"
        return code
    if len(local or codes) != 1:
        return None
    (code,) = local or codes
    reason = min(clues, key=lambda clue: len(clue.codes))
    example.conclusions["Currency"] = f"{code}, since {reason}" + f", in {example.locale}" * (len(codes) > 1)
    return code


def decimals_for(example: Example, answers: Answers, trial: Trial, currency: str | None) -> int:
    """Return the decimals by which amounts such as 12,910 are to be read.

    With no printed currency, they matter only if every amount can be read in two ways.
    """
    if currency:
        return decimals_of(currency)
    claims = gather_claims(trial.layouts[0], trial.records[0], trial.template)
    if not trial.proved or all(claim.source == "page" for claim in claims if claim.name == "scale"):
        return example.style.decimals
    if len(local := {decimals_of(code) for code in local_currencies(example.locale)}) == 1:
        return local.pop()
    doubt = "no currency is printed, so an amount such as 12,910 may have three decimals or none."
    return decimals_of(_ask_currency(answers, doubt, frozenset({"JPY", "KWD"})))


def with_claims(example: Example, answers: Answers, trial: Trial, currency: str | None) -> Json:
    """Return the draft with its currency, and with a note of what the user settled."""
    confirmed = list(dict.fromkeys(claim for option, claim in _CLAIM_OF_OPTION.items() if option in answers.given))
    keys: Json = {"currency": currency or answers.given.get("--currency"), "confirmed": confirmed}
    draft = trial.draft | {key: value for key, value in keys.items() if value}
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


def _ask_currency(answers: Answers, doubt: str, codes: frozenset[str]) -> str:
    from babel.numbers import get_currency_name

    likeliest = {code: get_currency_name(code, locale="en") for code in commonest_first(codes)[:SUGGESTIONS]}
    return answers.to(Question("--currency", doubt, likeliest, checked_currency))
