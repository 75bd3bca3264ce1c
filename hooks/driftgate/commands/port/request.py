"""What the user asked for, and the rows and copies that this names."""

from __future__ import annotations

from collections.abc import Sequence

from driftgate.analysis.parity import prompts
from driftgate.analysis.parity.meaning import slug
from driftgate.analysis.parity.row import NOUNS, OK, Row, copy_id
from driftgate.base.errors import Refused, UsageError
from driftgate.base.paths import file_name
from driftgate.base.record import NamedTuple
from driftgate.base.wording import nearest, quote
from driftgate.model.items import Hook, Item, Server, Skill
from driftgate.model.root import TOP, Root
from driftgate.model.tool import SHARED_SKILLS, Kind, Tool
from driftgate.project import Project, per_project
from driftgate.repo.listing import commit_snapshot
from driftgate.repo.snapshot import Snapshot


class Request(NamedTuple):
    kind: Kind | None = None
    name: str | None = None
    """None asks for all that is missing."""
    source: Tool | None = None
    targets: tuple[Tool, ...] = ()
    """Empty for every tool in play."""
    root: Root = TOP
    is_warned_only: bool = False
    replaces_all: bool = False
    """Without a name: replace the copies that differ from the source's, and add nothing."""

    def at(self, root: Root) -> Request:
        targets = tuple(tool.at(root) for tool in self.targets)
        return self._replace(source=self.source and self.source.at(root), targets=targets, root=root)


def named(rows: Sequence[Row], kind: Kind, name: str) -> list[Row]:
    found = [row for row in rows if row.name == name] or [row for row in rows if name in _aliases(row)]
    found = found or [row for row in rows if slug(name) in map(slug, _aliases(row))]
    if not found:
        guess = nearest(name, (alias for row in rows for alias in _aliases(row)))
        hint = f"did you mean {quote(guess)}?" if guess else "`driftgate parity` lists them"
        raise UsageError(f"there is no {NOUNS[kind]} {quote(name)}; {hint}")
    return found


def _aliases(row: Row) -> list[str]:
    aliases = [row.name, row.stored_name]
    if row.kind == "hook":
        event, _, label = row.name.partition(":")
        aliases += (event, label, label.rpartition(".")[0])
    for item in row.items:
        if isinstance(item, Hook):
            aliases += (item.event, f"{item.event}:{row.name.partition(':')[2]}", item.script or "")
        else:
            aliases += (item.name, file_name(item.folder) if isinstance(item, Skill) else "")
    return list(filter(None, aliases))


def copies(row: Row) -> list[list[Item]]:
    """Each copy once; a hook's copy is all its handlers in one tool."""
    by_id: dict[str, list[Item]] = {}
    for item in row.items:
        items = by_id.setdefault(copy_id(item), [])
        if not items or isinstance(item, Hook):
            items.append(item)
    return list(by_id.values())


def sources(project: Project, row: Row, tool: Tool | None) -> list[list[Item]]:
    """The copies to translate from, best first. A stub gives way to the copy that it points to."""
    # Last come the copies of a subagent that cannot say which actions it may use.
    candidates = sorted(copies(row), key=lambda copy: row.kind == "agent" and not copy[0].tool.agents.limits_actions)
    if tool:
        lent = row.cells[tool].lent if tool in row.tools(OK) else ""
        seen = {copy_id(item) for item in row.items if item.tool == tool or item.path == lent}
        candidates = [copy for copy in candidates if copy_id(copy[0]) in seen]
        if len(candidates) > 1:
            candidates = [min(candidates, key=lambda copy: _rank(project, copy[0]))]
    return [pointee(project, row, copy[0]) or copy for copy in candidates]


def pointee(project: Project, row: Row, item: Item) -> list[Item] | None:
    if isinstance(item, Hook | Server):
        return None
    paths = prompts.targets(project, item) - {item.path}
    for copy in copies(row):
        other = copy[0]
        if isinstance(other, Hook | Server) or other.path not in paths or other.body == item.body:
            continue
        if prompts.is_pointer_between(project, item, other):
            return copy
    return None


def _rank(project: Project, skill: Item) -> tuple[bool, bool]:
    """Of several folders that one tool reads, the edited one comes first, and then its own."""
    assert isinstance(skill, Skill)
    now, head = project.snapshot, _head(project)
    paths = {*now.walk(skill.folder), *(head.walk(skill.folder) if head else ())}
    is_unedited = head is not None and all(_state(now, path) == _state(head, path) for path in paths)
    return is_unedited, skill.home == skill.tool.root.place(SHARED_SKILLS)


def _state(snapshot: Snapshot, path: str) -> tuple[object, bool]:
    try:
        return (snapshot.read(path) or b"").replace(b"\r\n", b"\n"), snapshot.is_executable(path)
    except Refused:  # a large asset, for which git's ids tell
        return snapshot.object_id(snapshot.real(path)), snapshot.is_executable(path)


@per_project
def _head(project: Project) -> Snapshot | None:
    commit = project.repository.head
    return commit_snapshot(project.repository, commit) if commit else None
