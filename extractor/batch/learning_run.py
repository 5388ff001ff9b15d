"""`extract --learn` learns what each input lacks, and goes back to the inputs that it could not learn."""

from collections.abc import Callable, Iterable, Iterator

from ..errors import NoTemplateError, ProofsumError
from ..formats.verdict import shell_path
from ..learning.saving import is_settled, learn_what_is_missing
from ..learning.teaching import Lesson
from .disk_list import DiskList
from .job import error_result
from .runner import Outcome, Runner


class LearningRun:
    """`tell` is given a line for each template that is saved."""

    def __init__(self, runner: Runner, lesson: Lesson, tell: Callable[[str], None] = lambda line: None) -> None:
        self._runner, self._lesson, self._tell = runner, lesson, tell
        self._saved = 0
        """This many templates have been saved so far."""

    def improved(self, outcomes: Iterable[Outcome]) -> Iterator[Outcome]:
        """Yield the outcomes in their order. After one that a later input may still help, they wait for the end."""
        waiting: DiskList[tuple[Outcome, int]] = DiskList()
        for outcome in outcomes:
            outcome = self._learned(outcome, is_stale=self._saved > 0)
            if len(waiting) or self._wants_learning(outcome):
                waiting.append((outcome, self._saved))
            else:
                yield outcome
        for outcome, saved in waiting:
            yield self._learned(outcome, is_stale=True) if saved < self._saved else outcome

    def _wants_learning(self, outcome: Outcome) -> bool:
        _, job, result = outcome
        if job is None or job.options.template or result.error:
            return isinstance(result.error, NoTemplateError)
        if any(document.is_xml for document in result.documents):
            return False
        # Corrections are made for the reading as it is, so another reading would not fit them.
        return not job.corrections and not all(map(is_settled, result.documents))

    def _learned(self, outcome: Outcome, is_stale: bool) -> Outcome:
        """Return the outcome after learning from its input. A stale one may have been read with older templates."""
        item, job, result = outcome
        if job and is_stale and self._wants_learning(outcome):
            result = self._runner.run(job)
        if not job or not self._wants_learning(Outcome(item, job, result)):
            return Outcome(item, job, result)
        before, failure = self._saved, None
        try:
            for learned, path in learn_what_is_missing(job.source, job.options, result.documents, self._lesson):
                self._saved += 1
                signs = learned.conclusions.get("Signs")
                done = "extended" if learned.origin else "learned"
                self._tell(f"{item.name}: {done} {path}{f'. Signs: {signs}.' if signs else ''}")
        except ProofsumError as error:
            failure = f"{str(error).removeprefix(f'{item.name}: ')} Run: proofsum learn {shell_path(item.name)}"
        if self._saved > before or not failure:  # With nothing left to learn, another run has learned it.
            self._runner.load_templates()
            result = self._runner.run(job)
        if failure and isinstance(result.error, NoTemplateError):
            refusal = NoTemplateError(f"no template matches, and none was learned: {failure}")
            result = error_result(item.name, refusal, job.source)
        return Outcome(item, job, result)
