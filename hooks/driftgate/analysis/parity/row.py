"""One resource across the tools, and the steps that every kind takes to get there."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations
from typing import Any, Generic, TypeVar

from driftgate.analysis.loading.preloads import missing_preloads
from driftgate.analysis.loading.relocation import may_be_read
from driftgate.analysis.loading.scripts import missing_scripts, unexecutable_scripts
from driftgate.base.paths import parent
from driftgate.base.record import NamedTuple
from driftgate.base.wording import quote
from driftgate.model.finding import Span
from driftgate.model.items import Agent, Hook, Item, Server, Skill, having_effect, origin
from driftgate.model.root import Root
from driftgate.model.tool import Kind, Tool
from driftgate.project import Project, per_project
from driftgate.tools import loaded

One = TypeVar("One", bound=Item)

NOUNS = {"skill": "skill", "agent": "subagent", "hook": "hook", "command": "command", "mcp": "MCP server"}

OK = "OK"
MISSING = "MISSING"
UNSUPPORTED = "UNSUPPORTED"
"""The tool lacks something that the resource needs."""
COVERED = "COVERED"
"""The tool has it as another kind, such as a command as a skill, or in a plugin that the project holds."""
GENERATED = "GENERATED"
"""Its place is ignored by git or lies outside the repository, so nothing can be said."""
NOT_LOADED = "NOT_LOADED"
"""The tool drops it, or the file that would hold it; a loading rule says why."""
NOT_APPLICABLE = "NOT_APPLICABLE"
"""The tool has no such kind, and nothing is expected in its place."""
OFF = "OFF"
"""It is switched off or excluded on purpose."""


class Cell(NamedTuple):
    state: str
    reason: str = ""
    """What the tool lacks ("the event SubagentStop"), or what covers the resource ("a skill")."""
    lent: str = ""
    """The file in another tool's place that it gets, or drops."""
    is_optional: bool = False
    """No gap, but `port` fills it for a tool that is named with `--to`."""

    @property
    def is_vacant(self) -> bool:
        """Whether a copy of the tool's own would help."""
        return self.state == MISSING or (self.state == NOT_LOADED and bool(self.lent))


IN_A_PLUGIN = Cell(COVERED, "a plugin")


class Difference(NamedTuple):
    what: str
    """Completes "the copies differ in ..."."""
    one: Span
    other: Span
    texts: tuple[str, str] | None = None
    """Those that differ, where they may be shown."""


class Pair(NamedTuple):
    """Two copies that their tools load."""

    one: Item
    other: Item
    difference: Difference | None
    """The first."""
    differences: Callable[[], Iterable[Difference]] = tuple
    """All of them, which takes longer."""

    @property
    def identity(self) -> tuple[str, str]:
        return copy_id(self.one), copy_id(self.other)


class Row(NamedTuple):
    root: Root
    kind: Kind
    name: str
    keys: frozenset[str]
    """What it is known by, to find it again in another commit."""
    items: tuple[Item, ...]
    """The copies that load."""
    cells: Mapping[Tool, Cell]
    """For each tool in play."""
    pairs: tuple[Pair, ...]
    stored_name: str = ""
    """What baselines call it, where `name` is a plainer one. Settings and `port` take either."""

    def tools(self, state: str) -> list[Tool]:
        return [tool for tool, cell in self.cells.items() if cell.state == state]

    @property
    def owners(self) -> list[Tool]:
        """Those that have a copy of their own; failing that, those that read one."""
        return [tool for tool in self.tools(OK) if not self.cells[tool].lent] or self.tools(OK)

    @property
    def title(self) -> str:
        return f"the {NOUNS[self.kind]} {quote(self.name)}"

    @property
    def drifted(self) -> list[Pair]:
        return [pair for pair in self.pairs if pair.difference]


class Group(Generic[One]):
    """The items that are taken for one resource."""

    def __init__(self, key: str, items: list[One]) -> None:
        self.keys = {key}
        self.items = items

    @property
    def tools(self) -> set[Tool]:
        return {item.tool for item in self.items}


def offered(project: Project, root: Root, kind: Kind) -> Iterator[Any]:
    """The items to compare, of any kind but skills. What a tool reads from another in play is that other's copy."""
    tools = loaded.in_play(project, root, kind)
    for tool in tools:
        yield from loaded.own(project, tool, kind)
        if {*tools}.isdisjoint(loaded.lenders(tool, kind)):
            yield from loaded.borrowed(project, tool, kind)


def copy_id(item: Item) -> str:
    """Tells a resource's copies apart, in any commit. Several tools share one folder of skills."""
    return item.home if isinstance(item, Skill) else item.tool.name


def place_of(item: Item) -> Span:
    if isinstance(item, Hook | Server):
        return Span(item.path, item.line)
    return Span(item.path, item.body_line if item.path.endswith((".json", ".jsonc")) else 1)


def grouped(items: Iterable[One], key: Callable[[One], str]) -> list[Group[One]]:
    by_key: dict[str, list[One]] = {}
    for item in items:
        by_key.setdefault(key(item), []).append(item)
    return [Group(name, members) for name, members in by_key.items()]


