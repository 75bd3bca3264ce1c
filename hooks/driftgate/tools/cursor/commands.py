"""Cursor's commands: `.cursor/commands/**/*.md`."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.formats import frontmatter
from driftgate.model.items import Command
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools.reading import markdown


def read(project: Project, tool: Tool) -> Iterator[Command]:
    for home, path, page in markdown.pages(project, tool, "command", frontmatter.LOOSE):
        if not markdown.is_readme(path):  # no key is known to have an effect, so none can be lost
            yield markdown.command(project, tool, home, path, page)._replace(problems=())
