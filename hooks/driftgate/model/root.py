"""A folder from which a tool reads configuration."""

from __future__ import annotations

from typing import Literal

from driftgate.base.paths import join
from driftgate.base.record import NamedTuple

RootKind = Literal["repository", "package", "plugin", "catalogue", "tier"]


class Root(NamedTuple):
    path: str
    kind: RootKind

    def place(self, name: str) -> str:
        """A path of this root, from the repository's top."""
        return join(self.path, name)

    def inner(self, path: str) -> str:
        """The reverse of `place`."""
        return path.removeprefix(self.place(""))


TOP = Root("", "repository")
