"""OpenCode's instruction files: one for each folder, and those that `instructions` in its settings lists."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from driftgate.base.paths import is_outside
from driftgate.formats import shapes
from driftgate.model.tool import SHARED_FILE
from driftgate.project.documents import glance
from driftgate.tools.reading.instructions import Instructions, Listed, file_names

if TYPE_CHECKING:
    from driftgate.formats.markdown import Markdown


class Reader(Instructions):
    def names(self, folder: str) -> tuple[str, ...]:
        return (SHARED_FILE, "CLAUDE.md", "CONTEXT.md")

    def files_in(self, folder: str) -> tuple[str, ...]:
        return super().files_in(folder)[:1]

    def sent_text(self, markdown: Markdown, name: str) -> str:
        return markdown.text

    def listed(self) -> Iterator[Listed]:
        for place in self.tool.instructions.listing_files:
            if '"instructions"' in glance(self.project, self.tool.root.place(place)):
                from driftgate.tools.reading import files, listings

                file = files.at(self.project, self.tool, place)
                for index, written in enumerate(shapes.texts(file.settings.get("instructions"))):
                    for name in file_names([written]):
                        if not (is_outside(name) or ":" in name):  # an address, or `{env:NAME}`
                            yield listings.expand(self.project, file, ("instructions", index), name)
