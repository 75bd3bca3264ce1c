"""OpenCode's commands: `.opencode/command[s]/**/*.md`, and `command` in its settings."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.wording import quote
from driftgate.formats.frontmatter import Frontmatter
from driftgate.model.items import Command
from driftgate.model.problem import Problem
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools.opencode import prompts, schema
from driftgate.tools.opencode.skills import DIALECT
from driftgate.tools.reading import markdown


def read(project: Project, tool: Tool) -> Iterator[Command]:
    for home, path, page in markdown.pages(project, tool, "command", DIALECT):
        command = markdown.command(project, tool, home, path, page)
        if fatal := prompts.fatal_values(page, schema.COMMAND):
            yield command._replace(is_loaded=False, problems=fatal[:1])
        elif not path.lower().endswith("/readme.md"):
            yield command._replace(problems=(*command.problems, *_model_problem(page)))
    for name, path, description, body, line, fields in prompts.declared(project, tool, "command", "template"):
        yield Command(tool, name.replace("/", ":"), path, description, body, line, fields, is_loaded=True)


def _model_problem(page: Frontmatter) -> Iterator[Problem]:
    if model := prompts.unknown_model(page):
        reason, remedy = f"{quote(model)} names no provider", "Use the form `provider/model`, or remove `model`."
        yield Problem(reason, remedy, page.lines.get("model"), None, False, "loaded without", "a model to run it")
