"""What a runner's module is asked for, and what it answers."""

from __future__ import annotations

from driftgate.base.record import NamedTuple

STRICT = "--strict"


class Request(NamedTuple):
    runner: str | None = None
    is_strict: bool = False
    url: str | None = None
    revision: str | None = None


class Advice(NamedTuple):
    """What is left for the user to do."""

    command: str = ""
    notes: tuple[str, ...] = ()
