"""Claude Code's commands: `.claude/commands/**/*.md`, which it handles as skills."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.formats import frontmatter
from driftgate.model.finding import WARN, Finding
from driftgate.model.items import Command, Defect
from driftgate.project import Project
from driftgate.tools.claude import FACTS
from driftgate.tools.reading import markdown


def read(project: Project) -> Iterator[Command]:
    folder = FACTS.homes["command"]
    for path in project.snapshot.walk(folder):
        if path.endswith(".md") and not path.lower().endswith("/readme.md"):
            name = path[len(folder) + 1 : -len(".md")].removesuffix("/SKILL").replace("/", ":")
            yield _command(project, path, name)


def _command(project: Project, path: str, name: str) -> Command:
    page, real = markdown.page(project, path, frontmatter.CLAUDE), project.snapshot.real(path)
    description = (page.text("description") or "").strip()
    is_loaded = page is not markdown.UNREAD
    command = Command(FACTS.name, name, real, description, page.body, page.body_line, page.fields, is_loaded)
    if page.problem is None:
        return command
    message = f"{FACTS.title} loads this command without its frontmatter: {page.problem.reason}"
    finding = Finding(real, message, markdown.FRONTMATTER_REMEDY, page.problem.line, level=WARN, name=name)
    return command._replace(defects=(Defect("skill-not-loaded", finding),))
