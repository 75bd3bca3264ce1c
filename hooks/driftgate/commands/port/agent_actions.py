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
    denied, writer = agent.denied, agent_writer(target)
    if agent.is_meant_read_only:
        yield "WIDER: it is meant to be read-only, and that setting does not carry over"
    if agent.actions is None and not denied:
        return None
    if not target.agents.limits_actions:
        limit = (
            f"is limited to {names(agent.actions)}" if agent.actions else f"may not use {names(denied) or 'any tool'}"
        )
        is_read_only = any(writer.actions_field(None, agent, None).values())
        fate = (
            "can only make a subagent read-only"
            if is_read_only
            else "cannot restrict a subagent and gives it every tool"
        )
        yield f"WIDER: it {limit}, but {target.title} {fate}"
        return None
    if agent.actions is None:
        barred = {meaning for name in denied for meaning in agent.tool.actions.get(name, (name,))}
        asked = [meaning for meanings in target.actions.values() for meaning in meanings if meaning not in barred]
        found = {meaning: [target.action_for(meaning) or ""] for meaning in asked}
    else:
        asked = [name for name in agent.actions if name not in denied]
        found = {name: _own_names(project, name.partition("(")[0], agent.tool, target) for name in asked}
    if scoped := [name for name in (*found, *denied) if "(" in name and found.get(name) != []]:
        yield f"WIDER: {target.title} has no limits such as {names(scoped)}, so it gets the whole tool"
    if lost := [name for name, theirs in found.items() if not theirs]:
        yield f"it runs without {names(lost)}, which {target.title} lacks"
    tools = list(dict.fromkeys(name for theirs in found.values() for name in theirs))
    denies_servers = any(_is_a_servers(name, agent.tool) for name in denied)
    if denies_servers and (agent.actions is None or any(name.endswith("*") for name in tools)):
        yield "single MCP tools cannot be denied, so it gets only those that it lists by name"
        tools = [name for name in tools if not name.endswith("*")]
    elif agent.actions is None:
        tools += filter(None, [every_server := writer.server_action("*", "*")])
        if not (every_server or writer.denying_key):
            yield f"{target.title} takes only a list of the tools that it may use, so it gets no MCP server's"
    if not tools and (asked or not writer.takes_no_actions):
        raise Unwritable(f"{target.title} has none of the tools that it is limited to")
    return tools


def beyond(agent: Agent, source: Tool) -> list[str]:
    """The agent's built-in actions that the source tool has no name for, and so says nothing about."""
    own, theirs = agent.tool.actions, source
    return [name for name in agent.actions or () if name in own and not any(map(theirs.action_for, own[name]))]


def _is_a_servers(name: str, tool: Tool) -> bool:
    return name.startswith(tool.servers.action_prefix) and name not in tool.actions


def _own_names(project: Project, name: str, source: Tool, target: Tool) -> list[str]:
    if not _is_a_servers(name, source):
        meanings = source.actions.get(name) or (source.similar_actions.get(name, name),)
        return list(filter(None, map(target.action_for, meanings)))
    prefix, separator = source.servers.action_prefix, source.agents.action_separator or source.servers.action_separator
    rest, servers = (
        name.removeprefix(prefix),
        (*loaded.servers(project, source), *loaded.borrowed(project, source, "mcp")),
    )
    # A server's own name may hold the separator. Without a prefix, only that name shows that it is a server's.
    known = (server.name for server in servers if rest.startswith(server.name + separator))
    server = max(known, key=len, default=prefix and rest.partition(separator)[0])
    own = server and agent_writer(target).server_action(server, rest[len(server + separator) :] or "*")
    return [own] if own else []
