"""The tools that a subagent may use, in another tool's names. Whatever it gains or loses is said."""

from __future__ import annotations

from collections.abc import Generator

from driftgate import tools as registry
from driftgate.base.wording import names
from driftgate.commands.port import Unportable
from driftgate.model.items import Agent
from driftgate.project import Project
from driftgate.tools.claude.agents import listed_names

_SAME_WORK = {"MultiEdit": "Edit", "read_many_files": "Read"}


def translate(project: Project, agent: Agent, target: str) -> Generator[str, None, list[str] | None]:
    """Gives the target's `tools`, or None for every tool."""
    denied = listed_names(agent.fields.get("disallowedTools"))
    if agent.fields.get("sandbox_mode") == "read-only" or agent.fields.get("permissionMode") == "plan":
        yield "WIDER: it is meant to be read-only, and that setting does not carry over"
    if agent.tools is None and not denied:
        return None
    if target == "codex":
        limit = f"is limited to {names(agent.tools)}" if agent.tools else f"may not use {names(denied) or 'any tool'}"
        yield f"WIDER: it {limit}, but Codex cannot restrict a subagent and gives it every tool"
        return None
    own = registry.facts(target)
    everything = (meaning for meanings in own.tools.values() for meaning in meanings)
    asked = [name for name in agent.tools or (everything if agent.tools is None else ()) if name not in denied]
    found = {name: _own_name(project, name.partition("(")[0], agent.platform, target) for name in asked}
    if scoped := [name for name in (*found, *denied) if "(" in name and found.get(name, name)]:
        yield f"WIDER: {own.title} has no limits such as {names(scoped)}, so it gets the whole tool"
    if lost := [name for name, theirs in found.items() if theirs is None]:
        yield f"it runs without {names(lost)}, which {own.title} lacks"
    tools = list(dict.fromkeys(filter(None, found.values())))
    denies_servers = any(name.startswith("mcp__") for name in denied)
    if denies_servers and (agent.tools is None or any(name.endswith("_*") for name in tools)):
        yield "single MCP tools cannot be denied, so it gets only those that it lists by name"
        tools = [name for name in tools if not name.endswith("_*")]
    elif agent.tools is None:
        tools.append("mcp_*")
    if not tools and (asked or target == "claude"):
        raise Unportable(f"{own.title} has none of the tools that it is limited to")
    return tools


def beyond(agent: Agent, source: str) -> list[str]:
    """The agent's built-in tools that the source tool has no name for, and so says nothing about."""
    own, theirs = registry.facts(agent.platform).tools, registry.facts(source)
    return [name for name in agent.tools or () if name in own and not any(map(theirs.tool_for, own[name]))]


def _own_name(project: Project, name: str, source: str, target: str) -> str | None:
    if name.startswith("mcp__"):
        server, _, tool = name.removeprefix("mcp__").partition("__")
        if server == "*":
            return "mcp_*"
        # Gemini CLI ends a server's name at its first `_`, and knows no pattern but a whole `*`.
        is_whole = tool in ("", "*")
        return None if ("_" in server if is_whole else "*" in tool) else f"mcp_{server}_{tool or '*'}"
    if name.startswith("mcp_"):
        rest = name.removeprefix("mcp_")
        known = (server.name for server in registry.servers(project, source) if rest.startswith(f"{server.name}_"))
        server = max(known, key=len, default=rest.partition("_")[0])
        tool = rest[len(server) + 1 :]
        return None if not tool else f"mcp__{server}" if tool == "*" else f"mcp__{server}__{tool}"
    meanings = registry.facts(source).tools.get(name) or (_SAME_WORK.get(name, name),)
    return registry.facts(target).tool_for(meanings[0])
