"""Compare a file's fields, and the checks that hold, with those in NAME.expected.json beside NAME.pdf.

The rows alone would still agree if a template lost its period and its totals, or read one date for another.
"""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from ..document import Document
from ..errors import InputError, TemplateError
from ..formats.destination import Writer
from ..formats.file_types import FileType
from ..notation.plain import plain
from ..templating.files import read_json

SUFFIX = ".expected.json"
FORMAT = 1


class Expected(NamedTuple):
    fields: Mapping[str, str]
    checks: Sequence[str]


def beside(path: Path) -> Path:
    return path.with_name(path.stem + SUFFIX)


def orphans(folder: Path) -> list[Path]:
    """Return the folder's files of expected fields that have no document of their name beside them."""
    documents = {path.stem for path in folder.glob("*") if path.suffix.lower() not in (".csv", ".json")}
    return sorted(path for path in folder.glob(f"*{SUFFIX}") if path.name.removesuffix(SUFFIX) not in documents)


def differences(path: Path, documents: Sequence[Document]) -> list[str]:
    """Return a line for each difference. A further check that holds is none. Raises InputError for a damaged file."""
    expected = _read(path)
    if len(expected) != len(documents):
        return [f"{path} has {len(expected)} documents, and {len(documents)} were read"]
    pairs = enumerate(zip(expected, map(_of, documents), strict=True), 1)
    return [
        f"{path}{f', document {at}' * (len(documents) > 1)}: {each}" for at, pair in pairs for each in _between(*pair)
    ]


def update(path: Path, documents: Sequence[Document], writer: Writer) -> bool:
    """Write the file unless it has just these fields and checks, and return whether it was written."""
    found = list(map(_of, documents))
    if path.exists() and _read(path) == found:
        return False
    data = {"format": FORMAT, "expected": [each._asdict() for each in found]}
    writer.write(path, json.dumps(data, ensure_ascii=False, indent=1).encode() + b"\n", FileType.EXPECTED, "--update")
    return True


def _of(document: Document) -> Expected:
    fields = {name: plain(value) or "" for name, value in document.fields.items()}
    held = ((each.check.value, each.field or each.column) for each in document.findings if each.passed)
    return Expected(fields, sorted({check if about in (None, check) else f"{check}: {about}" for check, about in held}))


def _between(expected: Expected, found: Expected) -> Iterator[str]:
    for name in {**expected.fields, **found.fields}:
        wanted, read = expected.fields.get(name, ""), found.fields.get(name, "")
        if wanted.replace(" ", "") != read.replace(" ", ""):  # In a scan, the spaces of a number come and go.
            yield f"{name}: expected {wanted!r}, read {read!r}"
    if lost := [name for name in expected.checks if name not in found.checks]:
        yield f"these checks held before, and no longer do: {', '.join(lost)}"


def _read(path: Path) -> list[Expected]:
    remedy = "Remove it, and write it again with --update."
    try:
        listed = read_json(path, "`proofsum check --update` writes")["expected"]
        expected = [Expected(dict(each["fields"]), list(each["checks"])) for each in listed]
        if not all(isinstance(text, str) for each in expected for text in (*each.fields.values(), *each.checks)):
            raise InputError(f'{path} has a value that is not in quotes. Write each like "12.50".')
    except TemplateError as error:
        raise InputError(f"{path}: {error}") from error
    except (KeyError, TypeError, ValueError) as error:
        raise InputError(f"{path} is no list of expected fields and checks. {remedy}") from error
    return expected
