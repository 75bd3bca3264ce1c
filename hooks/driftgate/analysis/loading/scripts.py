"""The files that a hook or an MCP server runs and cannot."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from driftgate.analysis.loading.roots import plugins
from driftgate.analysis.loading.selection import touched_hooks
from driftgate.formats import file_types
from driftgate.model.items import Hook, Server
from driftgate.model.root import Root
from driftgate.project import Project, per_project
from driftgate.project.documents import glance

if TYPE_CHECKING:
    from driftgate.formats.shell import Run

# An installer makes these, and they are often ignored by a file that is not in the repository.
_INSTALLED = frozenset({"node_modules", ".venv", "venv"})


@per_project
def hooks_at_stake(project: Project) -> list[Hook]:
    """The loaded hooks whose file, or one of whose scripts, is in scope. Raises NotApplicable."""
    hooks = (hook for hook in touched_hooks(project, or_scripts=True) if hook.is_loaded)
    return [hook for hook in hooks if project.scope.has(hook.path, *(run.path for run in hook.runs))]


def missing_scripts(project: Project, item: Hook | Server) -> Iterator[Run]:
    needed = (run for run in _judged_runs(item) if not run.is_guarded)
    absent = (run for run in needed if run.unset_variable or is_absent(project, run))
    return (run for run in absent if not _is_packaged(project, item, run))


def _is_packaged(project: Project, item: Hook | Server, run: Run) -> bool:
    """A plugin that is published as an archive has files that only its release workflow makes."""
    if item.tool.root.kind != "plugin" or run.path in project.change.removed:
        return False
    name = item.tool.root.inner(run.path)
    workflows = (glance(project, path) for path in project.snapshot.walk(".github/workflows"))
    is_built = not {"dist", "build"}.isdisjoint(name.split("/"))
    return is_built or any(name in text and "release" in text for text in workflows)


def other_root_with(project: Project, item: Hook | Server, run: Run) -> Root | None:
    """Another plugin that holds the item's file, and from which the same path leads to a script."""
    own = item.tool.root
    if own.kind != "plugin" or run.unset_variable or run.path in project.change.removed:
        return None
    holding = (root for root in plugins(project) if root != own and item.path.startswith(root.place("")))
    inner = (root for root in holding if len(root.path) > len(own.path))
    return next((root for root in inner if project.snapshot.is_file(root.place(own.inner(run.path)))), None)


def unexecutable_scripts(project: Project, hook: Hook) -> Iterator[Run]:
    snapshot = project.snapshot
    for run in _judged_runs(hook):
        is_run_as_is = run.is_direct and not run.unset_variable and not file_types.is_for_windows(run.path)
        if is_run_as_is and snapshot.is_file(run.path) and not snapshot.is_executable(run.path):
            yield run


def _judged_runs(item: Hook | Server) -> Iterator[Run]:
    may_be_loaded = item.is_loaded or not all(problem.is_sure for problem in item.problems)
    if may_be_loaded and (isinstance(item, Hook) or item.is_enabled):
        yield from (run for run in item.runs if not is_installed(run.path))


def is_installed(path: str) -> bool:
    return not _INSTALLED.isdisjoint(path.split("/"))


def is_absent(project: Project, run: Run) -> bool:
    snapshot = project.snapshot
    if run.form != "windows" or not snapshot.is_missing(run.path):
        return snapshot.is_missing(run.path)
    # Windows ignores letter case, and finds a program without its ending.
    wanted = run.path.lower()
    return not any(wanted in (path.lower(), path.lower().rpartition(".")[0]) for path in snapshot.paths)


def unquoted_variable(hook: Hook, variables: tuple[str, ...]) -> str | None:
    """The first of these that the shell would split at a space."""
    from driftgate.formats.shell_words import unquoted_variables

    found = unquoted_variables(hook.command) if hook.words is None and hook.fields.get("shell") != "powershell" else ()
    return next((name for name in found if name in variables), None)
