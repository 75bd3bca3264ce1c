"""What a reader saw its tool drop or ignore. A rule gives it an id, a level and its words."""

from __future__ import annotations

from typing import Literal

from driftgate.base.record import NamedTuple
from driftgate.formats.shapes import Corrections, Fault
from driftgate.model.finding import INFO, WARN, Finding, Porting, Span
from driftgate.model.tool import Tool

Effect = Literal[
    "dropped",
    "may be dropped",
    "all dropped",  # along with the others of its kind
    "fatal",  # the tool does not start
    "duplicate",  # only one of that name is kept
    "loaded without",  # `part` says what
    "key ignored",
    "part lost",  # a key is ignored, and the item cannot do its job without it
    "unknown action",
    "never selected",
    "partly selected",
    "foreign event",
    "unknown event",
    "switched off",
    "wrong transport",
]


class Problem(NamedTuple):
    reason: str
    """A clause. It follows a colon, or for what is ignored, unknown or wrong the tool's title."""
    remedy: str
    line: int | None = None
    label: str | None = None
    is_sure: bool = True
    """False where our tables may merely be behind, or the author may have meant it."""
    effect: Effect = "dropped"
    part: str = ""
    """Of the item, where it does not concern all of it."""
    column: int | None = None
    elsewhere: str = ""
    """The file that the cause is in, if not the item's own."""
    related: tuple[Span, ...] = ()
    corrections: Corrections = ()
    surface: str = ""
    """The one that it is about, if not the tool's usual one."""
    is_harmless: bool = False
    """Nothing is lost by it."""
    may_be_meant: bool = False
    """It is often left on purpose, for another reader or as a statement of intent."""
    porting: Porting | None = None

    @classmethod
    def of(cls, fault: Fault, line: int | None, effect: Effect = "dropped") -> Problem:
        problem = cls(fault.reason, fault.remedy, line, None, fault.is_sure, effect, " ".join(map(str, fault.keys)))
        return problem._replace(related=(Span(fault.missing),)) if fault.missing else problem

    def doubted(self) -> Problem:
        return self._replace(is_sure=False)

    def speaker(self, tool: Tool) -> str:
        return self.surface or tool.speaker

    def correcting(self, old: str, new: str | None) -> Problem:
        return self._replace(corrections=((old, new),)) if new else self

    def finding(self, path: str, message: str, subject: str, name: str | None = None) -> Finding:
        """A doubt makes it a WARN, and harmlessness an INFO."""
        place = (self.line, self.column, self.related)
        finding = Finding(self.elsewhere or path, message, self.remedy, *place, label=self.label, name=name)
        finding = finding._replace(subject=subject, porting=self.porting, edits_file=not self.porting)
        return finding._replace(level=INFO if self.is_harmless else None if self.is_sure else WARN)
