"""Find the folders of templates, and read a template from its file or from a mapping."""

import json
import os
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .. import limits, templates
from ..errors import TemplateError

SHIPPED = Path(templates.__file__).parent
SCHEMA = SHIPPED / "schema.json"
FORMAT = 1
PEEK_BYTES = 1 << 15
_DECODER = json.JSONDecoder()


def user_folder() -> Path:
    """Return the folder of the user's own templates, in the place where the system keeps settings."""
    if base := os.environ.get("XDG_CONFIG_HOME"):
        settings = Path(base)
    elif sys.platform == "win32":
        settings = Path(os.environ.get("APPDATA") or Path.home())
    else:
        settings = Path.home() / ("Library/Application Support" if sys.platform == "darwin" else ".config")
    return settings / "proofsum" / "templates"


def listing(folder: Path) -> list[tuple[str, str]]:
    """Return each template's name and path. The path is text, as making a Path takes as long as reading the file."""
    try:
        entries = [entry for entry in os.scandir(folder) if entry.name != SCHEMA.name and entry.name[0] != "."]
    except (FileNotFoundError, NotADirectoryError):
        return []
    except OSError as error:
        raise TemplateError(f"{folder}: cannot read this folder of templates: {error.strerror}.") from error
    return sorted((entry.name[:-5], entry.path) for entry in entries if entry.name.lower().endswith(".json"))


def read_json(path: str | Path, example: str = "`proofsum templates NAME` prints") -> dict[str, Any]:
    """Return the JSON object in the file, or raise TemplateError. The caller adds the file's name."""
    try:
        with open(path, "rb", buffering=0) as file:  # noqa: PTH123 (see `listing`)
            data = json.loads(limits.JSON_SIZE.read(file, TemplateError), object_pairs_hook=_without_repeats)
    except OSError as error:
        raise TemplateError(f"cannot read the file: {error.strerror}.") from error
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            raise TemplateError(f"the file is empty. Start from one that {example}.") from error
        raise TemplateError(
            f"line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). "
            "JSON needs straight double quotes, and allows no comment and no comma after the last item."
        ) from error
    except RecursionError as error:
        raise TemplateError(limits.JSON_DEPTH.refusal("the file has")) from error
    except ValueError as error:
        raise TemplateError("not JSON text in UTF-8. Save the file as UTF-8.") from error
    if not isinstance(data, dict):
        raise TemplateError("the file must hold one JSON object, in braces.")
    return _in_known_format(data)


def from_mapping(template: Mapping[str, object]) -> dict[str, Any]:
    """Return a copy of the template as its file would give it, with lists for tuples. Raises TemplateError."""
    try:
        return _in_known_format(json.loads(json.dumps(template, default=_as_dict, allow_nan=False)))
    except (TypeError, ValueError, RecursionError) as error:
        raise TemplateError(f"a template may hold only what JSON can: {error}.") from error


def _as_dict(value: object) -> dict[Any, Any]:
    if not isinstance(value, Mapping):
        raise TypeError(f"{value!r} is no text, int, float, list or mapping")
    return dict(value)


def _in_known_format(data: dict[str, Any]) -> dict[str, Any]:
    if isinstance(data.get("format"), int) and data["format"] > FORMAT:
        raise TemplateError(f"format {data['format']} is newer than this proofsum reads ({FORMAT}). Upgrade proofsum.")
    return data


def peek(path: str, key: str) -> Any:
    """Return a key's value without parsing the rest of the file.

    Raises OSError or ValueError unless the key stands exactly once in a file of ordinary size.
    """
    with open(path, "rb", buffering=0) as file:  # noqa: PTH123
        head = file.read(PEEK_BYTES)
    _, rest = head.decode().split(f'"{key}"')
    if len(head) == PEEK_BYTES:
        raise ValueError("the key may stand again")
    return _DECODER.raw_decode(rest.lstrip(": \t\r\n"))[0]


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    data = dict(pairs)
    if len(data) < len(pairs):
        keys = [key for key, _ in pairs]
        raise TemplateError(f"the key {next(key for key in keys if keys.count(key) > 1)!r} stands twice. Remove one.")
    return data
