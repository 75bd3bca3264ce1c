"""What a hook looks for and its tool does not give it."""

from __future__ import annotations

import re
from collections.abc import Iterator

from driftgate.analysis.hooks.code import Code, Flaw, Piece
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.model.items import Hook
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.project.documents import glance
from driftgate.tools import PLUGIN_VARIABLES, ROOT_VARIABLES, TOOLS, loaded

AROUND_CALLS = ("PreToolUse", "PostToolUse")
_SPEAKING = [tool for tool in TOOLS if tool.hooks.protocol]
_PREFIX = "|".join(tool.hooks.variable_prefix for tool in _SPEAKING)
# Names under which people expect a part of the event.
_EVENT_VARIABLE = lazy_regex(
    rf"(?:(?:{_PREFIX})(?:CODE_|HOOK_)?)?TOOL_(?:INPUT|NAME|OUTPUT|RESULT|RESPONSE|ARG|PARAM|FILE|COMMAND|USE_)\w*"
    rf"|(?:{_PREFIX})(?:(?:\w+ED_)?FILES?(?:_PATHS?)?|(?:BASH_)?COMMAND|(?:USER_)?PROMPT|NOTIFICATION|HOOK_INPUT)"
)
# A script may get these from anywhere, and a command from nowhere.
_IN_A_COMMAND = ("FILE", "FILE_PATH", "FILEPATH", "FILES", "COMMAND", "PROMPT", "USER_PROMPT", "ARGUMENTS")
# Around a call, a script that never sets one of these means the call's.
_OF_A_CALL = ("FILE_PATH", "COMMAND")
_SHELL_VARIABLE = lazy_regex(r"(?<!\\)\$\{?(?:env:)?([A-Za-z_]\w*)")
_OTHER_VARIABLE = lazy_regex(r"(?:\benviron(?:\.get\(|\[)|\b[gG]etenv\(|\benv(?:\.get\(|\[|\.)|\$env:)[\"']?(\w+)")
_STANDARD_INPUT = lazy_regex(r"(?i)stdin|readFileSync\(0|\binput\(\)|fileinput|Console\]::In|\$input\b|/dev/fd/0|<&0")
_SHELL_READER = lazy_regex(
    r"(?m)(?:^|[;&(`{!]|\|\||\b(?:then|if|do|else|IFS=\S*|timeout \S+)\s)[ \t]*"
    r"(?:cat(?:[ \t]+-)?[ \t]*(?:$|[)|;`]|2>|>(?!.*<<))|(?:jq|read|head|tee)\b(?![^|\n]*<)"
    r"|(?:python3?|node|ruby|perl)\b(?![^\n]*<))"
)
_SOURCES = lazy_regex(r"(?:^|[;&({] ?)(?:source|\.) ")
_FED_LOOP = lazy_regex(r"(?<!\|)\| *while (?:IFS=\S* )?read\b")
_CONTINUED = lazy_regex(r"\\\n|(?<=\|)[ \t]*\n")
_EVENT_READ = r"""(?:\bjq\b[^|\n.]*\.(?:(?:input|params|parameters|arguments|args|tool)\.)?|\.get\(["'])"""
_WRONG_FIELDS = (
    ("tool_input", AROUND_CALLS, lazy_regex(rf"{_EVENT_READ}(file_path|filePath|command)\b")),
    ("tool_response", ("PostToolUse",), lazy_regex(rf"(?:{_EVENT_READ}|\w\??\.)(tool_result|tool_output)\b")),
    ("prompt", ("UserPromptSubmit",), lazy_regex(rf"{_EVENT_READ}(user_prompt|userPrompt|user_message)\b")),
)
_FILE_PATH = lazy_regex(r"""[.]file_path\b|["']file_path\\?["']""")
_KNOWS_PATCHES = lazy_regex(
    r"apply_patch|Begin Patch|\b(?:Add|Update|Delete)\b.{0,30} File|\bgit\b.{0,60}\b(?:diff|status)\b"
)
_EDITS = frozenset({"Edit", "Write"})


def flaws(project: Project, hook: Hook, tool: Tool, code: Code) -> Iterator[Flaw]:
    yield from _event_variables(project, hook, tool, code)
    yield from _foreign_variables(project, hook, tool, code)
    if tool.hooks.protocol and tool.hooks.protocol.fills_in_defaults:
        yield from _filled_defaults(code.own[0])
    if code.is_whole and reads_the_event(code):
        fields = (*_wrong_fields(hook, code), *_patches(hook, tool, code), *_foreign_actions(hook, tool, code))
        yield from fields[:1]


