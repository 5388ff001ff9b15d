"""Find and read a corrections file."""

import os
from pathlib import Path
from typing import Any

from ..errors import InputError, TemplateError
from ..templating.files import read_json
from .model import LISTS, Corrections, Request

FORMAT = 1
SCHEMA = Path(__file__).with_name("schema.json")
SUFFIX = ".corrections.json"


def beside(path: str | os.PathLike[str]) -> Path:
    """Return the path NAME.corrections.json for the input NAME.pdf."""
    return Path(path).parent / (Path(path).stem + SUFFIX)


def find(path: str | os.PathLike[str] | None, named: str | os.PathLike[str] | None = None) -> Corrections | None:
    """Return the corrections in the file that is named, or else those beside the input, if it has a path."""
    if named is not None:
        return read(Path(named))
    return read(beside(path)) if path is not None and os.path.lexists(beside(path)) else None


def read(path: Path) -> Corrections:
    """Return the corrections in this file, or raise InputError if it does not fit the schema."""
    try:
        return from_json(read_json(path, example="the review page saves"), str(path))
    except TemplateError as error:
        raise InputError(f"the corrections in {path} are refused: {error}") from error


def from_json(data: Any, name: str) -> Corrections:
    """Return the corrections, or raise TemplateError if they do not fit the schema."""
    from ..templating.schema import validate

    validate(data, SCHEMA)
    requests = (Request(kind, at, entry) for kind in LISTS for at, entry in enumerate(data.get(kind, ())))
    return Corrections(name, data["sha256"].lower(), tuple(requests))
