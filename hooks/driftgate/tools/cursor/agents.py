"""Cursor's subagents: `.cursor/agents/**/*.md`, and Claude Code's. Every key is optional."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.formats import frontmatter
from driftgate.formats.frontmatter import Frontmatter
from driftgate.model.items import Agent
from driftgate.model.problem import Problem
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools.reading import agents, markdown

_WRITING = ("edit", "write", "bash", "shell", "*")


def read(project: Project, tool: Tool) -> Iterator[Agent]:
    for agent, page in agents.in_markdown(project, tool, frontmatter.LOOSE):
        is_read_only = page.fields.get("readonly") is True
        agent = agent._replace(
            may_write=not is_read_only, may_run=None, denied=("Write", "Delete", "Shell") * is_read_only
        )
        yield agent if agent.is_borrowed else agents.noting(agent, *_problems(page))


def _problems(page: Frontmatter) -> Iterator[Problem]:
    if page.problem:
        yield markdown.lost_frontmatter(page.problem)
    # Beside `readonly`, or with a way to write, a copied list misleads nobody.
    asked = str(page.fields.get("tools") or "*").lower()
    if page.fields.get("readonly") is not True and not any(name in asked for name in _WRITING):
        reason = "is not known to read `tools` in a subagent, so this one may write files"
        line = page.lines.get("tools")
        problem = Problem(reason, "Add `readonly: true`.", line, agents.IGNORED_FRONTMATTER, False, "key ignored")
        yield problem._replace(may_be_meant=True)
