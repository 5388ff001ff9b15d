"""Replace a file whole or not at all: write a hidden `.part` file beside it, and rename that.

A run holds a lock on its `.part` file, and the system releases the lock however the run ends. So a `.part` file that
can be locked was left by a run that was killed.
"""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

from ..scratch import lock, remove_if_abandoned

_RANDOM_BYTES = 6
_PART_NAMES = f".{'[0-9a-f]' * 2 * _RANDOM_BYTES}.part"


def replace_file(path: Path, pieces: Iterable[bytes], make_way: Callable[[], None] = lambda: None) -> None:
    """Write the pieces to `path`. An earlier file keeps its permissions, and its content if anything goes wrong.

    `make_way` is called once the new file is complete, just before it takes the earlier one's place.
    """
    with _part_file(path.parent) as (part, file):
        with file:
            if path.exists():
                shutil.copymode(path, part)
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        make_way()
        part.replace(path)


def probe_folder(folder: Path) -> None:
    """Raise OSError unless a file can be made in the folder."""
    with _part_file(folder):
        pass


def remove_abandoned_parts(folder: Path) -> None:
    """Remove the `.part` files that killed runs left in the folder, and none that a run is still writing."""
    with suppress(OSError):
        for part in filter(Path.is_file, folder.glob(_PART_NAMES)):
            with suppress(OSError):
                remove_if_abandoned(part)


@contextmanager
def _part_file(folder: Path) -> Iterator[tuple[Path, BinaryIO]]:
    """Yield a new `.part` file, which stays locked even after it is closed, and remove it unless it was renamed."""
    while True:
        part = folder / f".{os.urandom(_RANDOM_BYTES).hex()}.part"
        with ExitStack() as stack:
            stack.callback(_discard, part)
            file = stack.enter_context(part.open("xb"))
            with suppress(OSError):  # On a file system without locks, no run can lock the file to remove it either.
                lock(file, stack, wait=True)
            if part.exists():  # Another run may have removed it in the moment before it was locked.
                yield part, file
                return


def _discard(part: Path) -> None:
    with suppress(OSError):
        part.unlink()
