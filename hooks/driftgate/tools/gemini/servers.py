"""Gemini CLI's MCP servers: `mcpServers` in its settings."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import words
from driftgate.formats import shapes
from driftgate.formats.shapes import LIST, TEXT, TEXT_TABLE, Fault
from driftgate.model.items import Server
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools.reading import files, servers
from driftgate.tools.reading.servers import Entry

BLOCKED_VARIABLES = words("""
    NODE_OPTIONS NODE_CLI_FLAGS _FORCE_NODE_OPTIONS NODE_PATH ELECTRON_RUN_AS_NODE PYTHONPATH PYTHONSTARTUP RUBYOPT
    RUBYLIB PERL5OPT PERL5LIB PERL5DB LD_PRELOAD LD_AUDIT LD_DEBUG LD_PROFILE LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES
    DYLD_FORCE_FLAT_NAMESPACE DYLD_LIBRARY_PATH DYLD_FRAMEWORK_PATH DYLD_FALLBACK_LIBRARY_PATH
    DYLD_FALLBACK_FRAMEWORK_PATH BASH_ENV ENV JAVA_TOOL_OPTIONS _JAVA_OPTIONS CLASSPATH DOTNET_STARTUP_HOOKS
    CORECLR_PROFILER_PATH CORECLR_ENABLE_PROFILING
""")
"""Gemini CLI removes these from a server's `env`."""
_HOOKS_VARIABLE = lazy_regex(r"\$(?:(?:CLAUDE|GEMINI)_PROJECT_DIR\b|\{(?:CLAUDE|GEMINI)_PROJECT_DIR\})")
_STRINGS = TEXT_TABLE._replace(holds=lambda value: not isinstance(value, dict) or TEXT_TABLE.holds(value))
_LOCAL = {"command": TEXT, "env": _STRINGS, "args": LIST._replace(holds=lambda value: not TEXT.holds(value))}
_EXPANDED = ("command", "args", "env", "cwd", "url", "httpUrl", "headers")


def read(project: Project, tool: Tool) -> Iterator[Server]:
    file = files.only(project, tool, "mcp")
    switches = shapes.table(file.settings, "mcp")
    allowed, excluded = (set(shapes.texts(switches.get(key))) for key in ("allowed", "excluded"))
    for entry in servers.entries(file, "mcpServers"):
        is_enabled = entry.name not in excluded and (not allowed or entry.name in allowed)
        server = _server(entry)._replace(is_enabled=is_enabled)
        fault = _fault(entry, server)
        yield entry.skipped(server, fault) if fault else entry.ignoring(server, _ignored(entry, server))


def _server(entry: Entry) -> Server:
    server = entry.server(_transport(entry), folder=shapes.text(entry.fields.get("cwd")), bare=True)
    return servers.respelled(
        server._replace(url=shapes.text(entry.fields.get("httpUrl")) or server.url), servers.braced
    )


def _transport(entry: Entry) -> str:
    if entry.fields.get("httpUrl"):
        return "http"
    if entry.fields.get("url"):
        kind = shapes.text(entry.fields.get("type"))
        return kind if kind in ("http", "sse") else "http-or-sse"
    return "stdio"


def _fault(entry: Entry, server: Server) -> Fault | None:
    used = _LOCAL if server.transport == "stdio" else {"headers": _STRINGS}
    if fault := shapes.wrong_type(entry.fields, used, nullable=True):
        return fault
    return None if server.command or server.url or "tcp" in entry.fields else servers.NOTHING_TO_START


def _ignored(entry: Entry, server: Server) -> Iterator[Fault]:
    yield from entry.editor_variables("cwd", "httpUrl")
    for keys, variable in entry.variables(_HOOKS_VARIABLE, *_EXPANDED):
        yield Fault(
            f"has no value for `{variable}`, which is set for hooks alone",
            "Give the path from the project's root.",
            keys,
        )
    if server.is_enabled:
        yield from entry.idle_switches("List it in `mcp.excluded`.", {"disabled": True, "enabled": False})
    for name in server.environment:
        if name.upper() in BLOCKED_VARIABLES:
            yield Fault(f"removes `{name}` from `env`", "Set it in a script that starts the server.", ("env", name))