def _variables(code: Code) -> Iterator[tuple[Piece, re.Match[str]]]:
    yield from code.find(_SHELL_VARIABLE, "shell")
    yield from code.find(_OTHER_VARIABLE)


def _is_set(project: Project, hook: Hook, code: Code, name: str) -> bool:
    """By the hook itself, other than from its own value, or by the settings."""
    assignment = rf"""(?<![\w$]){name}(?:["']\])?[ ]?[=:](?!-)(?![ ]?["']?(?:\$\{{?|[\w.]+[(\[.]["']?){name}\b)"""
    if name in hook.environment or code.has(rf"{assignment}|\b(?:read|for|mapfile|printf -v)\b[^\n;$]* {name}\b"):
        return True
    files = loaded.config_files(project, hook.tool, "hook")
    return any(f'"{name}":' in glance(project, file.path).replace('" :', '":') for file in files)


def reads_the_event(code: Code) -> bool:
    for piece in code.pieces:
        if piece.language != "shell":
            if not piece.is_inline and _STANDARD_INPUT.search(piece.text):
                return True
            continue
        text = _FED_LOOP.sub("| ", _CONTINUED.sub(" ", piece.text))
        has_stream = _STANDARD_INPUT.search(text)
        if any(marker in text for marker in ("/dev/stdin", "<&0")) or any(
            has_stream or not match[0].rstrip().endswith(("python", "python3", "node", "ruby", "perl"))
            for match in _SHELL_READER.finditer(text)
        ):
            return True
    return False


def _event_variables(project: Project, hook: Hook, tool: Tool, code: Code) -> Iterator[Flaw]:
    """A hook that also reads the event may only try the variable first."""
    found = next(_unset_event_variables(project, hook, code), None)
    if found and code.is_whole and not reads_the_event(code) and not code.has(r"\beval\b"):
        piece, match = found
        field = field_for(match[1], hook, tool)
        reason = f"never sets {quote('$' + match[1])}, so this `{hook.event}` hook gets an empty value"
        remedy = f"Read `{field}` from the JSON on standard input."
        if piece.language == "shell":
            remedy = f"Read the JSON on standard input: `jq -r .{field}`."
        yield Flaw("variable", reason, remedy, piece.place(match.start()), match[1])


def _unset_event_variables(project: Project, hook: Hook, code: Code) -> Iterator[tuple[Piece, re.Match[str]]]:
    used = [(piece, match) for piece, match in _variables(code) if _is_of_the_event(hook, piece, match[1])]
    yield from (one for one in used if not _is_set(project, hook, code, one[1][1]))
    # What a script sets does not reach the command that starts it.
    for piece, match in (one for one in used if one[0].is_inline and not _SOURCES.search(one[0].text)):
        if not _is_set(project, hook, code._replace(own=(piece,), helpers=()), match[1]):
            yield piece, match


def _is_of_the_event(hook: Hook, piece: Piece, name: str) -> bool:
    plain_names = _IN_A_COMMAND if piece.is_inline else _OF_A_CALL if hook.concept in AROUND_CALLS else ()
    return name in plain_names or bool(_EVENT_VARIABLE.fullmatch(name))


def field_for(name: str, hook: Hook, tool: Tool) -> str:
    fields = {
        "PROMPT": "tool_input.prompt" if hook.concept in AROUND_CALLS else "prompt",
        "NOTIFICATION": "message",
        "TOOL_NAME": "tool_name",
        "FILE": "tool_input.command" if tool.hooks.edits_are_patches else "tool_input.file_path",
        "COMMAND": "tool_input.command",
        **dict.fromkeys(("OUTPUT", "RESULT", "RESPONSE"), "tool_response"),
    }
    return next((field for part, field in fields.items() if part in name.upper()), "tool_input")


