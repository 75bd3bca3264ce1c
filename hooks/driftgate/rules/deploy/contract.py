"""What an adapter's code must do, and must not."""

from __future__ import annotations

import re
from collections.abc import Iterator

from driftgate.analysis.tiers import ADAPTER, SHARED, Layout
from driftgate.analysis.tiers.deployment import adapters
from driftgate.analysis.tiers.files import SCRIPT_FOLDERS, text_of, tier_files
from driftgate.analysis.tiers.scripts import Constants, without_comments
from driftgate.base.paths import file_name
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats.text import Positions
from driftgate.model.finding import FAIL, Finding
from driftgate.project import Project
from driftgate.rules.rule import rule

_SCRIPT_NAME = lazy_regex(r"(?<![\w.-])[\w.-]+")
_TOOL_OPTION = lazy_regex(r"""--tool(?![\w-])["']?(?:=|,?(?:\s|\\\r?\n)+)([^\s;|&)\],`]+)""")
_STRING = lazy_regex(r"""\\.|'[^'\n]*'|"[^"\\\n]*(?:\\.[^"\\\n]*)*["]""")
_PARENT_PROCESS = lazy_regex(r"(?<!\\)\$\{?PPID\b|\bprocess\.ppid\b|\bgetppid\b")
_DEFAULT_KEY = lazy_regex(
    r"""(?::[-=]|\w-(?=["']?default["']?\})|//|\|\||\?\?|(?<![=!\s])=|\bor|\becho|\bprintf|,(?= *["']))"""
    r""" *\\?["']?default\\?["']?(?![\w./-]| \w)"""
)
_ASSIGNMENT = lazy_regex(r"\b\w+=")
_ABOUT_SESSION = lazy_regex(r"(?i)session|(?<![a-z])(?:sid|key)(?![a-z])")
_SESSION_VARIABLE = lazy_regex(r"\$\{?session_id\b|(?<![^\s;(])session_id=(?!=)")
_OTHER_COMMAND = lazy_regex(r"(?<![\w-])(?!ensure-)[a-z]+-session(?![\w-])")
_LOGICAL_LINE = lazy_regex(r"(?:[^\\\n]+|\\\r?\n|.)+")
_LOGGING = lazy_regex(r"\s*(?:echo|printf)\s[^>|]*>[>&]")
_ENSURE_CURRENT = lazy_regex(r"(?<![\w-])ensure-current(?![\w-])")

_SHARED_STATE = "so sessions can get each other's task"
_USE_SESSION = "Key on `session_id` alone, and answer as unbound without one."


@rule(FAIL)
def deploy_adapter_contract(project: Project) -> Iterator[Finding]:
    """A tier's `hooks/inject-context.sh` does not bind the context to its own session and tool.

    It must read `session_id` and call `ensure-session --tool` with its tier's name. It must not fall back to `PPID` or
    to a `default` key, or call `ensure-current`: each of those lets two sessions share one task. Comments do not count,
    and a helper script that the adapter names can do the required work for it.

    Example: `codex/hooks/inject-context.sh` was copied from Claude's and still says `--tool claude`.

    Remedy: correct the call, and remove the fallback.
    """
    for layout, tool in adapters(project):
        path = project.snapshot.real(layout.path(tool, ADAPTER))
        text = project.text(path)
        if text is None:
            continue
        code, positions = without_comments(text), Positions(text)
        helpers = _helpers(project, layout, tool, code)
        for offset, message, remedy in (*_omissions(tool, code, "\n".join(helpers.values())), *_fallbacks(code)):
            line, column = (None, None) if offset is None else positions.at(offset)
            covers = tuple(helpers) if offset is None else ()
            yield Finding(path, f"this adapter {message}", remedy, line, column, covers=covers)


