"""`proofsum join`."""

from pathlib import Path
from typing import Annotated

import typer

from ..batch.inputs import expand
from ..batch.photos import as_one_pdf
from ..formats.destination import Writer
from ..formats.file_types import FileType


def join(
    pictures: Annotated[list[str], typer.Argument(metavar="PICTURE...", show_default=False)],
    output: Annotated[Path, typer.Option("--output", "-o", metavar="PATH", help="The new PDF.", show_default=False)],
) -> None:
    """Make one PDF of the photos or scans of a document's pages, in the order given.

    \b
    Examples:
      proofsum join page1.jpg page2.jpg -o march.pdf
      proofsum join march-photos/ -o march.pdf
    """
    items = list(expand(pictures))
    writer = Writer(item.on_disk for item in items)
    writer.check(output, FileType.PDF)
    writer.write(output, as_one_pdf(items), FileType.PDF)
