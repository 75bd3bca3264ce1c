"""The right content in a place where the tool never looks."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate import tools as registry
from driftgate.analysis.loading.selection import is_touched, judged
from driftgate.base.errors import NotApplicable
from driftgate.base.paths import ancestors, file_name, stem
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import shell_word
from driftgate.model.finding import WARN, Finding
from driftgate.model.tool import Facts
from driftgate.project import Project, per_project
from driftgate.repo.snapshot import LINK
from driftgate.rules.rule import rule

_PATH = lazy_regex(r"[\w./-]+")
_CURSOR_RULE_KEYS = ("alwaysApply", "globs", "description")
_CONFIG_FOLDERS = (".claude", ".claude-plugin", ".codex", ".codex-plugin", ".gemini", ".cursor", ".cursor-plugin")
_CONFIG_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".mcp.json", ".cursorrules", "package.json")
_CONFIG_SUFFIXES = (".json", ".toml", ".mdc", "/AGENTS.md", "/CLAUDE.md")
_MISPLACED_KEYS = {
    "claude": (".claude/settings", "mcpServers", "`.mcp.json`"),
    "codex": (".codex/config.toml", "mcpServers", "`[mcp_servers.NAME]` tables"),
    "gemini": (".gemini/settings.json", "mcp_servers", "`mcpServers`"),
}


@rule(WARN)
def file_ignored(project: Project) -> Iterator[Finding]:
    """A file or a key has the right content in a place where its tool never looks.

    Codex reads subagents only as TOML, Gemini CLI commands only as TOML, and Cursor rules only as `.mdc`. Claude Code
    reads neither `.claude/mcp.json` nor `.claude/hooks.json`, nor `mcpServers` in its settings. A file that other
    configuration names or links to is left alone.

    Example: `.codex/agents/reviewer.md`.

    Remedy: move it, or rewrite it in the form that the tool reads.
    """
    if not judged(project):
        raise NotApplicable
    for facts in map(registry.facts, judged(project)):
        for pattern, home in facts.ignored.items():
            for path in _matching(project, pattern):
                if _is_meant_for_the_tool(project, path) and not _is_referred_to(project, path):
                    yield _misplaced_file(project, facts, path, home)
        if facts.name in _MISPLACED_KEYS and is_touched(project, *facts.sources("hook")):
            yield from _misplaced_key(project, facts)


def _matching(project: Project, pattern: str) -> Iterator[str]:
    """The files in scope. `*` stands for any depth, and each further `*/` for one more folder."""
    folder, is_pattern, rest = pattern.partition("/*")
    if not is_pattern:
        paths = [pattern] if project.snapshot.is_file(pattern) else []
    else:
        found = project.snapshot.walk(folder) if is_touched(project, folder) else ()
        suffix = rest.rpartition("*")[2]
        paths = [path for path in found if path.endswith(suffix) and path.count("/") >= pattern.count("/")]
    return filter(project.scope.has, paths)


def _is_meant_for_the_tool(project: Project, path: str) -> bool:
    from driftgate.formats import frontmatter
    from driftgate.tools.reading import markdown

    if markdown.is_readme(path) or file_name(path).startswith("_"):
        return False
    if path.startswith(".cursor/rules/"):
        return not markdown.page(project, path, frontmatter.CURSOR).fields.keys().isdisjoint(_CURSOR_RULE_KEYS)
    if path.startswith(".gemini/agents/") and path.endswith(".md"):
        return "name" in markdown.page(project, path, frontmatter.CLAUDE).fields
    tool_folder = path.partition("/")[0]
    if project.snapshot.is_folder(f"{tool_folder}/{tool_folder}-plugin"):  # a plugin has a layout of its own
        return False
    # In a folder that two tools share through a link, each has its own file.
    twin = path[: -len(".md")] + ".toml" if path.endswith(".md") else path[: -len(".toml")] + ".md"
    return not (project.snapshot.is_file(twin) and _is_shared(project, path))


def _is_shared(project: Project, path: str) -> bool:
    real, inner = project.snapshot.real(path), path.partition("/")[2]
    return sum(project.snapshot.real(f".{name}/{inner}") == real for name in registry.NAMES) > 1


def _is_referred_to(project: Project, path: str) -> bool:
    """By a link from a place that is read, or by its path from the root, from the tool's folder or from its own."""
    real, tool_folder = project.snapshot.real(path), path.partition("/")[0] + "/"
    if any(link != path and _is_same_tool(link, tool_folder) for link in _links(project).get(real, ())):
        return True
    folder, _, name = path.rpartition("/")
    for source, written in _mentions(project).get(name, ()):
        is_near = source.startswith(tool_folder) and path in (tool_folder + written, f"{folder}/{written}")
        if source != path and (is_near or f"/{written}".endswith(f"/{path}")):
            return True
    return False


