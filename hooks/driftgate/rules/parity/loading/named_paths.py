"""The files and folders that settings name."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from functools import partial

from driftgate.analysis.loading.launches import servers
from driftgate.analysis.loading.scripts import is_absent, is_installed
from driftgate.analysis.loading.selection import judged
from driftgate.analysis.loading.settings import Named, named, settings_files
from driftgate.base.errors import NotApplicable
from driftgate.base.paths import is_outside, join, parent
from driftgate.base.wording import quote, shell_word
from driftgate.model.finding import FAIL, WARN, Finding, Span
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.rules.rule import rule


@rule(FAIL, regresses=True)
def setting_path_missing(project: Project) -> Iterator[Finding]:
    """A setting names a file or folder that is not in the repository.

    It is a FAIL for the script of `statusLine` or another command, and for a file without which Codex does not start,
    such as `model_instructions_file`. The rest are reported when a change deletes or renames them: Gemini CLI's
    `context.fileName`, Codex's `project_doc_fallback_filenames`, further folders, and an MCP server's arguments and
    `cwd`. A rename that takes a file out of a `deny` or `ask` rule is a WARN.

    Example: deleting `tools/status.sh`, which `statusLine` runs.

    Remedy: correct the setting, or remove it.
    """
    if not judged(project):
        raise NotApplicable
    for one in named(project):
        judge = {"command": _command, "name": _instructions}.get(one.setting.kind, _path)
        yield from judge(project, one)
    if project.change.removed:
        yield from _server_arguments(project)
        yield from _unguarded(project)


def _command(project: Project, one: Named) -> Iterator[Finding]:
    for run in one.runs:
        if not (run.is_guarded or is_installed(run.path)) and is_absent(project, run):
            yield _finding(project, one, run.path, f"cannot run `{one.setting.key.removesuffix('.command')}`")


def _path(project: Project, one: Named) -> Iterator[Finding]:
    is_required = one.setting.kind == "required"
    path = _place(parent(one.file.place) if is_required else one.file.tool.root.path, one.written)
    if path is None or not (is_required or _is_removed(project, path)) or not project.snapshot.is_missing(path):
        return
    if not is_required:
        yield _as_regression(_finding(project, one, path, f"finds nothing for `{one.setting.key}`"), path)
        return
    finding = _finding(project, one, path, f"does not start without its `{one.setting.key}`")
    finding = finding._replace(evidence=(parent(one.file.place), path))
    if project.snapshot.is_file(from_root := one.file.tool.root.place(one.written)):
        meant = posixpath.relpath(project.snapshot.real(from_root), parent(one.file.place))
        remedy = f"Replace {quote(one.written)} with {quote(meant)}: the path starts in the folder of this file."
        finding = finding._replace(remedy=remedy)
    # A user's own file may be kept here, with what it names lying in the home.
    yield finding._replace(level=WARN) if "projects" in one.file.settings else finding


def _instructions(project: Project, one: Named) -> Iterator[Finding]:
    """A name in the list is only a candidate, so what counts is that the tool has lost a file."""
    from driftgate.tools.reading.instructions import instructions

    tool, name = one.file.tool, one.written.strip().removeprefix("./")
    path = tool.root.place(name)
    if path not in project.change.removed or name == tool.instructions.bridge or not project.snapshot.is_missing(path):
        return
    now = set(map(project.snapshot.real, instructions(project, tool).files_in(tool.root.path)))
    for before in project.parents[:1]:
        had = instructions(before, tool).files_in(tool.root.path)
        is_replaced = before.snapshot.real(path) in now or not now <= set(map(before.snapshot.real, had))
        if path in had and not is_replaced:
            yield _as_regression(_finding(project, one, path, f"no longer gets a file of `{one.setting.key}`"), path)


def _server_arguments(project: Project) -> Iterator[Finding]:
    for server in servers(project):
        folder, *values = server.values
        written = [word.rpartition("=")[2] for word in (*server.words[1:], *values)]
        paths = [] if folder.strip("./") else [word for word in written if "/" in word or "." in word]
        for path in dict.fromkeys(_place(server.tool.root.path, word) for word in (folder, *paths)):
            is_run = any(f"{run.path}/".startswith(f"{path}/") for run in server.runs)
            if path and not is_run and _is_removed(project, path) and project.snapshot.is_missing(path):
                message = f"{server.tool.title} gives {server.what} a path that is gone"
                finding = _about(project, server.tool, server.place, path, message)
                yield _as_regression(finding._replace(name=server.name), path)


def _unguarded(project: Project) -> Iterator[Finding]:
    for file in settings_files(project, '"deny"', '"ask"'):
        tool = file.tool
        guarded = list(tool.codec("permissions").guarded_paths(file.settings)) if tool.settings.has_permissions else []
        places = tuple(f"{tool.root.place(inner)}/" for _, inner in guarded)
        for keys, inner in guarded:
            path = tool.root.place(inner)
            moved = (new for old, new in project.change.removed.items() if new and f"{old}/".startswith(f"{path}/"))
            new = next((new for new in moved if not f"{new}/".startswith(places)), None)
            if new and project.snapshot.resolve(path).kind == "missing":
                message = f"{tool.title} no longer applies this `{keys[1]}` rule to {quote(new)}: it was renamed"
                finding = Finding(file.path, message, "Put the new name in the rule.", file.line(*keys), level=WARN)
                finding = finding._replace(related=(Span(new),), subject=f"{tool.name} {path}")
                yield finding._replace(
                    evidence=(tool.root.path, path), edits_file=not project.snapshot.is_unadded(path)
                )


def _place(folder: str, written: str) -> str | None:
    if is_outside(written) or any(mark in written for mark in "$*\\:\0"):
        return None
    return posixpath.normpath(join(folder, written))


def _is_removed(project: Project, path: str) -> bool:
    return any(f"{old}/".startswith(f"{path}/") for old in project.change.removed)


def _as_regression(finding: Finding, path: str) -> Finding:
    return finding._replace(level=WARN, was_sound=partial(_had, path))


def _had(path: str, before: Project) -> bool:
    return before.snapshot.exists(path)


def _finding(project: Project, one: Named, path: str, effect: str) -> Finding:
    tool = one.file.tool
    return _about(project, tool, Span(one.file.path, one.line), path, f"{tool.title} {effect}")


def _about(project: Project, tool: Tool, place: Span, path: str, message: str) -> Finding:
    state, remedy = "is not in the repository", "Correct the setting, or remove it."
    if new_name := project.change.removed.get(path):
        state, remedy = "is renamed", f"Point the setting at {quote(tool.root.inner(new_name))}."
    elif project.snapshot.is_unadded(path):
        state, remedy = "is not in git", f"Run `git add {shell_word(path)}`."
    finding = Finding(place.path, f"{message}: {quote(path)} {state}", remedy, place.line, covers=(path,))
    finding = finding._replace(evidence=(tool.root.path, path))
    return finding._replace(related=(Span(project.snapshot.real(path)),), subject=f"{tool.name} {path}")
