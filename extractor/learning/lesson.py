"""Learning as a whole: files to a template, judged by the pipeline that will use it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ..drafting.questions import Answers
from ..errors import InputError
from ..template.build import Json
from . import identity
from .invoice import learn_invoice
from .items import find_items
from .privacy import Privacy
from .statement import learn_statement
from .study import File, Study
from .trial import Trial


@dataclass(frozen=True)
class Lesson:
    draft: Json
    publisher: str | None
    conclusions: Mapping[str, str]


def learn(files: Sequence[File], answers: Answers) -> Lesson:
    """Raises InputError if there is no table to learn from, and ProofsumError for a question that is not answered."""
    study = Study(files, answers)
    privacy = Privacy(study)
    said = answers.given.get("--kind")
    items = None if said == "statement" else find_items(study)
    learned: tuple[Trial, str | None] | None
    if items and (said or _kind(study)) == "invoice":
        learned = learn_invoice(study, privacy, items)
    elif said == "invoice" or not (learned := learn_statement(study, privacy)):
        raise InputError(
            "found no table of rows with amounts to learn from. Learn from a month that has transactions, "
            "or write the template: see docs/tutorial.md."
        )
    trial, name = learned
    draft = trial.draft | {"identify": identity.identify(study, name, trial)}
    if not draft["identify"]["all"]:
        del draft["identify"]
    draft["title"] = f"{name or 'Learned'} {draft['kind']}"
    return Lesson(draft, name, study.conclusions)


def _kind(study: Study) -> str:
    """An invoice speaks of itself or of tax, and not of balances."""
    meanings = [study.meaning(token.text) for printed in study.lines for token in printed.texts]
    exact = [meaning for meaning in meanings if meaning.unknown <= 1]
    balances = (
        sum(meaning.has("balance") and meaning.has("start", "carried") for meaning in exact)
        + sum(meaning.has("card") for meaning in exact) // 2
    )
    clues = sum(
        meaning.has("invoice", "tax", "quantity", "price") and not meaning.has("deal", "date") for meaning in exact
    )
    numbered = any(meaning.within("invoice", "number") and len(meaning.concepts) == 2 for meaning in exact)
    return "invoice" if clues > 1 and (numbered or not balances) else "statement"