def joined(groups: Iterable[Group[One]], likeness: Callable[[One], Hashable]) -> list[Group[One]]:
    """Join the groups that are alike and have no tool in common: one resource, known under two keys."""
    kept: list[Group[One]] = []
    # One candidate for each set of tools keeps this linear.
    waiting: dict[Hashable, dict[frozenset[Tool], Group[One]]] = {}
    for group in groups:
        alike = waiting.setdefault(likeness(group.items[0]), {})
        tools = frozenset(group.tools)
        partner = next((other for other in alike if other.isdisjoint(tools)), None)
        if partner is None:
            kept.append(group)
            alike.setdefault(tools, group)
        else:
            host = alike.pop(partner)
            host.keys |= group.keys
            host.items += group.items
            alike.setdefault(partner | tools, host)
    return kept


def build(
    project: Project,
    kind: Kind,
    name: str,
    group: Group[One],
    absence: Callable[[Tool, Sequence[One]], Cell],
    compare: Callable[[Sequence[One]], Iterable[Pair]],
) -> Row:
    """`absence` explains a tool that has no copy, given the copies that load; `compare` pairs those."""
    states = [(item, _state(project, item)) for item in group.items]
    root = group.items[0].tool.root
    tools = loaded.in_play(project, root, kind)
    states.sort(key=lambda entry: (entry[0].is_borrowed, tools.index(entry[0].tool)))
    sound = [item for item, state in states if state == OK]
    cells = {}
    for tool in tools:
        own = [state for item, state in states if item.tool == tool and not item.is_borrowed]
        if own:
            cells[tool] = Cell(OK if OK in own else own[0])
        elif cell := _borrowing(project, tool, kind, states):
            instead = absence(tool, sound) if sound and cell.state != OK else cell
            cells[tool] = instead if instead.state in (COVERED, UNSUPPORTED) else cell
        elif loaded.unread_files(project, tool, kind):
            cells[tool] = Cell(NOT_LOADED)
        elif any(may_be_read(project, tool, item.path) for item in sound):
            cells[tool] = Cell(COVERED, "a setting")
        elif sound:
            cells[tool] = absence(tool, sound)
            if cells[tool].state == MISSING and (file := _dropped_file(project, tool, kind, sound)):
                cells[tool] = Cell(NOT_LOADED, lent=file)
    # A baseline has the first pair that differs.
    pairs = sorted(compare(sound), key=lambda pair: not (pair.one.tool.is_original and pair.other.tool.is_original))
    return Row(root, kind, name, frozenset(group.keys), tuple(sound), cells, tuple(pairs))


def _borrowing(project: Project, tool: Tool, kind: Kind, states: Sequence[tuple[Item, str]]) -> Cell | None:
    """How a tool fares with the copies in other tools' places."""
    if kind not in tool.borrowed:
        return None
    cells = [Cell(state, lent=item.path) for item, state in states if item.tool == tool]
    for item, state in () if kind == "skill" or cells else states:
        if view := _views(project, tool, kind).get(origin(item)):
            cells.append(Cell(_state(project, view) if state == OK else state, lent=view.path))
    return next((cell for cell in cells if cell.state == OK), cells[0]) if cells else None


@per_project
def _views(project: Project, tool: Tool, kind: Kind) -> dict[tuple[str | int, ...], Item]:
    return {origin(item): item for item in loaded.borrowed(project, tool, kind)}


def _dropped_file(project: Project, tool: Tool, kind: Kind, items: Sequence[Item]) -> str | None:
    """Another tool's file with a copy, which this one would read but for a fault."""
    files = loaded.borrowed_files(project, tool, kind) if kind in tool.borrowed else ()
    return next(
        (file.path for file in files if not file.is_loaded and any(one.path == file.path for one in items)), None
    )


def pairwise(differences: Callable[[One, One], Iterator[Difference]]) -> Callable[[Sequence[One]], Iterator[Pair]]:
    def compare(items: Sequence[One]) -> Iterator[Pair]:
        copies: dict[str, One] = {}
        for item in items:
            copies.setdefault(copy_id(item), item)
        for one, other in combinations(copies.values(), 2):
            first = None if one.path == other.path else next(differences(one, other), None)
            yield Pair(one, other, first, partial(differences, one, other))

    return compare


def vacancy(project: Project, path: str, lacks: str | None = None) -> Cell:
    """Why a tool has no copy at `path`, where one would go."""
    snapshot = project.snapshot
    if lacks:
        return Cell(UNSUPPORTED, lacks)
    return Cell(MISSING if snapshot.exists(path) or snapshot.is_missing(path) else GENERATED)


def _state(project: Project, item: Item) -> str:
    if project.is_excluded(item.path) or (isinstance(item, Server) and not item.is_enabled):
        return OFF
    return NOT_LOADED if is_failing(project, item) else OK


def is_failing(project: Project, item: Item) -> bool:
    """Whether the tool does not load the item, or provably cannot use it. The comparison leaves those out."""
    if not item.is_loaded or having_effect(item, "wrong transport", "part lost"):
        return True
    if isinstance(item, Agent):
        return any(problem.is_sure for problem in missing_preloads(project, item))
    if isinstance(item, Hook) and any(unexecutable_scripts(project, item)):
        return True
    return isinstance(item, (Hook, Server)) and any(missing_scripts(project, item))


def is_edited(project: Project, item: Item) -> bool:
    if isinstance(item, Skill):
        changed = project.change.paths
        return any(folder in changed or changed.holds(folder) for folder in (item.folder, parent(item.path)))
    return item.path in project.change.paths
