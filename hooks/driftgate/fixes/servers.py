"""MCP servers that are written as for another tool, or with a value of the wrong type."""

from __future__ import annotations

import json
import shlex
from collections.abc import Iterator
from contextlib import suppress

from driftgate.fixes import edits
from driftgate.formats import shapes
from driftgate.formats.document import Keys
from driftgate.formats.editor import Editor
from driftgate.model.finding import Finding
from driftgate.model.items import Server
from driftgate.project import Project
from driftgate.repo.changeset import Changeset

_TYPES = {"local": "stdio", "remote": "http", "streamableHttp": "http", "streamable_http": "http"}


def mcp_invalid(project: Project, finding: Finding, server: Server) -> Changeset | None:
    if server.is_borrowed:
        return None  # as it is, it serves its own tool
    titles: list[str] = []

    def mend(editor: Editor) -> None:
        titles.extend((*_addressed(editor, server), *with_texts(editor, server.keys)))

    text = edits.edited(project, server.path, mend)
    return Changeset(" ".join(titles), edits.rewritten(project, server.path, text), is_safe=False)


def _addressed(editor: Editor, server: Server) -> Iterator[str]:
    fields, keys = server.fields, server.keys
    kind = _TYPES.get(shapes.text(fields.get("type")))
    if not (server.command or server.url or fields.get("url")) and shapes.text(fields.get("httpUrl")):
        editor.rename((*keys, "httpUrl"), "url")
        kind = "http"
        yield "Renamed `httpUrl` to `url`."
    elif not (server.command or fields.get("type")) and (url := shapes.text(fields.get("url"))):
        kind = "sse" if url.rstrip("/").endswith("/sse") else "http"
    if kind:
        editor.assign((*keys, "type"), kind)
        yield f"Gave it the type `{kind}`."


def with_texts(editor: Editor, keys: Keys) -> Iterator[str]:
    """Gives the entry at these keys strings where it has numbers or switches, and a list for a line of arguments."""
    if isinstance(line := editor.get((*keys, "args")), str):
        with suppress(ValueError):
            editor.assign((*keys, "args"), shlex.split(line, posix="\\" not in line))
            yield "Made `args` a list."
    for key in ("args", "env", "headers"):
        values = editor.get((*keys, key))
        items = enumerate(values) if isinstance(values, list) else shapes.table(values).items()
        if plain := [(name, value) for name, value in items if isinstance(value, int)]:
            for name, value in plain:
                editor.assign((*keys, key, name), json.dumps(value))
            yield f"Put the values of `{key}` in quotes."
