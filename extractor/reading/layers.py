"""Tell whether a PDF has layers, which a viewer may leave switched off."""

import io
import re
import zlib

from .. import limits

_OBJECT_STREAM = re.compile(rb"/ObjStm\b.{0,2000}?stream\r?\n(.*?)endstream", re.DOTALL)


def has_layers(data: bytes, password: str | None) -> bool:
    """Return whether the file has optional content. PDFium obeys it when it draws, but does not tell of it."""
    if b"/OCProperties" in data:
        return True
    most = int(limits.DRAWING_SIZE.value)
    try:
        streams = (zlib.decompressobj().decompress(found[1], most) for found in _OBJECT_STREAM.finditer(data))
        return any(b"/OCProperties" in objects for objects in streams)
    except zlib.error:  # The objects are encrypted, or packed in another way.
        import pikepdf

        try:
            with pikepdf.open(io.BytesIO(data), password=password or "") as pdf:
                return "/OCProperties" in pdf.Root
        except (pikepdf.PdfError, pikepdf.PasswordError):
            return True
