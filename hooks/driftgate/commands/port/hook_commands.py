"""A hook's shell line, with the target's way to the project's root."""

from __future__ import annotations

import re
import shlex

from driftgate.analysis.parity.behaviour import names_caller
from driftgate.base.errors import Unwritable
from driftgate.base.pattern import lazy_regex
from driftgate.base.secrets import may_be_secret
from driftgate.base.wording import names
from driftgate.commands.port import refuse_secrets
from driftgate.model.items import Hook
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import ANY_ROOT_VARIABLE, COMPARED
from driftgate.tools.writing import Noted
from driftgate.tools.writing.hooks import GIT_ROOT, hook_writer

_ROOT = lazy_regex(
    rf"\$(?:{ANY_ROOT_VARIABLE})\b|\$\{{(?:{ANY_ROOT_VARIABLE})(?::?-(?:[^{{}}]|\$\{{\w+\}}){{0,120}})?\}}"
    r"|\$\(git rev-parse --show-toplevel\)"
)
_ROOT_NAME = lazy_regex(rf"\b(?:{ANY_ROOT_VARIABLE})\b")
_PREFIXES = "|".join(filter(None, (tool.hooks.variable_prefix for tool in COMPARED)))
_OWN_VARIABLE = lazy_regex(rf"\$\{{?((?:{_PREFIXES})\w+)")
_SET_BY_A_TOOL = {name for tool in COMPARED for name in tool.hooks.own_variables}
_VARIABLE_NAME = lazy_regex(r"[A-Za-z_]\w*")
_EXPANDED = lazy_regex(r"(\$\{\w+\})")


def translate(project: Project, hook: Hook, target: Tool) -> Noted[str]:
    if hook.fields.get("shell") == "powershell":
        raise Unwritable(f"{target.title} cannot be told to run it in PowerShell")
    line = hook.command if hook.words is None else " ".join(map(_word, hook.words))
    refuse_secrets(line, "its command", is_command=True)
    if hook.script and _needs_root(hook, target):
        script = re.escape(hook.tool.root.inner(hook.script))
        line = re.sub(rf"(?<!\S)(?:\./)?(?={script}(?!\S))", f"{GIT_ROOT}/", line)
    line = _ROOT.sub(lambda match: root_at(target, match.string, *match.span()), line)
    unset = [name for name in dict.fromkeys(_OWN_VARIABLE.findall(line)) if name not in target.hooks.root_variables]
    if needed := [name for name in unset if name in _SET_BY_A_TOOL]:
        raise Unwritable(f"its command needs {names(needed)}, which {target.title} does not set")
    if unset:
        yield f"{target.title} does not set {names(unset)}"
    if names_caller(hook, line):
        raise Unwritable(f"an argument tells its program that the caller is {hook.tool.title}")
    exports = _exports(project, hook, target, line)
    if exports and not hook.script:
        raise Unwritable(f"{target.title} does not set {names(list(exports))}; move the command into a script")
    return "".join(f"export {name}={value}; " for name, value in exports.items()) + line


def _needs_root(hook: Hook, target: Tool) -> bool:
    """Whether the target may start it in a folder from which its script's path leads nowhere."""
    if hook.tool.hooks.starts_at_root:
        return not target.hooks.starts_at_root
    protocol = target.hooks.protocol
    is_relative = any(run.is_relative and run.path == hook.script for run in hook.runs)
    return bool(is_relative and protocol and (protocol.starts_below or protocol.follows_cd))


def root_at(target: Tool, line: str, start: int, end: int) -> str:
    is_quoted = any(line.count(mark, 0, start) % 2 for mark in "\"'")
    is_joined = line[end : end + 1].isalnum() or line[end : end + 1] == "_"
    return hook_writer(target).root(is_quoted=is_quoted, is_joined=is_joined)


def _word(text: str) -> str:
    """One argument for a shell, in which `${NAME}` is still filled in."""
    parts = _EXPANDED.split(text)
    return "".join(f'"{part}"' if index % 2 else shlex.quote(part) for index, part in enumerate(parts) if part) or "''"


def _exports(project: Project, hook: Hook, target: Tool, line: str) -> dict[str, str]:
    """What the source sets and the target does not: the handler's `env`, and a root variable that the script reads."""
    script = (project.snapshot.read(hook.script) or b"").decode("utf-8", "replace") if hook.script else ""
    has, lacks = (tool.hooks.root_variables for tool in (hook.tool, target))
    read = dict.fromkeys(_ROOT_NAME.findall(f"{line}\n{script}"))
    root = f'"${{{lacks[0]}}}"' if lacks else hook_writer(target).root(is_quoted=False, is_joined=False)
    exports = {name: root for name in read if name in has and name not in lacks}
    for name, value in hook.environment.items():
        if may_be_secret(name, value) or not _VARIABLE_NAME.fullmatch(name):
            raise Unwritable(f"the value of {names([name])} in its `env` cannot be written into a command")
        exports[name] = _word(value)
    return exports
