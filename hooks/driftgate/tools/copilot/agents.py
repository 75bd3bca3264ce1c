"""Copilot's subagents: `.github/agents/**/*.md`, and Claude Code's. VS Code loads much that the CLI drops."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from driftgate.base.wording import names
from driftgate.formats import shapes
from driftgate.formats.frontmatter import Frontmatter
from driftgate.formats.shapes import BOOLEAN, TEXT, TEXT_OR_TEXTS, TEXTS, Shape
from driftgate.model.items import Agent
from driftgate.model.problem import Problem
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import claude
from driftgate.tools.copilot import CLOUD, SETUP, TOOL, commands
from driftgate.tools.copilot.skills import DIALECT
from driftgate.tools.reading import agents, markdown

GROUPS = {
    "read": ("view",),
    "search": ("grep", "glob"),
    "edit": ("edit", "create"),
    "execute": ("bash",),
    "agent": ("task",),
    "web": ("web_fetch", "web_search"),
}
"""The names that every surface takes, with the actions that each gives."""
_ALIASES = {
    **{name.lower(): (own,) for name in claude.TOOL.actions if (own := TOOL.action_for(name))},
    **GROUPS,
    **dict.fromkeys(("editfiles", "createfile", "multiedit"), GROUPS["edit"]),
    **dict.fromkeys(("shell", "runcommands", "runinterminal", "terminalcommand", "terminal"), GROUPS["execute"]),
}
_LONGEST_PROMPT = 30_000


def _is_server(value: Any) -> bool:
    fields = shapes.table(value)
    return "tools" in fields and ("url" in fields or fields.keys() >= {"command", "args"})


_SHAPES = {
    **dict.fromkeys(("name", "description"), TEXT),
    **dict.fromkeys(("tools", "model"), TEXT_OR_TEXTS),
    **dict.fromkeys(("user-invocable", "disable-model-invocation", "infer"), BOOLEAN),
    "skills": TEXTS,
    "mcp-servers": Shape(
        "a mapping of servers, each with `tools` and either `url` or both `command` and `args`",
        lambda value: isinstance(value, dict) and all(map(_is_server, value.values())),
    ),
}


def read(project: Project, tool: Tool) -> Iterator[Agent]:
    launched = commands.launched_agents(project, tool)
    for agent, page in agents.in_markdown(project, tool, DIALECT, is_note=_is_note):
        is_for_the_editor = page.fields.get("target") == "vscode"
        agent = _with_actions(agent)._replace(is_compared=agent.path not in launched)
        if agent.is_loaded and not is_for_the_editor:
            agent = agents.judged(agent, (problem.doubted() for problem in _objections(page)))
        yield agents.noting(agent, *_foreign_actions(agent, page), *_too_long(project, agent))


def _is_note(path: str, page: Frontmatter) -> bool:
    return not (path.endswith(".agent.md") or agents.is_agent(path, page))


def _with_actions(agent: Agent) -> Agent:
    value = agent.fields.get("tools")
    written = [name.strip() for name in (value.split(",") if isinstance(value, str) else shapes.texts(value))]
    if value is None or "*" in written:
        return agent
    actions = tuple(dict.fromkeys(action for name in written if name for action in _actions(name)))
    return agent._replace(
        actions=actions, may_write="edit" in actions or "create" in actions, may_run="bash" in actions
    )


def _actions(name: str) -> tuple[str, ...]:
    """VS Code's `edit/editFiles` is one of a group."""
    group, _, member = name.lower().partition("/")
    if member and group in ("execute", "runcommands"):
        return _ALIASES.get(member, GROUPS["execute"] if member == "*" else ())
    return _ALIASES.get(group, (name,))


def _objections(page: Frontmatter) -> Iterator[Problem]:
    yield from agents.lost_frontmatter(page)
    if not page.problem and "description" not in page.fields:
        yield from agents.missing_keys(["description"])
    yield from filter(None, [markdown.wrong_type(page, _SHAPES)])


def _too_long(project: Project, agent: Agent) -> Iterator[Problem]:
    """Only where the project shows that it uses the cloud agent."""
    target = agent.fields.get("target")
    is_long = len(agent.body.strip()) > _LONGEST_PROMPT and target != "vscode" and not agent.is_borrowed
    if is_long and (target == "github-copilot" or project.snapshot.is_file(agent.tool.root.place(SETUP))):
        reason = f"takes at most {_LONGEST_PROMPT:,} characters as a subagent's instructions"
        remedy = "Move a part into a skill, or write `target: vscode`."
        yield Problem(reason, remedy, is_sure=False, effect="key ignored", surface=CLOUD)


def _foreign_actions(agent: Agent, page: Frontmatter) -> Iterator[Problem]:
    foreign = [name for name in agent.actions or () if name.startswith(claude.TOOL.servers.action_prefix)]
    if foreign and agent.is_loaded and not agent.is_borrowed:
        reason = f"gives this agent no tool for {names(foreign)}"
        yield Problem(
            reason,
            "Name an MCP tool as `SERVER/TOOL`.",
            page.lines.get("tools"),
            agents.INVALID_TOOL,
            effect="unknown action",
        )
