"""Read PNG, JPEG, HEIC and TIFF files. Each frame is a scanned page."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps, ImageSequence

from .. import limits
from ..errors import InputError
from .page import Page
from .source import is_heic

PAPER_POINTS = (380, 900)
"""A sheet's shorter side lies in this range, from A5 to A3. A resolution that gives another is a camera's default."""
A4_POINTS = 595.0
JPEG_QUALITY = 92
"""At this quality, saving a photo again does not change what is read."""
_SIDEWAYS = (5, 6, 7, 8)
_ORIENTATION_TAG = 0x0112


def read_pages(data: bytes) -> list[Page]:
    with _opened(data) as image:
        # A phone's JPEG may hold a preview or a depth map as further frames.
        frames = ImageSequence.Iterator(image) if image.format == "TIFF" else [image]
        pages = []
        for number, frame in enumerate(frames, 1):
            limits.PAGES.check(number, "the file has")
            limits.PIXELS.check(frame.width * frame.height, f"page {number} has")
            pages.append(Page(number, *_size(frame), (), "scan"))
        return pages


def frame(data: bytes, number: int) -> Image.Image:
    """Return a page as a viewer shows it: on white, and turned as the camera noted."""
    with _opened(data) as image:
        if image.format == "TIFF":
            image.seek(number - 1)
        picture = ImageOps.exif_transpose(image)
        if picture.mode.startswith("I"):
            picture = picture.convert("I").point(lambda shade: shade / 257)
        elif picture.has_transparency_data:
            picture = Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture.convert("RGBA"))
        return picture.convert("L" if Image.getmodebase(picture.mode) == "L" else "RGB")


def as_jpegs(data: bytes) -> Iterator[bytes]:
    """Yield each page as an upright JPEG file of a paper's size, without the camera's notes of time and place."""
    for page in read_pages(data):
        picture, file = frame(data, page.number), io.BytesIO()
        dpi = 72 * picture.width / page.width, 72 * picture.height / page.height
        picture.save(file, "JPEG", quality=JPEG_QUALITY, dpi=dpi)
        yield file.getvalue()


def _size(image: Image.Image) -> tuple[float, float]:
    across, down = (float(dpi) if dpi > 0 else 1.0 for dpi in image.info.get("dpi", (1, 1)))
    width, height = image.width * 72 / across, image.height * 72 / down
    shorter = min(width, height)
    scale = 1.0 if PAPER_POINTS[0] <= shorter <= PAPER_POINTS[1] else A4_POINTS / shorter
    if image.format != "TIFF" and image.getexif().get(_ORIENTATION_TAG) in _SIDEWAYS:  # Pillow turns a TIFF itself.
        width, height = height, width
    return width * scale, height * scale


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    if Image.MAX_IMAGE_PIXELS:  # Pillow's own limit must not come before ours.
        Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, int(limits.PIXELS.value))
    if is_heic(data):
        _allow_heic()
    try:
        with warnings.catch_warnings(action="ignore", category=Image.DecompressionBombWarning):
            image = Image.open(io.BytesIO(data))
        with image:
            yield image
    except Image.DecompressionBombError as error:
        raise InputError(limits.PIXELS.refusal("the picture has")) from error
    except (OSError, SyntaxError, ValueError, TypeError, EOFError, RuntimeError) as error:
        raise InputError("the picture is cut off or damaged. Scan or copy it again.") from error


def _allow_heic() -> None:
    from pillow_heif import register_heif_opener

    register_heif_opener()
