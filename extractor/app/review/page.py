"""Join the page's markup, styles, scripts and data in one file that can load nothing else."""

import base64
import hashlib
import json
import re
from collections.abc import Sequence
from dataclasses import fields
from decimal import Decimal
from pathlib import Path
from string import Template
from typing import Any

from ...validators.equations import Term

_FOLDER = Path(__file__).parent
_IMPORT = re.compile(r"^import [^;]*;\n", re.MULTILINE)


def render(files: Sequence[dict[str, Any]]) -> bytes:
    style, script = _style(), _script()
    policy = (
        f"default-src 'none'; img-src data:; style-src {_digest(style)}; script-src {_digest(script)}; "
        "base-uri 'none'; form-action 'none'"
    )
    # The data has no "<" in it, so that nothing that a document prints can close its element.
    data = json.dumps(files, default=_as_json, separators=(",", ":")).replace("<", "\\u003c")
    return Template(_read("page.html")).substitute(policy=policy, style=style, script=script, data=data).encode()


def _style() -> str:
    return _read("base.css") + _read("page.css")


def _script() -> str:
    """Return the page's modules as one. A lone file has nowhere to import from, so their imports are left out."""
    modules = [_IMPORT.sub("", _read(path.name)) for path in sorted(_FOLDER.glob("*.js"))]
    return "\n".join([*modules, "start();"])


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
