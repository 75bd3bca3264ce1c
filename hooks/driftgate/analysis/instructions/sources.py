"""Finds the names under which the tools look for instructions. No instruction file is read here."""

from __future__ import annotations

from driftgate.analysis.instructions.settings import codex_names, gemini_names
from driftgate.base.paths import ancestors, file_name, join
from driftgate.base.record import NamedTuple
from driftgate.project import Project, per_project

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
TOOL_FOLDERS = {
    ".agents": ("skills",),
    ".claude": ("skills", "agents", "commands"),
    ".cline": ("skills",),
    ".clinerules": ("skills", "workflows"),
    ".codex": ("skills", "agents"),
    ".cursor": ("skills", "agents", "commands"),
    ".devin": ("skills",),
    ".gemini": ("skills", "agents", "commands"),
    ".github": ("skills", "agents", "prompts"),
    ".windsurf": ("skills", "workflows"),
}
"""Each tool's folder, with those in it that hold skills, subagents and commands."""
_TRANSLATION_FOLDERS = ("docs", "doc", "i18n", "l10n", "locales", "translations")
_LANGUAGES = frozenset("ar de es fa fr he hi id it ja ko nl pl pt ru sv th tr uk vi zh".split())  # noqa: SIM905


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
    """As `instruction_files`, with what is no file: a dangling link, or the folder `.clinerules`."""
    tools = dict(_INSTRUCTION_NAMES)
    for tool, names in (("gemini", gemini_names(project)), ("codex", codex_names(project))):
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


def owners(project: Project, place: str) -> tuple[str, ...]:
    """The project's own folders that have this place, such as `.claude/rules`, be it real or a link."""
    snapshot = project.snapshot
    folders = dot_entries(project).get(place.partition("/")[0], ())
    return tuple(
        folder
        for folder in folders
        if (snapshot.exists(path := join(folder, place)) or snapshot.is_link(path)) and is_own(project, folder)
    )


@per_project
def tool_homes(project: Project) -> tuple[str, ...]:
    """Every tool folder of the project's own, such as `web/.claude`."""
    return tuple(sorted(join(folder, name) for name in TOOL_FOLDERS for folder in owners(project, name)))


@per_project
def dot_entries(project: Project) -> dict[str, tuple[str, ...]]:
    """For each name that starts with a dot, the folders that have it. One search serves every tool's folder."""
    found: dict[str, dict[str, None]] = {}
    for path in project.snapshot.containing("/."):
        start = 0 if path.startswith(".") else path.index("/.") + 1
        while True:
            found.setdefault(path[start:].partition("/")[0], {})[path[: max(start - 1, 0)]] = None
            if not (start := path.find("/.", start) + 1):
                break
    return {name: tuple(sorted(folders)) for name, folders in found.items()}


def _ending_in(project: Project, suffix: str) -> list[str]:
    if suffix.startswith("."):
        return [join(folder, suffix) for folder in owners(project, suffix)]
    return project.snapshot.named(suffix)


@per_project
def is_own(project: Project, folder: str) -> bool:
    """False in fixtures, templates and translations, and inside a skill, whose AGENTS.md is just one of its files."""
    if not folder:
        return True
    if project.is_foreign(folder) or _is_translation(folder):
        return False
    return not any(
        "skills" in above.split("/")[:-1] and project.snapshot.mode(join(above, "SKILL.md"))
        for above in (folder, *ancestors(folder))
    )


def _is_translation(folder: str) -> bool:
    """`docs/ja-JP`, where a project keeps its root files in another language."""
    above, _, name = folder.rpartition("/")
    language, _, region = name.replace("_", "-").partition("-")
    is_locale = language in _LANGUAGES and (len(region) in (0, 2) or region.lower() in ("hans", "hant"))
    return is_locale and file_name(above) in _TRANSLATION_FOLDERS
