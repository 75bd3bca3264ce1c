"""The types that a tool demands of its settings."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from driftgate.base.record import NamedTuple
from driftgate.base.wording import quote
from driftgate.formats.document import Keys

Corrections = tuple[tuple[str, str | None], ...]
"""Keys or names as they are written, each with what should stand there, or with None if it must go."""


class Fault(NamedTuple):
    """Why a tool drops something."""

    reason: str
    """A clause that can follow a colon."""
    remedy: str
    keys: Keys = ()
    """The way to the cause from the thing that is dropped."""
    is_sure: bool = True
    corrections: Corrections = ()
    missing: str = ""
    """The file whose absence is the cause."""

    def under(self, *keys: str | int) -> Fault:
        return self._replace(keys=(*keys, *self.keys))

    def rewriting(self, value: str, meant: str) -> Fault:
        """With the remedy to write another value in the place of this one."""
        return self._replace(remedy=f"Replace {quote(value)} with {quote(meant)}.", corrections=((value, meant),))


class Shape(NamedTuple):
    words: str
    holds: Callable[[Any], bool]


def _is_number(value: Any) -> bool:
    return isinstance(value, (int, float)) and not isinstance(value, bool)


TEXT = Shape("a string", lambda value: isinstance(value, str))
BOOLEAN = Shape("true or false", lambda value: isinstance(value, bool))
NUMBER = Shape("a number", _is_number)
POSITIVE = Shape("a number above 0", lambda value: _is_number(value) and value > 0)
COUNT = Shape("a whole number", lambda value: type(value) is int and value >= 0)
LIST = Shape("a list", lambda value: isinstance(value, list))
TABLE = Shape("a table of keys and values", lambda value: isinstance(value, dict))
TEXTS = Shape("a list of strings", lambda value: LIST.holds(value) and all(map(TEXT.holds, value)))
WHOLE = Shape("a whole number above 0", lambda value: POSITIVE.holds(value) and value % 1 == 0)
TEXT_OR_TEXTS = Shape("a string or a list of strings", lambda value: TEXT.holds(value) or TEXTS.holds(value))
TEXT_TABLE = Shape("a table of strings", lambda value: TABLE.holds(value) and all(map(TEXT.holds, value.values())))


def one_of(*choices: str) -> Shape:
    return Shape(" or ".join(f"`{choice}`" for choice in choices), lambda value: value in choices)


def wrong_type(fields: Mapping[str, Any], shapes: Mapping[str, Shape], *, nullable: bool = False) -> Fault | None:
    """The first value that lacks its shape. A key of `shapes` may be dotted, after the key of its table."""
    for name, shape in shapes.items():
        *outer, last = keys = name.split(".")
        holder = table(fields, *outer)
        if last in holder and not shape.holds(holder[last]) and not (nullable and holder[last] is None):
            return Fault(f"`{name}` is not {shape.words}", f"Make `{name}` {shape.words}.", tuple(keys))
    return None


def table(value: Any, *keys: str) -> dict[str, Any]:
    """The table at these keys; empty where there is none."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def text(value: Any) -> str:
    return value if isinstance(value, str) else ""


def texts(value: Any) -> tuple[str, ...]:
    return tuple(item for item in value if isinstance(item, str)) if isinstance(value, list) else ()


def text_table(value: Any) -> dict[str, str]:
    return {key: item for key, item in table(value).items() if isinstance(item, str)}
