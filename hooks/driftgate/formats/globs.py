"""Glob matching: gitignore syntax, and the dialect in which each tool scopes its rule files."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats.glob_syntax import expand_braces, required_text, translate

_EXTGLOB = lazy_regex(r"([@?+*!]?)\(([^()/]*)\)|\{\w+\.\.\w+\}")
_BRACKETS = lazy_regex(r"(?<!\\)\[([^][,{}/]*)\]")
_MAX_COMPILED = 64_000  # characters, in all the expansions of one glob


class GlobDialect(NamedTuple):
    """How a tool reads a glob. Every one of them expands braces and lets wildcards match dotfiles."""

    any_depth: bool  # a glob without a slash matches in every folder
    folders: bool  # a glob that matches a folder matches the files under it
    ignore_case: bool = False
    gitignore: bool = False  # a trailing `/**` is dropped, and a leading `./` matches nothing
    extended: bool = False  # `@(a|b)`, `{1..3}`, and `[id]` also as literal text
    floating: bool = False  # any glob that does not start with `/` may start in any folder
    takes_back: bool = True  # a `!` glob removes matches of the others


ANY_COMMON = GlobDialect(any_depth=True, folders=True, extended=True)
"""For a matcher that its vendor does not specify: it accepts whatever a common one would."""


class _Pattern:
    """One brace-free glob, compiled when a path first contains its required text."""

    def __init__(self, glob: str, *, any_depth: bool, negated: bool = False) -> None:
        self.negated = negated
        self.folders_only = glob.endswith("/")
        glob = glob.removesuffix("/")
        self._glob = f"**/{glob}" if any_depth and "/" not in glob else glob.removeprefix("/")
        self.required = required_text(self._glob)

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(translate(self._glob))

    def matches(self, path: str, *, is_folder: bool = False) -> bool:
        if self.required not in path or (self.folders_only and not is_folder):
            return False
        return self._regex.fullmatch(path + "/") is not None


def gitignore_matcher(patterns: Sequence[str]) -> Callable[[str], bool]:
    """Whether git would ignore a path, given these lines. A path that ends in `/` is a folder."""
    return _layered([pattern for line in patterns if (pattern := _gitignore_line(line))])


def _gitignore_line(line: str) -> _Pattern | None:
    glob = line.rstrip(" ")
    if glob != line and (len(glob) - len(glob.rstrip("\\"))) % 2:
        glob += " "
    if not glob or glob.startswith("#"):
        return None
    return _Pattern(glob.removeprefix("!"), any_depth=True, negated=glob.startswith("!"))


def _layered(patterns: Sequence[_Pattern]) -> Callable[[str], bool]:
    """The last pattern that matches decides, and nothing under a matched folder can be taken back."""
    last_first = patterns[::-1]
    folders = {"": False}

    def decide(path: str, is_folder: bool) -> bool:
        for pattern in last_first:
            if pattern.required in path and pattern.matches(path, is_folder=is_folder):
                return not pattern.negated
        return False

    def matches(path: str) -> bool:
        folder, _, name = path.rpartition("/")
        unknown = []
        while folder not in folders:
            unknown.append(folder)
            folder = folder.rpartition("/")[0]
        matched = folders[folder]
        for folder in reversed(unknown):
            matched = folders[folder] = matched or decide(folder, True)
        return matched or (bool(name) and decide(path, False))

    return matches


class Globs:
    """The globs of one scope, as one tool reads them. A glob that starts with `!` takes matches back."""

    def __init__(self, globs: Sequence[str], dialect: GlobDialect) -> None:
        self.ignore_case = dialect.ignore_case
        self._patterns = [pattern for glob in globs for pattern in _read(glob, dialect)]
        self._matches = _layered(self._patterns) if dialect.folders else self._matches_file

    def matches(self, path: str) -> bool:
        return self._matches(path.lower() if self.ignore_case else path)

    def required_texts(self) -> list[str]:
        """Every matching path contains one of these."""
        return list(dict.fromkeys(pattern.required for pattern in self._patterns if not pattern.negated))

    def _matches_file(self, path: str) -> bool:
        return next((not pattern.negated for pattern in reversed(self._patterns) if pattern.matches(path)), False)


def _read(glob: str, dialect: GlobDialect) -> Iterator[_Pattern]:
    negated = glob.startswith("!") and not (dialect.extended and glob.startswith("!("))
    glob = glob[negated:].lower() if dialect.ignore_case else glob[negated:]
    if dialect.extended:
        glob = _BRACKETS.sub(r"{[\1],\\[\1\\]}", _EXTGLOB.sub(_without_extglob, glob))
    expansions = expand_braces(glob)
    if sum(map(len, expansions)) > max(_MAX_COMPILED, len(glob)):
        expansions = [] if negated else ["**"]  # either can only match more
    for plain in expansions:
        if dialect.gitignore:
            plain = plain.removesuffix("/**")
        elif plain.startswith("./"):
            plain = plain[1:]
        elif dialect.floating and not plain.startswith(("/", "**/")):
            plain = f"**/{plain}"
        yield _Pattern(plain, any_depth=dialect.any_depth, negated=negated)


def _without_extglob(match: re.Match[str]) -> str:
    """A choice becomes braces. Repetition, negation and ranges widen to `*`, which can only match more."""
    operator, choices = match[1], (match[2] or "").replace("|", ",")
    if operator in ("", "@", "?"):
        return f"{{{choices},{match[0] if operator != '?' else ''}}}"
    return "*"


class PathIndex:
    """Many paths, searched as one string so that a glob is only tried on those that could match."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._text = "\0" + "\0".join(paths) + "\0"

    @cached_property
    def _lowered(self) -> str:
        # U+0130 is the one character that grows when lowered, which would shift every offset.
        return self._text.replace("\u0130", "i").lower()

    def containing(self, text: str, *, ignore_case: bool = False) -> Iterator[str]:
        """The paths that contain `text`, in which NUL stands for the start or the end of a path."""
        haystack = self._lowered if ignore_case else self._text
        needle = text.replace("\u0130", "i").lower() if ignore_case else text
        skip = 1 if needle.startswith("\0") or not needle else 0
        found = haystack.find(needle)
        while 0 <= found < len(haystack) - 1:
            start = haystack.rfind("\0", 0, found + skip) + 1
            end = haystack.find("\0", found + skip)
            if start < end:
                yield self._text[start:end]
            found = haystack.find(needle, end)

    def matching(self, globs: Globs, folder: str = "") -> Iterator[str]:
        """The paths that match when the globs are taken relative to `folder`. A path can come more than once."""
        prefix = f"{folder}/" if folder else ""
        for text in globs.required_texts():
            for path in self.containing(text, ignore_case=globs.ignore_case):
                if path.startswith(prefix) and globs.matches(path[len(prefix) :]):
                    yield path
