"""What the tools' writers share.

A compared tool's `writing` codec has a class for each kind that it has: `Agents`, `Commands`, `Hooks` and `Servers`.
Those here write the commonest form, and a tool's subclass says where it differs. A writer is given the model's terms,
yields a note for each thing that is lost, and raises `Unwritable` for what the tool cannot have.
"""

from __future__ import annotations

from collections.abc import Generator, Iterable, Iterator
from typing import TypeVar

from driftgate.base.wording import names

Value = TypeVar("Value")
Noted = Generator[str, None, Value]
"""Yields notes, and gives a result."""


def no_notes(result: Value) -> Noted[Value]:
    yield from ()
    return result


def lost_keys(keys: Iterable[str]) -> Iterator[str]:
    if lost := [str(key) for key in keys]:
        yield f"{names(lost)} {'has' if len(lost) == 1 else 'have'} no equivalent"
