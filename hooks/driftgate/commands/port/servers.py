"""MCP servers. A credential that is written out becomes a variable, or stops the port."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from driftgate.analysis.loading.secrets import literal_secrets
from driftgate.analysis.parity.meaning import slug
from driftgate.base.errors import Unwritable
from driftgate.base.pattern import lazy_regex
from driftgate.base.secrets import SCHEME, may_be_secret
from driftgate.base.wording import quote
from driftgate.commands.port import refuse_secrets
from driftgate.commands.port.draft import Draft
from driftgate.commands.port.server_variables import inherited
from driftgate.commands.port.settings import editing
from driftgate.formats import shapes
from driftgate.model.items import Server
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import ANY_ROOT_VARIABLE, loaded
from driftgate.tools.reading.servers import EDITOR_VARIABLE, respelled
from driftgate.tools.writing import Noted, lost_keys
from driftgate.tools.writing.servers import VARIABLE, server_writer

_ROOT = lazy_regex(rf"\$\{{(?:{ANY_ROOT_VARIABLE})(?::-\.?)?\}}")


def add(project: Project, draft: Draft, sources: Sequence[Server], target: Tool) -> Iterator[str]:
    source, writer = sources[0], server_writer(target)
    name = source.name if writer.names.fullmatch(source.name) else slug(source.name)
    if name != source.name:
        yield f"it is named {quote(name)} there"
    home = writer.home(project, target)
    fields = yield from _entry((yield from _portable(source, target)), target, home)
    fields |= yield from _settings(source, target)
    with editing(draft, home) as editor:
        # Where the servers stand elsewhere in the file, a new table beside them could hide them.
        known = (*loaded.servers(project, target), *loaded.borrowed(project, target, "mcp"))
        table = next((one.keys[:-1] for one in known if one.path == project.snapshot.real(home)), (writer.table,))
        if editor.get((*table, name)) is not None:
            raise Unwritable(f"{editor.path} has another server of that name")
        editor.assign((*table, name), fields)
    if source.transport == "stdio":
        yield from writer.losses(source, inherited(project, source))
    if target.borrows(home):
        yield f"it goes into {home}, as {target.speaker} reads no other file beside that one"


def replace(project: Project, draft: Draft, sources: Sequence[Server], copies: Sequence[Server]) -> Iterator[str]:
    source, copy, writer = sources[0], copies[0], server_writer(copies[0].tool)
    if slug(source.name) != slug(copy.name):
        raise Unwritable(f"it is named {quote(copy.name)} there, and permissions may rely on that; rename it by hand")
    stays_remote = "stdio" not in (source.transport, copy.transport)
    # How a tool signs in, and the values that it passes, are its own.
    added = {name: value for name, value in source.environment.items() if name not in copy.environment}
    bare = source._replace(environment=added, headers={} if stays_remote else source.headers)
    server = yield from _portable(bare, copy.tool)
    environment = {name: {**copy.environment, **server.environment}[name] for name in source.environment}
    server = server._replace(environment=environment)
    fields = yield from _entry(server, copy.tool, copy.path, copy if stays_remote else None)
    for name, value in shapes.text_table(copy.fields.get(writer.environment_key)).items():
        if name in fields.get(writer.environment_key, ()):
            fields[writer.environment_key][name] = value
    if source.transport == copy.transport == "stdio":
        replaced = writer.local_keys
    else:
        replaced = writer.address_keys if stays_remote else writer.keys
    place = next(file.place for file in loaded.config_files(project, copy.tool, "mcp") if file.path == copy.path)
    with editing(draft, place, [copy.keys]) as editor:
        editor.assign(copy.keys, {key: value for key, value in copy.fields.items() if key not in replaced} | fields)


def _entry(server: Server, target: Tool, path: str, copy: Server | None = None) -> Noted[dict[str, Any]]:
    if spelling := server_writer(target).spelling(path):
        for name, default in (found for value in server.values for found in VARIABLE.findall(value)):
            if default not in ("", ":-"):
                yield f"{quote(name)} has no default there"
        server = respelled(server, spelling.of)
    fields = yield from server_writer(target).entry(server, copy)
    return {key: value for key, value in fields.items() if value}


def _portable(source: Server, target: Tool) -> Noted[Server]:
    """The server without what only its own tool understands, and without credentials."""
    transport = source.transport
    if transport == "http-or-sse":
        transport = "sse" if source.url.rstrip("/").endswith("/sse") else "http"
        yield f"it uses {transport.upper()} alone, where {source.tool.title} tries HTTP and then SSE"
    if transport not in target.servers.transports or not (source.command or source.url):
        raise Unwritable(f"{target.title} lacks its transport")
    server_writer(target).check(source)
    if places := literal_secrets(source._replace(environment={}, headers={}, fields={})):
        raise Unwritable(f"{places[0]} holds a written-out credential, which is never copied; take it from a variable")
    refuse_secrets(" ".join((source.command, *source.arguments)), "its command", is_command=True)
    refuse_secrets(source.url, "its URL", is_command=True)
    environment = yield from _without_secrets(source.environment, None)
    headers = yield from _without_secrets(source.headers, source.name)
    return source._replace(
        transport=transport,
        command=_value(source.command),
        arguments=tuple(map(_value, source.arguments)),
        url=_value(source.url),
        environment=environment,
        headers=headers,
    )


def _value(text: str) -> str:
    if variable := EDITOR_VARIABLE.search(text):
        raise Unwritable(f"{quote(variable[0])} cannot be translated; use an environment variable or a relative path")
    return _ROOT.sub(".", text)


def _without_secrets(values: Mapping[str, str], server_name: str | None) -> Noted[dict[str, str]]:
    """For a server's variables, or with its name for its headers."""
    result = {}
    for name, written in values.items():
        value = result[name] = _value(written)
        scheme = match[0] if server_name and (match := SCHEME.match(value)) else ""
        given = VARIABLE.fullmatch(value[len(scheme) :])
        if may_be_secret(name, value):
            invented = slug(f"{server_name}-{'token' if scheme else name}").upper().replace("-", "_")
            variable = given[1] if given else invented if server_name else name
            result[name] = f"{scheme}${{{variable}}}"
            yield f"the written-out value of {quote(name)} is not copied: set {quote(variable)} in the environment"
    return result


def _settings(source: Server, target: Tool) -> Noted[dict[str, Any]]:
    ours, theirs = server_writer(source.tool), server_writer(target)
    rest = {key: value for key, value in source.fields.items() if key not in ours.keys}
    settings: dict[str, Any] = {}
    folder = shapes.text(source.fields.get(ours.folder_key))
    if source.transport == "stdio" and folder not in ("", ".", "./"):
        if not theirs.folder_key or "$" in folder:
            raise Unwritable(f"{target.title} cannot start it in its `cwd`; start it from a script")
        settings[theirs.folder_key] = folder
    if theirs.timeout_key and shapes.POSITIVE.holds(rest.get(ours.timeout_key)) and rest[ours.timeout_key] < 1e12:
        timeout = rest.pop(ours.timeout_key) * theirs.timeout_per_second / ours.timeout_per_second
        settings[theirs.timeout_key] = int(timeout) if timeout % 1 == 0 else timeout
    for key, their_key in zip(ours.filter_keys, theirs.filter_keys, strict=True):
        if rest.get(key) == ["*"]:
            del rest[key]
        elif shapes.TEXTS.holds(rest.get(key)) and their_key:
            settings[their_key] = rest.pop(key)
        elif key in rest:
            del rest[key]
            yield f"WIDER: `{key}` has no equivalent, so all of the server's tools are offered"
    yield from lost_keys(rest)
    return settings
