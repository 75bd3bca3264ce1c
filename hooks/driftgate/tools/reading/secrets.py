"""Credentials that are written out in an MCP server's entry."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.pattern import lazy_regex
from driftgate.base.secrets import has_vendor_token, is_secret_name
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.model.items import Server

_OTHER_SECRET_NAME = lazy_regex(r"(?i)(?:^|[_-])(?:key|pat|pass|auth|cookie|sig|signature)$")
_ABOUT_A_SECRET = lazy_regex(
    r"(?i)(?:file|path|dir|url|uri|endpoint|env|var|name|id|type|mode|method|header|limit|tokens|provider|scopes?)$"
    r"|public|publishable|tokenizer|(?:sort|cache|project|partition|primary)[_-]?key"
)
_PLACEHOLDER = lazy_regex(
    r"(?i)\$[{(A-Z_]|^\$|[<>]|\{\{|\{env:|%\w+%|\*\*\*|\.\.\.|xxxx|your|change.?me|replace|placeholder|example|dummy"
    r"|redacted|insert|todo|[_-]here$|^(?:[/~]|\.\.?/|[a-z]:[/\\]|[a-z]+://)|\.(?:json|pem|txt|key)$"
)
_VARIABLE_NAME = lazy_regex(r"[A-Z]+(?:_[A-Z0-9]+)+")
_DEFAULT = lazy_regex(r"\$\{\w+:-([^{}]*)\}")
_SCHEME = lazy_regex(r"(?i)^(?:bearer|basic|token) +")
_URL_PASSWORD = lazy_regex(r"://([^\s/:@]{0,200}):([^\s/@]{1,200})@")
_PARAMETER = lazy_regex(r"[?&]([\w-]{1,60})=([^&#\s]*)")
_NAMED_VALUE = lazy_regex(r"(?s)(?:--[\w-]+=(?=[\w-]+[=:]))?-{0,2}([\w-]{1,60})(?:=|: ?)(.*)")
_WELL_KNOWN = ("password", "postgres", "root", "secret", "pass", "test", "admin", "dev")
_SHORTEST = 8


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


def is_literal_secret(name: str, value: str) -> bool:
    """Whether this value of a variable, header or flag is a credential, or an address that holds one."""
    if default := _DEFAULT.fullmatch(value):
        value = default[1]
    if has_vendor_token(value) and not any(mark in value.lower() for mark in ("xxxx", "your", "example")):
        return True
    if any(word != user and word not in _WELL_KNOWN and _is_real(word) for user, word in _URL_PASSWORD.findall(value)):
        return True
    return any(_is_named_secret(*pair) for pair in ((name, value), *_PARAMETER.findall(value)))


def _is_named_secret(name: str, value: str) -> bool:
    is_named = (is_secret_name(name) or _OTHER_SECRET_NAME.search(name)) and not _ABOUT_A_SECRET.search(name)
    if not (is_named or value.startswith("Bearer ")):
        return False
    bare = _SCHEME.sub("", value.strip())
    is_word = bare.isalpha() and bare.islower() and len(bare) < 16
    return len(bare) >= _SHORTEST and " " not in bare and not is_word and _is_real(bare)


def _is_real(value: str) -> bool:
    return not (_PLACEHOLDER.search(value) or _VARIABLE_NAME.fullmatch(value))
