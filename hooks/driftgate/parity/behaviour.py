"""What a hook does, in terms that are the same for every tool."""

from __future__ import annotations

from itertools import groupby
from typing import NamedTuple

from driftgate.formats import shell_words
from driftgate.formats.launchers import LAUNCHERS, SCRIPT_SUFFIXES, SHELLS
from driftgate.formats.pattern import lazy_regex
from driftgate.model import Hook
from driftgate.parity.meaning import neutral, slug
from driftgate.project import Project

_PROJECT_ROOT = lazy_regex(
    r"\$\{?(?:CLAUDE|GEMINI)_PROJECT_DIR(?::-[^{}]{0,80})?\}?|\$\(git rev-parse --show-toplevel[^()]{0,80}\)"
)
_NAME = lazy_regex(r"[\w.-]+")
_ASSIGNMENT = lazy_regex(r"\w+=")
_WRAPPER = lazy_regex(r"(?i)run|exec|dispatch|launch|wrap")
_RUNNERS = frozenset({"npm", "npx", "pnpm", "yarn", "bun", "bunx", "uvx", "make", "just", "cargo", "go", "git"})
_VERBS = frozenset({"run", "exec", "dlx", "x"})
_KEYWORDS = frozenset({"if", "then", "else", "elif", "fi", "while", "do", "done", "!", "{", "}", "exec", "export"})
# What prepares, guards or answers for a hook's real work.
_SCAFFOLDING = frozenset({"cd", "[", "[[", "test", "command", "which", "exit", "true", ":", "set", "echo", "printf"})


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
        label, words = _file_name(project.snapshot.real(hook.script)), list(hook.arguments)
    else:
        label, words = _without_known_script(hook)
    if words and words[0].endswith(SCRIPT_SUFFIXES) and _WRAPPER.search(label):
        label, words = _file_name(words[0]), words[1:]
    stem = label.rpartition(".")[0] if label.endswith(SCRIPT_SUFFIXES) else label
    return Behaviour(label, slug(neutral(stem)), tuple(_argument(hook, word) for word in words), " ".join(words))


def _without_known_script(hook: Hook) -> tuple[str, list[str]]:
    arguments = hook.fields.get("args")
    commands = [[hook.command, *map(str, arguments)]] if isinstance(arguments, list) else _commands(hook.command)
    # A script in a home directory, or one that the command searches for, is still known by its name.
    for words in commands:
        for index, word in enumerate(words):
            if word.endswith(SCRIPT_SUFFIXES) and _file_name(word) != word and _NAME.fullmatch(_file_name(word)):
                return _file_name(word), words[index + 1 :]
    commands = [words for words in commands if not _ASSIGNMENT.match(words[0])] or [["shell"]]
    work = [words for words in commands if words[0] not in _SCAFFOLDING] or commands
    program, *words = (word for words in work for word in words)
    program = _file_name(program)
    if program in _RUNNERS or program in LAUNCHERS:
        # `pnpm lint` and `pnpm test` are two hooks, not one with other arguments.
        operand = next((word for word in words if word not in _VERBS and not word.startswith("-")), "")
        if _NAME.fullmatch(operand):
            return f"{program}-{operand}", [word for word in words if word != operand and word not in _VERBS]
    return program, words


def _commands(line: str, *, unwrap: bool = True) -> list[list[str]]:
    """The words of each simple command, without keywords, leading assignments and redirections."""
    commands: list[list[str]] = []
    is_target = False
    for is_operator, run in groupby(shell_words.tokens(_PROJECT_ROOT.sub(".", line)), lambda one: isinstance(one, str)):
        words = [token if isinstance(token, str) else token.text for token in run]
        if is_operator:
            is_target = "<" in words[-1] or ">" in words[-1]
        elif not is_target:
            start = next((index for index, word in enumerate(words) if not _is_preamble(word)), len(words) - 1)
            words = words[start:]
            if unwrap and words[0] in SHELLS and words[1:2] in (["-c"], ["-lc"]) and words[2:]:
                commands += _commands(words[2], unwrap=False)
            elif words[0] not in _KEYWORDS:
                commands.append(words)
    return commands


def _is_preamble(word: str) -> bool:
    return word in _KEYWORDS or bool(_ASSIGNMENT.match(word))


def _file_name(path: str) -> str:
    return path.replace("\\", "/").rpartition("/")[2]


def _argument(hook: Hook, word: str) -> str:
    option, equals, value = word.rpartition("=")
    if slug(value).replace("-", "") in (hook.event.lower(), (hook.concept or hook.event).lower()):
        return f"{option}{equals}EVENT"
    return " ".join(neutral(_PROJECT_ROOT.sub(".", word).replace("./", "").replace('"', "")).split())
