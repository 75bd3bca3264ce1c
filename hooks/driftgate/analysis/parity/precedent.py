"""Differences that are plainly deliberate. They are an INFO, unless `platforms` asks the tools to agree."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from driftgate.analysis import parity
from driftgate.analysis.loading.roots import plugins
from driftgate.analysis.parity.behaviour import names_caller
from driftgate.analysis.parity.habits import SMALLEST_PACK, habit, has_only_installed_skills, mirrors
from driftgate.analysis.parity.row import Pair, Row, place_of
from driftgate.analysis.parity.servers import launcher
from driftgate.analysis.provenance import generator
from driftgate.analysis.standing import Edits, edits_under, has_stood, is_committed, is_spoken_of, is_unchanged
from driftgate.analysis.vendored import installed
from driftgate.base.paths import file_name, parent
from driftgate.base.pattern import lazy_regex
from driftgate.model.finding import Span
from driftgate.model.items import Hook, Item, Server, Skill
from driftgate.model.root import Root
from driftgate.model.tool import SHARED_FILE, Kind, Tool
from driftgate.project import Project, per_project
from driftgate.project.documents import glance
from driftgate.tools import loaded

if TYPE_CHECKING:
    from driftgate.repo.history import Edit

_KINDS: tuple[Kind, ...] = ("skill", "agent", "command")
_MIRRORED_KINDS = ("skill", "mcp")
"""They mean the same to every tool. The other kinds are seldom wanted everywhere."""
_MOST_VERSIONS = 8
_LAYOUT = lazy_regex(r"""[\s;,'"]|-{3,}""")
_WORD = lazy_regex(r"\w+")


def is_settled(project: Project, row: Row, tool: Tool) -> bool:
    """Whether the tool has long gone without the row's item, and does not otherwise get what the others have."""
    if project.config.platforms is not None:
        return False
    if _is_sent_there(project, row, tool):
        return True
    is_whole = habit(project, row, tool) is not None
    if is_whole and Root(row.root.path, "plugin") in plugins(project):
        return True  # there a tool's folder is what its users are sent, and not a colleague's setup
    if not is_whole and row.kind in _MIRRORED_KINDS and mirrors(project, row, tool):
        return False
    # That a tool gets nothing of a kind is news only at the commit that brings the tool or the first such item.
    is_old = is_committed if is_whole else has_stood
    places = (Span(parent(_place(item)) or item.path) if is_whole else place_of(item) for item in row.items)
    return any(is_old(project, one) for one in places) and any(is_old(project, Span(one)) for one in _places(tool))


def _is_sent_there(project: Project, row: Row, tool: Tool) -> bool:
    """Whether the tool's instructions give the path of another tool's copy of this skill."""
    from driftgate.tools.reading.instructions import instructions

    is_implied = not loaded.is_configured(project, tool)
    names = (row.root.place(SHARED_FILE),) if is_implied else instructions(project, tool).files_in(row.root.path)
    texts = [glance(project, name) for name in names if project.snapshot.is_file(name)]
    paths = (row.root.inner(item.path) for item in row.items if isinstance(item, Skill))
    return any(path in text for path in paths for text in texts)


def is_addressed(project: Project, row: Row, lacking: Sequence[Tool]) -> bool:
    """Whether a skill's name or description, or a hook's script, names a tool that has it, and none that lacks it."""
    words = {word for item in row.items if isinstance(item, Skill) for word in _WORD.findall(item.description)}
    scripts = (file_name(item.script) for item in row.items if isinstance(item, Hook) and item.script)
    names = (*scripts, row.name) if row.kind == "skill" else scripts
    words.update(word.capitalize() for name in names for word in _WORD.findall(name.replace("_", " ")))
    named = {tool for tool in row.cells if tool.title.partition(" ")[0] in words}
    return project.config.platforms is None and not named.isdisjoint(row.owners) and named.isdisjoint(lacking)


def is_implied_by_an_installer(project: Project, row: Row, lacking: Sequence[Tool]) -> bool:
    """Whether all that speaks for these tools is the shared folder in which an installer keeps its skills."""
    if project.config.platforms is not None or row.kind != "skill" or not installed(project):
        return False
    are_implied = all(
        not loaded.is_configured(project, tool) and has_only_installed_skills(project, tool) for tool in lacking
    )
    return are_implied and not is_spoken_of(project, lacking)


def is_written_apart(project: Project, row: Row, pair: Pair) -> bool:
    """Whether each copy was worded for its tool. In drift, they agreed until an edit reached only one."""
    one, other = pair.one, pair.other
    if project.config.platforms is not None:
        return False
    has_settled = has_stood(project, place_of(one)) and has_stood(project, place_of(other))
    # A file holds many hooks or servers, so its commits say nothing of one.
    if isinstance(one, Hook) and isinstance(other, Hook):
        if None in (one.matches, other.matches) and all(names_caller(hook, hook.command) for hook in (one, other)):
            return True  # its installer wrote each for its tool
        # A script that one tool runs for everything picks its own cases.
        is_apart = one.script != other.script or None in (one.matches, other.matches) or names_caller(one, one.command)
        return has_settled and (is_apart or _never_agreed(project, row, pair))
    if isinstance(one, Server) and isinstance(other, Server):
        return has_settled and launcher(one) != launcher(other)
    if all(generator(project, item.path) for item in (one, other)):
        return has_settled  # for each tool, or at different times
    if has_settled and _differ_by_a_formatter(project, pair):
        return True
    edits, places = _edits(project, row.root), (_place(one), _place(other))
    ours, theirs = map(edits.of, places)
    if not (ours and theirs):
        return False
    last, last_of_the_older = (edits.commits[number] for number in sorted((min(ours), min(theirs))))
    is_from_one_commit = last.has_past and ours == theirs and len(ours) == 1
    if is_from_one_commit and all(_written_in(last, parent(place)) >= SMALLEST_PACK for place in places):
        return True  # by an installer
    if not (has_settled and last.commit):
        return False
    if last is last_of_the_older:
        return True
    is_old_news = all(is_unchanged(project, item.path) for item in (one, other))
    return is_old_news and not _agreed_in(project, last_of_the_older.commit, row, pair)


def newer_first(project: Project, row: Row, pair: Pair) -> list[Item]:
    """By their last edits, where history has them."""
    edits = _edits(project, row.root)
    return sorted((pair.one, pair.other), key=lambda item: min(edits.of(_place(item)), default=len(edits.commits)))


def _differ_by_a_formatter(project: Project, pair: Pair) -> bool:
    files = {(one.one.path, one.other.path) for one in (pair.difference, *pair.differences()) if one}
    texts = ([glance(project, path) for path in paths] for paths in files)
    return all(ours != theirs and _LAYOUT.sub("", ours) == _LAYOUT.sub("", theirs) for ours, theirs in texts)


def _never_agreed(project: Project, row: Row, pair: Pair) -> bool:
    """Whether they differed after each of the last commits to their files."""
    edits = edits_under(project, (pair.one.path, pair.other.path)).commits[:_MOST_VERSIONS]
    return bool(edits) and not any(_agreed_in(project, edit.commit, row, pair) for edit in edits if edit.commit)


def _agreed_in(project: Project, commit: str, row: Row, pair: Pair) -> bool:
    earlier = _at(project, commit).only((pair.one.path, pair.other.path))
    return pair.identity in parity.agreeing_pairs(earlier, row)


@per_project
def _at(project: Project, commit: str) -> Project:
    return project.at(commit)


def _place(item: Item) -> str:
    return item.folder if isinstance(item, Skill) else item.path


def _written_in(edit: Edit, folder: str) -> int:
    inner = (path.removeprefix(f"{folder}/") for path in edit.paths if path.startswith(f"{folder}/"))
    return len({path.partition("/")[0] for path in inner})


def _places(tool: Tool) -> list[str]:
    """What shows that the tool is in use. `.agents/skills` alone does for its readers."""
    shared = [tool.home("skill") or ""] * tool.reads_shared_skills
    return [place.partition("/*")[0] for place in (*tool.markers, *shared)]


@per_project
def _edits(project: Project, root: Root) -> Edits:
    tools = [tool for tool in loaded.tools_at(root) if tool.is_compared]
    return edits_under(project, {place for tool in tools for place in tool.sources(*_KINDS)})
