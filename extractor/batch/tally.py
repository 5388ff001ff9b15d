"""The tally collects what a run has found so far, and works out its exit status."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from ..books.decisions import Decisions
from ..books.entries import Entry, Notice, Posting
from ..books.period import Period
from ..books.register import Register
from ..errors import ProofsumError
from .audit import Audit
from .disk_list import DiskList
from .job import JobResult


class Tally:
    """The audits of a run's documents, which are numbered from 0 through the whole run.

    `read_again` reads a file that an earlier run had read, when its rows must be compared with another's.
    """

    def __init__(
        self,
        read_again: Callable[[str], JobResult],
        strict: bool = False,
        decisions: Decisions | None = None,
        period: Period | None = None,
    ) -> None:
        self.strict, self._read_again = strict, read_again
        self.register = Register(self._postings_of, decisions, period)
        self.audits: DiskList[Audit] = DiskList()
        self.statuses: Counter[str] = Counter()
        self.notices: list[Notice] = []
        """These are the warnings of the books. The list is empty until `conclude` is called."""
        self.skipped = 0
        """This many files were not read, because an earlier run had read them."""
        self.exit_status = 0

    def add(self, result: JobResult) -> range:
        """Record a file's documents, and return the numbers that they were given."""
        first = len(self.audits)
        self.skipped += not result.documents
        for audit in result.audits:
            self.audits.append(audit)
            self.register.add(audit.entry)
            self.statuses[audit.status] += 1
            self.exit_status = max(self.exit_status, audit.exit_status)
        return range(first, len(self.audits))

    def _postings_of(self, number: int) -> Sequence[Posting]:
        audit = self.audits[number]
        if audit.postings is None:
            again = [
                each
                for each in self._read_again(audit.entry.file).audits
                if each.entry.position == audit.entry.position and each.entry.amounts == audit.entry.amounts
            ]
            if not again:
                raise ProofsumError(f"{audit.entry.file} could not be read a second time. Run the command again.")
            self.audits[number] = audit = replace(audit, postings=again[0].postings)
        return audit.postings or ()

    def mark_not_written(self, numbers: range, reasons: list[str]) -> None:
        """Record that a file was in the way of these documents' output, which fails the run."""
        for number in numbers:
            audit = self.audits[number]
            self.audits[number] = replace(audit, output_errors={"not written": reasons, **audit.output_errors})
        self.exit_status = max(self.exit_status, ProofsumError.exit_status)

    def conclude(self) -> None:
        """Take the register's notices, once every file has been added."""
        self.warn(self.register.notices())

    def warn(self, notices: Iterable[Notice]) -> None:
        self.notices += notices
        self.exit_status = int(max(self.exit_status, self.strict and bool(self.notices)))

    def copies(self, numbers: range) -> list[int]:
        """Return the positions in their file of the documents that are copies. A later file can add to them."""
        return [position for position, number in enumerate(numbers) if self.register.original_of(number)]

    def __iter__(self) -> Iterator[tuple[Audit, Entry | None]]:
        """Yield each document's audit, with the document that it is a copy of, if any."""
        for number, audit in enumerate(self.audits):
            yield audit, self.register.original_of(number)
