"""The tally collects what a run has found so far, and works out its exit status."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from ..errors import ProofsumError
from ..validators.series import Notice, Series, SeriesDocument
from .audit import Audit
from .disk_list import DiskList
from .job import JobResult


@dataclass
class Tally:
    """The audits of a run's documents, which are numbered from 0 through the whole run."""

    strict: bool = False
    series: Series = field(default_factory=Series)
    audits: DiskList[Audit] = field(default_factory=DiskList)
    statuses: Counter[str] = field(default_factory=Counter)
    notices: list[Notice] = field(default_factory=list)
    """These are the warnings of the series checks. The list is empty until `conclude` is called."""
    skipped: int = 0
    """This many files were not read, because an earlier run had read them."""
    exit_status: int = 0

    def add(self, result: JobResult) -> range:
        """Record a file's documents, and return the numbers that they were given."""
        first = len(self.audits)
        self.skipped += not result.documents
        for audit in result.audits:
            self.audits.append(audit)
            self.series.add(audit.entry)
            self.statuses[audit.status] += 1
            self.exit_status = max(self.exit_status, audit.exit_status)
        return range(first, len(self.audits))

    def mark_not_written(self, numbers: range, reasons: list[str]) -> None:
        """Record that a file was in the way of these documents' output, which fails the run."""
        for number in numbers:
            audit = self.audits[number]
            self.audits[number] = replace(audit, output_errors={"not written": reasons, **audit.output_errors})
        self.exit_status = max(self.exit_status, ProofsumError.exit_status)

    def conclude(self) -> None:
        """Run the series checks, once every file has been added."""
        self.notices = list(self.series.check())
        self.exit_status = int(max(self.exit_status, self.strict and bool(self.notices)))

    def copies(self, numbers: range) -> list[int]:
        """Return the positions in their file of the documents that are copies. A later file can add to them."""
        return [position for position, number in enumerate(numbers) if self.series.original_of(number)]

    def originals(self) -> list[int]:
        """Return the numbers of the documents that are no copies."""
        return [number for number in range(len(self.audits)) if not self.series.original_of(number)]

    def __iter__(self) -> Iterator[tuple[Audit, SeriesDocument | None]]:
        """Yield each document's audit, with the document that it is a copy of, if any."""
        for number, audit in enumerate(self.audits):
            yield audit, self.series.original_of(number)
