"""Files and keys that go to where their tool looks. One that needs another form is for `port`."""

from __future__ import annotations

import json
from typing import Any

from driftgate.base.errors import Unwritable
from driftgate.base.paths import extension, file_name, join, parent, stem
from driftgate.base.secrets import holds_secret
from driftgate.base.wording import quote
from driftgate.fixes import edits, hook_shapes
from driftgate.fixes.relocation import moves
from driftgate.formats import jsonc, shapes
from driftgate.formats.document import Keys
from driftgate.formats.editor import Editor
from driftgate.model.finding import Finding
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.repo.changeset import Changeset, Create, Delete, Edit
from driftgate.tools.writing.servers import server_writer

_SERVERS = "mcpServers"
_SERVER_TABLES = (_SERVERS, "mcp_servers", "servers")
_TABLES = ("hooks", _SERVERS)
_NOTES = ("$schema", "description", "version")


def file_ignored(project: Project, finding: Finding, tool: Tool | None, home: str, key: str = "") -> Changeset | None:
    path = finding.path
    if tool is None or (not key and path.lower() == home.lower()):
        return Changeset(f"Renamed it to {file_name(home)}.", moves(project, path, home), is_safe=False)
    if key in tool.hooks.events:
        new = edits.edited(project, path, lambda editor: hook_shapes.wrap_events(editor, tool))
        return Changeset(hook_shapes.EVENTS_WRAPPED, edits.rewritten(project, path, new), is_safe=False)
    if key:
        return _moved_servers(project, tool, path, key)
    if extension(path) == "json":
        return _merged(project, tool, path, project.snapshot.real(home)) if extension(home) == "json" else None
    ending = home.rpartition("*")[2]
    if "*" in home and "/" in ending:
        return None
    if not (extension(home) == extension(path) or (extension(path), extension(home)) == ("md", "mdc")):
        return None
    name = file_name(path) if path.endswith(ending) else stem(path) + ending
    folder = parent(path) if extension(home) == "mdc" else project.snapshot.real(parent(home))
    place = join(folder, name) if "*" in home else home
    return Changeset(f"Moved it to {place}.", moves(project, path, place), is_safe=False)


def _has_usual_servers(tool: Tool) -> bool:
    return tool.is_compared and server_writer(tool).table == _SERVERS


def _merged(project: Project, tool: Tool, path: str, home: str) -> Changeset | None:
    settings = shapes.table(jsonc.parse(edits.text(project, path), bom=True).value)
    tables = {key: value for key, value in settings.items() if key not in _NOTES}
    if not tables or not all(key in _TABLES and isinstance(value, dict) for key, value in tables.items()):
        return None
    if project.snapshot.is_link(path) or (_SERVERS in tables and not _has_usual_servers(tool)):
        return None
    if not project.snapshot.is_file(home) and tables == settings:
        return Changeset(f"Moved it to {home}.", moves(project, path, home), is_safe=False)
    moving = (*_added(project, home, tables, path), Delete(path, edits.content(project, path)))
    return Changeset(f"Moved its content to {home}.", moving, is_safe=False)


def _moved_servers(project: Project, tool: Tool, path: str, key: str) -> Changeset | None:
    if not (tool.is_compared or tool.root.kind == "plugin") or tool.root.inner(path) in tool.instructions.personal:
        return None
    if path in map(project.snapshot.real, tool.sources("mcp")) and key in _SERVER_TABLES:
        own = server_writer(tool).table if path.endswith(".toml") else _SERVERS
        new = "servers" if key == own else own
        if tool.is_compared and server_writer(tool).table not in _SERVER_TABLES:
            return None  # its entries have another form too
        text = edits.edited(project, path, lambda editor: editor.rename((key,), new))
        return Changeset(f"Renamed it to `{new}`.", edits.rewritten(project, path, text), is_safe=False)
    if not _has_usual_servers(tool):
        return None
    home = project.snapshot.real(tool.homes["mcp"])
    servers = shapes.table(jsonc.parse(edits.text(project, path), bom=True).value, key)
    if not servers:
        return None
    text = edits.edited(project, path, lambda editor: editor.remove((key,)))
    moving = (*_added(project, home, {_SERVERS: servers}, path), *edits.rewritten(project, path, text))
    return Changeset(f"Moved the servers to {home}.", moving, is_safe=False)


def _added(project: Project, home: str, tables: dict[str, Any], source: str) -> tuple[Edit, ...]:
    if holds_secret(json.dumps(tables), is_command=True):
        raise Unwritable(f"{source} holds a written-out credential, which is never copied")

    def add(editor: Editor) -> None:
        for table, entries in tables.items():
            for name, value in entries.items():
                _add(editor, (table, name), value)

    added = edits.rewritten(project, home, edits.edited(project, home, add))
    return tuple(edit._replace(copy_of=source) if isinstance(edit, Create) else edit for edit in added)


def _add(editor: Editor, keys: Keys, value: Any) -> None:
    there = editor.get(keys)
    if there is None:
        editor.assign(keys, value)
    elif isinstance(there, list) and isinstance(value, list):
        for item in (item for item in value if item not in there):
            editor.append(keys, item, must_be_last=True)
    elif there != value:
        raise Unwritable(f"{editor.path} has another {quote(str(keys[-1]))}")