def _helpers(project: Project, layout: Layout, tool: str, code: str) -> dict[str, str]:
    """The code of the scripts that the adapter names, the engine aside."""
    names = set(_SCRIPT_NAME.findall(code)) - {"worktree.mjs"}
    own = project.snapshot.real(layout.path(tool, ADAPTER))
    files = (file for tier in (SHARED, tool) for file in tier_files(project, layout, tier))
    return {
        file.path: without_comments(text_of(project, file) or "")
        for file in files
        if file.name.startswith(SCRIPT_FOLDERS) and file_name(file.name) in names
        if file.path != own
    }


def _omissions(tool: str, code: str, helpers: str) -> Iterator[tuple[int | None, str, str]]:
    whole, call = f"{code}\n{helpers}", f"Call `ensure-session --tool {tool}`."
    if not _reads_session_id(whole):
        yield None, f"does not read `session_id`, {_SHARED_STATE}", "Read `session_id` from the JSON on standard input."
    if "ensure-session" not in whole:
        if not _ENSURE_CURRENT.search(_without_sentences(code)):  # which is reported in its place
            yield None, "does not call `ensure-session`, so no session is bound to its task", call
        return
    constants = Constants(whole)
    options = [(option.start(), constants.value(option[1])) for option in _tool_options(whole)]
    if not options:
        yield None, "calls `ensure-session` without `--tool`", call
    elif all(value not in (None, tool) for _, value in options):
        offset, value = options[0]
        yield offset if offset < len(code) else None, f"binds its sessions as {quote(f'--tool {value}')}", call


def _reads_session_id(code: str) -> bool:
    """A shell variable of that name proves nothing where the script sets it from something else."""
    return "session_id" in (_SESSION_VARIABLE.sub("", code) if "session_id=" in code else code)


def _tool_options(code: str) -> list[re.Match[str]]:
    """Each `--tool` on a line that calls `ensure-session`; failing that, each that is not plainly another command's."""
    lines = [line for line in _LOGICAL_LINE.finditer(code) if "--tool" in line[0]]
    calls = [line for line in lines if "ensure-session" in line[0]]
    meant = calls or [line for line in lines if not _OTHER_COMMAND.search(line[0])]
    starts = {line.start() + found.start() for line in meant for found in re.finditer("--tool", line[0])}
    return [option for option in _TOOL_OPTION.finditer(code) if option.start() in starts]


def _fallbacks(code: str) -> Iterator[tuple[int | None, str, str]]:
    for statement in _LOGICAL_LINE.finditer(code):
        if (found := _PARENT_PROCESS.search(code, *statement.span())) and not _LOGGING.match(statement[0]):
            yield found.start(), f"falls back to `PPID`, {_SHARED_STATE}", _USE_SESSION
            break
    offset = 0
    for line in code.split("\n"):
        if (
            "default" in line
            and (found := _DEFAULT_KEY.search(line))
            and _ABOUT_SESSION.search(_statement(line, found))
        ):
            yield offset + found.start(), f"falls back to a `default` key, {_SHARED_STATE}", _USE_SESSION
            break
        offset += len(line) + 1
    if found := _ENSURE_CURRENT.search(_without_sentences(code)):
        yield found.start(), f"calls `ensure-current`, {_SHARED_STATE}", "Call `ensure-session` in its place."


def _statement(line: str, found: re.Match[str]) -> str:
    """What leads up to a `default`, from the variable that is being set."""
    starts = [assignment.start() for assignment in _ASSIGNMENT.finditer(line, 0, found.end())]
    return line[max(starts, default=0) : found.start()]


def _without_sentences(code: str) -> str:
    """Spaces in place of the strings that are text for a reader, and no command."""

    def blank(string: re.Match[str]) -> str:
        # In `"$(node "$engine" ensure-current)"`, what looks like the second string is the command.
        is_command = string[0].startswith('" ensure-') or any(mark in string[0] for mark in ("$(", ".mjs", "node "))
        is_sentence = " " in string[0] and not is_command
        return " " * len(string[0]) if is_sentence else string[0]

    return _STRING.sub(blank, code)