def _is_same_tool(link: str, tool_folder: str) -> bool:
    return link.startswith(tool_folder) or (tool_folder, link) == (".claude/", ".mcp.json")


@per_project
def _config_paths(project: Project) -> list[str]:
    return [*_CONFIG_FILES, *(path for folder in _CONFIG_FOLDERS for path in project.snapshot.below(folder))]


@per_project
def _links(project: Project) -> dict[str, list[str]]:
    links: dict[str, list[str]] = {}
    for path in _config_paths(project):
        if project.snapshot.mode(path) == LINK:
            links.setdefault(project.snapshot.real(path), []).append(path)
    return links


@per_project
def _mentions(project: Project) -> dict[str, set[tuple[str, str]]]:
    """By file name: each file that mentions one, and the path as it is written there."""
    mentions: dict[str, set[tuple[str, str]]] = {}
    for source in _config_paths(project):
        if source in _CONFIG_FILES or (source.endswith(_CONFIG_SUFFIXES) and "/skills/" not in source):
            for word in _PATH.findall(registry.glance(project, source)):
                written = word.rstrip(".").removeprefix("./")
                if written.endswith((".md", ".json", ".toml")):
                    mentions.setdefault(file_name(written), set()).add((source, written))
    return mentions


def _misplaced_file(project: Project, facts: Facts, path: str, home: str) -> Finding:
    if link := next(filter(project.snapshot.mode, ancestors(path)), None):
        message = f"{facts.title} never reads the files that this link leads to: it looks for {home}"
        remedy = "Give it files of its own; `driftgate port --all` writes them."
        return Finding(link, message, remedy, covers=(path,), subject=home)
    message = f"{facts.title} never reads this file: it looks for {home}"
    return Finding(path, message, _remedy(project, facts, path, home), name=stem(path), subject=facts.name)


def _remedy(project: Project, facts: Facts, path: str, home: str) -> str:
    if "*" not in home:
        return f"Move its content to {home}."
    inner, _, suffix = path.split("/", 2)[2].rpartition(".")
    name = file_name(inner)
    if home.endswith(".mdc"):
        return f"Rename it to {name}.mdc."
    kind = "agent" if "/agents/" in home else "command"
    place = home.replace("*", inner if "/commands/" in home else name)
    if project.snapshot.is_file(place):
        return f"Move what you need from it to {place}, which {facts.title} reads."
    if original := _originals(project, facts.name, kind).get(name):
        port = f"driftgate port {kind} {shell_word(original)} --to {facts.name} --write"
        return f"Run `{port}`; once it has written the new file, this file can go."
    return f"{'Move it to' if home.endswith(f'*.{suffix}') else 'Rewrite it as'} {place}."


@per_project
def _originals(project: Project, platform: str, kind: str) -> dict[str, str]:
    """The names of the other tools' subagents or commands, by the stem of their file."""
    read = registry.agents if kind == "agent" else registry.commands
    items = (item for other in registry.in_play(project) if other != platform for item in read(project, other))
    return {stem(item.path): item.name for item in items if item.is_loaded}


def _misplaced_key(project: Project, facts: Facts) -> Iterator[Finding]:
    place, key, home = _MISPLACED_KEYS[facts.name]
    for file in registry.config_files(project, facts.name, "hook"):
        if file.place.startswith(place) and file.settings.get(key):
            message = f"{facts.title} ignores `{key}` in this file"
            yield Finding(file.path, message, f"Move the servers to {home}.", file.line(key), subject=key)
