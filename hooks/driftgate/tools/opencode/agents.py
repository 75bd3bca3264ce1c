"""OpenCode's subagents: `.opencode/agent[s]/**/*.md`, and `agent` in its settings."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from driftgate.base.wording import names, quote, words
from driftgate.formats import shapes
from driftgate.formats.frontmatter import Frontmatter
from driftgate.model.items import Agent
from driftgate.model.problem import Problem
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools.opencode import TOOL, prompts, schema
from driftgate.tools.opencode.skills import DIALECT
from driftgate.tools.reading import agents, markdown

_BUILT_IN = words("build plan general explore title summary compaction")
_LIMITS_ELSEWHERE = ("permissions", "allowed-tools", "disallowedTools")


def read(project: Project, tool: Tool) -> Iterator[Agent]:
    named = set()
    for agent, page in agents.in_markdown(project, tool, DIALECT, is_note=_is_note):
        named.add(agent.name)
        fatal = prompts.fatal_values(page, schema.AGENT)
        if fatal or page.fields.get("disable") is not True:
            yield agents.judged(agent, fatal) if fatal else agents.noting(_limited(agent), *_losses(page))
    for name, path, description, body, line, fields in prompts.declared(project, tool, "agent", "prompt", "system"):
        if name not in named and fields.get("disable") is not True:
            yield _limited(Agent(tool, name, path, description, body, line, None, True, True, (), fields, True))


def _is_note(path: str, page: Frontmatter) -> bool:
    """It makes an agent of every file, but nobody means a README as one."""
    return markdown.is_readme(path) and not page.fields


def permissions(fields: Mapping[str, Any]) -> dict[str, Any]:
    """With the older `tools`, which is no allow-list: what it does not name stays on."""
    switches = shapes.table(fields, "tools").items()
    older = {"edit" if name in ("write", "patch") else name: "allow" if is_on else "deny" for name, is_on in switches}
    newer = fields.get("permission")
    return older | ({"*": newer} if isinstance(newer, str) else shapes.table(newer))


def _limited(agent: Agent) -> Agent:
    rules = permissions(agent.fields)

    def is_denied(name: str) -> bool:
        """The last rule that matches decides."""
        rule = next((rule for key, rule in reversed(rules.items()) if key in (name, "*")), None)
        return bool(
            rule == "deny" or (isinstance(rule, dict) and "*" in rule and all(one == "deny" for one in rule.values()))
        )

    denied = tuple(filter(is_denied, TOOL.actions))
    agent = agent._replace(may_write="edit" not in denied, may_run="bash" not in denied, denied=denied)
    if is_denied("*_*"):  # every server's actions
        own = (name for name in (*TOOL.actions, *(key for key in rules if "_" in key)) if not is_denied(name))
        agent = agent._replace(actions=tuple(own), denied=())
    is_subagent = agent.fields.get("mode") != "primary" and agent.name not in _BUILT_IN and agent.body.strip()
    return agent._replace(is_compared=bool(is_subagent))


def _losses(page: Frontmatter) -> Iterator[Problem]:
    def ignored(key: str, reason: str, remedy: str) -> Problem:
        return Problem(reason, remedy, page.lines.get(key), agents.IGNORED_FRONTMATTER, effect="key ignored", part=key)

    if page.problem:
        yield markdown.lost_frontmatter(page.problem)._replace(part="its frontmatter, which becomes part of the prompt")
    if key := next(
        (
            key
            for key in _LIMITS_ELSEWHERE
            if key in page.fields and not isinstance(page.fields.get("permissions"), list)
        ),
        None,
    ):
        yield ignored(
            key,
            f"ignores `{key}` in a subagent, so its limits are not in force",
            "Replace it with `permission`, a mapping from tools to `allow`, `ask` or `deny`.",
        )
    switches = shapes.table(page.fields, "tools").items()
    if capitals := [
        name
        for name, is_on in switches
        if not is_on and name != name.lower() and name.lower() in (*TOOL.actions, "write")
    ]:
        yield ignored("tools", f"has no tool {names(capitals)}, so that stays on", "Write the name in small letters.")
    if model := prompts.unknown_model(page):
        reason = f"finds no model {quote(model)}, and fails when this agent is used"
        yield ignored("model", reason, "Use the form `provider/model`, or remove `model` to use the caller's.")
