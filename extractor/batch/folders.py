"""Read folders into their books, with no terminal and no output."""

from collections.abc import Iterable, Sequence
from contextlib import closing

from ..books.books import Books
from ..books.period import Period
from ..books.rules import Rules
from ..document import Document
from ..pipeline import Options
from .inputs import find_inputs
from .runner import Outcome, RunLimits, Runner
from .serialise import unpack_document
from .tally import Tally


def read_folders(
    arguments: Sequence[str],
    options: Options,
    period: Period | None,
    rules: Rules | None,
    jobs: int | None,
    learns: bool,
    locale: str | None,
) -> Books:
    found = find_inputs(arguments)
    documents: list[Document] = []
    with closing(Runner(found.items, options, RunLimits(jobs))) as runner:
        tally = Tally(runner.read_named, decisions=found.decisions, period=period)
        for outcome in _learned(runner, locale) if learns else runner.outcomes():
            tally.add(outcome.result)
            documents += map(unpack_document, outcome.result.documents)
    return Books(documents, tally.register, rules)


def _learned(runner: Runner, locale: str | None) -> Iterable[Outcome]:
    from ..judgement.questions import Answers
    from ..learning.answers import checked_locale
    from ..learning.teaching import Lesson
    from .learning_run import LearningRun

    return LearningRun(runner, Lesson(Answers(checked_locale(locale)))).improved(runner.outcomes())
