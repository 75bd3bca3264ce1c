"""Files that a tool drops whole."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate import tools as registry
from driftgate.analysis.loading.selection import is_touched, judged, reported
from driftgate.base.errors import NotApplicable
from driftgate.model.finding import FAIL, Finding
from driftgate.project import Project
from driftgate.rules.rule import rule


@rule(FAIL)
def config_unreadable(project: Project) -> Iterator[Finding]:
    """A settings, hooks, MCP or command file has syntax or a shape for which its tool drops the whole file.

    Everything else in the file goes with it, and most tools say little or nothing. Each file is read with its own
    tool's leniency: Gemini CLI takes comments in JSON, and Claude Code a byte order mark. A `.mcp.json` in a form that
    only Copilot reads is a WARN where there is no other sign of Claude Code.

    Example: a trailing comma in `.claude/settings.json`, or `$schema` in `.codex/hooks.json`.

    Remedy: correct the file at the line given.
    """
    if not judged(project):
        raise NotApplicable
    for platform in judged(project):
        facts = registry.facts(platform)
        if is_touched(project, *facts.sources("hook"), *facts.sources("mcp")):
            yield from reported("config-unreadable", registry.config_files(project, platform))
        if facts.home("command") and is_touched(project, *facts.sources("command")):
            yield from reported("config-unreadable", registry.commands(project, platform))
