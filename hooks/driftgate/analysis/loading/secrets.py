"""Credentials that are written out in an MCP server's entry."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.pattern import lazy_regex
from driftgate.base.secrets import is_literal_secret
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.model.items import Server

_NAMED_VALUE = lazy_regex(r"(?s)(?:--[\w-]+=(?=[\w-]+[=:]))?-{0,2}([\w-]{1,60})(?:=|: ?)(.*)")


def literal_secrets(server: Server) -> list[str]:
    """Where the server has one, in words that never hold the value."""
    return list(dict.fromkeys(place for place, name, value in _values(server) if is_literal_secret(name, value)))


def _values(server: Server) -> Iterator[tuple[str, str, str]]:
    for name, value in server.environment.items():
        yield f"the variable {quote(name)}", name, value
    for name, value in (*server.headers.items(), *shapes.text_table(server.fields.get("headers")).items()):
        yield f"the header {quote(name)}", name, value
    for name, value in shapes.text_table(server.fields.get("oauth")).items():
        yield "its OAuth settings", name, value
    yield "its URL", "", server.url
    yield "its command", "", server.command
    for previous, argument in zip(("", *server.arguments), server.arguments, strict=False):
        is_value = previous.startswith("-") and "=" not in previous and not argument.startswith(("-", "@"))
        yield "an argument", previous if is_value else "", argument
        if named := _NAMED_VALUE.fullmatch(argument):
            yield "an argument", named[1], named[2]
