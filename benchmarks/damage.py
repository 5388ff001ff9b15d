"""What happens to files on their way: each function returns a damaged copy of the bytes."""

from collections.abc import Callable
from random import Random

SECTOR_BYTES = 512


def cut_off(data: bytes, rng: Random) -> bytes:
    return data[: rng.randrange(len(data))]


def flip_bit(data: bytes, rng: Random) -> bytes:
    at = rng.randrange(len(data))
    return data[:at] + bytes([data[at] ^ 1 << rng.randrange(8)]) + data[at + 1 :]


def scatter(data: bytes, rng: Random) -> bytes:
    for _ in range(rng.randint(2, 20)):
        data = flip_bit(data, rng)
    return data


def zero_stretch(data: bytes, rng: Random) -> bytes:
    start, end = _stretch(data, rng)
    return data[:start] + bytes(end - start) + data[end:]


def garble_stretch(data: bytes, rng: Random) -> bytes:
    start, end = _stretch(data, rng)
    return data[:start] + rng.randbytes(end - start) + data[end:]


def lose_stretch(data: bytes, rng: Random) -> bytes:
    start, end = _stretch(data, rng)
    return data[:start] + data[end:]


def repeat_stretch(data: bytes, rng: Random) -> bytes:
    """As a download that is resumed at the wrong place."""
    start, end = _stretch(data, rng)
    return data[:end] + data[start:]


def treat_as_text(data: bytes, rng: Random) -> bytes:
    return rng.choice(
        [
            data.replace(b"\n", b"\r\n"),
            data.replace(b"\n", b"\r"),
            data.decode("latin-1").encode(),
            data.decode(errors="replace").encode("utf-8-sig"),
            bytes(byte & 0x7F for byte in data),
        ]
    )


def wrap(data: bytes, rng: Random) -> bytes:
    """As a careless server sends it."""
    head = rng.choice([b"", b"\r\n\r\n", b"Content-Type: application/octet-stream\r\n\r\n"])
    return head + data + rng.choice([bytes(rng.randint(1, 20_000)), b"<p>Thank you.</p>" * rng.randint(1, 900)])


def _stretch(data: bytes, rng: Random) -> tuple[int, int]:
    start = rng.randrange(len(data))
    return start, min(start + rng.randint(1, rng.choice((8, SECTOR_BYTES))), len(data))


DAMAGES: tuple[Callable[[bytes, Random], bytes], ...] = (
    cut_off,
    flip_bit,
    scatter,
    zero_stretch,
    garble_stretch,
    lose_stretch,
    repeat_stretch,
    treat_as_text,
    wrap,
)
