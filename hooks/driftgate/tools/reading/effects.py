"""What the `effects` codecs share. Each has `idle(settings)`, whose reasons follow the tool's title."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from driftgate.formats.shapes import Fault


def misplaced(settings: Mapping[str, Any], belongs: Mapping[str, str]) -> Iterator[Fault]:
    """Keys at the top that the tool reads only at another, dotted, place. One that is there as well does no harm."""
    for key, value in settings.items():
        if key in belongs and value and value_at(settings, belongs[key]) is None:
            yield Fault(f"ignores `{key}` at the top of its settings", f"Move it to `{belongs[key]}`.", (key,))


def value_at(settings: Mapping[str, Any], dotted: str) -> Any:
    value: Any = settings
    for key in dotted.split("."):
        value = value.get(key) if isinstance(value, Mapping) else None
    return value
