"""Copilot's MCP servers: `.mcp.json`, else `.github/mcp.json`, in the CLI; `.vscode/mcp.json` in VS Code."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.formats.shapes import NUMBER, TEXT, TEXT_TABLE, TEXTS, Fault
from driftgate.model.finding import Span
from driftgate.model.items import Server
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import claude
from driftgate.tools.copilot import EDITOR_MCP_FILE, MCP_FILE
from driftgate.tools.reading import files, servers
from driftgate.tools.reading.files import ConfigFile
from driftgate.tools.reading.servers import Entry

_TRANSPORTS = {"local": "stdio", "stdio": "stdio", "http": "http", "streamable-http": "http", "sse": "sse"}
_LOCAL = {"command": TEXT, "args": TEXTS, "env": TEXT_TABLE, "cwd": TEXT, "tools": TEXTS, "timeout": NUMBER}
_REMOTE = {"url": TEXT, "headers": TEXT_TABLE, "tools": TEXTS, "timeout": NUMBER}
_INPUT = lazy_regex(r"\$\{input:([^{}]+)\}")
_DEFAULTED = lazy_regex(r"\$\{\w+:-")


def read(project: Project, tool: Tool) -> Iterator[Server]:
    if tool.root.kind == "plugin":
        yield from map(servers.unproven, servers.all_entries(project, tool))
    shared, own = (files.at(project, tool, place) for place in (claude.MCP_FILE, MCP_FILE))
    borrowed = [_server(entry) for entry in _entries(shared) if entry.fields.get("type") != "ws"]
    for entry in _entries(own):
        is_lost = shared.document is not None and all(server.name != entry.name for server in borrowed)
        yield _hidden(entry, shared) if is_lost and shared.path != own.path else _server(entry)
    for entry in servers.entries(files.at(project, tool, EDITOR_MCP_FILE), "servers"):
        yield entry.ignoring(servers.in_an_editor(entry), _unknown_inputs(entry))
    yield from borrowed


def _entries(file: ConfigFile) -> Iterator[Entry]:
    return servers.entries(file, "mcpServers") if "mcpServers" in file.settings else servers.flat_entries(file)


def _unknown_inputs(entry: Entry) -> Iterator[Fault]:
    inputs = entry.file.settings.get("inputs")
    known = {shapes.text(shapes.table(one).get("id")) for one in (inputs if isinstance(inputs, list) else ())}
    for keys, text in entry.values(*servers.EXPANDED):
        if name := next((name for name in _INPUT.findall(text) if name not in known), None):
            yield Fault(
                f"finds no input {quote(name)} in this file", "Declare it under `inputs`, or correct its id.", keys
            )


def _hidden(entry: Entry, shared: ConfigFile) -> Server:
    """People also keep this file as a record of what the cloud agent's settings hold."""
    fault = Fault(f"it reads only {shared.place} where that exists", f"Move the server to {shared.place}.")
    server = entry.skipped(_server(entry), fault, is_sure=False)
    return server._replace(problems=(server.problems[0]._replace(related=(Span(shared.path),)),), runs=())


def _server(entry: Entry) -> Server:
    fields = entry.fields
    kind = fields.get("type", "http" if "url" in fields and "command" not in fields else "stdio")
    server = entry.server(_TRANSPORTS.get(shapes.text(kind), "stdio"), folder=shapes.text(fields.get("cwd")), bare=True)
    server = servers.respelled(server, servers.braced)._replace(is_enabled=fields.get("disabled") is not True)
    if not server.is_enabled:
        return server
    if fault := _fault(entry, kind, server):
        return entry.skipped(server, fault, is_sure=fault.is_sure and not server.is_borrowed)
    return server if server.is_borrowed else entry.ignoring(server, _ignored(entry))


def _fault(entry: Entry, kind: object, server: Server) -> Fault | None:
    if shapes.text(kind) not in _TRANSPORTS:
        return Fault(f"it knows no `type` {quote(str(kind))}", "Use `stdio`, `http` or `sse`.", ("type",))
    if server.transport == "stdio":
        return shapes.wrong_type(entry.fields, _LOCAL) if "command" in entry.fields else servers.NOTHING_TO_START
    if fault := shapes.wrong_type(entry.fields, _REMOTE):
        return fault
    if _DEFAULTED.match(server.url):
        reason = "it takes no default for a variable at the start of `url`"
        return Fault(reason, "Write the start of the address out.", ("url",), is_sure=False)
    if ":" not in server.url and "$" not in server.url:
        return Fault("it has no `url` that starts with `http`", "Give its whole address as `url`.", ("url",))
    return None


def _ignored(entry: Entry) -> Iterator[Fault]:
    yield from entry.editor_variables()
    yield from entry.idle_switches('Replace it with `"disabled": true`.', {"enabled": False})
