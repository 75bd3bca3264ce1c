"""Codex's MCP servers: `[mcp_servers.NAME]` in config.toml. An invalid one costs the file, which `settings` finds."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.formats.shapes import Fault
from driftgate.model.items import Server
from driftgate.model.problem import Problem
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools.codex import CONFIG
from driftgate.tools.reading import files, servers
from driftgate.tools.reading.servers import Entry

_VARIABLE = lazy_regex(r"\$\{[A-Za-z_][^{}]*\}|(?<![\w$])\$[A-Z][A-Z0-9_]*\b|\{env:\w+\}")
_INSTEAD = {
    "env": "Pass the variable by name in `env_vars`.",
    "http_headers": "Name the variable in `bearer_token_env_var` or `env_http_headers`.",
    **dict.fromkeys(("command", "args", "cwd"), "Write the value out, or start it with `sh -c` and `env_vars`."),
    "url": "Write the address out.",
}


def read(project: Project, tool: Tool) -> Iterator[Server]:
    if tool.root.kind == "plugin":
        yield from map(servers.unproven, servers.all_entries(project, tool))
    for entry in servers.entries(files.at(project, tool, CONFIG), "mcp_servers"):
        fields = entry.fields
        server = entry.server("stdio" if "command" in fields else "http", folder=fields.get("cwd", ""))
        passed = {name: f"${{{name}}}" for name in _passed_variables(entry)}
        server = server._replace(
            environment=passed | dict(server.environment),
            headers=_headers(entry),
            is_enabled=fields.get("enabled", True),
            problems=tuple(_unsupported_transport(entry)),
        )
        yield entry.ignoring(server, _ignored(entry, server))


def _passed_variables(entry: Entry) -> Iterator[str]:
    for item in entry.fields.get("env_vars", ()):
        if name := shapes.text(item) or shapes.text(shapes.table(item).get("name")):
            yield name


def _headers(entry: Entry) -> dict[str, str]:
    headers = shapes.text_table(entry.fields.get("http_headers"))
    headers |= {header: f"${{{name}}}" for header, name in entry.fields.get("env_http_headers", {}).items()}
    if token := entry.fields.get("bearer_token_env_var"):
        headers["Authorization"] = f"Bearer ${{{token}}}"
    return headers


def _unsupported_transport(entry: Entry) -> Iterator[Problem]:
    for key in ("type", "transport"):
        kind = shapes.text(entry.fields.get(key)).lower()
        if "url" in entry.fields and kind in ("sse", "ws", "websocket"):
            reason = f'ignores `{key} = "{kind}"` and speaks streamable HTTP to {quote(entry.name)}'
            fault = Fault(reason, f"Give the server's streamable HTTP address, and remove `{key}`.", (key,))
            yield entry.problem(fault, "wrong transport")._replace(label="UNSUPPORTED_TRANSPORT")


def _ignored(entry: Entry, server: Server) -> Iterator[Fault]:
    for keys, variable in entry.variables(_VARIABLE, *_INSTEAD):
        # A proxy such as mcp-remote expands, in its arguments, the variables that it is given.
        if keys[0] != "args" or variable.strip("${}") not in server.environment:
            yield Fault(f"passes {quote(variable)} on as it is written", _INSTEAD[str(keys[0])], keys)
    if entry.fields.get("headers"):
        yield Fault(
            "ignores `headers`", "Use `http_headers`, `env_http_headers` or `bearer_token_env_var`.", ("headers",)
        )
    if server.is_enabled:
        yield from entry.idle_switches("Replace it with `enabled = false`.", {"disabled": True})
