"""Finds the names under which the tools look for instructions. No instruction file is read here."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from driftgate.context.settings import codex_names, gemini_names
from driftgate.project import Project, per_project
from driftgate.repo.snapshot import ancestors, join

SHARED = "agents"
"""Stands for the tool of AGENTS.md, which belongs to none."""
CLAUDE_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
CLAUDE_FALLBACKS = ("AGENTS.md", ".claude/AGENTS.md")
COPILOT_FILE = ".github/copilot-instructions.md"

# A name comes before any shorter one that it ends in.
_INSTRUCTION_NAMES = {
    ".claude/CLAUDE.md": "claude",
    ".claude/AGENTS.md": "claude",
    "AGENTS.md": SHARED,
    "AGENTS.override.md": "codex",
    "CLAUDE.md": "claude",
    "CLAUDE.local.md": "claude",
    "GEMINI.md": "gemini",
    COPILOT_FILE: "copilot",
    ".cursorrules": "cursor",
    ".clinerules": "cline",
    ".windsurfrules": "windsurf",
}
_RULE_FOLDERS = {
    ".claude/rules": ("claude", (".md",)),
    ".cursor/rules": ("cursor", (".mdc",)),
    ".github/instructions": ("copilot", (".instructions.md",)),
    ".clinerules": ("cline", (".md", ".txt")),
    ".cline/rules": ("cline", (".md", ".txt")),
    ".windsurf/rules": ("windsurf", (".md",)),
    ".devin/rules": ("windsurf", (".md",)),
}
_NOT_CLINE_RULES = ("skills/", "hooks/", "workflows/")


class Source(NamedTuple):
    """One name under which a tool finds instructions."""

    name: str
    path: str
    """The real file."""
    tool: str
    folder: str
    """The folder that it speaks for: `web` for `web/.claude/rules/a.md`."""
    is_rule: bool = False


@per_project
def sources(project: Project) -> tuple[Source, ...]:
    return (*instruction_files(project), *rule_files(project))


@per_project
def instruction_files(project: Project) -> tuple[Source, ...]:
    return tuple(source for source in instruction_names(project) if project.snapshot.is_file(source.name))


@per_project
def instruction_names(project: Project) -> tuple[Source, ...]:
    """As `instruction_files`, with the links that lead to no file."""
    tools = dict(_INSTRUCTION_NAMES)
    for tool, names in (("gemini", gemini_names(project) or ()), ("codex", codex_names(project))):
        tools |= {name: tool for name in names if name not in tools}
    found: dict[str, Source] = {}
    for suffix, tool in tools.items():
        for name in _ending_in(project, suffix):
            folder = name[: -len(suffix)].rstrip("/")
            is_spare = tool == "codex" and suffix not in _INSTRUCTION_NAMES and join(folder, "AGENTS.md") in found
            if name not in found and not is_spare and is_own(project, folder) and not project.is_excluded(name):
                found[name] = Source(name, project.snapshot.real(name), tool, folder)
    return tuple(sorted(found.values(), key=lambda source: (source.folder, source.name)))


@per_project
def rule_files(project: Project) -> tuple[Source, ...]:
    snapshot, found = project.snapshot, []
    for place, (tool, endings) in _RULE_FOLDERS.items():
        for folder in owners(project, place):
            home = join(folder, place)
            for name in snapshot.walk(home):
                is_other = place == ".clinerules" and name[len(home) + 1 :].startswith(_NOT_CLINE_RULES)
                if name.endswith(endings) and not is_other and not project.is_excluded(name):
                    found.append(Source(name, snapshot.real(name), tool, folder, True))
    return tuple(found)


@per_project
def owners(project: Project, place: str) -> tuple[str, ...]:
    """The project's own folders that have this place, such as `.claude/rules`, be it real or a link."""
    needle = f"/{place}/"
    inside = {f"/{path}".partition(needle)[0][1:] for path in project.snapshot.containing(needle)}
    linked = {name[: -len(place)].rstrip("/") for name in _ending_in(project, place)}
    return tuple(sorted(folder for folder in inside | linked if is_own(project, folder)))


def _ending_in(project: Project, suffix: str) -> Iterator[str]:
    """The paths with this ending, also where its first folder is a link, as in `.claude -> .agents`."""
    snapshot = project.snapshot
    yield from snapshot.named(suffix)
    first, _, rest = suffix.partition("/")
    for link in snapshot.named(first) if rest else ():
        if snapshot.exists(name := join(link, rest)) or snapshot.is_link(name):
            yield name


@per_project
def is_own(project: Project, folder: str) -> bool:
    """False in fixtures and templates, and inside a skill, where an AGENTS.md is just one of its files."""
    if not folder:
        return True
    return not project.is_foreign(folder) and not any(
        "skills" in above.split("/")[:-1] and project.snapshot.mode(join(above, "SKILL.md"))
        for above in (folder, *ancestors(folder))
    )
