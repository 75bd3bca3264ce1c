"""The keys by which each tool reaches an MCP server. Values come in with variables spelled `${NAME}`."""

from __future__ import annotations

from collections.abc import Generator
from typing import Any

from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.commands.port import Unportable
from driftgate.model.items import Server

LOCAL_KEYS = ("command", "args", "env", "env_vars")
ADDRESS_KEYS = ("type", "url", "httpUrl")
HEADER_KEYS = ("headers", "http_headers", "env_http_headers", "bearer_token_env_var")

VARIABLE = lazy_regex(r"\$\{(\w+)(:-[^{}]*)?\}")
_BEARER = "Bearer "

Entry = Generator[str, None, dict[str, Any]]


def entry(server: Server, target: str) -> Entry:
    if target == "codex":
        fields = yield from (_codex_local(server) if server.transport == "stdio" else _codex_remote(server))
    elif server.transport == "stdio":
        fields = {"command": server.command, "args": list(server.arguments), "env": dict(server.environment)}
    else:
        fields = {"type": server.transport, "url": server.url, "headers": dict(server.headers)}
    return {key: value for key, value in fields.items() if value}


def _codex_local(server: Server) -> Entry:
    written, passed = {}, []
    for name, value in server.environment.items():
        variable = VARIABLE.fullmatch(value)
        if variable and variable[1] == name:
            passed.append(name)
            if variable[2] not in (None, ":-"):
                yield f"{quote(name)} has no default there"
        else:
            written[name] = _literal(value, f"the value of {quote(name)}", "pass a variable only under its own name")
    # This proxy fills in, by itself, the variables that it is given.
    is_proxy = any(word.startswith("mcp-remote") for word in server.arguments)
    for word in (server.command, *server.arguments):
        if not (is_proxy and all(name in server.environment and not rest for name, rest in VARIABLE.findall(word))):
            _literal(word, "its command", "fill in no variable there; start it from a script")
    return {"command": server.command, "args": list(server.arguments), "env": written, "env_vars": passed}


def _codex_remote(server: Server) -> Entry:
    url = _literal(server.url, "its URL", "fill in no variable there")
    token, written, passed = None, {}, {}
    for name, value in server.headers.items():
        is_bearer = name.lower() == "authorization" and value.startswith(_BEARER)
        variable = VARIABLE.fullmatch(value.removeprefix(_BEARER) if is_bearer else value)
        if variable is None:
            written[name] = _literal(value, f"the header {quote(name)}", "take only a whole header from a variable")
            continue
        if variable[2] not in (None, ":-"):
            yield f"{quote(variable[1])} has no default there"
        if is_bearer:
            token = variable[1]
        else:
            passed[name] = variable[1]
    return {"url": url, "bearer_token_env_var": token, "http_headers": written, "env_http_headers": passed}


def _literal(value: str, where: str, limit: str) -> str:
    if variable := VARIABLE.search(value):
        raise Unportable(f"{where} uses `${{{variable[1]}}}`, and Codex can {limit}")
    return value
