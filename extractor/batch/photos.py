"""Make one PDF of the photos or scans of a document's pages."""

from collections.abc import Iterator, Sequence

from ..errors import InputError
from ..reading.source import file_type
from .inputs import InputFile


def as_one_pdf(items: Sequence[InputFile]) -> bytes:
    import img2pdf

    return bytes(img2pdf.convert(list(_pages(items)), nodate=True, engine=img2pdf.Engine.internal))


def _pages(items: Sequence[InputFile]) -> Iterator[bytes]:
    from ..reading.image import as_jpegs

    for item in items:
        try:
            if file_type(data := item.load().data) != "image":
                raise InputError("this is not a picture. Give only PNG, JPEG, HEIC or TIFF files.")
            yield from as_jpegs(data)
        except InputError as error:
            raise InputError(f"{item.name}: {error}") from error
