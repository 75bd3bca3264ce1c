"""Claude Code's commands: `.claude/commands/**/*.md`, which it handles as skills."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.formats import frontmatter
from driftgate.model.items import Command
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools.reading import markdown


def read(project: Project, tool: Tool) -> Iterator[Command]:
    for home, path, page in markdown.pages(project, tool, "command", frontmatter.FORGIVING):
        if not path.lower().endswith("/readme.md"):
            command = markdown.command(project, tool, home, path, page)
            yield command._replace(name=command.name.removesuffix(":SKILL"))
