"""Remember what was recognised on the last few files, since learning and teaching read one file many times."""

from functools import lru_cache

from ...reading.page import Page


@lru_cache(maxsize=2)
def first_readings(sha256: str) -> dict[tuple[object, int], Page]:
    """Return the file's pages that have been read so far, by their engines and their numbers."""
    return {}
