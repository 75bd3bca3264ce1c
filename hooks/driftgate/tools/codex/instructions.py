"""Codex's instruction files: one for each folder, within a limit on their size."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from driftgate.base.paths import ancestors
from driftgate.model.tool import SHARED_FILE
from driftgate.tools.reading.instructions import Instructions, file_names

if TYPE_CHECKING:
    from driftgate.formats.markdown import Markdown

DEFAULT_CAP = 32768
_UNREADABLE = object()


class Reader(Instructions):
    def names(self, folder: str) -> tuple[str, ...]:
        fallbacks = file_names(self._nearest(folder, "project_doc_fallback_filenames"))
        return (self.tool.instructions.override, SHARED_FILE, *fallbacks)

    def files_in(self, folder: str) -> tuple[str, ...]:
        return super().files_in(folder)[:1]

    def sent_text(self, markdown: Markdown, name: str) -> str:
        return markdown.text.encode()[: self.byte_cap("")].decode(errors="ignore")

    def byte_cap(self, folder: str) -> int | None:
        cap = self._nearest(folder, self.tool.instructions.cap_key)
        if cap is None:
            return DEFAULT_CAP
        return cap if isinstance(cap, int) and cap >= 0 else None

    def _nearest(self, folder: str, key: str) -> Any:
        """Config files stack from the top down, so the nearest wins."""
        for owner in (folder, *ancestors(folder)):
            config = self.setting(key, owner)
            if config is None or key in config:
                return _UNREADABLE if config is None else config[key]
        return None
