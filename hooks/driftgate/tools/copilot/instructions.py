"""Copilot CLI's instruction files. It reads those of the other tools too, and follows Claude Code's imports."""

from __future__ import annotations

from collections.abc import Iterable

from driftgate.tools.claude.instructions import mentions
from driftgate.tools.copilot import BRIDGE
from driftgate.tools.reading.instructions import Instructions, Mention

_EXPANDED = (BRIDGE, "AGENTS.md", "CLAUDE.md")


class Reader(Instructions):
    def names(self, folder: str) -> tuple[str, ...]:
        return (*_EXPANDED, "GEMINI.md")

    def expands(self, name: str) -> bool:
        return name in _EXPANDED

    def mentions(self, content: str) -> Iterable[Mention]:
        return mentions(content)
