"""What a rule reports, and the fix that it may attach."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Final, Literal

from driftgate.base.record import NamedTuple

if TYPE_CHECKING:
    from driftgate.project import Project

Level = Literal["INFO", "WARN", "FAIL"]
INFO: Final = "INFO"
WARN: Final = "WARN"
FAIL: Final = "FAIL"
LEVELS: tuple[Level, ...] = (INFO, WARN, FAIL)
severity = LEVELS.index


class Place(NamedTuple):
    path: str
    line: int | None = None


class Edit(NamedTuple):
    """One file's part in a fix."""

    path: str
    seen: bytes | None
    """The bytes that the rule judged; None creates the file."""
    rewrite: Callable[[bytes], bytes]
    """Old bytes to new. Edits of one file are chained, so it may be handed the result of another."""
    backup: bool = False
    """Git does not hold the old bytes: save them first, or do not write."""


class Fix(NamedTuple):
    done: str
    """Shown in place of the remedy once it is written: "Added it to ai/AGENTS.manifest."."""
    edits: tuple[Edit, ...]


class Finding(NamedTuple):
    path: str
    """Relative to the root, or `~/...` under --home."""
    message: str
    """What the tool will do, in one sentence without a full stop."""
    remedy: str
    """What to do, in one line with a full stop."""
    line: int | None = None
    column: int | None = None
    related: tuple[Place, ...] = ()
    """The other copy, the missing target, the file that brings this one in. Each brings the finding into scope."""
    covers: tuple[str, ...] = ()
    """Further files or whole folders that bring it into scope, without being shown."""
    always_in_scope: bool = False
    level: Level | None = None
    """Only where it differs from the rule's."""
    label: str | None = None
    name: str | None = None
    """The skill, agent, command or server, for `[[allow]]`."""
    subject: str = ""
    """Tells the findings of one rule, path and name apart for the baseline, whatever their lines."""
    was_sound: Callable[[Project], bool] | None = None
    """Whether the thing was present and sound in an earlier project; if so, this is a regression."""
    fix: Fix | None = None
    regression_remedy: str | None = None
    """Only where a regression calls for other advice."""

    @property
    def places(self) -> tuple[Place, ...]:
        return (Place(self.path, self.line), *self.related)


class Result(NamedTuple):
    """A finding as it is reported, once the engine has judged it."""

    rule: str
    hook: str
    level: Level
    finding: Finding
    regression: bool = False
    fixed: bool = False

    @property
    def needs_attention(self) -> bool:
        """Whether it is shown without -v."""
        return self.level != INFO or self.fixed

    @property
    def identity(self) -> tuple[str, str, str]:
        """Rule, path and subject: the same after lines move or their neighbours change."""
        finding = self.finding
        subject = " ".join(filter(None, (finding.name, finding.subject)))
        return self.rule, finding.path, subject or "".join(char for char in finding.message if not char.isdigit())
