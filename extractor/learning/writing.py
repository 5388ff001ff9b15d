"""Write a template so that it reads like one written by hand."""

import json
from typing import Any

from ..templating.build import Json

WIDTH = 116
_ORDER = (
    "format", "version", "draft", "kind", "title", "notes", "judgement", "currency", "language", "card", "order",
    "gross", "identify", "numbers", "dates", "calendar", "dating", "years", "confirmed", "rounding", "page", "split",
    "pointed", "fields", "taxes", "columns", "tables", "checks", "layouts",
)  # fmt: skip
_LISTS = (
    "all",
    "layout",
    "layouts",
    "pointed",
    "x",
    "zones",
    "values",
    "checks",
    "sum",
    "product",
    "pages",
    "symbols",
    "negative",
    "positive",
)
"""Keys whose lists keep their brackets even with one item."""


def tidied(draft: Json) -> Json:
    """Return the draft with its keys in the usual order, and without empty keys or needless brackets."""
    keys = sorted(draft, key=lambda key: _ORDER.index(key if key in _ORDER else "dating"))
    return {key: _plain(draft[key], key) for key in keys if draft[key]}


def written(template: Json) -> str:
    """Return the text of the template's file. Every key and value stays as it is."""
    return _text(template, 0, 0) + "\n"


def _plain(value: Any, key: str = "") -> Any:
    if isinstance(value, dict):
        return {name: _plain(inner, name) for name, inner in value.items()}
    if isinstance(value, list):
        return _plain(value[0]) if len(value) == 1 and key not in _LISTS else [_plain(inner, key) for inner in value]
    return value


def _text(value: Any, depth: int, used: int) -> str:
    """Return the value on one line if it fits, except that fields, columns and tables get a line each."""
    line = json.dumps(value, ensure_ascii=False)
    nested = (
        isinstance(value, dict)
        and depth < 2
        and len(value) > 1
        and any(isinstance(inner, dict) for inner in value.values())
    )
    if not isinstance(value, dict | list) or (depth and not nested and used + len(line) <= WIDTH):
        return line
    indent = "  " * (depth + 1)
    if isinstance(value, list):
        items = [indent + _text(inner, depth + 1, len(indent)) for inner in value]
    else:
        heads = [f"{indent}{json.dumps(name)}: " for name in value]
        items = [head + _text(inner, depth + 1, len(head)) for head, inner in zip(heads, value.values(), strict=True)]
    return line[0] + "\n" + ",\n".join(items) + "\n" + "  " * depth + line[-1]
