"""Apply corrections to a document as it was read, giving the record that the checks prove."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace

from ..document import CORRECTED, Correction
from ..errors import InputError
from ..layout.arrange import Layout
from ..parsing.record import parse
from ..template.model import Template
from ..validators.records import Cell, Record, Row
from .edits import Edits
from .model import Corrections, Request
from .rewrite import rewrite
from .targets import Targets


def correct(
    corrections: Corrections, sha256: str, read: Sequence[tuple[Layout, Template, Record]]
) -> list[tuple[Record, list[Correction]]]:
    """Return each document's corrected record and its corrections. If any one does not fit, raise InputError."""
    with refusing(corrections):
        check_owner(corrections, sha256)
        edits = [Edits(Targets(layout, template, record)) for layout, template, record in read]
        for request in corrections.requests:
            take(request, edits)
        return [(corrected_record(own), own.made) for own in edits]


def fitting_part(corrections: Corrections, sha256: str, read: Sequence[tuple[Layout, Template, Record]]) -> Corrections:
    """Return the corrections without the entries that do not fit, so that one of those does not cost the others."""
    edits, kept = [Edits(Targets(*each)) for each in read], []
    for request in corrections.requests if corrections.sha256 == sha256 else ():
        with suppress(InputError):
            take(request, edits)
            kept.append(request)
    return replace(corrections, sha256=sha256, requests=tuple(kept))


@contextmanager
def refusing(corrections: Corrections) -> Iterator[None]:
    """Add the name of the corrections file, and the remedy, to any InputError that is raised inside."""
    try:
        yield
    except InputError as error:
        remedy = "Mend or remove that file, or make it again with `proofsum review`."
        raise InputError(f"the corrections in {corrections.name} are refused: {error} {remedy}") from error


def check_owner(corrections: Corrections, sha256: str) -> None:
    """Raise InputError unless the corrections were made for the file with this hash."""
    if corrections.sha256 != sha256:
        raise InputError(f"they belong to another file, whose SHA-256 is {corrections.sha256}; this one's is {sha256}.")


def take(request: Request, edits: Sequence[Edits]) -> None:
    """Add the request to the edits of the document that it names, or raise InputError."""
    where = f"{request.list}.{request.at}"
    if request.document > len(edits):
        raise InputError(f"{where}: there is no document {request.document}: the file holds {len(edits)}.")
    if len(edits) > 1 and "document" not in request.entry:
        raise InputError(f'{where}: the file holds {len(edits)} documents. Say which with "document".')
    edits[request.document - 1].take(request)


def corrected_record(edits: Edits) -> Record:
    """Return the record that comes of parsing the corrected cells afresh.

    So all that follows from a value follows from its correction too: inherited dates, years taken from the
    period, row ids, the positions of totals. A fault in reading goes only if its cause has gone.
    """
    targets = edits.targets
    if not edits.made:
        return targets.record
    layout, origins = rewrite(edits)
    record = parse(layout, targets.template)
    if len(record.rows) != len(origins):
        raise InputError("a row is left with nothing but a balance. Give it an amount, or strike it.")
    pairs = zip(record.rows, origins, strict=True)
    return replace(record, rows=[row if at is None else _marked(row, targets.record.rows[at]) for row, at in pairs])


def _marked(row: Row, read: Row) -> Row:
    """A value that was blanked, or that follows from a correction elsewhere, is marked like one that was typed."""
    if any(cell.method == CORRECTED for cell in row.cells.values()):
        return row
    blank = Cell("", row.page, row.box)
    marks = {
        name: row.cells.get(name, blank)._replace(method=CORRECTED)
        for name, value in row.values.items()
        if value != read.values.get(name)
    }
    return replace(row, cells={**row.cells, **marks}) if marks else row
