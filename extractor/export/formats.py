"""The output formats, by name."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from ..document import Document
from ..errors import ProofsumError
from .csv_file import write_csv
from .json_file import write_json

FORMATS: dict[str, Callable[[Sequence[Document]], bytes]] = {"csv": write_csv, "json": write_json}


def choose_format(name: str | None, output: Path | None) -> str:
    chosen = (name or (output and output.suffix.lstrip(".")) or "csv").lower()
    if chosen not in FORMATS:
        source = f"there is no format {name!r}" if name else f"the name {output} shows no known format"
        raise ProofsumError(f"{source}. Choose one with -f: {', '.join(FORMATS)}.")
    return chosen


def export(documents: Sequence[Document], format: str, allow_unreconciled: bool) -> bytes | None:
    """None if every document is held back and the format has no way to say so."""
    passed = [document.reconciled or (allow_unreconciled and document.status != "error") for document in documents]
    pairs = list(zip(documents, passed, strict=True))
    if format == "json":
        return write_json([document if passes else replace(document, rows=()) for document, passes in pairs])
    return FORMATS[format]([document for document, passes in pairs if passes]) if any(passed) else None
