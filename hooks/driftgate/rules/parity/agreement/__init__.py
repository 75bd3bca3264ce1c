"""Do the tools agree?"""

from __future__ import annotations

from driftgate import tools as registry
from driftgate.project import Project

RULES = {
    "skill-missing": "skills",
    "skill-gemini-only": "skills",
    "skill-drifted": "skills",
    "agent-missing": "agents",
    "agent-drifted": "agents",
    "hook-missing": "hooks",
    "hook-drifted": "hooks",
    "command-needs-skill": "commands",
    "command-missing": "commands",
    "command-drifted": "commands",
    "mcp-missing": "servers",
    "mcp-drifted": "servers",
    "mcp-auth-mismatch": "servers",
    "platform-only": "platform_only",
}


def applies(project: Project) -> bool:
    return len(registry.in_play(project, "skill")) > 1
