"""What a corrections file asks for, and what is reported of a correction that was made."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal, NamedTuple

CORRECTED = "corrected"
"""The method of a cell whose value came from the user."""

Kind = Literal["cell", "field", "figure", "added row", "struck row", "struck line"]
LISTS: dict[str, Kind] = {
    "cells": "cell",
    "fields": "field",
    "figures": "figure",
    "added_rows": "added row",
    "struck_rows": "struck row",
    "struck_lines": "struck line",
}
"""The file's lists, and the kind of correction that each holds."""


class Request(NamedTuple):
    """One entry of the file. It fits the schema; whether it fits the document is not yet known."""

    list: str
    at: int
    entry: Mapping[str, Any]

    @property
    def document(self) -> int:
        return int(self.entry.get("document", 1))


@dataclass(frozen=True, slots=True)
class Corrections:
    """A corrections file as plain data, so that it can be sent to another process."""

    name: str
    sha256: str
    """Of the file that is corrected."""
    requests: tuple[Request, ...]


@dataclass(frozen=True, slots=True)
class Correction:
    """A correction that was made, with its old and new value as text. A blank is empty."""

    kind: Kind
    was: str
    now: str
    name: str = ""
    """Of the column or field."""
    page: int | None = None
    row: int | None = None
    """The row's number as it was read, from 1."""
    note: str = ""

    def as_json(self) -> dict[str, Any]:
        return {key: value for key, value in asdict(self).items() if value or key in ("was", "now")}
