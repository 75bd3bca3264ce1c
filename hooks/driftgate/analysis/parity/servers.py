"""MCP servers, matched by name or else by what they start or connect to."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import zip_longest

from driftgate.analysis.parity.meaning import base_name, neutral, slug
from driftgate.analysis.parity.row import (
    Cell,
    Difference,
    Row,
    build,
    grouped,
    joined,
    offered,
    pairwise,
    place_of,
    vacancy,
)
from driftgate.base.pattern import lazy_regex
from driftgate.base.secrets import is_secret_name
from driftgate.base.wording import listed, quote
from driftgate.formats import file_types
from driftgate.model.items import Server
from driftgate.model.root import Root
from driftgate.model.tool import Tool
from driftgate.project import Project

_EITHER = "http-or-sse"
_PATH = lazy_regex(r"(?:\.\.?|~|\$\{\w*(?:DIR|ROOT|HOME|PWD|CWD|Folder)(?::-[^{}]*)?\})(?:[/\\]|$)|/|[A-Za-z]:[/\\]")
_DEFAULT = lazy_regex(r"(\$\{\w+):-[^{}]*\}")
_HOST = lazy_regex(r"\w+://(?:[^/]*@)?([^/?#@]*)")
# A package, a version or a flag. Anything else could be a credential, and is not repeated.
_SHOWABLE = lazy_regex(r"@?(?:[a-z./@-]|\d{1,4}(?![a-z\d])){1,60}")
_CONSENT_FLAGS = ("-y", "--yes")
_CONTAINER_RUNNERS = ("docker", "podman")
_SIGN_IN_KEYS = ("oauth", "oauth_resource", "scopes", "authProviderType", "headersHelper", "http_headers_helper")


def rows(project: Project, root: Root) -> Iterator[Row]:
    servers = offered(project, root, "mcp")
    for group in joined(grouped(servers, lambda server: slug(server.name)), _target):
        yield build(project, "mcp", group.items[0].name, group, partial(_absence, project), pairwise(_differences))


def sign_in(server: Server) -> str:
    """How the tool signs in to a remote server."""
    if headers := sorted(name.lower() for name in server.headers if is_secret_name(name) or "auth" in name.lower()):
        return f"the header {listed(map(quote, headers))}"
    if any("elper" in key for key in server.fields.keys() & _SIGN_IN_KEYS):
        return "a helper command"
    return "OAuth settings" if server.fields.keys() & _SIGN_IN_KEYS else "no credentials of its own"


def launcher(server: Server) -> str:
    """The program that starts it, such as `npx`; nothing for a remote server."""
    return _words(server)[0]


def _target(server: Server) -> tuple[str, ...]:
    """Under two names it must be the very same: one program often runs twice, with other paths or settings."""
    settings = (f"{name}={value}" for name, value in sorted(server.environment.items()))
    return (_address(server), server.command, *server.arguments, *settings)


def _absence(project: Project, tool: Tool, servers: Sequence[Server]) -> Cell:
    transports = sorted({_likely_transport(server) for server in servers})
    lacks = (
        None
        if any(name in tool.servers.transports for name in transports)
        else f"the {transports[0].upper()} transport"
    )
    return vacancy(project, tool.home("mcp") or "", lacks)


def _likely_transport(server: Server) -> str:
    if server.transport == _EITHER:
        return "sse" if _address(server).endswith("/sse") else "http"
    return server.transport


def _differences(one: Server, other: Server) -> Iterator[Difference]:
    return (Difference(what, place_of(one), place_of(other)) for what in dict.fromkeys(_what_differs(one, other)))


def _what_differs(one: Server, other: Server) -> Iterator[str]:
    if slug(one.name) != slug(other.name):
        yield f"the name: {quote(one.name)} against {quote(other.name)}"
    transports = {one.transport, other.transport}
    if len(transports) > 1 and transports not in ({_EITHER, "http"}, {_EITHER, "sse"}):
        yield f"the transport: {_likely_transport(one)} against {_likely_transport(other)}"
    if one.transport != "stdio":
        if _address(one) != _address(other):
            hosts = [quote(host[1]) if (host := _HOST.match(side.url)) else "another" for side in (one, other)]
            yield f"the URL's host: {hosts[0]} against {hosts[1]}" if hosts[0] != hosts[1] else "the URL"
        return
    previous, ours = "", _words(one)
    meaning = partial(_meaning, has_images=ours[0] in _CONTAINER_RUNNERS)
    for index, words in enumerate(zip_longest(ours, _words(other), fillvalue="")):
        names_caller = one.tool.name in words[0].lower() and other.tool.name in words[1].lower()
        if meaning(words[0]) != meaning(words[1]) and not names_caller:
            is_showable = not is_secret_name(previous) and all(not word or _SHOWABLE.fullmatch(word) for word in words)
            values = " against ".join(quote(word) if word else "nothing" for word in words)
            yield ("the arguments" if index else "the command") + (f": {values}" if is_showable else "")
            if not index or len(ours) != len(_words(other)):
                break  # the rest no longer lines up
        previous = words[0]
    for name in sorted(one.environment.keys() ^ other.environment.keys()):
        owner, without = (one, other) if name in one.environment else (other, one)
        if not _is_inherited(name, owner, without):
            yield f"the environment: only {owner.tool.title} passes {quote(name)}"


def _is_inherited(name: str, owner: Server, other: Server) -> bool:
    """Whether one only lists, as its tool demands, a variable that the other's server gets unasked."""
    facts = other.tool.servers
    is_given = facts.inherits_environment and not (facts.withholds_secrets and is_secret_name(name))
    must_list = not owner.tool.servers.inherits_environment
    return must_list and is_given and _DEFAULT.sub(r"\1}", owner.environment[name]) == f"${{{name}}}"


def _address(server: Server) -> str:
    return _DEFAULT.sub(r"\1}", server.url).rstrip("/")


def _words(server: Server) -> list[str]:
    words = [server.command, *(word for word in server.arguments if word not in _CONSENT_FLAGS)]
    if words[:2] == ["cmd", "/c"] and words[2:]:  # what some tools need on Windows to start `npx`
        del words[:2]
    return [base_name(words[0]).removesuffix(".exe").removesuffix(".cmd"), *words[1:]]


def _meaning(word: str, *, has_images: bool) -> str:
    """A script is its file name, and any other path is just a path: each tool has its own way to the root."""
    option, equals, value = word.rpartition("=") if word.startswith("-") else ("", "", word)
    if file_types.is_script(value) and "://" not in value:
        value = base_name(value)
    elif _PATH.match(value) or ("/" in value and value[0] != "@" and ":" not in value and not has_images):
        value = "PATH"
    return neutral(_DEFAULT.sub(r"\1}", option + equals + value))
