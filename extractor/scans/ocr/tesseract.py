"""Tesseract is the second engine, where it is installed. It is given crops of one line each."""

import io
import os
import shutil
import subprocess
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from PIL import Image

from ... import limits
from ...errors import InputError
from ...scratch import scratch_folder
from .ink import Shades, Token

NAME = "tesseract"
_CRASHED = "Tesseract crashed. Check that `tesseract --version` works, and try again."


def read_lines(crops: Sequence[Shades], languages: Sequence[str]) -> list[list[Token]]:
    """Return the words of each crop.

    The crops go as the frames of one TIFF, because starting Tesseract costs as much as reading twenty of them.
    """
    if not crops:
        return []
    import pytesseract

    os.environ.setdefault("OMP_THREAD_LIMIT", "1")  # Its threads multiply the CPU time and save none.
    first, *rest = map(Image.fromarray, crops)
    first.save(tiff := io.BytesIO(), "TIFF", save_all=True, append_images=rest, dpi=(300, 300))
    with scratch_folder() as folder:
        (frames := Path(folder, "crops.tif")).write_bytes(tiff.getvalue())
        settings = "--psm 7 -c tessedit_do_invert=0"
        try:
            table = pytesseract.image_to_data(str(frames), "+".join(languages), settings, timeout=limits.OCR_TIME.value)
        except pytesseract.TesseractError as error:
            raise InputError(_CRASHED) from error
        except RuntimeError as error:
            raise InputError(limits.OCR_TIME.refusal("Tesseract needed")) from error
    lines: list[list[Token]] = [[] for _ in crops]
    for _, frame, *_, left, _, width, _, confidence, text in (row.split("\t") for row in table.splitlines()[1:]):
        if text.strip():
            lines[int(frame) - 1].append(Token(text, int(left), int(left) + int(width), float(confidence) / 100))
    return lines


def installed() -> list[str]:
    """Return the languages that Tesseract has, or none if it is not installed."""
    program = shutil.which("tesseract")
    return _languages_of(program, os.environ.get("TESSDATA_PREFIX")) if program else []


@cache
def _languages_of(program: str, data_folder: str | None) -> list[str]:
    """The folder only keys the cache, because Tesseract reads it from the environment."""
    listing = subprocess.run([program, "--list-langs"], capture_output=True, text=True, errors="replace")
    if listing.returncode:
        raise InputError(_CRASHED)
    return listing.stdout.splitlines()[1:]
