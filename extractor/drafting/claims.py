"""Settle what the sums leave open: the direction of the signs, and the currency."""

from ..evidence.currency import currency_clues, possible_currencies
from ..evidence.signs import sign_clues, weigh_signs
from .example import Example
from .questions import Answers, Question
from .trial import Trial

_SIGNS = {"holder": "a balance without a sign is money that you have", "card": "it is money that you owe"}


def is_card(example: Example, answers: Answers, trial: Trial) -> bool:
    """Return whether the printed balances are debts. `trial` reads them as the holder's own money."""
    clues = sign_clues(trial.layouts[0], trial.records[0], trial.template)
    verdict = weigh_signs(clues)
    if "--signs" in answers.given or verdict == "unsettled":
        if not trial.proved and "--signs" not in answers.given:
            return False  # The answer would not mend the draft.
        doubt = "nothing on the page shows whether the balance is money that you have or that you owe."
        example.conclusions["Signs"] = "as you said"
        return answers.to(Question("--signs", doubt, _SIGNS)) == "card"
    example.conclusions["Signs"] = str(max(clues, key=lambda clue: clue.weight * (1 if verdict == "for" else -1)))
    return verdict == "against"


def currency_of(example: Example, trial: Trial) -> str | None:
    """Return the currency that the page names. The locale only chooses among those that a sign such as $ leaves."""
    codes = possible_currencies(currency_clues(trial.layouts[0], trial.records[0], trial.template))
    if len(codes) > 1 and example.locale and "_" in example.locale:
        from babel.numbers import get_territory_currencies

        codes &= frozenset(get_territory_currencies(example.locale.rsplit("_", 1)[1]))
    return next(iter(codes)) if len(codes) == 1 else None
