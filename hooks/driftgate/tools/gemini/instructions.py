"""Gemini CLI's instruction files and their `@imports`."""

from __future__ import annotations

from collections.abc import Iterable
from functools import cached_property
from typing import TYPE_CHECKING

from driftgate.base.pattern import lazy_regex
from driftgate.formats import shapes
from driftgate.tools.gemini import SETTINGS
from driftgate.tools.reading.instructions import Absence, Instructions, Mention, file_names

if TYPE_CHECKING:
    from driftgate.formats.markdown import Markdown
    from driftgate.formats.regions import Regions

_IMPORT = lazy_regex(r"@(?<![^ \t\n\r]@)([A-Za-z./][^ \t\n\r]*)")


class Reader(Instructions):
    def names(self, folder: str) -> tuple[str, ...]:
        return self._names

    @cached_property
    def _names(self) -> tuple[str, ...]:
        """`context.fileName` adds to GEMINI.md."""
        names = shapes.table(self.setting("fileName"), "context").get("fileName")
        return tuple(dict.fromkeys([*file_names([names] if isinstance(names, str) else names), "GEMINI.md"]))

    def has_readable_settings(self) -> bool:
        return not self.project.snapshot.is_file(SETTINGS) or self.setting("") is not None

    def absence(self, folder: str) -> Absence:
        remedy = f'Set `"context": {{"fileName": ["AGENTS.md"]}}` in {SETTINGS}.'
        return Absence("it reads only GEMINI.md unless told otherwise", remedy, SETTINGS, ("context", "fileName"))

    def sent_text(self, markdown: Markdown, name: str) -> str:
        return markdown.text

    def mentions(self, content: str) -> Iterable[Mention]:
        return (Mention(match.start(), match[1]) for match in _IMPORT.finditer(content))

    def imports_at(self, regions: Regions, offset: int) -> bool:
        return not regions.is_in_backticks(offset)
