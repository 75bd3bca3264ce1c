"""Which scripts of the project a command runs. What cannot be known from its text is left out."""

from __future__ import annotations

import posixpath
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import Literal

from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats import file_types, shell_words
from driftgate.formats.launchers import LAUNCHERS, SHELLS, Launcher, is_inline_flag, program_name
from driftgate.formats.shell_words import Part, Word

_VARIABLE = lazy_regex(r"(?s)\$(?:[eE]nv:)?(\w+)|\$\{(\w+)(?::?([-=?])(.*))?\}")
_PERCENTED = lazy_regex(r"%(\w+)%")
_ASSIGNMENT = lazy_regex(r"([A-Za-z_]\w*)=")
_GIT_ROOT = lazy_regex(r"(?:\$\(|`) *git rev-parse --show-toplevel\b[^/`]*(?:/dev/null[^/`]*)?[)`]")
_FUNCTION = lazy_regex(r"\w ?\(\) ?[{(\n]|\bfunction [\w-]+ ?\{")
_MOVES = frozenset({"cd", "pushd", "popd", "chdir", "set-location", "push-location", "pop-location"})
_WORKING_FOLDER = ("$PWD", "${PWD}", "$(pwd)", "`pwd`")
_KEYWORDS = frozenset({"if", "then", "else", "elif", "while", "until", "do", "!", "{", "}", "export", "local"})
_TESTS = frozenset({"[", "[[", "test", "command", "which", "type", "ls", "stat"})
_FILE_TESTS = frozenset({"-e", "-f", "-x", "-r", "-s", "-d", "-L"})
_GIVING_UP = frozenset({"true", "false", ":", "exit", "return", "echo", "printf"})
_BUILDS = frozenset({"make", "build", "tsc", "install", "clone", "submodule"})
_MAX_NESTING = 8
_MAX_PATH = 1024


class Run(NamedTuple):
    """A file in the project that a command runs."""

    path: str
    arguments: tuple[str, ...]
    is_direct: bool
    """It is run as a program, so it needs the executable bit."""
    is_guarded: bool
    """The command first tests for it or makes it, or has another place to look."""
    unset_variable: str = ""
    """The command finds it through this variable, which the tool does not set."""
    is_relative: bool = False
    """It is found only from the folder where the command is taken to start."""
    form: Literal["", "windows", "package"] = ""
    """Written with backslashes, `%NAME%` or `$env:NAME`, or behind `cmd`; or a folder of sources."""
    only_on: str = ""
    """The system on which it is run, where the others run another."""


class _Place(NamedTuple):
    path: str
    """From the repository's top, which is `.`."""
    unset: str = ""
    """The variable that was meant to give the root, and that the tool does not set."""
    is_anchored: bool = False
    """It does not depend on where the command starts."""
    is_for_windows: bool = False


class Setting(NamedTuple):
    """Where a command starts, and what its variables hold."""

    root: str = "."
    root_variables: Collection[str] = ()
    unset_variables: Collection[str] = ()
    """Those that other tools set to their root."""
    starts_elsewhere: bool = False
    """In another project, so that only a variable leads to the root."""


def runs_of_line(line: str, setting: Setting, folder: str = ".") -> tuple[Run, ...]:
    """The scripts that a shell line runs from `folder`, which counts from the root."""
    reader = _Reader(setting)
    reader.line(line, reader.place(shell_words.argument(folder), reader.start), 0)
    return reader.result()


def runs_of_arguments(
    arguments: Sequence[str], setting: Setting, folder: str = ".", *, bare_variables: bool = False
) -> tuple[Run, ...]:
    """The same for a program that is started without a shell."""
    start, *words = (shell_words.argument(text, bare_variables=bare_variables) for text in (folder, *arguments))
    reader = _Reader(setting)
    reader.command(words, reader.place(start, reader.start), 0)
    return reader.result()


def simple_commands(tokens: Iterable[Word | str]) -> Iterator[tuple[list[Word], list[Word], str]]:
    """Each simple command: its words, the targets of its redirections, and the operator that ends it."""
    words: list[Word] = []
    targets: list[Word] = []
    redirected, skip_to = False, ""
    for token in tokens:
        text = token if isinstance(token, str) else token.text
        if skip_to == ")":  # the patterns of a `case`, or an array
            skip_to = "" if text in (")", "esac") else skip_to
        elif isinstance(token, Word):
            if words or text not in _KEYWORDS:
                (targets if redirected else words).append(token)
            redirected = False
            skip_to = "]]" if text == "[[" else "" if text == "]]" else skip_to
            if text == "in" and len(words) == 3 and words[0].text == "case":
                words, skip_to = [], ")"
        elif "<" in token or ">" in token:
            redirected = True
        elif not skip_to:
            yield words, targets, "" if token == "(" and words else token
            skip_to = ")" if token == ";;" or (token == "(" and words) else ""
            words, targets, redirected = [], [], False
    yield words, targets, ""


