"""Where a bundle may write, and which tool each such place belongs to."""

from __future__ import annotations

from driftgate.base.record import NamedTuple
from driftgate.project.settings import Dropins

SKILL_FOLDERS = tuple(f".{owner}/skills/" for owner in ("claude", "agents", "codex", "gemini", "cursor", "github"))

# Instructions only: settings, hooks and servers would let a dependency run code.
_INSTRUCTION_FOLDERS = frozenset({"skills", "rules", "agents", "commands"})
_INSTRUCTION_SUFFIXES = (".md", ".mdc")


class Tool(NamedTuple):
    name: str
    places: tuple[str, ...]
    """The files and folders that are the tool's. A project that has one of them uses the tool."""

    def is_managed(self, settings: Dropins) -> bool:
        return {"claude": settings.claude, "cursor": settings.cursor}.get(self.name, True)


_COPILOT = ("copilot-instructions.md", "instructions", "prompts", "agents", "skills")
_TOOLS = (
    Tool("claude", (".claude",)),
    Tool("claude", ("CLAUDE.md", ".claude")),
    Tool("cursor", (".cursorrules", ".cursor")),
    Tool("codex", (".codex",)),
    Tool("codex", (".agents", ".codex")),
    Tool("codex", ("AGENTS.md", ".codex")),
    Tool("gemini", (".gemini",)),
    Tool("gemini", ("GEMINI.md", ".gemini")),
    Tool("copilot", tuple(f".github/{name}" for name in _COPILOT)),
    Tool("cline", (".clinerules", ".cline")),
    Tool("windsurf", (".windsurfrules", ".windsurf", ".devin")),
)


def tool_of(dest: str) -> Tool | None:
    """The tool that reads instructions at this normalised path, if any does."""
    _, *inner = dest.split("/")
    is_instruction = (
        dest.endswith(_INSTRUCTION_SUFFIXES)
        or (not inner and dest.endswith("rules"))
        or (len(inner) > 1 and inner[0] in _INSTRUCTION_FOLDERS)
    )
    owners = (tool for tool in _TOOLS for place in tool.places if f"{dest}/".startswith(f"{place}/"))
    return next(owners, None) if is_instruction and ".git" not in dest.lower().split("/") else None
