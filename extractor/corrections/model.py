"""These records hold what a corrections file asks for."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from ..document import CorrectionKind

LISTS: dict[str, CorrectionKind] = {
    "cells": "cell",
    "fields": "field",
    "figures": "figure",
    "added_rows": "added row",
    "struck_rows": "struck row",
    "struck_lines": "struck line",
}
"""This gives the kind of correction that each of the file's lists holds."""


class Request(NamedTuple):
    """A request is one entry of the file. It fits the schema; whether it fits the document is not yet known."""

    list: str
    at: int
    entry: Mapping[str, Any]

    @property
    def document(self) -> int:
        return int(self.entry.get("document", 1))


@dataclass(frozen=True, slots=True)
class Corrections:
    """This is a corrections file as plain data, so that it can be sent to another process."""

    name: str
    sha256: str
    """This is the hash of the file that is corrected."""
    requests: tuple[Request, ...]


def fields_named(requests: Iterable[Request]) -> set[str]:
    return {each.entry["field"] for each in requests if each.list == "fields"}
