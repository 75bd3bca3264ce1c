"""Credentials that are written out in an MCP server's entry, or elsewhere in a tool's settings."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from driftgate.analysis.loading.roots import readers
from driftgate.base.pattern import lazy_regex
from driftgate.base.secrets import credentials_in, is_beyond_doubt, is_literal_secret, labelled_values
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.formats.document import Keys, texts_in
from driftgate.model.items import Server
from driftgate.project import Project
from driftgate.project.documents import glance
from driftgate.tools import loaded

_NAMED_VALUE = lazy_regex(r"(?s)(?:--[\w-]+=(?=[\w-]+[=:]))?-{0,2}([\w-]{1,60})(?:=|: ?)(.*)")


def literal_secrets(server: Server) -> list[str]:
    """Where the server has one, in words that never hold the value."""
    return list(dict.fromkeys(place for place, name, value in _values(server) if is_literal_secret(name, value)))


def sure_credentials(server: Server) -> list[str]:
    return _sure((name, value) for _, name, value in _values(server))


def sure_credentials_in(value: object) -> Iterator[tuple[Keys, str]]:
    """Those in parsed settings, each with the way to it. A text may be a command line or a permission rule."""
    previous = ""
    for keys, text in texts_in(value):
        name = keys[-1] if keys else ""
        if isinstance(name, int):  # an argument is named by the flag before it
            name = previous if name and _follows_a_flag(previous, text) else ""
        pairs = ((name, text), *labelled_values(text))
        yield from ((keys, credential) for credential in _sure(pairs))
        previous = text


def _follows_a_flag(previous: str, argument: str) -> bool:
    return previous.startswith("-") and "=" not in previous and not argument.startswith(("-", "@"))


def _sure(pairs: Iterable[tuple[str, str]]) -> list[str]:
    found = [(name, one) for name, value in pairs for one in credentials_in(name, value)]
    doubtful = {one for name, one in found if not is_beyond_doubt(name, one)}
    return list(dict.fromkeys(one for _, one in found if one not in doubtful))


def lacked_one(credentials: list[str], path: str, earlier: Project) -> bool:
    """Whether one of these is in neither that file nor any tool's settings, so that moving one does not make it new."""
    tools = (tool for of_a_root in readers(earlier).values() for tool in of_a_root)
    files = [file for tool in tools for file in loaded.config_files(earlier, tool)]
    # The parsed form has no escapes.
    texts = [glance(earlier, path), *(glance(earlier, file.path) + str(file.settings) for file in files)]
    return any(all(credential not in text for text in texts) for credential in credentials)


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
        yield "an argument", previous if _follows_a_flag(previous, argument) else "", argument
        if named := _NAMED_VALUE.fullmatch(argument):
            yield "an argument", named[1], named[2]
