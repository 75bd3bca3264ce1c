"""What a runner's module is asked for, and what it answers."""

from __future__ import annotations

from shutil import which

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


def not_on_path(program: str) -> tuple[str, ...]:
    """A note, if the command that is advised cannot run yet."""
    source = "it comes with Node.js" if program == "npx" else f"`pipx install {program}` gets it"
    return () if which(program) else (f"`{program}` is not on PATH; {source}.",)
