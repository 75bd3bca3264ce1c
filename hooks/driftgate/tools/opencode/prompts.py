"""What OpenCode's subagents and commands share: each is a Markdown file, or an entry in its settings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from driftgate.base.record import NamedTuple
from driftgate.formats import frontmatter, shapes
from driftgate.formats.frontmatter import Frontmatter
from driftgate.formats.shapes import Shape
from driftgate.model.problem import Problem
from driftgate.model.tool import Kind, Tool
from driftgate.project import Project
from driftgate.tools import loaded
from driftgate.tools.opencode.settings import INSERTED_FILE, inserted_path
from driftgate.tools.reading import markdown


class Declared(NamedTuple):
    name: str
    path: str
    description: str
    body: str
    line: int
    fields: dict[str, Any]


def declared(project: Project, tool: Tool, kind: Kind, *body_keys: str) -> Iterator[Declared]:
    """The next major version has the table's name in the plural."""
    for file in loaded.config_files(project, tool, kind):
        for table in (kind, f"{kind}s"):
            for name, value in shapes.table(file.settings, table).items():
                fields = shapes.table(value)
                body = next(filter(None, (shapes.text(fields.get(key)) for key in body_keys)), "")
                if inserted := INSERTED_FILE.fullmatch(body):
                    body = frontmatter.split(project.text(inserted_path(file, inserted[1]), file.path) or "").body
                description, line = shapes.text(fields.get("description")).strip(), file.line(table, name) or 1
                yield Declared(name, file.path, description, body, line, fields)


def unknown_model(page: Frontmatter) -> str:
    """Such as Claude Code's `sonnet`."""
    model = shapes.text(page.fields.get("model"))
    return "" if "/" in model else model


def fatal_values(page: Frontmatter, wanted: Mapping[str, Shape]) -> tuple[Problem, ...]:
    problems = (markdown.wrong_type(page, {key: shape}) for key, shape in wanted.items())
    return tuple(problem._replace(effect="fatal") for problem in problems if problem)
