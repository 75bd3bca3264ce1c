"""A script's language, and its text without comments. Lines keep their numbers."""

from __future__ import annotations

from typing import Literal

from driftgate.base.paths import extension
from driftgate.base.pattern import lazy_regex
from driftgate.formats.launchers import SHELLS, program_name

Language = Literal["shell", "python", "javascript", "other"]

_BY_NAME: dict[str, Language] = {
    **dict.fromkeys(SHELLS - {"fish"}, "shell"),
    **dict.fromkeys(("py", "python", "uv"), "python"),
    **dict.fromkeys(("js", "mjs", "cjs", "ts", "mts", "cts", "node", "bun", "deno", "tsx"), "javascript"),
}
_HASH_COMMENT = r"^[ \t]*#.*|[ \t]#[ \t][^\n\"'`]*$"
_COMMENTS = {
    "shell": lazy_regex(rf"(?m){_HASH_COMMENT}"),
    # A docstring, and not a string that is given to something.
    "python": lazy_regex(rf"(?m){_HASH_COMMENT}|(^[ \t]*)?(\"{{3}}|'{{3}})[\s\S]*?(?:\2|\Z)"),
    "javascript": lazy_regex(r"(?m)^[ \t]*//.*|[ \t]//[ \t][^\n\"'`]*$|^[ \t]*/\*[\s\S]*?(?:\*/|\Z)"),
    "other": lazy_regex(r"(?m)^[ \t]*(?:#|//).*"),
}


def interpreter(text: str) -> list[str]:
    """The words of the `#!` line."""
    return text[2:300].partition("\n")[0].split() if text.startswith("#!") else []


def language(path: str, text: str) -> Language:
    names = (*map(program_name, interpreter(text)), extension(path))
    return next((_BY_NAME[name] for name in names if name in _BY_NAME), "other")


def without_comments(text: str, kind: Language) -> str:
    return _COMMENTS[kind].sub(
        lambda match: match[0] if match.lastindex and match[1] is None else "\n" * match[0].count("\n"), text
    )


def fails_on_carriage_return(text: str) -> bool:
    """Whether the `#!` line ends in one, and it becomes part of a program's name or of a shell's option."""
    words = [program_name(word) for word in interpreter(text)]
    if not words or not text.partition("\n")[0].endswith("\r"):
        return False
    # `env -S`, Perl and others take it for white space.
    return len(words) == 1 or words[0] in SHELLS or (words[0] == "env" and not words[1].startswith("-"))
