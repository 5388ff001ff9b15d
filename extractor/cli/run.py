"""Drive one run of `extract` or `check`: read each input, say what needs attention, and sum up."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import typer

from ..batch.inputs import find_inputs
from ..batch.output_errors import OutputErrors, with_output_errors
from ..batch.runner import Outcome, Recall, Runner
from ..batch.tally import Tally
from ..errors import LockedError, ProofsumError
from ..formats.destination import Writer
from ..formats.verdict import review_command
from ..pipeline import Options
from .batch_options import BatchOptions
from .options import PASSWORD_TRIES, as_arguments, ask_for_password
from .progress import ProgressBar
from .terminal import interactive, print_verdict, say

INTERRUPTED = 130


class BatchRun:
    def __init__(
        self,
        arguments: Sequence[str],
        options: Options,
        batch: BatchOptions,
        outputs: Path | None = None,
        rules: Path | None = None,
    ) -> None:
        """`outputs` is a folder that the run writes to, and so does not search. `rules` is a file that it reads."""
        self._found = find_inputs(arguments, [folder for folder in (outputs, batch.quarantine) if folder])
        items = self._found.items
        self.runner = Runner(items, options, batch.limits, batch.corrections)
        self.tally = Tally(self.runner.read_named, batch.strict, self._found.decisions, batch.period)
        self.writer = Writer([*(item.on_disk for item in items), *options.files, *batch.corrections, rules], self._tell)
        self.bar = ProgressBar(len(items))
        self._batch, self._is_batch = batch, len(items) > 1
        self._typed_passwords: tuple[str, ...] = ()
        self._arguments = arguments
        self._improved: Callable[[Iterable[Outcome]], Iterable[Outcome]] = iter
        self._to_review: list[str] = []
        self._quarantine_notes: list[str] = []
        if batch.report:
            from ..batch.report import report_type

            self.writer.check(batch.report, report_type(batch.report), "--report")

    def learn_on_the_way(self, locale: str | None) -> None:
        from ..batch.learning_run import LearningRun
        from .learn import lesson_from

        tell = partial(self._tell, status=None)
        self._improved = LearningRun(self.runner, lesson_from(locale, {}, self.bar), tell).improved

    def outcomes(
        self, output_errors: Callable[[Outcome], OutputErrors], recall: Recall | None = None, verbose: bool = False
    ) -> Iterator[tuple[Outcome, range]]:
        """Yield each input's outcome in order, with the numbers that its documents have in the tally."""
        quarantine = None
        if self._batch.quarantine:
            from ..batch.quarantine import Quarantine

            quarantine = Quarantine(self._batch.quarantine, self.runner.items, self.writer, self._batch.force)
        self.bar.show()
        for outcome in self._improved(map(self._unlocked, self.runner.outcomes(recall))):
            outcome = outcome._replace(result=with_output_errors(outcome.result, output_errors(outcome)))
            self._print_verdicts(outcome, verbose)
            if any(each.status in ("failed", "unchecked") and not each.is_xml for each in outcome.result.documents):
                self._to_review.append(outcome.item.name)
            if quarantine:
                self._quarantine_notes += quarantine.add(outcome)
            yield outcome, self.tally.add(outcome.result)
            self.bar.advance()
        self.bar.hide()
        self.tally.conclude()

    @contextmanager
    def running(self) -> Iterator[None]:
        """Stop the workers however the block ends, and turn Ctrl-C into a message and an exit status."""
        try:
            yield
        except KeyboardInterrupt:
            self.bar.hide()
            say("proofsum: interrupted. No file was left half written.", "error")
            raise typer.Exit(INTERRUPTED) from None
        finally:
            self.bar.hide()
            self.runner.close()

    def conclude(self, notes: Sequence[str] = (), by_account: bool = False) -> None:
        """Write the report, sum up, and exit. With `by_account`, the accounts are listed however few there are."""
        if self.runner.corrections.unused:
            self.tally.exit_status = max(self.tally.exit_status, ProofsumError.exit_status)
        try:
            if self._batch.report:
                from ..batch.report import write_report

                unread = dict.fromkeys(self._found.passed_over, "it is of a type that is not read")
                unread |= dict.fromkeys(self._found.left_out, "the folder's decisions leave it out")
                write_report(self._batch.report, self.tally, self.writer, unread)
        finally:
            self._sum_up([*notes, *self._quarantine_notes], by_account)
        raise typer.Exit(self.tally.exit_status)

    def _tell(self, note: str, status: str | None = "unchecked") -> None:
        with self.bar.hidden():
            say(note, status)

    def _sum_up(self, notes: Sequence[str], by_account: bool) -> None:
        if self._is_batch or self.tally.skipped or self._found.passed_over or by_account:
            from ..batch.table import accounts_table, summary, table

            for line, status in (*table(self.tally), *accounts_table(self.tally, by_account)):
                say(line, status)
            notes = [*notes, summary(self.tally, self._found.passed_over)]
        decided = [f"{name} was left out, as you decided." for name in self._found.left_out]
        notes = [*decided, *(note for account in self.tally.register.accounts for note in account.notes), *notes]
        for notice in self.tally.notices:
            say(f"warning: {notice}", "unchecked")
        for name in self.runner.corrections.unused:
            say(f"{name} was not applied: no input has its SHA-256. Check that it is the right file.", "error")
        for note in notes:
            say(note)
        if self._to_review:
            say(f"Review and correct: {self._review_command()}")

    def _review_command(self) -> str:
        """Return the `review` command for the inputs that need attention.

        It repeats the run's own arguments if they are fewer, unless one is a URL, which may hold a password.
        """
        inputs, options = self._to_review, as_arguments(self.runner.options)
        if len(inputs) > len(self._arguments) and not any(item.url for item in self.runner.items):
            inputs, options = list(self._arguments), f"{options} --skip-reconciled"
        return review_command(inputs, options, self._batch.corrections)

    def _unlocked(self, outcome: Outcome) -> Outcome:
        """Ask for a locked input's password and read it again. Passwords that opened earlier files are tried first."""
        if not (isinstance(outcome.result.error, LockedError) and interactive()):
            return outcome
        item, job, result = outcome
        assert job
        for attempt in range(0 if self._typed_passwords else 1, PASSWORD_TRIES + 1):
            with self.bar.hidden():
                passwords = (ask_for_password(item.name, again=attempt > 1),) if attempt else self._typed_passwords
            if not any(passwords):
                break
            job = replace(job, options=replace(job.options, passwords=passwords))
            result = self.runner.run(job)
            if not isinstance(result.error, LockedError):
                self._typed_passwords = tuple(dict.fromkeys(self._typed_passwords + passwords))
                break
        return Outcome(item, job, result)

    def _print_verdicts(self, outcome: Outcome, verbose: bool) -> None:
        """Print each document's verdict. In a batch, those that need no attention appear only in the final table."""
        for document, audit in zip(outcome.result.documents, outcome.result.audits, strict=False):
            needs_no_attention = audit.exit_status == 0 and not audit.warning_count
            if verbose or not (needs_no_attention and self._is_batch):
                with self.bar.hidden():
                    print_verdict(document, as_arguments(self.runner.options), verbose)
                    for message in audit.output_messages:
                        say(f"  {message}", "failed")
