"""The files that a series keeps in its folder."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date
from decimal import Decimal
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from .expected import to_csv
from .ledger import months_after
from .marks import Drawing
from .pdf import render

Files = Iterator[tuple[str, bytes]]


def pdf_and_csv(name: str, drawing: Drawing) -> Files:
    yield f"{name}.pdf", render(drawing)
    yield f"{name}.csv", to_csv(drawing.columns, drawing.rows)


def consecutive(draw: Callable[..., Drawing], first: date, seeds: Sequence[int]) -> Files:
    """A statement a month. `draw` gets the last closing balances, one an account, after its `rows` argument."""
    openings: list[Decimal] = []
    for index, seed in enumerate(seeds):
        month = months_after(first, index)
        drawing = draw(seed, month, None, *openings)
        openings = [Decimal(fields["closing_balance"]) for fields in drawing.documents]
        yield from pdf_and_csv(f"{month:%Y-%m}", drawing)


def repack(archive: bytes, edit: Callable[[bytes], bytes] = bytes) -> bytes:
    """A Word or Excel file without the time and system of its making, each part passed through `edit`."""
    output = BytesIO()
    with ZipFile(BytesIO(archive)) as source, ZipFile(output, "w") as target:
        for name in source.namelist():
            part = ZipInfo(name)
            part.create_system = 0
            target.writestr(part, edit(source.read(name)), ZIP_DEFLATED)
    return output.getvalue()
