"""The little that rules need to know about a script's text."""

from __future__ import annotations

from driftgate.base.pattern import lazy_regex

_STRING_OR_COMMENT = lazy_regex(
    r"""\\.|'[^'\n]*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*"|((?<![^\s;\ufeff])#.*|(?m:^)[ \t]*//.*)"""
)
_ASSIGNMENT = lazy_regex(r"(?m)(?:^|[\s;])([A-Za-z_]\w*)=(\S*)")
_VARIABLE = lazy_regex(r"\$(\w+)|\$\{(\w+)\}")


def without_comments(text: str) -> str:
    """Spaces in place of `#` comments and of lines that start with `//`, so that offsets still hold."""
    return _STRING_OR_COMMENT.sub(lambda found: " " * len(found[1]) if found[1] else found[0], text)


class Constants:
    """The shell variables that a script sets to one value only."""

    def __init__(self, code: str) -> None:
        self._values: dict[str, set[str]] = {}
        for name, value in _ASSIGNMENT.findall(code):
            self._values.setdefault(name, set()).add(_unquoted(value.rstrip(";")))

    def value(self, word: str) -> str | None:
        """A shell word without its quotes, or None where its value is known only when the script runs."""
        word = _unquoted(word)
        if variable := _VARIABLE.fullmatch(word):
            values = self._values.get(variable[1] or variable[2], set())
            word = next(iter(values)) if len(values) == 1 else ""
        return word if word and not any(mark in word for mark in "$`%{") else None


def _unquoted(word: str) -> str:
    return word.replace('"', "").replace("'", "").replace("\\", "")
