"""Find the damage that PDFium reads past.

It ignores checksums, reads a page up to the damage, and takes one that it cannot read for blank. Where that
loses a whole invoice or account of several, or garbles a description, no sum shows it.
"""

import base64
import difflib
import io
import re
import zlib
from collections.abc import Callable, Iterator, Mapping

from .. import limits

DICTIONARY_BYTES = 2048
"""A stream's dictionary is looked for within this many bytes before it."""
_STREAM = re.compile(rb"stream\r?\n")
_FILTERS = re.compile(rb"/Filter\s*(?:\[\s*(/ASCII85Decode\s*)?/FlateDecode\s*\]|/FlateDecode)")
_HOLDS_NO_TEXT = re.compile(rb"/(?:Image|Length1|Type1C|CIDFontType0C|OpenType|EmbeddedFile|Metadata|N\s+[134]\s*/Alt)")
_FLUSHED = b"\0\0\xff\xff"
_SIMPLE_FONT = re.compile(rb"/Subtype\s*/(?:Type1|TrueType)\b")
_FREE_TEXT = re.compile(rb"/(?:BaseFont|Name)\s*/[^\s/>]*|\(.*\)|%.*")
_BINARY = re.compile(rb"[^\s!-~]")
_FLAT_DICTIONARY = re.compile(rb"\s*<<([^<>\[\]()%]*)>>\s*")
_KEY_AND_VALUE = re.compile(rb"/[^\s/]++\s*(?:/[^\s/]*|[-\d.]+(?:\s+\d+\s+R)?|null|true|false)\s*")
_ENCODING_NAMES = (b"Encoding", b"WinAnsiEncoding", b"MacRomanEncoding", b"StandardEncoding")


def fonts_are_whole(data: bytes) -> bool:
    """Return whether the fonts' dictionaries look undamaged.

    They have no checksum, and if an encoding is spoilt, accented letters come out as other letters.
    """
    for found in _SIMPLE_FONT.finditer(data):
        before = data[max(found.start() - DICTIONARY_BYTES, 0) : found.start()].rpartition(b" obj")[2]
        after, closed, _ = data[found.start() : found.start() + DICTIONARY_BYTES].partition(b"endobj")
        if not closed or b"stream" in before + after:
            continue
        if (flat := _FLAT_DICTIONARY.fullmatch(before + after)) and _KEY_AND_VALUE.sub(b"", flat[1]).strip():
            return False
        font = _FREE_TEXT.sub(b"", before + after)
        names = set(re.findall(rb"/(\w+)", font)) - {*_ENCODING_NAMES, b"BaseEncoding"}
        if _BINARY.search(font) or any(difflib.get_close_matches(name, _ENCODING_NAMES, cutoff=0.8) for name in names):
            return False
    return True


def are_truly_blank(data: bytes, password: str | None, drawn: Mapping[int, bool]) -> bool:
    """Return whether a stricter parser agrees about these pages, on which PDFium found no word.

    `drawn` says by page number whether PDFium found anything at all there.
    """
    import pikepdf

    try:
        with pikepdf.open(io.BytesIO(data), password=password or "", inherit_page_attributes=False) as pdf:
            # Most of the warnings so far are about the table of objects, which many writers get wrong.
            earlier = "\n".join(pdf.get_warnings())
            for number, has_objects in drawn.items():
                page = pdf.pages[number - 1]
                shown = [text for step in pikepdf.parse_content_stream(page, "Tj TJ") for text in step.operands]
                streams = {key for key, value in page.obj.items() if isinstance(value, pikepdf.Stream)}
                is_misnamed = "/Contents" not in page.obj and bool(streams - {"/Thumb", "/Metadata"})
                is_malformed = "/Contents" not in page.obj and f"(object {page.obj.objgen[0]} " in earlier
                is_lost = not has_objects and any(len(text.unparse()) > len("[ () ]") for text in shown)
                if is_misnamed or is_malformed or is_lost:
                    return False
            return not pdf.get_warnings()
    except (pikepdf.PdfError, pikepdf.PasswordError, AttributeError, IndexError, TypeError, ValueError, RuntimeError):
        return False


def checksums_hold(data: bytes) -> bool:
    """Return whether the compressed streams of text match their checksums. The file must not be encrypted."""
    try:
        return all(map(_inflates, _compressed(data, lambda head: not _HOLDS_NO_TEXT.search(head))))
    except (zlib.error, ValueError):
        return False


def _compressed(data: bytes, is_wanted: Callable[[bytes], bool]) -> Iterator[bytes]:
    """Yield the Flate streams whose dictionaries are wanted."""
    at = 0
    while found := _STREAM.search(data, at):
        head = data[max(at, found.start() - DICTIONARY_BYTES) : found.start()].rpartition(b" obj")[2]
        end = data.find(b"endstream", found.end())
        if end < 0:
            break
        at = end + len(b"endstream")
        if (filters := _FILTERS.search(head)) and is_wanted(head) and (body := data[found.end() : end]).strip():
            yield base64.a85decode(body.partition(b"~")[0]) if filters[1] else body


def _inflates(body: bytes) -> bool:
    """Return whether the stream unpacks whole.

    Some writers leave the checksum out, or only flush their last block. Neither loses any text.
    """
    inflater = zlib.decompressobj()
    size = len(inflater.decompress(body, int(limits.DRAWING_SIZE.value) + 1))
    limits.DRAWING_SIZE.check(size, "unpacked, the drawing of a page holds")
    if inflater.eof:
        return True
    bare = zlib.decompressobj(-zlib.MAX_WBITS)
    bare.decompress(body[2:])
    return bare.eof or body.rstrip(b"\r\n").endswith(_FLUSHED)
