"""OpenCode's MCP servers: `mcp` in its settings. Most faults in one stop the program, which `settings` finds."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.formats.launchers import LAUNCHERS
from driftgate.formats.shapes import WHOLE, Fault
from driftgate.model.items import Server
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import loaded
from driftgate.tools.opencode import schema
from driftgate.tools.reading import servers
from driftgate.tools.reading.servers import Entry

_OWN_VARIABLE = lazy_regex(r"(?<!\$)\{env:(\w+)\}")
_OTHER_VARIABLE = lazy_regex(r"\$\{[A-Za-z_][^{}]*\}|(?<![\w$])\$[A-Z][A-Z0-9_]*\b")
_LONGEST_IN_SECONDS = 300
_DISCARDED = {"args": "Add the arguments to the list in `command`.", "env": "Rename it to `environment`."}


def read(project: Project, tool: Tool) -> Iterator[Server]:
    for file in loaded.config_files(project, tool, "mcp"):
        for keys, value in schema.server_places(file.settings).items():
            entry = Entry(file, keys, value)
            if entry.fields.keys() != {"enabled"}:  # which only switches a server from elsewhere
                yield _server(entry)


def _server(entry: Entry) -> Server:
    fields = entry.fields
    command, *arguments = [_neutral(word) for word in shapes.texts(fields.get("command"))] or [""]
    usual = Entry(
        entry.file, entry.keys, {**fields, "command": command, "args": arguments, "env": fields.get("environment")}
    )
    transport = "http-or-sse" if fields.get("type") == "remote" else "stdio"
    server = servers.respelled(usual.server(transport, folder=shapes.text(fields.get("cwd"))), _neutral)
    server = server._replace(
        fields=fields, is_enabled=fields.get("enabled", fields.get("disabled") is not True) is True
    )
    if not server.is_enabled:
        return server
    if fault := schema.server_fault(fields):
        return entry.skipped(server, fault)
    return entry.ignoring(server, _ignored(entry, usual, server))


def _neutral(text: str) -> str:
    return _OWN_VARIABLE.sub(r"${\1}", text)


def _ignored(entry: Entry, usual: Entry, server: Server) -> Iterator[Fault]:
    for key, remedy in _DISCARDED.items():
        if entry.fields.get(key):
            yield Fault(f"ignores `{key}`", remedy, (key,))
    program, *rest = server.command.split() or [""]
    if rest and (program in LAUNCHERS or program == "docker"):
        reason = f"looks for one program named {quote(server.command)}"
        yield Fault(reason, "Make each word an item of the list in `command`.", ("command",))
    if WHOLE.holds(timeout := entry.fields.get("timeout", 0)) and timeout <= _LONGEST_IN_SECONDS:
        reason = f"counts `timeout` in milliseconds, and gives up after {timeout} ms"
        yield Fault(reason, f"Replace {timeout} with {timeout * 1000}.", ("timeout",))
    for keys, variable in entry.variables(_OTHER_VARIABLE, "command", "environment", "url", "headers"):
        # A shell or a proxy fills in, by itself, the variables that it is given.
        if keys[0] != "command" or not (usual.has_shell or variable.strip("${}") in server.environment):
            yield Fault(
                f"does not expand {quote(variable)}",
                "Replace it with `{env:NAME}`, or a path from the project's root.",
                keys,
            )
