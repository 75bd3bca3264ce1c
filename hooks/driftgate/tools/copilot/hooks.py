"""Copilot's hooks: `.github/hooks/**/*.json`, and `hooks` in its settings and in Claude Code's.

An event has two spellings. Under Claude Code's, a matcher takes Claude Code's names too. VS Code ignores matchers and
checks no types, so most of what the CLI drops is in doubt.
"""

from __future__ import annotations

from collections.abc import Iterator
from posixpath import normpath

from driftgate.base.paths import is_outside
from driftgate.base.pattern import lazy_regex
from driftgate.formats import shapes, shell
from driftgate.formats.shapes import POSITIVE, TEXT, TEXT_TABLE, Fault
from driftgate.formats.shell import Run
from driftgate.model.items import Hook, having_effect
from driftgate.model.problem import Problem
from driftgate.model.tool import Event, Tool
from driftgate.project import Project
from driftgate.tools import claude, loaded
from driftgate.tools.copilot import HOOK_FILES, TOOL
from driftgate.tools.reading import hooks, matchers
from driftgate.tools.reading.files import ConfigFile
from driftgate.tools.reading.hooks import Entry

SHELL_KEYS = ("bash", "linux", "command", "osx", "powershell", "windows")
_WINDOWS_KEYS = ("powershell", "windows")
_POWERSHELL_SCRIPT = lazy_regex(r"(?i)(?:(?:pwsh|powershell)(?: [\w-]+)* -File )?([\w.][\w./-]*\.ps1)(?: [\w -]*)?")
_SHAPES = {
    **dict.fromkeys((*SHELL_KEYS, "exec", "cwd"), TEXT),
    **dict.fromkeys(TOOL.hooks.timeout_keys, POSITIVE),
    "env": TEXT_TABLE,
}
_SPELLINGS = {event.concept: name for name, event in TOOL.hooks.events.items() if event.concept != name}
_SWITCH = "disableAllHooks"


def handler_fault(entry: Entry) -> Fault | None:
    fields, name = entry.fields, _SPELLINGS.get(entry.event, entry.event)
    kind, event = fields.get("type", "command"), TOOL.hooks.events.get(name)
    if kind not in ("command", "http") and (kind, name) != ("prompt", "sessionStart"):
        fault = hooks.bad_type(fields, ())
        return fault and fault._replace(is_sure=False)
    if kind != "command":
        is_plain = shapes.text(fields.get("url")).startswith("http://") and name in ("preToolUse", "permissionRequest")
        fault = Fault("its `url` is not `https`", "Use `https`.", ("url",), False) if is_plain else None
        return fault or hooks.lacking(fields, "url" if kind == "http" else "prompt")
    if fields.keys().isdisjoint((*SHELL_KEYS, "exec")):
        return Fault("a handler has nothing to run", "Add `bash` or `command`.")
    fault = shapes.wrong_type(fields, _SHAPES)
    if "exec" in fields and not fields.keys().isdisjoint(SHELL_KEYS):
        fault = Fault("a handler has both `exec` and a shell command", "Keep one of them.", ("exec",))
    if entry.matcher == "" and event and event.subject:
        fault = Fault("its `matcher` is empty", "Remove `matcher`; the hook then runs every time.", ("matcher",))
    return fault and fault._replace(is_sure=False)


DIALECT = hooks.Dialect(
    (*TOOL.hooks.events, *_SPELLINGS),
    matchers.Syntax(is_anchored=True),
    handler_fault,
    null_matcher=False,
    is_flat=True,
    spellings=_SPELLINGS,
    command_keys=(*SHELL_KEYS, "exec"),
)
_CLAUDES_NAMES = {name: means for name, means in claude.TOOL.actions.items() if TOOL.action_for(means[0])}
_AS_CLAUDE = DIALECT._replace(syntax=DIALECT.syntax._replace(also_known=_CLAUDES_NAMES))


