"""Copilot's commands: VS Code's `.github/prompts/**/*.prompt.md`, and `.claude/commands/*.md` in the CLI."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.paths import stem
from driftgate.formats import frontmatter, shapes
from driftgate.model.items import Command
from driftgate.model.problem import Problem
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.tools.copilot import VS_CODE, skills
from driftgate.tools.reading import agents, markdown


def read(project: Project, tool: Tool) -> Iterator[Command]:
    yield from _prompts(project, tool)
    for home in tool.borrowed["command"]:
        paths = (f"{home}/{name}" for name in project.snapshot.children(home) if name.endswith(".md"))
        for path in (path for path in paths if project.snapshot.is_file(path) and not markdown.is_readme(path)):
            page = markdown.page(project, path, skills.DIALECT)
            command = markdown.command(project, tool, home, path, page)
            problem = next(agents.lost_frontmatter(page), None) or skills.objection(page, stem(path))
            yield command._replace(is_loaded=False, problems=(problem.doubted(),)) if problem else command


def launched_agents(project: Project, tool: Tool) -> set[str]:
    return {command.path for command in _prompts(project, tool)}


@per_project
def _prompts(project: Project, tool: Tool) -> list[Command]:
    """A prompt file that only starts the subagent of its name has that one's text."""
    found = []
    for home in tool.other_homes.get("command", ()):
        for path in (path for path in project.snapshot.walk(home) if path.endswith(".prompt.md")):
            page, name = markdown.page(project, path, frontmatter.LOOSE), stem(stem(path))
            agent = f"{tool.homes['agent']}/{name}.agent.md"
            if (
                shapes.text(page.fields.get("agent")) == name
                and not page.body.strip()
                and project.snapshot.is_file(agent)
            ):
                path, page = agent, markdown.page(project, agent, frontmatter.LOOSE)
            problems = () if path == agent else tuple(_lost_frontmatter(project, path))
            found.append(markdown.command(project, tool, home, path, page)._replace(name=name, problems=problems))
    return found


def _lost_frontmatter(project: Project, path: str) -> Iterator[Problem]:
    """VS Code takes much that is not YAML, but nothing that is left open."""
    error = markdown.page(project, path, frontmatter.LOOSE).problem
    strict = markdown.page(project, path, frontmatter.STRICT).problem
    if error := error or (strict if strict and strict.reason.endswith("is not closed") else None):
        yield markdown.lost_frontmatter(error)._replace(surface=VS_CODE)
