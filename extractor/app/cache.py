"""Keep the folder's readings from one start of the app to the next. The cache may be deleted at any time.

It lies in the folder, so that it goes wherever the documents go. It is signed with a key that only this user has, so
one that came with somebody else's folder is never loaded.
"""

import hashlib
import hmac
import os
import pickle
import secrets
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Generic, TypeVar

from .. import templates, validators
from ..formats.atomic import replace_file
from ..templating.files import user_folder

_KEY_BYTES = 32
_SIGNATURE_BYTES = hashlib.sha256().digest_size
_T = TypeVar("_T")


class Cache(Generic[_T]):
    """What was stored under other `settings`, or by other code, is not loaded."""

    def __init__(self, path: Path, settings: str) -> None:
        self._path, self._key = path, b""
        with suppress(OSError):
            self._key = hmac.digest(_users_key(), ascii((settings, _code_stamps())).encode(), "sha256")

    def load(self) -> _T | None:
        try:
            data = self._path.read_bytes()
        except OSError:
            return None
        signature, pickled = data[:_SIGNATURE_BYTES], data[_SIGNATURE_BYTES:]
        is_own = self._key and hmac.compare_digest(signature, hmac.digest(self._key, pickled, "sha256"))
        return pickle.loads(pickled) if is_own else None

    def store(self, content: _T) -> None:
        """A cache that cannot be written costs only time."""
        with suppress(OSError):
            if self._key:
                pickled = pickle.dumps(content)
                self._path.parent.mkdir(exist_ok=True)
                replace_file(self._path, [hmac.digest(self._key, pickled, "sha256"), pickled])


def _users_key() -> bytes:
    path = user_folder().with_name("cache.key")
    path.parent.mkdir(parents=True, exist_ok=True)
    if not path.exists() or path.stat().st_size != _KEY_BYTES:
        with open(path, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
            file.write(secrets.token_bytes(_KEY_BYTES))
    return path.read_bytes()


def _code_stamps() -> Mapping[str, tuple[int, int]]:
    """Two installs may have one version, so the code is known by its files."""
    folders = {Path(__file__).parent.parent, Path(templates.__file__).parent, Path(validators.__file__).parent}
    paths = sorted(path for folder in folders for path in folder.rglob("*.*") if "__pycache__" not in path.parts)
    return {str(path): ((status := path.stat()).st_mtime_ns, status.st_size) for path in paths}