def _foreign_variables(project: Project, hook: Hook, tool: Tool, code: Code) -> Iterator[Flaw]:
    """Another tool's, where an empty value makes a wrong path and nothing tests for that."""
    given = (*tool.hooks.root_variables, *tool.hooks.own_variables)
    if tool != hook.tool:  # a port gives the command and its scripts the root
        given += hook.tool.hooks.root_variables
    others = {name for other in _SPEAKING for name in (*other.hooks.root_variables, *other.hooks.own_variables)}
    others -= {*given, *PLUGIN_VARIABLES, *(run.unset_variable for run in hook.runs)}
    for piece, match in _variables(code):
        name = match[1]
        if name in others and _is_needed(piece, match):
            others.remove(name)
            is_tested = code.has(rf"""\$\{{{name}:?[-=+?]|-[nzdfv] "?\$?\{{?{name}\b|{name}["'] (?:not )?in """)
            if not is_tested and not _is_set(project, hook, code, name):
                remedy = "Test for it first, or do without it."
                if name in ROOT_VARIABLES:
                    remedy = f"Replace `${name}` with `${{{name}:-$(git rev-parse --show-toplevel)}}`."
                reason = f"does not set `${name}`, from which this `{hook.event}` hook makes a path"
                yield Flaw("variable", reason, remedy, piece.place(match.start()), name)


def _is_needed(piece: Piece, match: re.Match[str]) -> bool:
    if match.re.pattern != _SHELL_VARIABLE.pattern:
        return match[0].startswith("environ[")
    before, after = piece.text[max(match.start() - 5, 0) : match.start()], piece.text[match.end() : match.end() + 3]
    return after.lstrip('}"').startswith("/") or before.rstrip('" ').endswith(">")


def _filled_defaults(command: Piece) -> Iterator[Flaw]:
    for match in re.finditer(r"\$\{(\w+):-[^}]*\}", command.text):
        if re.search(rf"(?<![\w$]){match[1]}=", command.text[: match.start()]):
            reason = f"replaces {quote(match[0])} with its default as it loads the settings, whatever the command sets"
            yield Flaw("rewritten", reason, "Move the command into a script.", command.place(0), match[1])
            return


def _wrong_fields(hook: Hook, code: Code) -> Iterator[Flaw]:
    for right, concepts, pattern in _WRONG_FIELDS:
        is_read = rf"""[."']{right}\b|\b{right}[ ]?[,}}:]|\.\.[ ]?\||to_entries"""
        if hook.concept in concepts and not code.has(is_read):
            for piece, match in code.find(pattern):
                meant = f"{right}.{match[1].replace('filePath', 'file_path')}" if right == "tool_input" else right
                reason = f"sends `{meant}`, and this `{hook.event}` hook looks for `{match[1]}` elsewhere"
                yield Flaw("field", reason, f"Read `{meant}` instead.", piece.place(match.start(1)), match[1])


def _patches(hook: Hook, tool: Tool, code: Code) -> Iterator[Flaw]:
    if not (tool.hooks.edits_are_patches and hook.matches and hook.matches & _EDITS) or code.has(_KNOWS_PATCHES):
        return
    if hook.matches <= _EDITS and code.has(r"""[.]command\b|["']command\\?["']"""):
        return
    for piece, match in code.find(_FILE_PATH):
        yield Flaw(
            "field",
            f"sends an edit as a patch and no `file_path`, so this `{hook.event}` hook never learns of a file",
            "Take the paths from the `*** Update File:` and `*** Add File:` lines of `tool_input.command`.",
            piece.place(match.start()),
            "file_path",
        )


def _foreign_actions(hook: Hook, tool: Tool, code: Code) -> Iterator[Flaw]:
    """The hook compares `tool_name` with the names that the selected actions have elsewhere, and with none of these."""
    sent = {meaning: name for meaning in sorted(hook.matches or ()) if (name := tool.action_for(meaning))}
    if not sent or not code.has("tool_name") or code.has(rf"\b(?:{'|'.join(map(re.escape, sent.values()))})\b"):
        return
    for meaning, own in sent.items():
        names = "|".join(re.escape(name) for other in _SPEAKING if (name := other.action_for(meaning)))
        compared = rf"""(?m)(?:[=!]=?=? |\bin [(\[{{]|^[ \t]*(?:case )?)["']?({names})(?:["']|[|)]| \])"""
        for piece, match in code.find(re.compile(compared)):
            if {own, match[1]} <= set((hook.matcher or "").split("|")):
                continue  # it is written for both tools, and this is the other one's branch
            reason = f"sends the `tool_name` `{own}`, and this `{hook.event}` hook waits for `{match[1]}`"
            yield Flaw("field", reason, f"Accept `{own}` too.", piece.place(match.start(1)), "tool_name")
