"""MCP servers that a tool skips, cannot start, or starts otherwise than their author meant."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.loading.borrowed import dropped_items, sparing
from driftgate.analysis.loading.selection import touched
from driftgate.base.wording import quote
from driftgate.model.finding import FAIL, WARN, Finding
from driftgate.model.items import Server, having_effect
from driftgate.model.problem import Effect
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools import loaded


def _servers(project: Project) -> Iterator[Server]:
    return (server for tool in touched(project, "mcp") for server in loaded.servers(project, tool))


def _reported(project: Project, effect: Effect, wording: str) -> Iterator[Finding]:
    for server in (*_servers(project), *dropped_items(project, "mcp")):
        for problem in having_effect(server, effect):
            speaker = problem.speaker(server.tool)
            message = wording.format(tool=speaker, server=quote(server.name), reason=problem.reason)
            finding = problem.finding(server.path, message, f"{server.tool.name} {problem.part}".strip(), server.name)
            yield sparing(project, server, finding._replace(evidence=(server,)))


@rule(FAIL)
def mcp_invalid(project: Project) -> Iterator[Finding]:
    """The tool skips this MCP server.

    It has no `command` or `url`, a value of the wrong type, or, for Claude Code, a `url` without a `type`. Codex drops
    its whole config for such a server, which is `config-unreadable`. It is a WARN where the tool may still take the
    entry.

    Example: `{"url": "https://example.com/mcp"}` in `.mcp.json`.

    Remedy: add or correct the key that the finding names.
    """
    return _reported(project, "dropped", "{tool} skips the server {server}: {reason}")


@rule(FAIL)
def mcp_unsupported_transport(project: Project) -> Iterator[Finding]:
    """A Codex server asks for SSE, which Codex does not speak.

    Codex ignores the request and speaks streamable HTTP to the address, which an SSE endpoint does not answer.

    Example: `type = "sse"` under `[mcp_servers.feed]`.

    Remedy: give the server's streamable HTTP address, or start it through a proxy that speaks SSE.
    """
    return _reported(project, "wrong transport", "{tool} {reason}")


@rule(WARN)
def mcp_setting_ignored(project: Project) -> Iterator[Finding]:
    """An MCP server has a setting or a variable that its tool does not act on.

    Codex expands no variables and ignores `headers`. Claude Code expands `${NAME}` but not `$NAME` or `${env:NAME}`.
    Only Codex has an off switch in the server's own entry, and it is `enabled = false`.

    Example: `env = { TOKEN = "${TOKEN}" }` for Codex, where the server gets those very characters.

    Remedy: use the tool's own way, which the finding gives.
    """
    return _reported(project, "key ignored", "in the server {server}, {tool} {reason}")
