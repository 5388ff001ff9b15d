"""A file past one of these limits is refused. Each is far above ordinary use, and an environment variable raises it."""

import io
import math
import os
from typing import BinaryIO, NamedTuple

from .errors import InputError, ProofsumError

_CHUNK_BYTES = 1 << 16


class Limit(NamedTuple):
    variable: str
    """This environment variable overrides the default. Worker processes inherit it."""
    default: int
    unit: str
    scale: int = 1
    """One unit is this many of the things counted, as a megabyte is a million bytes."""

    @property
    def value(self) -> float:
        """Return the limit in the things counted: in bytes, for example, and not in megabytes."""
        setting = os.environ.get(self.variable)
        if not setting:
            return self.default * self.scale
        try:
            number = float(setting)
        except ValueError:
            number = math.nan
        if not 0 < number < 1e12:
            raise ProofsumError(f"{self.variable} is {setting!r}. Set it to a number above 0, such as {self.default}.")
        return number * self.scale

    def refusal(self, subject: str) -> str:
        """Return the error message. `subject` is the words before "more than", such as "the file has"."""
        return f"{subject} more than {self.value / self.scale:,.12g} {self.unit}. To allow more, set {self.variable}."

    def check(self, count: float, subject: str, error: type[ProofsumError] = InputError) -> None:
        if count > self.value:
            raise error(self.refusal(subject))

    def read(self, file: BinaryIO, error: type[ProofsumError] = InputError) -> bytes:
        """Return the file's bytes, or raise past the limit.

        It reads in pieces, because a pipe has no size to ask for.
        """
        data, most = io.BytesIO(), self.value
        while chunk := file.read(_CHUNK_BYTES):
            if data.tell() + len(chunk) > most:
                raise error(self.refusal("the file holds"))
            data.write(chunk)
        return data.getvalue()


FILE_SIZE = Limit("PROOFSUM_MAX_FILE_MB", 500, "MB", 10**6)
PAGES = Limit("PROOFSUM_MAX_PAGES", 10_000, "pages")
PIXELS = Limit("PROOFSUM_MAX_MEGAPIXELS", 120, "megapixels", 10**6)
WORDS = Limit("PROOFSUM_MAX_WORDS", 20_000, "words")
DRAWING_SIZE = Limit("PROOFSUM_MAX_DRAWING_MB", 20, "MB", 10**6)
UNPACKED_SIZE = Limit("PROOFSUM_MAX_UNPACKED_MB", 200, "MB", 10**6)
CELLS = Limit("PROOFSUM_MAX_CELLS", 1_000_000, "cells")
JSON_SIZE = Limit("PROOFSUM_MAX_JSON_KB", 2_000, "KB", 10**3)
JSON_DEPTH = Limit("PROOFSUM_MAX_JSON_DEPTH", 20, "levels of brackets")
CSV_SIZE = Limit("PROOFSUM_MAX_CSV_MB", 50, "MB", 10**6)
ZIP_FILES = Limit("PROOFSUM_MAX_ZIP_FILES", 10_000, "files")
ZIP_SIZE = Limit("PROOFSUM_MAX_ZIP_MB", 2_000, "MB", 10**6)
ZIP_DEPTH = Limit("PROOFSUM_MAX_ZIP_DEPTH", 3, "levels of ZIPs and mails")
MAIL_SIZE = Limit("PROOFSUM_MAX_MAIL_MB", 100, "MB", 10**6)
MAIL_PARTS = Limit("PROOFSUM_MAX_MAIL_PARTS", 1_000, "parts")
XML_SIZE = Limit("PROOFSUM_MAX_XML_MB", 10, "MB", 10**6)
REGEX_TIME = Limit("PROOFSUM_MAX_REGEX_SECONDS", 1, "s")
REGEX_REPEATS = Limit("PROOFSUM_MAX_REGEX_REPEATS", 10_000, "repeats")
OCR_TIME = Limit("PROOFSUM_MAX_OCR_SECONDS", 180, "s")
"""This applies to one page, or to one batch of crops. Either normally takes a few seconds."""
