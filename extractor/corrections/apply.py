"""Apply corrections to a document as it was read, giving the record that the checks prove."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from ..document import CORRECTED, Correction
from ..errors import InputError
from ..layout.arrange import Layout
from ..parsing.record import parse
from ..templating.model import Template
from ..validators.records import Cell, Record, Row
from .edits import Edits
from .model import Corrections, Request, fields_named
from .rewrite import Origin, rewrite
from .targets import Targets


class Corrected(NamedTuple):
    record: Record
    made: list[Correction]
    origins: Sequence[Origin]
    """These say where each of the record's rows comes from."""


def correct(corrections: Corrections, sha256: str, read: Sequence[tuple[Layout, Template, Record]]) -> list[Corrected]:
    """Return each document as it is corrected. If any one correction does not fit, raise InputError."""
    with refusing(corrections):
        check_owner(corrections, sha256)
        edits = _edits(corrections, read)
        for request in corrections.requests:
            take(request, edits)
        return list(map(_corrected, edits))


def fitting_part(corrections: Corrections, sha256: str, read: Sequence[tuple[Layout, Template, Record]]) -> Corrections:
    """Return the corrections without the entries that do not fit, so that one of those does not cost the others."""
    edits, kept = _edits(corrections, read), []
    for request in corrections.requests if corrections.sha256 == sha256 else ():
        with suppress(InputError):
            take(request, edits)
            kept.append(request)
    return replace(corrections, sha256=sha256, requests=tuple(kept))


def _edits(corrections: Corrections, read: Sequence[tuple[Layout, Template, Record]]) -> list[Edits]:
    return [Edits(Targets(*each, fields_named(corrections.requests))) for each in read]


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


def _corrected(edits: Edits) -> Corrected:
    """Return the record that comes of parsing the corrected cells afresh.

    So all that follows from a value follows from its correction too: inherited dates, years taken from the
    period, row ids, the positions of totals. A fault in reading goes only if its cause has gone.
    """
    targets = edits.targets
    if not edits.made:
        return Corrected(targets.record, [], range(len(targets.record.rows)))
    layout, origins = rewrite(edits)
    record = parse(layout, targets.template)
    if len(record.rows) != len(origins):
        raise InputError("a row is left with nothing but a balance. Give it an amount, or strike it.")
    pairs = zip(record.rows, origins, strict=True)
    rows = [_marked(row, targets.record.rows[at]) if isinstance(at, int) else row for row, at in pairs]
    return Corrected(replace(record, rows=rows), edits.made, origins)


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
