"""Hold a template to the JSON Schema, and say in plain words what is wrong."""

import json
from functools import cache
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, ValidationError

from .. import limits
from ..errors import TemplateError
from .build import suggest
from .files import SCHEMA


def validate(data: Any, schema: Path = SCHEMA) -> None:
    limits.JSON_DEPTH.check(_depth(data), "the file has", TemplateError)
    errors = [_closest(error) for error in _validator(schema).iter_errors(data)]
    if errors:
        # A misspelt key also shows as a missing one, and the spelling is the better message.
        error = min(errors, key=lambda error: error.validator != "additionalProperties")
        where = ".".join(map(str, error.absolute_path))
        raise TemplateError(f"{where}: {_explain(error)}" if where else _explain(error))


def _depth(data: Any) -> int:
    depth, level = 0, [data]
    while level := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [inner for item in level for inner in (item.values() if isinstance(item, dict) else item)]
    return depth


@cache
def _validator(schema: Path) -> Draft202012Validator:
    return Draft202012Validator(json.loads(schema.read_bytes()))


def _closest(error: ValidationError) -> ValidationError:
    """Among the forms that a key may take, follow the one of the value's own JSON type."""
    branches: dict[Any, list[ValidationError]] = {}
    for inner in error.context or ():
        branches.setdefault(inner.relative_schema_path[0], []).append(_closest(inner))
    for branch in branches.values():
        if not any(
            inner.validator in ("type", "anyOf") and inner.absolute_path == error.absolute_path for inner in branch
        ):
            return min(branch, key=lambda inner: inner.validator != "additionalProperties")
    return error


def _explain(error: ValidationError) -> str:
    schema: Any = error.schema
    found: Any = error.instance
    if error.validator == "additionalProperties":
        known = [key for key in schema["properties"] if not key.startswith("$")]
        key = next(key for key in found if key not in schema["properties"])
        return f"unknown key {key!r}.{suggest(key, known) or ' Known keys: ' + ', '.join(known) + '.'}"
    if found is None:
        return "null is not allowed. Give a value, or leave the key out."
    if error.validator == "enum" and isinstance(found, str) and found in map(json.dumps, schema["enum"]):
        return f"{found!r} is text. Write it without quotes."
    if error.validator == "enum":
        close = suggest(str(found).lower(), [value for value in schema["enum"] if isinstance(value, str)])
        return f"{found!r} is not allowed.{close or ' Use one of: ' + ', '.join(map(json.dumps, schema['enum'])) + '.'}"
    if error.validator == "type" and isinstance(found, str) and schema["type"] in ("integer", "number", "boolean"):
        wanted = "true or false" if schema["type"] == "boolean" else "a number"
        return f"{found!r} is text. Write {wanted}, without quotes."
    if error.validator == "required":
        key = next(key for key in schema["required"] if key not in found)
        return f"the key {key!r} is missing. {schema['properties'][key].get('description', '')}".strip()
    problem = (
        f"{json.dumps(found)[:60]} is not allowed here" if error.validator in ("anyOf", "pattern") else error.message
    )
    return f"{problem}. {schema.get('description', '')}".strip()
