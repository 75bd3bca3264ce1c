"""The places where agent configuration is shared by symlinks, and links that became plain files."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from driftgate.analysis.instructions.sources import instruction_names, tool_homes
from driftgate.analysis.loading.roots import shipping
from driftgate.base.errors import Refused
from driftgate.base.paths import ancestors, file_name, join, parent
from driftgate.model.tool import Kind
from driftgate.project import Project, per_project
from driftgate.repo.git import decode_path
from driftgate.repo.snapshot import LINK
from driftgate.tools import TOOLS

_KINDS = ("skills", "rules", "instructions", "agents", "commands")
_PROMPT_KINDS: tuple[Kind, ...] = ("skill", "command", "agent")
_ENDINGS = (".md", ".mdc", ".txt", ".toml")
_RULE_FOLDERS = {name for tool in TOOLS for name in tool.instructions.rule_folders}
_LONGEST_TARGET = 500


@per_project
def linkable(project: Project) -> tuple[str, ...]:
    """Each instruction file, rule, skill, subagent and command, and their folders where those are no real folders."""
    snapshot = project.snapshot
    found = {join(snapshot.real(parent(one.name)), file_name(one.name)) for one in instruction_names(project)}
    homes = tool_homes(project)
    found.update(home for home in homes if snapshot.mode(home))
    for home in homes:
        for kind in ("",) if file_name(home) in _RULE_FOLDERS else _KINDS:
            found.update(_in_place(project, join(snapshot.real(home), kind).rstrip("/"), kind))
    for place, kind in _shipped_places(project):
        found.update(_in_place(project, place, kind))
    return tuple(sorted(found))


def _shipped_places(project: Project) -> set[tuple[str, str]]:
    """The folders of plugins and catalogues. One that is the root itself holds much else."""
    tools = (tool for tool in shipping(project) if tool.root.kind != "tier")
    places = ((tool, place, kind) for tool in tools for kind in _PROMPT_KINDS for place in tool.sources(kind))
    return {(place, f"{kind}s") for tool, place, kind in places if place != tool.root.path}


def _in_place(project: Project, place: str, kind: str) -> Iterator[str]:
    if project.snapshot.mode(place):
        yield place
    if project.snapshot.is_folder(place):
        yield from _members(project, project.snapshot.real(place), kind)


def _members(project: Project, folder: str, kind: str) -> Iterator[str]:
    snapshot = project.snapshot
    for path in snapshot.below(folder):
        name = file_name(path)
        if name.startswith("."):
            continue
        if kind != "skills":
            if "." not in name or name.endswith(_ENDINGS):
                yield path
        elif name == "SKILL.md" or parent(path) == folder:
            yield path
        elif snapshot.mode(path) == LINK and not any(snapshot.mode(join(up, "SKILL.md")) for up in ancestors(path)):
            yield path  # a skill in a group, not one of a skill's files


@per_project
def flattened_target(project: Project, path: str) -> str | None:
    """What a regular file would lead to if it were a link, where it holds nothing but the path of something else."""
    snapshot = project.snapshot
    content = None
    with suppress(Refused):  # then it is no path either
        content = None if snapshot.is_link(path) else snapshot.read(path)
    if not content or len(content) > _LONGEST_TARGET:
        return None
    written = decode_path(content).rstrip("\r\n")
    kind, real = snapshot.resolve(join(parent(path), written))
    if real == path or not written.strip("./"):
        return None
    return written if kind == "file" or (kind == "folder" and not path.endswith(_ENDINGS)) else None
