"""Claude Code's MCP servers: `.mcp.json`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.formats.shapes import NUMBER, TEXT, TEXT_TABLE, TEXTS, Fault
from driftgate.model.items import Server
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import loaded
from driftgate.tools.claude import SETTINGS, settings
from driftgate.tools.reading import files, servers
from driftgate.tools.reading.servers import EXPANDED, Entry

_TRANSPORTS = {"stdio": "stdio", "http": "http", "streamable-http": "http", "sse": "sse", "ws": "ws"}
_LOCAL = {"command": TEXT, "args": TEXTS, "env": TEXT_TABLE, "timeout": NUMBER}
_REMOTE = {"url": TEXT, "headers": TEXT_TABLE, "timeout": NUMBER}
_RESERVED = ("workspace", "computer-use")
_SAID_TO_BE_RESERVED = ("claude-in-chrome", "Claude Preview", "Claude Browser")
_BARE_VARIABLE = lazy_regex(r"(?<![\w$])\$[A-Z][A-Z0-9_]*\b")
_UNSET_ROOT = lazy_regex(r"\$\{CLAUDE_PROJECT_DIR\}")
_NOT_IN_A_TOOL_NAME = lazy_regex(r"[^A-Za-z0-9_-]")


def read(project: Project, tool: Tool) -> Iterator[Server]:
    disabled = {
        name
        for path in SETTINGS
        for name in shapes.texts(files.at(project, tool, path).settings.get("disabledMcpjsonServers"))
    }
    for entry in servers.all_entries(project, tool):
        server = entry.server(_TRANSPORTS.get(shapes.text(entry.fields.get("type")), "stdio"))
        if fault := _fault(entry):
            is_doubtful = settings.is_for_another_tool(project, tool) or entry.name in _SAID_TO_BE_RESERVED
            yield entry.skipped(server, fault, is_sure=not is_doubtful)
        else:
            yield entry.ignoring(server._replace(is_enabled=entry.name not in disabled), _ignored(entry))


def _fault(entry: Entry) -> Fault | None:
    fields = entry.fields
    kind = fields.get("type", "stdio")
    if shapes.text(kind) not in _TRANSPORTS:
        return Fault(f"it knows no `type` {quote(str(kind))}", "Use `stdio`, `http`, `sse` or `ws`.", ("type",))
    if kind != "stdio" and "url" not in fields:
        return Fault(f"it has the type `{kind}` and no `url`", "Give its address as `url`.")
    if kind == "stdio" and not fields.get("command"):
        if "url" in fields:
            return Fault("it has a `url` without a remote `type`", 'Add `"type": "http"`, or `"sse"`.', ("url",))
        if "httpUrl" in fields:
            return Fault(
                "`httpUrl` is Gemini CLI's key", 'Replace it with `url`, and add `"type": "http"`.', ("httpUrl",)
            )
        return servers.NOTHING_TO_START
    if entry.name in (*_RESERVED, *_SAID_TO_BE_RESERVED):
        return Fault("its name is reserved", "Rename it.")
    return shapes.wrong_type(fields, _LOCAL if kind == "stdio" else _REMOTE)


def _ignored(entry: Entry) -> Iterator[Fault]:
    yield from entry.editor_variables()
    for keys, variable in entry.variables(_BARE_VARIABLE, *EXPANDED):
        yield Fault(f"does not expand {quote(variable)}", f"Replace it with {quote(f'${{{variable[1:]}}}')}.", keys)
    for keys, variable in entry.variables(_UNSET_ROOT, *EXPANDED):
        if not entry.is_plugins(variable):
            yield Fault(f"has no value for `{variable}`", "Replace it with `${CLAUDE_PROJECT_DIR:-.}`.", keys)
    in_plugin = entry.file.tool.root.kind == "plugin"
    remedy = "Remove the server." if in_plugin else f"List it in `disabledMcpjsonServers` in {SETTINGS[0]}."
    yield from entry.idle_switches(remedy, {"disabled": True, "enabled": False})
    if entry.fields.get("cwd", ".") not in (".", "./") and not in_plugin:
        yield Fault("ignores `cwd`", "Remove it, and give paths from the project's root.", ("cwd",))


def misnamed(project: Project, tool: Tool, actions: Iterable[str]) -> Iterator[tuple[Server, str, str]]:
    """The plugin's own servers that these names mean and miss, each with how they start and how they should."""
    from driftgate.tools.reading.plugin_places import plugin_name

    prefix = tool.servers.action_prefix
    asked = {name.split("__")[1] for name in actions if name.startswith(prefix)}
    plugin = plugin_name(project, tool, tool.root) if asked and tool.root.kind == "plugin" else None
    for server in loaded.servers(project, tool) if plugin else ():
        short, full = (_NOT_IN_A_TOOL_NAME.sub("_", name) for name in (server.name, f"plugin_{plugin}_{server.name}"))
        if server.is_loaded and short in asked and full not in asked:
            yield server, prefix + short, prefix + full
