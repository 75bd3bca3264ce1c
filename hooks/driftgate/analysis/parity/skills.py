"""Skills, matched by their folder's name or else by their own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from driftgate.analysis.loading.selection import skill_scope
from driftgate.analysis.parity import prompts
from driftgate.analysis.parity.meaning import divergence, slug
from driftgate.analysis.parity.needs import unmet_need
from driftgate.analysis.parity.row import (
    COVERED,
    GENERATED,
    IN_A_PLUGIN,
    MISSING,
    NOT_APPLICABLE,
    NOT_LOADED,
    Cell,
    Difference,
    Group,
    Row,
    build,
    joined,
    pairwise,
    vacancy,
)
from driftgate.base.errors import Refused
from driftgate.base.paths import file_name
from driftgate.base.wording import quote
from driftgate.formats.shapes import table
from driftgate.model.finding import Span
from driftgate.model.items import Command, Skill
from driftgate.model.root import Root
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.tools import TOOLS, loaded

# Not part of what a skill says: its own file, a tool's settings for it, and what git, editors and updaters leave.
_NOT_BUNDLED = ("SKILL.md", *(tool.skills.settings_file for tool in TOOLS))
_LITTER = (".gitkeep", ".DS_Store", ".bak", ".backup", ".orig", ".pyc", "~")
_IMPORTED_COMMAND = "source-command-"


def rows(project: Project, root: Root) -> Iterator[Row]:
    for group in _groups(project, root):
        name = group.items[0].name
        group.keys.update(f"name:{slug(skill.name)}" for skill in group.items)
        yield build(project, "skill", name, group, partial(_absence, project), pairwise(partial(_differences, project)))


def command_name(skill_name: str) -> str:
    """The command that a skill of this name stands for; Codex's importer adds a prefix."""
    return slug(skill_name).removeprefix(_IMPORTED_COMMAND)


def plain_name(command: Command) -> str:
    """Without its namespace, which a skill does not have."""
    return slug(command.name.rpartition(":")[2])


def folder_name(skill: Skill) -> str:
    return file_name(skill.folder)


def _groups(project: Project, root: Root) -> list[Group[Skill]]:
    """Only the skills that the scope concerns are read, and the unmatched ones that could be their copies."""
    in_play = loaded.in_play(project, root, "skill")
    found: dict[str, list[tuple[Tool, str]]] = {}
    for tool in in_play:
        for folder, home in loaded.skill_folders(project, tool).items():
            found.setdefault(folder[len(home) :], []).append((tool, folder))
    tests = [skill_scope(project, tool) for tool in in_play]
    wanted = {key for key in found if any(is_touched(key) for is_touched in tests)}
    readers = {key: frozenset(dict(places)) for key, places in found.items()}
    unmatched = {key for key in found if len(readers[key]) < len(in_play)}
    # Only skills that no tool has both of can be one skill under two names.
    lonely = {readers[key] for key in wanted & unmatched}
    is_any = any(path.endswith("SKILL.md") for path in project.change.removed)
    wanted |= {key for key in unmatched if is_any or any(map(readers[key].isdisjoint, lonely))}
    groups = (Group(key, [loaded.skill_at(project, *place) for place in found[key]]) for key in sorted(wanted))
    return joined(joined(groups, lambda skill: slug(skill.name)), lambda skill: skill.path)


def _absence(project: Project, tool: Tool, skills: Sequence[Skill]) -> Cell:
    names = {command_name(name) for skill in skills for name in (skill.name, folder_name(skill))}
    if not names.isdisjoint(_command_names(project, tool)):
        return Cell(COVERED, "a command")
    if _has_agent(project, tool, skills[0]):
        return Cell(COVERED, "a subagent")
    name, snapshot = folder_name(skills[0]), project.snapshot
    if loaded.is_in_a_plugin(project, tool, f"skills/{name}/SKILL.md"):
        return IN_A_PLUGIN
    if not (loaded.is_configured(project, tool) or any(skill.tool.is_original for skill in skills)):
        return Cell(NOT_APPLICABLE)  # the tools that have it read `.agents/skills` too, which so shows no further one
    home, *others = tool.skills.homes
    # A link that dangles, or that has become a file, has a finding of its own.
    links = (home, f"{home}/{name}")
    if any(snapshot.is_file(path) or (snapshot.is_link(path) and snapshot.is_missing(path)) for path in links):
        return Cell(NOT_LOADED)
    # Of a tool's two folders, the one that the project uses may be the second.
    is_homeless = loaded.is_configured(project, tool) and not snapshot.exists(home)
    homes = [home, *(other for other in others if is_homeless or snapshot.is_link(other))]
    homes += tool.borrowed.get("skill", ())
    needs = [unmet_need(skill, tool) for skill in skills]
    cells = [vacancy(project, f"{one}/{name}/SKILL.md", needs[0] if all(needs) else None) for one in homes]
    if cells[0].state == GENERATED and is_allow_listed(project, home, skills[0]):
        cells[0] = Cell(MISSING)
    return next((cell for cell in cells if cell.state == GENERATED), cells[0])


