"""Shell variables that stay empty, as they are filled from a field or an argument that is never sent."""

from __future__ import annotations

import re
from collections.abc import Iterator

from driftgate.analysis.hooks import tracing
from driftgate.analysis.hooks.code import Code, Flaw, Piece
from driftgate.analysis.hooks.inputs import field_for, reads_the_event
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.model.finding import Cause
from driftgate.model.hook_protocol import HookProtocol
from driftgate.model.items import Hook
from driftgate.model.tool import Tool

_OF_AN_EDIT = {
    **dict.fromkeys(("file_path", "filePath", "path"), "tool_input.file_path"),
    **{name: f"tool_input.{name}" for name in ("content", "new_string", "old_string")},
}
_OF_A_RESULT = dict.fromkeys(("output", "stdout", "result"), "tool_response")
_OF_A_TURN = ("output", "agent_output", "response", "result")

_VARIABLE = lazy_regex(r"\$\{?(\w+)")
_PLAIN_PATH = lazy_regex(r"[\w.]+")
_FIRST_ARGUMENT = lazy_regex(r""""?\$(?:1|\{1(?::?-)?\})"?""")
_NAMES_THE_EVENT = lazy_regex(r"(?i)input|command|cmd|file_?path|tool|payload|json")
_FIELD_HABIT = Cause(
    "hook-field",
    "does not send the fields that several hooks look for at the top of the event",
    "Read each where it is sent; -v names them.",
)
_ARGUMENT_HABIT = Cause(
    "hook-argument",
    "passes no argument, and several hooks look for the event in `$1`",
    "Read the JSON on standard input in each.",
)


def flaws(hook: Hook, tool: Tool, protocol: HookProtocol, code: Code) -> Iterator[Flaw]:
    scripts = (piece for piece in code.own if piece.language == "shell")
    for piece in scripts:
        yield from _absent_field(hook, _meant_fields(hook, tool, protocol), code, piece)
        if hook.concept == "PreToolUse" and not piece.is_inline:
            yield from _absent_argument(hook, tool, code, piece)


def _meant_fields(hook: Hook, tool: Tool, protocol: HookProtocol) -> dict[str, str]:
    """What people look for at the top of this event, and where it is."""
    of_edit = {} if tool.hooks.edits_are_patches else _OF_AN_EDIT
    if hook.concept == "PreToolUse":
        return of_edit
    if hook.concept == "PostToolUse":
        return {**of_edit, **_OF_A_RESULT}
    field = protocol.last_message.get(hook.concept or "")
    of_turn = {**dict.fromkeys(_OF_A_TURN, field), "transcript": "transcript_path"} if field else {}
    return {**of_turn, **protocol.mistaken_fields.get(hook.concept or "", {})}


def _absent_field(hook: Hook, meant: dict[str, str], code: Code, piece: Piece) -> Iterator[Flaw]:
    if not meant or not (queries := tracing.queries(code, piece)):
        return
    used = set(_VARIABLE.findall(piece.text))
    # A script that reads the right field too has this one as a fallback.
    unread = {field for field in set(meant.values()) if not code.has(_reading(field))}
    for name, (paths, start) in queries.items():
        fields = [path.partition(".")[0] if _PLAIN_PATH.fullmatch(path) else path for path in paths]
        if fields and name in used and all(meant.get(field) in unread for field in fields):
            wrong, right = fields[0], meant[fields[0]]
            effect = f"{quote('$' + name)} never has a value in this `{hook.event}` hook"
            reason = f"sends no `{wrong}` at the top of the event, so {effect}"
            remedy = f"Read {'the file at ' * (wrong == 'transcript')}`.{right}` instead."
            yield Flaw("field", reason, remedy, piece.place(start), wrong, habit=_FIELD_HABIT)
            return


def _reading(field: str) -> str:
    """A plain word such as `error` counts only at the start of a query."""
    return rf"(?<!\w)\.{field}\b" if field.isalpha() else re.escape(field)


def _absent_argument(hook: Hook, tool: Tool, code: Code, piece: Piece) -> Iterator[Flaw]:
    if "$1" not in piece.text and "${1" not in piece.text:
        return
    if any(run.arguments for run in hook.runs) or "xargs" in hook.command or reads_the_event(code):
        return
    if not code.has(r"\bexit [12]\b") or code.has(r"\bset --|\bgit diff\b"):  # no guard, or one with other input
        return
    assigned = list(tracing.assignments(piece))
    for name, value, command in assigned:
        if _FIRST_ARGUMENT.fullmatch(value) and not command.block.outer and _NAMES_THE_EVENT.search(name):
            if sum(other == name for other, _, _ in assigned) == 1:
                reason = f"passes no argument, so {quote('$' + name)} is always empty in this `{hook.event}` hook"
                remedy = f"Read the JSON on standard input: `jq -r .{field_for(name, hook, tool)}`."
                yield Flaw("variable", reason, remedy, piece.place(command.start), "$1", habit=_ARGUMENT_HABIT)
            return
