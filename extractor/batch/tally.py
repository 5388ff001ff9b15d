"""What a run has found so far."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..document import EXIT_STATUS
from ..validators.series import Entry, Notice, Series
from .audit import Audit, entry_of
from .complaints import complaints
from .job import Result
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

    def add(self, result: Result) -> range:
        """Returns the numbers of the file's documents."""
        first = len(self.audits)
        self.skipped += not result.documents
        for position, audit in enumerate(result.audits):
            self.audits.append(audit)
            self.series.add(entry_of(audit, position))
            self.statuses[audit["status"]] += 1
            self.exit_status = max(self.exit_status, EXIT_STATUS[audit["status"]], bool(complaints(audit)))
        return range(first, len(self.audits))

    def conclude(self) -> None:
        self.notices = list(self.series.check())
        self.exit_status = int(max(self.exit_status, self.strict and bool(self.notices)))

    def copies(self, numbers: range) -> list[int]:
        """The positions in their file of those documents that are copies. A later file can add to them."""
        return [position for position, number in enumerate(numbers) if self.series.original_of(number)]

    def __iter__(self) -> Iterator[tuple[Audit, Entry, Entry | None]]:
        """Each document, and the one that it is a copy of."""
        for number, audit in enumerate(self.audits):
            yield audit, self.series.entries[number], self.series.original_of(number)