def is_allow_listed(project: Project, home: str, skill: Skill) -> bool:
    """Whether git ignores all in this home but the copies that are named, so that nothing generates the rest."""
    snapshot = project.snapshot
    copies = (name for name in snapshot.children(home) if snapshot.is_file(f"{skill.home}/{name}/SKILL.md"))
    is_excepted = any(not snapshot.is_ignored(f"{home}/{name}") for name in copies)
    return is_excepted and snapshot.is_ignored(f"{home}/any-other-skill")


def _has_agent(project: Project, tool: Tool, skill: Skill) -> bool:
    """A skill of a subagent's name gives that role to other tools."""
    return project.snapshot.is_file(f"{tool.home('agent')}/{folder_name(skill)}.md")


@per_project
def _command_names(project: Project, tool: Tool) -> frozenset[str]:
    commands = (*loaded.commands(project, tool), *loaded.borrowed(project, tool, "command"))
    return frozenset(name for one in commands for name in (slug(one.name), plain_name(one)))


def _differences(project: Project, one: Skill, other: Skill) -> Iterator[Difference]:
    return prompts.unless_pointer(project, one, other, filter(None, _candidates(project, one, other)))


def _candidates(project: Project, one: Skill, other: Skill) -> Iterator[Difference | None]:
    yield _name_difference(one, other)
    yield prompts.description_difference(one, other)
    yield prompts.body_difference(project, one, other, "body")
    yield from _bundle_differences(project, one, other)
    yield version_difference(one, other)


def _name_difference(one: Skill, other: Skill) -> Difference | None:
    # A skill without `name` takes its folder's, which is no statement about the name.
    if "name" in one.fields and "name" in other.fields and divergence(one.name, other.name):
        what = f"the name: {quote(one.name)} against {quote(other.name)}"
        return Difference(what, Span(one.path, 1), Span(other.path, 1))
    return None


def version_of(skill: Skill) -> object:
    return skill.fields.get("version") or table(skill.fields, "metadata").get("version")


def version_difference(one: Skill, other: Skill) -> Difference | None:
    """A release raised it in one copy and forgot the other."""
    ours, theirs = version_of(one), version_of(other)
    if ours and theirs and str(ours) != str(theirs):
        what = f"the version: {quote(str(ours))} against {quote(str(theirs))}"
        return Difference(what, Span(one.path, 1), Span(other.path, 1))
    return None


def _bundle_differences(project: Project, one: Skill, other: Skill) -> Iterator[Difference]:
    snapshot = project.snapshot
    ours, theirs = _bundle(project, one), _bundle(project, other)
    for name in sorted({*ours, *theirs}):
        places = Span(ours.get(name, one.path)), Span(theirs.get(name, other.path))
        if name not in ours or name not in theirs:
            yield Difference(f"its files: only {(one if name in ours else other).folder} has {quote(name)}", *places)
        elif snapshot.is_executable(ours[name]) != snapshot.is_executable(theirs[name]):
            owner = one if snapshot.is_executable(ours[name]) else other
            yield Difference(f"the mode of {quote(name)}: it is executable only in {owner.folder}", *places)
        elif ours[name] != theirs[name]:
            yield from _content_difference(project, name, ours[name], theirs[name])


def _bundle(project: Project, skill: Skill) -> dict[str, str]:
    """Each bundled file's name in the skill, with its real path."""
    names = {path[len(skill.folder) + 1 :]: path for path in project.snapshot.walk(skill.folder)}
    return {
        name: project.snapshot.real(path)
        for name, path in names.items()
        if name not in _NOT_BUNDLED and not name.endswith(_LITTER) and not project.is_excluded(path)
    }


def _content_difference(project: Project, name: str, one: str, other: str) -> Iterator[Difference]:
    snapshot, what = project.snapshot, f"the file {quote(name)}"
    try:
        ours, theirs = snapshot.read(one) or b"", snapshot.read(other) or b""
        found = None if ours == theirs else divergence(ours.decode(), theirs.decode())
    except Refused:  # a large asset, for which git's ids tell
        ids = snapshot.object_id(one), snapshot.object_id(other)
        if all(ids) and ids[0] != ids[1]:
            yield Difference(what, Span(one), Span(other))
    except UnicodeDecodeError:
        yield Difference(what, Span(one), Span(other))
    else:
        if found:
            # Scripts and data can hold credentials in any form, so only prose is quoted.
            texts = (ours.decode(), theirs.decode()) if name.endswith(".md") else None
            yield Difference(what, Span(one, found.one_line + 1), Span(other, found.other_line + 1), texts)
