"""Files that a tool drops whole."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.loading.selection import is_touched, judged, touched_commands
from driftgate.base.errors import NotApplicable
from driftgate.model.finding import FAIL, Finding
from driftgate.model.items import having_effect
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools import loaded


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
    for tool in judged(project):
        for file in loaded.config_files(project, tool) if is_touched(project, *tool.sources("hook", "mcp")) else ():
            for problem in file.problems:
                message = f"{tool.title} drops this file, and {file.form.holds} in it: {problem.reason}"
                yield problem.finding(file.path, message, tool.name)
        for command in touched_commands(project, tool):
            for problem in having_effect(command, "dropped"):
                yield problem.finding(
                    command.path, f"{tool.title} drops this command: {problem.reason}", "", command.name
                )
