"""What a rule reports, and the fix that it may attach."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Final, Literal

from driftgate.base.record import NamedTuple
from driftgate.base.secrets import redact

if TYPE_CHECKING:
    from driftgate.model.root import Root
    from driftgate.model.tool import Kind, Tool
    from driftgate.repo.changeset import Changeset

Level = Literal["INFO", "WARN", "FAIL"]
INFO: Final = "INFO"
WARN: Final = "WARN"
FAIL: Final = "FAIL"
LEVELS: tuple[Level, ...] = (INFO, WARN, FAIL)
severity = LEVELS.index
NOT_FIXED = "Not fixed:"


class Span(NamedTuple):
    path: str
    line: int | None = None


class Cause(NamedTuple):
    """What several findings have in common, so that one action resolves them."""

    id: str
    summary: str = ""
    """With `remedy`, it is shown in place of two or more findings' own words."""
    remedy: str = ""
    fewest: int = 2
    """Fewer findings than this are a coincidence."""
    is_choice: bool = False
    """A team may well want it. Its id is stable, and whoever accepts it accepts its later findings too."""


class Porting(NamedTuple):
    """The `driftgate port` that would resolve a finding. It is tried before the remedy is shown."""

    root: Root
    kind: Kind
    name: str
    targets: tuple[Tool, ...] = ()
    sources: tuple[Tool, ...] = ()
    """For copies that differ: each may be the right one."""
    closing: str = ""
    """Where the part of the remedy starts that holds whether or not `port` can do it."""
    is_advised: bool = True
    """False where the remedy has another way."""


class Finding(NamedTuple):
    path: str
    """Relative to the root, or `~/...` under --home."""
    message: str
    """What the tool will do, in one sentence without a full stop."""
    remedy: str
    """What to do, in one line with a full stop."""
    line: int | None = None
    column: int | None = None
    related: tuple[Span, ...] = ()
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
    was_sound: Callable[[Any], bool] | None = None
    """Whether the thing was present and sound in an earlier project; if so, this is a regression."""
    fix: Changeset | None = None
    regression_remedy: str | None = None
    """Only where a regression calls for other advice."""
    edits_file: bool = True
    """Whether the remedy is to edit the file at `path`, which is in vain where a generator writes that."""

    former_paths: tuple[str, ...] = ()
    """Where a baseline may have it, if its path is merely the foremost of several."""
    spares_old: bool = False
    """Earlier releases did not look for it, so a commit whose parent had it too is warned, and never stopped."""
    level_if_new: Level | None = None
    """For one that the baseline does not list."""
    evidence: tuple[Any, ...] | None = None
    """What the rule saw, as arguments for its fixer in `fixes/`."""
    porting: Porting | None = None
    breaks: tuple[Any, ...] = ()
    """The launches that it keeps from working, so that `port` does not spread it."""
    cause: Cause | None = None
    """Where the rule names none, the engine finds it."""
    details: tuple[str, ...] = ()
    """Lines to show under the message, such as those in which two copies differ."""
    was_known: Callable[[], bool] | None = None
    """Whether a parent of the pending change had this cause, and no less of it; if so, it is no news."""
    is_settled: Callable[[], bool] | None = None
    """Whether git shows that the team means it, or lives with it. A WARN is then an INFO."""
    likeness: str = ""
    """What it is known by in a parent commit, where that is less than `key`."""
    stored_name: str = ""
    """What baselines have in place of `name`."""
    generated: str = ""
    """The generated file in which it was found, where `path` is that file's source."""

    @property
    def key(self) -> str:
        """Tells the findings of one rule and path apart, whatever their lines."""
        subject = " ".join(filter(None, (self.stored_name or self.name, self.subject)))
        return subject or "".join(char for char in self.message if not char.isdigit())

    @property
    def places(self) -> tuple[Span, ...]:
        return (Span(self.path, self.line), *self.related)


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
    def can_be_ported(self) -> bool:
        """Whether it is a gap that `port` closes."""
        porting = self.finding.porting
        return bool(porting and porting.targets and porting.is_advised)

    @property
    def identity(self) -> tuple[str, str, str]:
        """Rule, path and subject: the same after lines move or their neighbours change."""
        return self.rule, self.finding.generated or self.finding.path, self.finding.key

    @property
    def cause(self) -> Cause:
        return self.finding.cause or Cause(f"{self.rule}:{self.finding.path}:{self.finding.line or 1}")

    def with_fix(self, fix: Changeset | None) -> Result:
        return self._replace(finding=self.finding._replace(fix=fix))

    def with_remedy(self, remedy: str) -> Result:
        return self._replace(finding=self.finding._replace(remedy=redact(remedy)))

    def not_fixed(self, reason: str) -> Result:
        return self.with_remedy(f"{NOT_FIXED} {reason}. {self.finding.remedy}")
