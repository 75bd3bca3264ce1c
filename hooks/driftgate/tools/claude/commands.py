"""Claude Code's commands: `.claude/commands/**/*.md`, which it handles as skills."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.formats import frontmatter
from driftgate.model.items import Command
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools.reading import markdown


def read(project: Project, tool: Tool) -> Iterator[Command]:
    folder = tool.homes["command"]
    for path in project.snapshot.walk(folder):
        if path.endswith(".md") and not path.lower().endswith("/readme.md"):
            name = path[len(folder) + 1 : -len(".md")].removesuffix("/SKILL").replace("/", ":")
            yield _command(project, tool, path, name)


def _command(project: Project, tool: Tool, path: str, name: str) -> Command:
    page, real = markdown.page(project, path, frontmatter.FORGIVING), project.snapshot.real(path)
    description, is_loaded = (page.text("description") or "").strip(), page is not markdown.UNREAD
    problems = (markdown.lost_frontmatter(page.problem),) if page.problem else ()
    return Command(tool, name, real, description, page.body, page.body_line, page.fields, is_loaded, problems)
