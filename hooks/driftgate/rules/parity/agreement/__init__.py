"""Do the tools agree?"""

from __future__ import annotations

from driftgate.analysis.loading.roots import workspaces
from driftgate.project import Project
from driftgate.tools import loaded

RULES = {
    "skill-missing": "missing",
    "skill-gemini-only": "missing",
    "skill-drifted": "drifted",
    "agent-missing": "missing",
    "agent-drifted": "drifted",
    "hook-missing": "missing",
    "hook-drifted": "drifted",
    "command-needs-skill": "missing",
    "command-missing": "missing",
    "command-drifted": "drifted",
    "mcp-missing": "missing",
    "mcp-drifted": "drifted",
    "mcp-auth-mismatch": "notes",
    "platform-only": "notes",
}


def applies(project: Project) -> bool:
    return any(len(loaded.in_play(project, root, "skill")) > 1 for root in workspaces(project))
