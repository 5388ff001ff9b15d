"""`proofsum join`."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated

import typer

from ..batch.inputs import InputFile, expand
from ..errors import InputError
from ..formats.destination import Writer
from ..formats.file_types import FileType
from ..reading.source import file_type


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
    import img2pdf

    items = list(expand(pictures))
    writer = Writer(item.on_disk for item in items)
    writer.check(output, FileType.PDF)
    writer.write(
        output, img2pdf.convert(list(_pages(items)), nodate=True, engine=img2pdf.Engine.internal), FileType.PDF
    )


def _pages(items: Sequence[InputFile]) -> Iterator[bytes]:
    from ..reading.image import as_jpegs

    for item in items:
        try:
            if file_type(data := item.load().data) != "image":
                raise InputError("this is not a picture. Give only PNG, JPEG, HEIC or TIFF files.")
            yield from as_jpegs(data)
        except InputError as error:
            raise InputError(f"{item.name}: {error}") from error