class _Reader:
    def __init__(self, setting: Setting) -> None:
        self.root = _Place(setting.root or ".")
        self.start = None if setting.starts_elsewhere else self.root
        self._unset = setting.unset_variables
        self._variables: dict[str, _Place | None] = dict.fromkeys(
            setting.root_variables, self.root._replace(is_anchored=True)
        )
        self._runs: list[Run] = []
        self._named: set[str] = set()  # paths and variables that an earlier command tested or may have written
        self._made_executable: set[str] = set()
        self._anything_guarded = False
        self._has_alternative = False

    def result(self) -> tuple[Run, ...]:
        return tuple(self._runs)

    def line(self, line: str, folder: _Place | None, nesting: int) -> None:
        outer: list[_Place | None] = []
        tried: Run | None = None
        if _FUNCTION.search(line):  # its body may run in another folder, or never
            self._anything_guarded = True
        for words, targets, operator in simple_commands(shell_words.tokens(line)):
            known = len(self._runs)
            self._has_alternative = tried is not None and self._try_instead(tried, words, folder)
            words = self._assign(words, folder)
            if words and words[0].text.lower() in _MOVES:
                folder = self._enter(words[1:], folder)
            elif words:
                self.command(words, folder, nesting)
                self._remember(words, targets, folder, is_run=len(self._runs) > known)
            tried = self._runs[-1] if operator == "||" and len(self._runs) > known else None
            if operator == "(":
                outer.append(folder)
            elif operator == ")" and outer:
                folder = outer.pop()

    def command(self, words: list[Word], folder: _Place | None, nesting: int) -> None:
        if not words or nesting > _MAX_NESTING:
            return
        name = program_name(words[0].text)
        if name == "cmd":
            folder = folder and folder._replace(is_for_windows=True)
        if "/" in words[0].text or ("\\" in words[0].text and "." in words[0].text):
            self._add(words, folder, is_direct=True)
        if name in LAUNCHERS:
            self._launch(name, LAUNCHERS[name], words, folder, nesting + 1)

    def _launch(self, name: str, launcher: Launcher, words: list[Word], folder: _Place | None, nesting: int) -> None:
        index, has_options = 1, False
        while index < len(words):
            text = words[index].text
            option, equals, _ = (text.lower() if name in ("pwsh", "powershell") else text).partition("=")
            if name in SHELLS and is_inline_flag(option):
                self.line("".join(word.text for word in words[index + 1 : index + 2]), folder, nesting)
                return
            if option in launcher.opaque.split() or text == "-":
                return
            if option == "--directory":
                folder = None if equals else self._enter(words[index + 1 : index + 2], folder)
            if option in ("--directory", *launcher.valued.split()):
                index += not equals
            elif text.startswith("-"):
                has_options = True
            elif not (text in launcher.verbs.split() or _is_setting(name, text)):
                self._operand(launcher, words[index:], folder, nesting, is_sure=not has_options)
                return
            index += 1

    def _operand(
        self, launcher: Launcher, words: list[Word], folder: _Place | None, nesting: int, *, is_sure: bool
    ) -> None:
        """`is_sure` is false after an option that we do not know, whose value this word might be."""
        text = words[0].text
        is_script = file_types.is_script(text)
        if launcher.operand == "program" or (launcher.operand == "either" and not is_script):
            is_package = "exec" in launcher.verbs and not text.startswith((".", "$"))
            if (program_name(text) in LAUNCHERS and "/" not in text) or (not is_package and (is_sure or is_script)):
                self.command(words, folder, nesting)
        elif is_script or (launcher.operand == "file" and "/" in text):
            self._add(words, folder, is_direct=False)
        elif launcher.operand == "package" and is_sure and text.startswith("./") and "..." not in text:
            self._add(words, folder, is_direct=False, is_package=True)

    def _add(self, words: list[Word], folder: _Place | None, *, is_direct: bool, is_package: bool = False) -> None:
        place = self.place(words[0], folder)
        if place is None or place.path.partition("/")[0] == "..":
            return
        parts = place.path.split("/")
        names = {place.unset, *("/".join(parts[: count + 1]) for count in range(len(parts)))}
        is_guarded = self._anything_guarded or self._has_alternative or not self._named.isdisjoint(names)
        is_direct = is_direct and self._made_executable.isdisjoint({place.path, "*"})
        arguments = tuple(word.text for word in words[1:])
        run = Run(place.path, arguments, is_direct, is_guarded, place.unset, not place.is_anchored)
        if place.is_for_windows or (folder and folder.is_for_windows):
            run = run._replace(is_direct=False, form="windows")
        self._runs.append(run._replace(form="package") if is_package else run)

    def _try_instead(self, tried: Run, words: list[Word], folder: _Place | None) -> bool:
        """In `a.sh || b.sh` neither has to be there, unlike in `a.sh || true` or `python3 a.py || python a.py`."""
        if not words or words[0].text in _GIVING_UP:
            return False
        places = filter(None, (self.place(word, folder) for word in words))
        if any((place.path, place.unset) == (tried.path, tried.unset_variable) for place in places):
            return False
        self._runs[-1] = tried._replace(is_guarded=True)
        return True

    def _remember(self, words: list[Word], targets: list[Word], folder: _Place | None, *, is_run: bool) -> None:
        program, previous = words[0].text, ""
        for word in targets if is_run else (*words, *targets):
            place = self.place(word, folder)
            if place:
                self._named.update(filter(None, (place.path, place.unset if program in _TESTS else "")))
            if program == "chmod":
                self._made_executable.add(place.path if place else "*")
            if word.text in _BUILDS or (program in _TESTS and previous in _FILE_TESTS and place is None):
                self._anything_guarded = True
            previous = word.text

    def _assign(self, words: list[Word], folder: _Place | None) -> list[Word]:
        """Note the leading `NAME=value` words, and give the rest."""
        for index, word in enumerate(words):
            assignment = _ASSIGNMENT.match(word.parts[0].text) if word.parts else None
            if assignment is None:
                return words[index:]
            first = word.parts[0]
            value = Word((first._replace(text=first.text[assignment.end() :]), *word.parts[1:]))
            is_path = "/" in value.text or value.text.startswith(("$", "`", "."))
            self._variables[assignment[1]] = self.place(value, folder) if is_path else None
        return []

    def _enter(self, arguments: list[Word], folder: _Place | None) -> _Place | None:
        place = self.place(arguments[0], folder) if len(arguments) == 1 and arguments[0].text != "-" else None
        # `cd ""` stays where it is, so an unset variable alone does no harm.
        return folder if place and place.unset and place.path == self.root.path else place

    def place(self, word: Word, folder: _Place | None) -> _Place | None:
        parts = [part for part in word.parts if part.text]
        if not parts or not all(part.is_literal for part in parts[1:]):
            return None
        text, percented = word.text.replace("\\", "/"), _PERCENTED.match(word.text)
        if parts[0].is_literal and not percented:
            start, rest = folder, text
            if rest.startswith(("/", "~")):
                return None
        else:
            first = Part(f"${percented[1]}", False) if percented else parts[0]
            start, rest = self._expansion(first, folder), text[len(percented[0] if percented else first.text) :]
            if rest[:1] not in ("", "/"):
                return None
        if start is None or len(start.path) + len(rest) > _MAX_PATH or any(mark in rest for mark in ":%$[{<\n"):
            return None
        if "/" in word.text and "\\." in word.text:  # an escaped dot
            return None
        is_for_windows = start.is_for_windows or bool(percented) or text != word.text or text[1:5].lower() == "env:"
        return start._replace(path=posixpath.normpath(f"{start.path}/{rest}"), is_for_windows=is_for_windows)

    def _expansion(self, part: Part, folder: _Place | None) -> _Place | None:
        if len(part.text) > 200:
            return None
        if part.text in _WORKING_FOLDER:
            return folder
        if _GIT_ROOT.fullmatch(part.text):
            return folder and _Place(".", is_anchored=True)
        variable = _VARIABLE.fullmatch(part.text)
        if variable is None:
            return None
        name = variable[1] or variable[2]
        if name in self._variables or name not in self._unset:
            return self._variables.get(name)
        if variable[3] == "=":
            self._variables[name] = None
        if variable[3] in ("-", "="):
            fallback = list(shell_words.tokens(variable[4]))
            return self.place(fallback[0], folder) if len(fallback) == 1 and isinstance(fallback[0], Word) else None
        return self.root._replace(unset=name)


def _is_setting(program: str, text: str) -> bool:
    return (program == "env" and "=" in text) or (program == "timeout" and text[:1].isdigit())
