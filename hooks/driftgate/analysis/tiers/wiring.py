"""The commands in a tool's settings, and the tier scripts that they run."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from driftgate.analysis.tiers import Layout
from driftgate.analysis.tiers.scripts import without_comments
from driftgate.analysis.tiers.syntax import parse_settings
from driftgate.analysis.tiers.template import template_of
from driftgate.base.errors import Skipped
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats.document import Document, Key
from driftgate.project import Project

_COMMAND_KEYS = ("command", "notify", "apiKeyHelper")
_TOOL_FOLDER = r"\.(?:config/)?(claude|codex|gemini)/"
_HOME = lazy_regex(
    r"(?:(?<![\w/.])(?:~|/(?:home|Users)/[\w.-]+)|\{\{[^{}]{0,30}(?i:home)(?:Dir)? ?\}\}|__HOME__|@HOME@)"
    rf"(?=/{_TOOL_FOLDER})"
)
_CONFIG_HOME = lazy_regex(r"\$(?:(?:XDG_CONFIG_HOME|AI_CONFIG_ROOT)\b|\{(?:XDG_CONFIG_HOME|AI_CONFIG_ROOT)\b[^{}]*\})")
_TIER_SCRIPT = lazy_regex(_TOOL_FOLDER + "(hooks/.+)")
_NAMES_ADAPTER = lazy_regex(r"(?:(claude|codex|gemini)/hooks/|(?<![\w.-]))inject-context\.sh(?![\w.-])")
_NO_FOLDER = "/"  # a hook starts in whichever project the user is in


class Script(NamedTuple):
    deployed: str
    """From the home directory."""
    tool: str
    name: str
    """From that tool's tier."""
    is_direct: bool


class Command(NamedTuple):
    keys: tuple[Key, ...]
    """The way to the table that holds it."""
    table: dict[str, Any]
    key: str

    @property
    def words(self) -> list[str]:
        """One shell line, or a program with its arguments."""
        value, arguments = self.table[self.key], self.table.get("args")
        words = [*(value if isinstance(value, list) else [value]), *(arguments if isinstance(arguments, list) else ())]
        return [word for word in words if isinstance(word, str)]

    def scripts(self, tool: str, home: str | None = None) -> Iterator[Script]:
        """What it runs from a `hooks` folder in the home, unless it first tests for the file."""
        from driftgate.formats.shell import Setting, runs_of_arguments, runs_of_line

        words = [_from_home(word, tool, home) for word in self.words if word]
        setting = Setting(root_variables=("HOME",))
        if len(words) == 1:
            runs = runs_of_line(words[0], setting, _NO_FOLDER)
        else:
            runs = runs_of_arguments(words, setting, _NO_FOLDER, bare_variables=True)
        for run in runs:
            if not (run.is_guarded or run.unset_variable) and (found := _TIER_SCRIPT.fullmatch(run.path)):
                yield Script(run.path, found[1], found[2], run.is_direct)

    def runs_adapter(self, tool: str) -> bool:
        owners = _NAMES_ADAPTER.findall(without_comments(" ".join(self.words)))
        return any(owner in ("", tool) for owner in owners)


class Settings(NamedTuple):
    path: str
    tool: str
    document: Document
    is_whole: bool = True

    def commands(self) -> Iterator[Command]:
        return _commands(self.document.value, ())

    def line(self, command: Command, key: str | None = None) -> int | None:
        return self.document.line(*command.keys, key if key and key in command.table else command.key)


def settings_paths(layout: Layout, tool: str) -> tuple[str, ...]:
    return (
        (layout.template, layout.path("codex/hooks.json")) if tool == "codex" else (layout.path(tool, "settings.json"),)
    )


def read_settings(project: Project, layout: Layout, tool: str, path: str) -> Settings | None:
    """None where there is no such file. Raises Skipped where it cannot be understood."""
    real = project.snapshot.real(path)
    if path == layout.template:
        template = template_of(project, layout)
        return template and Settings(real, tool, *template)
    if not project.snapshot.is_file(path):
        return None
    if (text := project.text(path)) is not None:
        with project.reading(path):
            return Settings(real, tool, parse_settings(path, text))
    raise Skipped(f"{path} is not readable")


def _commands(value: Any, keys: tuple[Key, ...]) -> Iterator[Command]:
    if isinstance(value, dict):
        yield from (Command(keys, value, key) for key in _COMMAND_KEYS if isinstance(value.get(key), str | list))
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _commands(inner, (*keys, key))


def _from_home(word: str, tool: str, home: str | None) -> str:
    """The word with `$HOME` for each of the ways to write the home directory."""
    word = word.replace(f"{home}/", "$HOME/") if home else word
    word = word.replace("{{TOOL_HOME}}", f"$HOME/.{tool}")
    return _CONFIG_HOME.sub("$HOME/.config", _HOME.sub("$HOME", word))
