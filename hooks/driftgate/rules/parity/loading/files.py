"""Files that a tool drops whole."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.loading.borrowed import dropped_files, dropped_items, sparing
from driftgate.analysis.loading.selection import as_shared, is_touched, judged, touched_commands
from driftgate.base.errors import NotApplicable
from driftgate.model.finding import FAIL, Finding
from driftgate.model.items import having_effect
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools import loaded


@rule(FAIL)
def config_unreadable(project: Project) -> Iterator[Finding]:
    """A settings, hooks, MCP or command file has syntax or a shape for which its tool drops the whole file.

    Everything else in the file goes with it, and most tools say little or nothing. Each file is read with its own
    tool's leniency: Gemini CLI takes comments in JSON, and Claude Code a byte order mark. A `.mcp.json` in a form that
    only Copilot reads is a WARN where there is no other sign of Claude Code. So is a file that one of Copilot's
    surfaces may still read, and one that a tool drops from another tool's folder. OpenCode does not start at all.

    Example: a trailing comma in `.claude/settings.json`, or `$schema` in `.codex/hooks.json`.

    Remedy: correct the file at the line given.
    """
    if not judged(project):
        raise NotApplicable
    own = (
        file for tool in judged(project) if _is_at_stake(project, tool) for file in loaded.config_files(project, tool)
    )
    for file in (*own, *dropped_files(project)):
        fate = (
            "does not start with this file" if file.form.is_fatal else f"drops this file, and {file.form.holds} in it"
        )
        for problem in (
            one for one in file.problems if one.is_sure or not _is_for_another(project, file.tool, file.place)
        ):
            message = f"{problem.speaker(file.tool)} {fate}: {problem.reason}"
            finding = as_shared(project, file.tool, file.path, problem).finding(file.path, message, file.tool.name)
            yield sparing(project, file, finding._replace(evidence=(file,)))
    commands = (command for tool in judged(project) for command in touched_commands(project, tool))
    for command in (*commands, *dropped_items(project, "command")):
        for problem in having_effect(command, "dropped", "fatal"):
            fate = "does not start with this command" if problem.effect == "fatal" else "drops this command"
            message = f"{command.tool.speaker} {fate}: {problem.reason}"
            yield sparing(project, command, problem.finding(command.path, message, "", command.name))


def _is_for_another(project: Project, tool: Tool, place: str) -> bool:
    """Whether the file is there for a tool that reads it too."""
    readers = (other for other in loaded.in_play(project, tool.root) if other.borrows(place))
    return not loaded.is_configured(project, tool) and any(readers)


def _is_at_stake(project: Project, tool: Tool) -> bool:
    names_files = project.change.removed and any("templates" in form.leniency for form in tool.files)
    return bool(names_files) or is_touched(project, *(form.path.removesuffix("/*.json") for form in tool.files))
