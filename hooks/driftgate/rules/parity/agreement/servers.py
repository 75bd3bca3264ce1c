"""MCP servers that one tool lacks, or reaches in another way."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.parity.row import place_of
from driftgate.analysis.parity.servers import sign_in
from driftgate.model.finding import INFO, WARN, Finding
from driftgate.model.items import Server
from driftgate.project import Project
from driftgate.rules.parity.agreement.findings import about, compared, described, drifted, missing, titles
from driftgate.rules.rule import rule


@rule(WARN, regresses=True)
def mcp_missing(project: Project) -> Iterator[Finding]:
    """An MCP server is not defined for a tool in play that could use it.

    Neither Codex nor Gemini CLI reads `.mcp.json`. A server that is switched off is not compared.

    Example: `.mcp.json` has the server `stock`, and `.codex/config.toml` has no `[mcp_servers.stock]`.

    Remedy: `driftgate port mcp stock --write`, or an `[[allow]]` entry if the difference is deliberate.
    """
    return missing(project, "mcp")


@rule(WARN, regresses=True)
def mcp_drifted(project: Project) -> Iterator[Finding]:
    """Two definitions of a server differ in name, transport, command, arguments, URL or the variables they pass.

    Paths, timeouts, the values of variables and each tool's way to pass one are no difference.

    Example: the URL of `stock` was changed in `.mcp.json` and not in `.gemini/settings.json`.

    Remedy: `driftgate port mcp stock --from claude --write`.
    """
    return drifted(project, "mcp")


@rule(INFO)
def mcp_auth_mismatch(project: Project) -> Iterator[Finding]:
    """The tools sign in to one server in different ways.

    Each may work, but a teammate who changes tools needs another credential.

    Example: Codex sends `bearer_token_env_var`, and Claude Code has no header and so signs in with OAuth.

    Remedy: use one way in all tools, or say in the README which credential each needs.
    """
    for row in compared(project, "mcp"):
        ways = {item.platform: sign_in(item) for item in row.items if isinstance(item, Server) and item.url}
        if len(set(ways.values())) > 1:
            each = "; ".join(f"{titles([tool])} uses {way}" for tool, way in ways.items())
            message = f"the tools sign in to {described(row)} differently: {each}"
            remedy = "Use one way in all of them, or document what each needs."
            yield about(row, place_of(row.items[0]), message, remedy)._replace(label="AUTH_MISMATCH")
