"""Differences that are plainly deliberate. They are an INFO, unless `platforms` asks the tools to agree."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from driftgate.analysis.loading.roots import plugins
from driftgate.analysis.parity.habits import SMALLEST_PACK
from driftgate.analysis.parity.row import Pair, Row
from driftgate.analysis.references.removals import history
from driftgate.base.paths import ancestors, parent
from driftgate.base.pattern import lazy_regex
from driftgate.model.items import Skill
from driftgate.model.root import Root
from driftgate.model.tool import Kind, Tool
from driftgate.project import Project, per_project
from driftgate.tools import loaded

if TYPE_CHECKING:
    from driftgate.repo.history import Edit

_KINDS: tuple[Kind, ...] = ("skill", "agent", "command", "hook", "mcp")
_FEWEST_OCCASIONS = 3
_WORD = lazy_regex(r"\w+")


def is_settled(project: Project, row: Row, tool: Tool) -> bool:
    """For a tool that has none of the row's kind or pack: whether the team has passed it over again and again."""
    if project.config.platforms is None and Root(row.root.path, "plugin") in plugins(project):
        return True  # there a tool's folder is what its users are sent, and not a colleague's setup
    since = _commits(project, row.root, _places(tool))
    sources = {place for item in row.items for place in item.tool.sources(row.kind)}
    work = _commits(project, row.root, sources)
    # Every commit to the tools' configuration since both were there was an occasion to close the gap.
    return bool(since and work) and min(max(since), max(work)) + 1 >= _FEWEST_OCCASIONS


def is_addressed(project: Project, row: Row, lacking: Sequence[Tool]) -> bool:
    """Whether a skill's description names a tool that has it, and none that lacks it."""
    words = {word for item in row.items if isinstance(item, Skill) for word in _WORD.findall(item.description)}
    named = {tool for tool in row.cells if tool.title.partition(" ")[0] in words}
    return project.config.platforms is None and not named.isdisjoint(row.owners) and named.isdisjoint(lacking)


def is_written_apart(project: Project, row: Row, pair: Pair) -> bool:
    """Whether one commit added both as they are now, among others, as an installer that words each for its tool."""
    if row.kind in ("hook", "mcp"):  # a file holds many, so its commits say nothing of one
        return False
    places = [item.folder if isinstance(item, Skill) else item.path for item in (pair.one, pair.other)]
    ours, theirs = (_commits(project, row.root, [place]) for place in places)
    if len(ours) != 1 or ours != theirs:
        return False
    edit = _edits(project, row.root)[0][max(ours)]
    return edit.has_past and all(_written_in(edit, parent(place)) >= SMALLEST_PACK for place in places)


def _written_in(edit: Edit, folder: str) -> int:
    inner = (path.removeprefix(f"{folder}/") for path in edit.paths if path.startswith(f"{folder}/"))
    return len({path.partition("/")[0] for path in inner})


def _places(tool: Tool) -> list[str]:
    """What shows that the tool is in use. `.agents/skills` alone does for its readers."""
    shared = [tool.home("skill") or ""] * tool.reads_shared_skills
    return [place.partition("/*")[0] for place in (*tool.markers, *shared)]


def _commits(project: Project, root: Root, places: Iterable[str]) -> set[int]:
    """Those that changed something at or under these places, the newest being 0."""
    by_place = _edits(project, root)[1]
    return {number for place in places for number in by_place.get(place, ())}


@per_project
def _edits(project: Project, root: Root) -> tuple[Sequence[Edit], dict[str, set[int]]]:
    past = history(project) if project.config.platforms is None else None
    tools = [tool for tool in loaded.tools_at(root) if tool.is_compared]
    places = {place for tool in tools for place in (*_places(tool), *tool.sources(*_KINDS))}
    edits = past.edits(*sorted(filter(project.snapshot.exists, places))) if past else []
    by_place: dict[str, set[int]] = {}
    for number, edit in enumerate(edits):
        for place in {place for path in edit.paths for place in (path, *ancestors(path))}:
            by_place.setdefault(place, set()).add(number)
    return edits, by_place
