"""A folder from which a tool reads configuration."""

from __future__ import annotations

from typing import Literal

from driftgate.base.paths import join
from driftgate.base.record import NamedTuple
from driftgate.base.wording import shell_word

RootKind = Literal["repository", "package", "plugin", "catalogue", "tier"]


class Root(NamedTuple):
    path: str
    kind: RootKind

    @property
    def is_shipped(self) -> bool:
        """What it holds is installed or deployed elsewhere, and is used in other projects."""
        return self.kind not in ("repository", "package")

    @property
    def flag(self) -> str:
        """What points a command at it, with a space before."""
        return f" --root {shell_word(self.path)}" if self.path else ""

    def place(self, name: str) -> str:
        """A path of this root, from the repository's top."""
        return join(self.path, name)

    def inner(self, path: str) -> str:
        """The reverse of `place`."""
        return path.removeprefix(self.place(""))


TOP = Root("", "repository")
