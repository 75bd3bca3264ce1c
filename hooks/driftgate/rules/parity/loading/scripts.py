"""The files that a hook or an MCP server runs."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate import tools as registry
from driftgate.base.paths import join, parent
from driftgate.base.wording import quote, shell_word
from driftgate.formats.shell import Run
from driftgate.model.finding import WARN, Finding, Place
from driftgate.model.items import Hook, Server
from driftgate.project import Project

# An installer makes these, and they are often ignored by a file that is not in the repository.
_INSTALLED = frozenset({"node_modules", ".venv", "venv"})
_NO_MODE_BITS = (".ps1", ".cmd", ".bat", ".exe")


def missing(project: Project, item: Hook | Server) -> Iterator[Finding]:
    title = registry.facts(item.platform).title
    what = f"start the server {quote(item.name)}" if isinstance(item, Server) else f"run this `{item.event}` hook"
    for run in _judged_runs(item):
        if run.is_guarded:
            continue
        if run.unset_variable:
            yield _finding(project, item, run, f"{title} cannot {what}: {_unset(item, run)}", _other_root(item))
        elif project.snapshot.is_missing(run.path):
            state, remedy = _absence(project, item, run.path)
            yield _finding(project, item, run, f"{title} cannot {what}: {quote(run.path)} {state}", remedy)


def not_executable(project: Project, hook: Hook) -> Iterator[Finding]:
    snapshot = project.snapshot
    for run in _judged_runs(hook):
        if not run.is_direct or run.unset_variable or run.path.endswith(_NO_MODE_BITS):
            continue
        if snapshot.is_file(run.path) and not snapshot.is_executable(run.path):
            title, name = registry.facts(hook.platform).title, shell_word(snapshot.real(run.path))
            message = f"{title} cannot run this `{hook.event}` hook: {quote(run.path)} is not executable (mode 644)"
            yield _finding(project, hook, run, message, f"Run `chmod +x {name} && git add --chmod=+x {name}`.")


def _judged_runs(item: Hook | Server) -> Iterator[Run]:
    may_be_loaded = item.is_loaded or any(defect.finding.level == WARN for defect in item.defects)
    if may_be_loaded and (isinstance(item, Hook) or item.is_enabled):
        yield from (run for run in item.runs if _INSTALLED.isdisjoint(run.path.split("/")))


def _absence(project: Project, item: Hook | Server, path: str) -> tuple[str, str]:
    real = project.snapshot.real(path)
    if project.snapshot.is_unadded(path):
        return "is not in git", f"Run `git add {shell_word(real)}`."
    if new_name := project.change.removed.get(real):
        return "is renamed by this change", f"Point the command at {shell_word(new_name)}."
    if real in project.change.removed:
        return "is deleted by this change", "Keep the script, or remove what runs it."
    if project.snapshot.is_file(beside := join(parent(item.path), path)):
        return "is not in the repository", f"Write {shell_word(beside)}: a path starts at the project's root."
    return "is not in the repository", "Add the script, or correct the path."


def _unset(item: Hook | Server, run: Run) -> str:
    if run.unset_variable in registry.facts(item.platform).root_variables:
        return f"with `args` no shell expands `${run.unset_variable}`"
    return f"it does not set `${run.unset_variable}`, through which the command finds {quote(run.path)}"


def _other_root(item: Hook | Server) -> str:
    variables = registry.facts(item.platform).root_variables
    root = f"${{{variables[0]}}}" if variables and item.platform != "copilot" else "$(git rev-parse --show-toplevel)"
    return f"Start the path with `{root}`."


def _finding(project: Project, item: Hook | Server, run: Run, message: str, remedy: str) -> Finding:
    return Finding(
        item.path,
        message,
        remedy,
        item.line,
        related=(Place(project.snapshot.real(run.path)),),
        covers=(run.path,),
        name=item.name if isinstance(item, Server) else None,
        subject=f"{item.platform} {run.path}",
    )
