"""The actions that a subagent may use, in another tool's names. Whatever it gains or loses is said."""

from __future__ import annotations

from driftgate.base.errors import Unwritable
from driftgate.base.wording import names
from driftgate.model.items import Agent
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import loaded
from driftgate.tools.writing import Noted
from driftgate.tools.writing.agents import agent_writer


def translate(project: Project, agent: Agent, target: Tool) -> Noted[list[str] | None]:
    """Gives the target's names, or None for every action."""
    denied = agent.denied
    if agent.is_meant_read_only:
        yield "WIDER: it is meant to be read-only, and that setting does not carry over"
    if agent.actions is None and not denied:
        return None
    if not target.agents.limits_actions:
        limit = (
            f"is limited to {names(agent.actions)}" if agent.actions else f"may not use {names(denied) or 'any tool'}"
        )
        yield f"WIDER: it {limit}, but {target.title} cannot restrict a subagent and gives it every tool"
        return None
    writer = agent_writer(target)
    everything = (meaning for meanings in target.actions.values() for meaning in meanings)
    asked = [name for name in agent.actions or (everything if agent.actions is None else ()) if name not in denied]
    found = {name: _own_name(project, name.partition("(")[0], agent.tool, target) for name in asked}
    if scoped := [name for name in (*found, *denied) if "(" in name and found.get(name, name)]:
        yield f"WIDER: {target.title} has no limits such as {names(scoped)}, so it gets the whole tool"
    if lost := [name for name, theirs in found.items() if theirs is None]:
        yield f"it runs without {names(lost)}, which {target.title} lacks"
    tools = list(dict.fromkeys(filter(None, found.values())))
    denies_servers = any(name.startswith(agent.tool.servers.action_prefix) for name in denied)
    if denies_servers and (agent.actions is None or any(name.endswith("_*") for name in tools)):
        yield "single MCP tools cannot be denied, so it gets only those that it lists by name"
        tools = [name for name in tools if not name.endswith("_*")]
    elif agent.actions is None:
        tools += filter(None, [writer.server_action("*", "*")])
    if not tools and (asked or not writer.takes_no_actions):
        raise Unwritable(f"{target.title} has none of the tools that it is limited to")
    return tools


def beyond(agent: Agent, source: Tool) -> list[str]:
    """The agent's built-in actions that the source tool has no name for, and so says nothing about."""
    own, theirs = agent.tool.actions, source
    return [name for name in agent.actions or () if name in own and not any(map(theirs.action_for, own[name]))]


def _own_name(project: Project, name: str, source: Tool, target: Tool) -> str | None:
    prefix, separator = source.servers.action_prefix, source.servers.action_separator
    if not name.startswith(prefix):
        return target.action_for(next(iter(source.actions.get(name, ())), source.similar_actions.get(name, name)))
    rest = name.removeprefix(prefix)
    # A server's own name may hold the separator.
    known = (server.name for server in loaded.servers(project, source) if rest.startswith(server.name + separator))
    server = max(known, key=len, default=rest.partition(separator)[0])
    return agent_writer(target).server_action(server, rest[len(server + separator) :] or "*")
