"""What a run has found so far."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..validators.series import Entry, Notice, Series
from .audit import Audit
from .job import JobResult
from .spool import Spool


@dataclass
class Tally:
    """Documents are numbered from 0 through the whole run."""

    strict: bool = False
    series: Series = field(default_factory=Series)
    audits: Spool[Audit] = field(default_factory=Spool)
    statuses: Counter[str] = field(default_factory=Counter)
    notices: list[Notice] = field(default_factory=list)
    """Filled by `conclude`."""
    skipped: int = 0
    """Files that an earlier run had done."""
    exit_status: int = 0

    def add(self, result: JobResult) -> range:
        """Returns the numbers of the file's documents."""
        first = len(self.audits)
        self.skipped += not result.documents
        for audit in result.audits:
            self.audits.append(audit)
            self.series.add(audit.entry)
            self.statuses[audit.status] += 1
            self.exit_status = max(self.exit_status, audit.exit_status)
        return range(first, len(self.audits))

    def conclude(self) -> None:
        self.notices = list(self.series.check())
        self.exit_status = int(max(self.exit_status, self.strict and bool(self.notices)))

    def copies(self, numbers: range) -> list[int]:
        """The positions in their file of those documents that are copies. A later file can add to them."""
        return [position for position, number in enumerate(numbers) if self.series.original_of(number)]

    def __iter__(self) -> Iterator[tuple[Audit, Entry | None]]:
        """Each document, and the one that it is a copy of."""
        for number, audit in enumerate(self.audits):
            yield audit, self.series.original_of(number)
