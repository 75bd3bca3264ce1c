"""The tools that read instruction files, and which of them a project uses."""

from __future__ import annotations

from driftgate.analysis.instructions.sources import sources
from driftgate.project import Project, per_project

TITLES = {
    "claude": "Claude Code",
    "codex": "Codex",
    "gemini": "Gemini CLI",
    "cursor": "Cursor",
    "copilot": "Copilot",
    "cline": "Cline",
    "windsurf": "Windsurf",
}


@per_project
def tools_in_use(project: Project) -> tuple[str, ...]:
    """Those in play, and those with a context file of their own. AGENTS.md is nobody's own."""
    from driftgate.tools import in_play

    used = {*in_play(project), *(source.tool for source in sources(project))}
    return tuple(tool for tool in TITLES if tool in used)
