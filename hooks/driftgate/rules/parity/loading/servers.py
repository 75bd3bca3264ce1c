"""MCP servers that a tool skips, cannot start, or starts otherwise than their author meant."""

from __future__ import annotations

import os
from collections.abc import Iterator

from driftgate import tools as registry
from driftgate.analysis.loading.selection import holders, reported, touched
from driftgate.base.wording import listed, quote
from driftgate.model.finding import FAIL, WARN, Finding
from driftgate.model.items import Server
from driftgate.project import Project
from driftgate.rules.parity.loading import scripts
from driftgate.rules.rule import rule


def _servers(project: Project, *, or_scripts: bool = False) -> Iterator[Server]:
    for platform in touched(project, "mcp", or_scripts=or_scripts):
        yield from registry.servers(project, platform)


@rule(FAIL)
def mcp_invalid(project: Project) -> Iterator[Finding]:
    """The tool skips this MCP server.

    It has no `command` or `url`, a value of the wrong type, or, for Claude Code, a `url` without a `type`. Codex drops
    its whole config for such a server, which is `config-unreadable`.

    Example: `{"url": "https://example.com/mcp"}` in `.mcp.json`.

    Remedy: add or correct the key that the finding names.
    """
    return reported("mcp-invalid", _servers(project))


@rule(FAIL)
def mcp_unsupported_transport(project: Project) -> Iterator[Finding]:
    """A Codex server asks for SSE, which Codex does not speak.

    Codex ignores the request and speaks streamable HTTP to the address, which an SSE endpoint does not answer.

    Example: `type = "sse"` under `[mcp_servers.feed]`.

    Remedy: give the server's streamable HTTP address, or start it through a proxy that speaks SSE.
    """
    return reported("mcp-unsupported-transport", _servers(project))


@rule(FAIL)
def mcp_command_missing(project: Project) -> Iterator[Finding]:
    """An MCP server's relative command or script is not in the repository.

    A path that git ignores, such as a build's output, is left alone, and so is a server that is switched off. Under
    `--home`, a command that is not on `PATH` is a WARN.

    Example: `"command": "node", "args": ["./tools/server.js"]` after the script was moved.

    Remedy: add the script, or correct the path.
    """
    for server in _servers(project, or_scripts=True):
        yield from scripts.missing(project, server)
    if project.options.home:
        for platform in holders(project, "mcp"):
            yield from map(_not_installed, filter(_is_not_installed, registry.servers(project, platform)))


def _is_not_installed(server: Server) -> bool:
    from shutil import which

    command = server.command
    is_judged = server.is_loaded and server.is_enabled and server.transport == "stdio" and "$" not in command
    is_searched = os.path.isabs(command) or ("/" not in command and "PATH" not in server.environment)
    return is_judged and is_searched and ("\0" in command or which(command) is None)


def _not_installed(server: Server) -> Finding:
    title = registry.facts(server.platform).title
    message = f"{title} cannot start the server {quote(server.name)} here: {quote(server.command)} is not on PATH"
    finding = Finding(server.path, message, "Install it, or correct the command.", server.line, name=server.name)
    return finding._replace(level=WARN, always_in_scope=True, subject=f"{server.platform} PATH")


@rule(WARN)
def mcp_setting_ignored(project: Project) -> Iterator[Finding]:
    """An MCP server has a setting or a variable that its tool does not act on.

    Codex expands no variables and ignores `headers`. Claude Code expands `${NAME}` but not `$NAME` or `${env:NAME}`.
    Only Codex has an off switch in the server's own entry, and it is `enabled = false`.

    Example: `env = { TOKEN = "${TOKEN}" }` for Codex, where the server gets those very characters.

    Remedy: use the tool's own way, which the finding gives.
    """
    return reported("mcp-setting-ignored", _servers(project))


@rule(WARN)
def mcp_literal_secret(project: Project) -> Iterator[Finding]:
    """A credential is written out in an MCP server's environment, headers, arguments or address.

    Whoever can read the repository or its history has it. Variables, paths and placeholders are left alone, and the
    finding never repeats the value.

    Example: `"Authorization": "Bearer 3f9c..."` in `.mcp.json`.

    Remedy: revoke the credential, and pass the new one in an environment variable.
    """
    for server in _servers(project):
        from driftgate.tools.reading.secrets import literal_secrets

        if places := literal_secrets(server):
            how = "`env_vars` or `bearer_token_env_var`" if server.platform == "codex" else "a variable"
            yield Finding(
                server.path,
                f"the server {quote(server.name)} has a credential written out in {listed(places[:5])}",
                f"Revoke it, and pass the new one through {how}.",
                server.line,
                name=server.name,
                subject=server.platform,
            )
