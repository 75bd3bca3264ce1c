"""Antigravity's instruction files."""

from __future__ import annotations

from driftgate.model.tool import SHARED_FILE, SHARED_FOLDER
from driftgate.tools.reading.instructions import Instructions

_NAMES = (SHARED_FILE, "GEMINI.md")


class Reader(Instructions):
    def names(self, folder: str) -> tuple[str, ...]:
        return (*_NAMES, *(f"{SHARED_FOLDER}/{name}" for name in _NAMES))

    def is_rule(self, inner: str) -> bool:
        """It enters a subfolder only where a `rules.json` says so."""
        return "/" not in inner and inner.lower() != "readme.md"
