"""What kind of file a name stands for, by the tables of `identify`."""

from __future__ import annotations

from driftgate.base.paths import extension
from driftgate.base.wording import words

_SCRIPTS = frozenset(
    words("shell fish nushell powershell python javascript ts tsx ruby perl php lua go jar dart swift elixir")
)
_SOURCES = _SCRIPTS | frozenset(words("c c++ c# css header html java jsx kotlin rust sql yaml"))
_NOT_IN_ITS_TABLES = {"mts": {"text", "ts"}, "cts": {"text", "ts"}}


def _tags(name: str) -> set[str]:
    from identify.extensions import EXTENSIONS

    ending = extension(name)
    return EXTENSIONS.get(ending) or _NOT_IN_ITS_TABLES.get(ending, set())


def is_text(name: str) -> bool:
    return "text" in _tags(name)


def is_binary(name: str) -> bool:
    return "binary" in _tags(name)


def is_script(name: str) -> bool:
    """Whether an interpreter would be given such a file to run."""
    return not _SCRIPTS.isdisjoint(_tags(name))


def is_source_code(name: str) -> bool:
    return not _SOURCES.isdisjoint(_tags(name))


def is_for_windows(name: str) -> bool:
    """Where it runs, files have no executable bit."""
    return not _tags(name).isdisjoint(("batch", "powershell")) or extension(name) == "exe"
