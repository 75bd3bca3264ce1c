"""A hook's shell line, with the target's way to the project's root."""

from __future__ import annotations

import shlex
from collections.abc import Generator

from driftgate import tools as registry
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import names
from driftgate.commands.port import Unportable
from driftgate.commands.port.secrets import is_secret, refuse_secrets
from driftgate.formats import shapes
from driftgate.model.items import Hook
from driftgate.project import Project

_GIT_ROOT = "$(git rev-parse --show-toplevel)"
_ROOT_NAMES = "CLAUDE_PROJECT_DIR|GEMINI_PROJECT_DIR|GEMINI_CWD"
_ROOT = lazy_regex(
    rf"\$(?:{_ROOT_NAMES})\b|\$\{{(?:{_ROOT_NAMES})(?::?-(?:[^{{}}]|\$\{{\w+\}}){{0,120}})?\}}"
    r"|\$\(git rev-parse --show-toplevel\)"
)
_ROOT_NAME = lazy_regex(rf"\b(?:{_ROOT_NAMES})\b")
_OWN_VARIABLE = lazy_regex(r"\$\{?((?:CLAUDE|GEMINI|CODEX)_\w+)")
_SET_BY_THE_TOOL = ("CLAUDE_PLUGIN_ROOT", "CLAUDE_ENV_FILE", "GEMINI_SESSION_ID", "GEMINI_PLANS_DIR")
_TOOL_ARGUMENT = lazy_regex(r"""(?<=[\w"'][ =])(claude|codex|gemini)(?:-code|-cli)?(?![^\s"';])""")
_VARIABLE_NAME = lazy_regex(r"[A-Za-z_]\w*")
_EXPANDED = lazy_regex(r"(\$\{\w+\})")


def translate(project: Project, hook: Hook, target: str) -> Generator[str, None, str]:
    facts = registry.facts(target)
    if hook.fields.get("shell") == "powershell":
        raise Unportable(f"{facts.title} cannot be told to run it in PowerShell")
    line = hook.command
    if "args" in hook.fields and hook.platform == "claude":
        line = " ".join(map(_word, (hook.command, *shapes.texts(hook.fields["args"]))))
    refuse_secrets(line, "its command", is_command=True)
    line = _ROOT.sub(lambda match: _root(target, match.string, *match.span()), line)
    unset = [name for name in dict.fromkeys(_OWN_VARIABLE.findall(line)) if name not in facts.root_variables]
    if needed := [name for name in unset if name in _SET_BY_THE_TOOL]:
        raise Unportable(f"its command needs {names(needed)}, which {facts.title} does not set")
    if unset:
        yield f"{facts.title} does not set {names(unset)}"
    if hook.platform in _TOOL_ARGUMENT.findall(line):
        raise Unportable(f"an argument tells its program that the caller is {registry.facts(hook.platform).title}")
    exports = _exports(project, hook, target, line)
    if exports and not hook.script:
        raise Unportable(f"{facts.title} does not set {names(list(exports))}; move the command into a script")
    return "".join(f"export {name}={value}; " for name, value in exports.items()) + line


def _root(target: str, line: str, start: int, end: int) -> str:
    variables = registry.facts(target).root_variables
    is_quoted = any(line.count(mark, 0, start) % 2 for mark in "\"'")
    is_joined = line[end : end + 1].isalnum() or line[end : end + 1] == "_"
    if target == "gemini" and not (is_quoted or is_joined):
        return f"${variables[0]}"  # it pastes a quoted path over this form, which is right only outside quotes
    needs_braces = target == "gemini" or is_joined
    root = _GIT_ROOT if not variables else f"${{{variables[0]}}}" if needs_braces else f"${variables[0]}"
    return root if is_quoted else f'"{root}"'


def _word(text: str) -> str:
    """One argument for a shell, in which `${NAME}` is still filled in."""
    parts = _EXPANDED.split(text)
    return "".join(f'"{part}"' if index % 2 else shlex.quote(part) for index, part in enumerate(parts) if part) or "''"


def _exports(project: Project, hook: Hook, target: str, line: str) -> dict[str, str]:
    """What the source sets and the target does not: the handler's `env`, and a root variable that the script reads."""
    script = (project.snapshot.read(hook.script) or b"").decode("utf-8", "replace") if hook.script else ""
    has, lacks = (registry.facts(tool).root_variables for tool in (hook.platform, target))
    read = dict.fromkeys(_ROOT_NAME.findall(f"{line}\n{script}"))
    root = f'"${{{lacks[0]}}}"' if lacks else f'"{_GIT_ROOT}"'
    exports = {name: root for name in read if name in has and name not in lacks}
    for name, value in shapes.text_table(hook.fields.get("env") if hook.platform == "gemini" else None).items():
        if is_secret(name, value) or not _VARIABLE_NAME.fullmatch(name):
            raise Unportable(f"the value of {names([name])} in its `env` cannot be written into a command")
        exports[name] = _word(value)
    return exports
