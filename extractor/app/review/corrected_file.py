"""Hold a file as it was read, and as its corrections leave it, for the screens on which those are made."""

from collections.abc import Callable, Sequence

from ...corrections.apply import Corrected, correct, fitting_part
from ...corrections.model import Corrections, Request
from ...errors import InputError
from ...extraction import as_corrected, conclude_corrected, parse_all
from ...reading.source import Source
from ...splitting.division import Stretch


class CorrectedFile:
    """Corrections that do not fit are set aside, and `refusal` says why, since a screen is where they are made anew."""

    def __init__(self, source: Source, stretches: Sequence[Stretch], find: Callable[[], Corrections | None]) -> None:
        self._source = source
        self._fitting: Corrections | None = None
        self.refusal: str | None = None
        try:
            self._fitting = find()
        except InputError as error:
            self.refusal = str(error)
        self.stretches = as_corrected(source, stretches, self._fitting)
        self.read = parse_all(self.stretches)
        self.corrected = self._corrected()
        self.documents = [conclude_corrected(source, *pair) for pair in zip(self.read, self.corrected, strict=True)]

    def requests(self, index: int) -> list[Request]:
        """Return the corrections that apply to the document with this index."""
        return [each for each in (self._fitting.requests if self._fitting else ()) if each.document == index + 1]

    def _corrected(self) -> list[Corrected]:
        """Return each record with all the stored corrections, or else with those that fit, or else with none."""
        read, sha256 = (
            [(layout, reading.template, record) for reading, layout, record in self.read],
            self._source.sha256,
        )
        for attempt in range(2 * bool(self._fitting)):
            assert self._fitting
            self._fitting = fitting_part(self._fitting, sha256, read) if attempt else self._fitting
            try:
                return correct(self._fitting, sha256, read)
            except InputError as error:
                self.refusal = self.refusal or str(error)
        self._fitting = None
        return [Corrected(record, [], range(len(record.rows))) for *_, record in read]
