"""The rows that a run answers for, and what every finding about one shares."""

from __future__ import annotations

from collections.abc import Iterable

from driftgate.analysis.loading.roots import workspaces
from driftgate.analysis.loading.selection import is_touched
from driftgate.analysis.parity import rows
from driftgate.analysis.parity.row import Row, place_of
from driftgate.base.errors import NotApplicable
from driftgate.base.wording import shell_word
from driftgate.model.finding import Finding, Span
from driftgate.model.items import Skill
from driftgate.model.root import Root
from driftgate.model.tool import Kind, Tool
from driftgate.project import Project
from driftgate.tools import loaded

FEWEST_OF_A_KIND = 4
"""From this many, the gaps or the drifts of a kind are told as one."""
_INTENDED = "If this is intended: `driftgate allow {} --reason WHY`."


def compared(project: Project, kind: Kind) -> list[Row]:
    """The rows to judge; n/a with fewer than two tools, or with nothing of this kind."""
    roots = [root for root in workspaces(project) if len(loaded.in_play(project, root, kind)) > 1]
    found = [row for root in roots if _can_concern(project, root, kind) for row in rows(project, root, kind)]
    if not roots or (not found and project.scope.is_everything):
        raise NotApplicable
    return found


def _can_concern(project: Project, root: Root, kind: Kind) -> bool:
    if kind == "skill":
        return True  # their rows are picked one by one
    # A deleted skill may have stood for a command.
    kinds: tuple[Kind, ...] = (kind, "skill") if kind == "command" and project.change.removed else (kind,)
    return is_touched(project, *(path for tool in loaded.in_play(project, root, kind) for path in tool.sources(*kinds)))


def about(row: Row, place: Span, message: str, remedy: str, *others: Span) -> Finding:
    """A finding that every copy of the resource brings into scope."""
    related = {other.path: other for other in (*map(place_of, row.items), *others)}
    related.pop(place.path, None)
    folders = tuple(item.folder for item in row.items if isinstance(item, Skill))
    finding = Finding(place.path, message, remedy, place.line, related=tuple(related.values()), covers=folders)
    return finding._replace(name=row.name, stored_name=row.stored_name, edits_file=False)


def is_recent(project: Project, *sides: Iterable[Tool]) -> bool:
    """Whether a difference between these came to light only when further tools were compared, unasked."""
    return project.config.platforms is None and not all(any(tool.is_original for tool in side) for side in sides)


def port_command(row: Row, *flags: str) -> str:
    return " ".join(("driftgate port", row.kind, shell_word(row.name), *flags)) + f"{row.root.flag} --write"


def overwrite_command(row: Row, source: Tool) -> str:
    """Without `--to`, it would also close the row's gaps, which may be meant."""
    holders = dict.fromkeys(item.tool for item in row.items if any(cell.is_vacant for cell in row.cells.values()))
    return port_command(row, f"--from {source.name}", *to_flags(holders))


def port_all_command(row: Row, *flags: str) -> str:
    return " ".join(("driftgate port", row.kind, "--all", *flags)) + f"{row.root.flag} --write"


def overwrite_all_command(row: Row, source: Tool) -> str:
    """Without `--write`: the reader has not yet seen what it would overwrite."""
    return f"driftgate port {row.kind} --drifted --from {source.name}{row.root.flag}"


def to_flags(tools: Iterable[Tool]) -> list[str]:
    return [f"--to {tool.name}" for tool in tools]


def allow_hint(row: Row, rule: str) -> str:
    place = f" --path {shell_word(f'/{row.root.path}/')}" * bool(row.root.path)
    return _INTENDED.format(f"{rule} {shell_word(row.name)}{place}")


def cause_id(row: Row, name: str) -> str:
    """Each root has causes of its own."""
    return f"{name}@{row.root.path}" if row.root.path else name


def allow_cause_hint(cause: str) -> str:
    return _INTENDED.format(f"--cause {shell_word(cause)}")
