"""The files of the repository that a hook's shell code hands to the model whole."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.hooks import printing, tracing
from driftgate.analysis.hooks.code import Piece, code_of
from driftgate.base.paths import join, parent
from driftgate.base.pattern import lazy_regex
from driftgate.formats import shell_script
from driftgate.model.finding import Span
from driftgate.model.items import Hook
from driftgate.project import Project

_ONE_FILE = r"""cat (?P<file>"[^"]*"[^\s|<>)]*|[^\s"|<>)-][^\s|<>)]*)(?: 2>/dev/null)?"""
_PRINTS = lazy_regex(_ONE_FILE)
_KEEPS = lazy_regex(rf"""(?P<name>\w+)="?\$\({_ONE_FILE}(?: \|\| [^|]*)?\)"?""")
_ONE_VARIABLE = lazy_regex(r"\$\{?(\w+)\}?")
_FROM_A_FOLDER = lazy_regex(r"(?:\$\{[^}]*\}|\$\w+|\$\([^()]*\))/([\w./-]+)|([\w./-]+)")
_FROM_HOME = lazy_regex(r"\$\{?HOME\b")


def whole_files(project: Project, hook: Hook) -> Iterator[tuple[str, Span]]:
    """Each with the place of its `cat`."""
    code = code_of(project, hook)
    for piece in code.own if printing.is_heard(hook, code) else ():
        for command in shell_script.commands(piece.text) if piece.language == "shell" and "cat " in piece.text else ():
            if kept := _KEEPS.fullmatch(command.text):
                found = kept if code.has("additionalContext") and _is_passed_on(piece, kept["name"]) else None
            else:
                is_shown = command.operator != "|" and not (command.block.is_diverted or command.block.function)
                found = _PRINTS.fullmatch(command.text) if is_shown else None
            if found and (path := _file(project, hook, piece, found["file"])):
                yield path, piece.place(command.start)


def _is_passed_on(piece: Piece, name: str) -> bool:
    """Whether it is used, and never cut short, measured or piped into a filter."""
    uses = [line for line in piece.text.split("\n") if f"${name}" in line or f"${{{name}" in line]
    marks = (
        f"${{{name}:",
        f"${{{name}%",
        f"${{{name}#",
        "| head",
        "| sed",
        "| awk",
        "| grep",
        "| tail",
        "| cut",
        "<<<",
    )
    return bool(uses) and f"${{#{name}}}" not in piece.text and not any(mark in line for line in uses for mark in marks)


def _file(project: Project, hook: Hook, piece: Piece, written: str) -> str | None:
    """Whatever folder a variable holds, the rest must name a file from the root or from the script's own folder."""
    written = written.replace('"', "")
    if variable := _ONE_VARIABLE.fullmatch(written):
        values = {value for name, value, _ in tracing.assignments(piece) if name == variable[1]}
        written = next(iter(values)).replace('"', "") if len(values) == 1 else ""
    found = _FROM_A_FOLDER.fullmatch(written)
    root = hook.tool.root
    # A plugin's hook may as well read the user's project.
    if not found or _FROM_HOME.match(written) or (root.is_shipped and "PLUGIN" not in written):
        return None
    places = (join(folder, found[1] or found[2]) for folder in (root.path, parent(piece.path)))
    return next((project.snapshot.real(place) for place in places if project.snapshot.is_file(place)), None)
