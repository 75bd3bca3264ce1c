"""MCP servers. A credential that is written out becomes a variable, or stops the port."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Mapping, Sequence
from typing import Any

from driftgate import tools as registry
from driftgate.analysis.parity.meaning import slug
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.commands.port import Unportable, pages, server_forms
from driftgate.commands.port.draft import Draft
from driftgate.commands.port.secrets import is_secret, refuse_secrets
from driftgate.commands.port.server_forms import ADDRESS_KEYS, HEADER_KEYS, LOCAL_KEYS, VARIABLE, Entry
from driftgate.commands.port.settings import editing
from driftgate.formats import shapes
from driftgate.model.items import Server
from driftgate.project import Project
from driftgate.tools.gemini import BLOCKED_VARIABLES
from driftgate.tools.reading.secrets import literal_secrets
from driftgate.tools.reading.servers import EDITOR_VARIABLE

_TABLES = {"claude": "mcpServers", "codex": "mcp_servers", "gemini": "mcpServers"}
_TIMEOUTS = {"claude": ("timeout", 1000), "codex": ("tool_timeout_sec", 1), "gemini": ("timeout", 1000)}
_TOOL_FILTERS = (
    {"codex": "enabled_tools", "gemini": "includeTools"},
    {"codex": "disabled_tools", "gemini": "excludeTools"},
)
_TRANSLATED = (*LOCAL_KEYS, *ADDRESS_KEYS, *HEADER_KEYS, "cwd", "enabled")
_ROOT = lazy_regex(r"\$\{CLAUDE_PROJECT_DIR(?::-\.?)?\}")
_PLAIN_NAME = lazy_regex(r"[A-Za-z0-9_-]+")
_SCHEME = lazy_regex(r"(?i)(?:bearer|basic|token) ")


def add(project: Project, draft: Draft, sources: Sequence[Server], target: str) -> Iterator[str]:
    source = sources[0]
    name = source.name if target != "codex" or _PLAIN_NAME.fullmatch(source.name) else slug(source.name)
    if name != source.name:
        yield f"it is named {quote(name)} there"
    fields = yield from server_forms.entry((yield from _portable(source, target)), target)
    fields |= yield from _settings(source, target)
    with editing(draft, registry.facts(target).homes["mcp"]) as editor:
        if editor.get((_TABLES[target], name)) is not None:
            raise Unportable(f"{editor.path} has another server of that name")
        editor.assign((_TABLES[target], name), fields)


def replace(project: Project, draft: Draft, sources: Sequence[Server], copies: Sequence[Server]) -> Iterator[str]:
    source, copy = sources[0], copies[0]
    if slug(source.name) != slug(copy.name):
        raise Unportable(f"it is named {quote(copy.name)} there, and permissions may rely on that; rename it by hand")
    stays_remote = "stdio" not in (source.transport, copy.transport)
    # How a tool signs in, and the values that it passes, are its own.
    added = {name: value for name, value in source.environment.items() if name not in copy.environment}
    bare = source._replace(environment=added, headers={} if stays_remote else source.headers)
    server = yield from _portable(bare, copy.platform)
    environment = {name: {**copy.environment, **server.environment}[name] for name in source.environment}
    fields = yield from server_forms.entry(server._replace(environment=environment), copy.platform)
    for name, value in shapes.text_table(copy.fields.get("env")).items():
        if name in fields.get("env", ()):
            fields["env"][name] = value
    if stays_remote and "httpUrl" in copy.fields and server.transport == "http":
        fields = {"httpUrl": server.url}
    if source.transport == copy.transport == "stdio":
        replaced: tuple[str, ...] = LOCAL_KEYS
    else:
        replaced = ADDRESS_KEYS if stays_remote else _TRANSLATED
    keys = (_TABLES[copy.platform], copy.name)
    with editing(draft, registry.facts(copy.platform).homes["mcp"], [keys]) as editor:
        editor.assign(keys, {key: value for key, value in copy.fields.items() if key not in replaced} | fields)


def _portable(source: Server, target: str) -> Generator[str, None, Server]:
    """The server without what only its own tool understands, and without credentials."""
    facts, transport = registry.facts(target), source.transport
    if transport == "http-or-sse":
        transport = "sse" if source.url.rstrip("/").endswith("/sse") else "http"
        yield f"it uses {transport.upper()} alone, where Gemini CLI tries HTTP and then SSE"
    if transport not in facts.transports or not (source.command or source.url):
        raise Unportable(f"{facts.title} lacks its transport")
    if target == "gemini" and (blocked := [name for name in source.environment if name.upper() in BLOCKED_VARIABLES]):
        raise Unportable(f"Gemini CLI removes {quote(blocked[0])} from a server's `env`; set it in a script")
    if places := literal_secrets(source._replace(environment={}, headers={}, fields={})):
        raise Unportable(f"{places[0]} holds a written-out credential, which is never copied; take it from a variable")
    refuse_secrets(" ".join((source.command, *source.arguments)), "its command", is_command=True)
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
        raise Unportable(f"none of the three tools fills in {quote(variable[0])}; write `${{NAME}}` or a relative path")
    return _ROOT.sub(".", text)


def _without_secrets(values: Mapping[str, str], server_name: str | None) -> Generator[str, None, dict[str, str]]:
    """For a server's variables, or with its name for its headers."""
    result = {}
    for name, written in values.items():
        value = result[name] = _value(written)
        scheme = match[0] if server_name and (match := _SCHEME.match(value)) else ""
        given = VARIABLE.fullmatch(value[len(scheme) :])
        if is_secret(name, value):
            invented = slug(f"{server_name}-{'token' if scheme else name}").upper().replace("-", "_")
            variable = given[1] if given else invented if server_name else name
            result[name] = f"{scheme}${{{variable}}}"
            yield f"the written-out value of {quote(name)} is not copied: set {quote(variable)} in the environment"
    return result


def _settings(source: Server, target: str) -> Entry:
    rest = {key: value for key, value in source.fields.items() if key not in _TRANSLATED}
    settings: dict[str, Any] = {}
    folder = shapes.text(source.fields.get("cwd"))
    if source.platform != "claude" and source.transport == "stdio" and folder not in ("", ".", "./"):
        if target == "claude" or "$" in folder:
            raise Unportable(f"{registry.facts(target).title} cannot start it in its `cwd`; start it from a script")
        settings["cwd"] = folder
    (ours, our_unit), (theirs, their_unit) = _TIMEOUTS[source.platform], _TIMEOUTS[target]
    if shapes.POSITIVE.holds(rest.get(ours)) and rest[ours] < 1e12:
        timeout = rest.pop(ours) * their_unit / our_unit
        settings[theirs] = int(timeout) if timeout % 1 == 0 else timeout
    for spellings in _TOOL_FILTERS:
        key = spellings.get(source.platform, "")
        if shapes.TEXTS.holds(rest.get(key)) and target in spellings:
            settings[spellings[target]] = rest.pop(key)
        elif key in rest:
            del rest[key]
            yield f"WIDER: `{key}` has no equivalent, so all of the server's tools are offered"
    yield from pages.lost_keys(rest)
    return settings
