"""Join the page's markup, styles, scripts and data in one file that can load nothing else."""

import base64
import hashlib
import json
from collections.abc import Sequence
from dataclasses import fields
from decimal import Decimal
from pathlib import Path
from string import Template
from typing import Any

from ..validators.equations import Term

_FOLDER = Path(__file__).parent


def render(files: Sequence[dict[str, Any]]) -> bytes:
    return with_data(as_json(files))


def as_json(data: object) -> str:
    """Return the data as JSON with no "<" in it, so that nothing that a document prints can close its element."""
    return json.dumps(data, default=_as_json, separators=(",", ":")).replace("<", "\\u003c")


def with_data(data: str, served: bool = False) -> bytes:
    parts = {"policy": policy(served), "style": _style(), "script": _script(), "data": data}
    return Template(_read("page.html")).substitute(parts).encode()


def policy(served: bool) -> str:
    """Return the content security policy. A page that is served may fetch pictures from its server, and save there."""
    sources = "img-src 'self' data:; connect-src 'self'" if served else "img-src data:"
    return (
        f"default-src 'none'; {sources}; style-src {_digest(_style())}; script-src {_digest(_script())}; "
        "base-uri 'none'; form-action 'none'"
    )


def _style() -> str:
    return _read("base.css") + _read("page.css")


def _script() -> str:
    """The scripts only declare things, and share one scope: a lone file has nowhere to import modules from."""
    return "\n".join(['"use strict";', *(_read(path.name) for path in sorted(_FOLDER.glob("*.js"))), "start();"])


def _read(name: str) -> str:
    return (_FOLDER / name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"


def _as_json(record: Any) -> str | dict[str, Any]:
    """Return a decimal as text, and a dataclass as its fields that are not blank. A term also gives its kind."""
    if isinstance(record, Decimal):
        return f"{record:f}"
    values = ((field.name, getattr(record, field.name)) for field in fields(record))
    kind = {"kind": type(record).__name__} if isinstance(record, Term) else {}
    return kind | {name: value for name, value in values if value is not None and value is not False and value != ""}
