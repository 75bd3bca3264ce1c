"""What a hook does, in terms that are the same for every tool."""

from __future__ import annotations

from itertools import takewhile
from typing import NamedTuple

from driftgate.formats import shell_words
from driftgate.formats.launchers import LAUNCHERS, SCRIPT_SUFFIXES
from driftgate.formats.pattern import lazy_regex
from driftgate.model import Hook
from driftgate.parity.meaning import neutral, slug
from driftgate.project import Project

_PROJECT_ROOT = lazy_regex(
    r"(?:\$\{?(?:CLAUDE|GEMINI)_PROJECT_DIR(?::-[^{}]{0,80})?\}?|\$\(git rev-parse --show-toplevel[^()]{0,80}\))"
)
_ENTER_ROOT = lazy_regex(r"""\s*cd\s+["']?\.["']?\s*(?:&&|;)""")
_PATH_WORD = lazy_regex(r"[\w.-]+")
_RUNNERS = frozenset({"npm", "npx", "pnpm", "yarn", "bun", "bunx", "uvx", "make", "just", "cargo", "go", "git"})
_VERBS = frozenset({"run", "exec", "dlx", "x"})


class Behaviour(NamedTuple):
    label: str
    """A name for people: the script's file name, or the program."""
    program: str
    """The same for one script wherever it lives."""
    arguments: tuple[str, ...]
    written: str
    """The arguments as they are written."""


def behaviour(project: Project, hook: Hook) -> Behaviour:
    if hook.handler != "command":
        details = [str(hook.fields[key]) for key in ("url", "server", "tool", "prompt") if key in hook.fields]
        return Behaviour(hook.handler, hook.handler, tuple(neutral(" ".join(details)).split()), "")
    if hook.script:
        label, words = project.snapshot.real(hook.script).rpartition("/")[2], list(hook.arguments)
    else:
        label, words = _unknown_script(hook.command) or _program(hook.command, hook.fields.get("args"))
    stem = label.rpartition(".")[0] if label.endswith(SCRIPT_SUFFIXES) else label
    return Behaviour(label, slug(neutral(stem)), tuple(_argument(hook, word) for word in words), " ".join(words))


def _unknown_script(command: str) -> tuple[str, list[str]] | None:
    """A script in a home directory, or one that the command searches for, is still known by its name."""
    for word in _PATH_WORD.finditer(command):
        if word[0].endswith(SCRIPT_SUFFIXES) and command[: word.start()].endswith(("/", "\\")):
            rest = command[word.end() :].lstrip("\"'")
            words = takewhile(lambda token: not isinstance(token, str), shell_words.tokens(rest))
            return word[0], [token.text for token in words if not isinstance(token, str)]
    return None


def _program(command: str, more: object) -> tuple[str, list[str]]:
    command = _PROJECT_ROOT.sub(".", command)
    if entering := _ENTER_ROOT.match(command):
        command = command[entering.end() :]
    words = [token if isinstance(token, str) else token.text for token in shell_words.tokens(command)] or [""]
    words += map(str, more) if isinstance(more, list) else ()
    program = words[0].rpartition("/")[2]
    if program in _RUNNERS or program in LAUNCHERS:
        # `pnpm lint` and `pnpm test` are two hooks, not one with other arguments.
        operand = next((word for word in words[1:] if word not in _VERBS and not word.startswith("-")), "")
        if _PATH_WORD.fullmatch(operand):
            return f"{program}-{operand}", [word for word in words[1:] if word != operand and word not in _VERBS]
    return program, words[1:]


def _argument(hook: Hook, word: str) -> str:
    option, equals, value = word.rpartition("=")
    if slug(value).replace("-", "") in (hook.event.lower(), (hook.concept or hook.event).lower()):
        return f"{option}{equals}EVENT"
    return " ".join(neutral(_PROJECT_ROOT.sub(".", word).replace("./", "").replace('"', "")).split())
