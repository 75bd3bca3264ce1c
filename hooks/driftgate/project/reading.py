"""What reading a project's files has met with."""

from __future__ import annotations

from driftgate.base.errors import Refused
from driftgate.base.record import NamedTuple


class Refusal(NamedTuple):
    error: Refused
    via: str | None
    """The file that brings the refused one in."""


class ReadLog:
    def __init__(self) -> None:
        self.is_empty = True
        self.refusals: dict[str, Refusal] = {}
        self.diagnosed: set[str] = set()
        """Unreadable files for which a reader has a problem of its own, in place of `input-refused`."""
        self.with_comments: set[str] = set()
        """The files that may hold a suppression comment."""