def read(project: Project, tool: Tool) -> list[Hook]:
    files = (*loaded.config_files(project, tool, "hook"), *loaded.borrowed_files(project, tool, "hook"))
    own = (hook for file in files if not file.is_borrowed for hook in _hooks(project, file))
    borrowed = (_as_lent(hook) for file in files if file.is_borrowed for hook in _hooks(project, file))
    found = list(hooks.borrowing(own, borrowed))
    for file in files:
        if file.settings.get(_SWITCH) is True and not file.form.path.endswith(HOOK_FILES):
            return [hooks.doubted(hook) for hook in hooks.switched_off(found, file, (_SWITCH,))]
    return found


def _hooks(project: Project, file: ConfigFile) -> Iterator[Hook]:
    for entry in hooks.entries(file.settings, DIALECT):
        hook = _hook(project, file, entry)
        # Switching off one file is a choice, not a fault.
        is_off = file.settings.get(_SWITCH) is True and file.form.path.endswith(HOOK_FILES)
        yield hook._replace(is_loaded=False, problems=()) if is_off else hook


def _hook(project: Project, file: ConfigFile, entry: Entry) -> Hook:
    key, is_claudes = DIALECT.command_key(entry), entry.event in _SPELLINGS
    words = (shapes.text(entry.fields[key]), *shapes.texts(entry.fields.get("args"))) if key == "exec" else None
    hook = hooks.build(
        project, _AS_CLAUDE if is_claudes else DIALECT, file, entry, _runs(project, file.tool, entry, words)
    )
    runs = (*hook.runs, *_lost_on_windows(project, file.tool, entry))
    hook = hook._replace(words=words, runs=runs, environment=shapes.text_table(entry.fields.get("env")))
    if (
        entry.matcher == "*"
        and hook.is_loaded
        and not is_claudes
        and TOOL.hooks.events.get(entry.event, Event("")).subject
    ):
        problem = Problem("`*` is not a valid regular expression", "Remove `matcher`, or write `.*`.", hook.line)
        return hooks.never_fires(hook, problem._replace(effect="never selected"))
    is_doubtful = entry.fault or (is_claudes and having_effect(hook, "never selected"))
    return hooks.doubted(hook) if is_doubtful else hook


def _lost_on_windows(project: Project, tool: Tool, entry: Entry) -> Iterator[Run]:
    """Only a bare path is judged, as a line of PowerShell is not read here."""
    for key in (key for key in _WINDOWS_KEYS if key != DIALECT.command_key(entry)):
        if script := _POWERSHELL_SCRIPT.fullmatch(shapes.text(entry.fields.get(key)).replace("\\", "/")):
            folders = (".", shapes.text(entry.fields.get("cwd")) or ".")
            paths = [normpath(tool.root.place(f"{folder}/{script[1]}")) for folder in folders]
            is_known = not (tool.root.is_shipped or "$" in folders[1] or any(map(is_outside, paths)))
            if is_known and all(map(project.snapshot.is_missing, paths)):
                yield Run(paths[-1], (), is_direct=False, is_guarded=False, only_on="Windows")


def _as_lent(hook: Hook) -> Hook:
    if hook.is_loaded and hook.fields.get("args") and hook.words is None:
        remedy = "Write the arguments into `command`, which both tools then run alike."
        return hooks.never_fires(
            hook, Problem("it starts `command` without `args`", remedy, hook.line, effect="part lost")
        )
    return hook


def _runs(project: Project, tool: Tool, entry: Entry, words: tuple[str, ...] | None) -> tuple[Run, ...]:
    """The vendor's own manual gives a path from the root beside a `cwd`, so either reading will do."""
    key, setting = DIALECT.command_key(entry), hooks.setting(tool)
    line = shapes.text(entry.fields.get(key))
    readings = [
        shell.runs_of_arguments(words, setting, folder) if words else shell.runs_of_line(line, setting, folder)
        for folder in dict.fromkeys((shapes.text(entry.fields.get("cwd")) or ".", "."))
    ]
    sound = (runs for runs in readings if not any(project.snapshot.is_missing(run.path) for run in runs))
    runs = (run for run in next(sound, readings[0]) if run.unset_variable not in shapes.table(entry.fields, "env"))
    # On Windows a file has no mode.
    return tuple(run._replace(is_direct=False) if key in _WINDOWS_KEYS else run for run in runs)
