"""Checks settings against the part of JSON Schema that ours uses; the jsonschema package is too slow to import."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from driftgate.base.wording import listed, nearest
from driftgate.project.settings.schema import Schema

_TYPES: dict[str, tuple[tuple[type, ...], str]] = {
    "object": ((dict,), "a table"),
    "array": ((list,), "a list"),
    "string": ((str,), "a string"),
    "boolean": ((bool,), "true or false"),
    "integer": ((int,), "a whole number"),
    "number": ((int, float), "a number"),
}


def problems(value: Any, schema: Schema, key: str = "") -> Iterator[str]:
    """Each way in which the value breaks the schema, naming the key."""
    name = f"`{key}`" if key else "the settings"
    if "enum" in schema:
        if value not in schema["enum"]:
            yield f"{name} must be {listed(map(repr, schema['enum']), 'or')}, not {value!r}"
        return
    types, type_name = _TYPES[schema["type"]]
    if type(value) not in types:
        yield f"{name} must be {type_name}"
    elif isinstance(value, dict):
        yield from _table_problems(value, schema, key)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from problems(item, schema["items"], f"{key}[{index}]")
    elif isinstance(value, str) and "\0" in value:
        yield f"{name} must not hold a NUL character"
    elif "minLength" in schema and not value.strip():
        yield f"{name} must not be empty"
    elif "exclusiveMinimum" in schema and not value > schema["exclusiveMinimum"]:
        yield f"{name} must be above {schema['exclusiveMinimum']}"


def _table_problems(table: dict[str, Any], schema: Schema, key: str) -> Iterator[str]:
    known, prefix = schema.get("properties", {}), key and f"{key}."
    for name, value in table.items():
        if inner := known.get(name, schema["additionalProperties"]):
            yield from problems(value, inner, prefix + name)
        elif meant := nearest(name, known):
            yield f"unknown key `{prefix}{name}`; the nearest valid key is `{prefix}{meant}`"
        else:
            yield f"unknown key `{prefix}{name}`; the valid keys are {listed(f'`{one}`' for one in known)}"
    for name in schema.get("required", ()):
        if name not in table:
            yield f"`{key}` needs `{name}`"
    choices = [option["required"][0] for option in schema.get("anyOf", ())]
    if choices and not any(name in table for name in choices):
        yield f"`{key}` needs {listed((f'`{name}`' for name in choices), 'or')}"
