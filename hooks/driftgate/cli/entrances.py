"""What a check judges, which depends on how it was started: by a commit, by a runner or by hand."""

from __future__ import annotations

import os
from collections.abc import Collection, Mapping

from driftgate.base.errors import UsageError
from driftgate.project import Options, Project
from driftgate.project.scope import Scope
from driftgate.project.settings import CONFIG_FILE
from driftgate.project.settings.load import changes_settings
from driftgate.repo.change import Change
from driftgate.repo.listing import commit_snapshot, index_snapshot, work_tree_snapshot
from driftgate.repo.repository import Repository
from driftgate.repo.snapshot import Snapshot
from driftgate.tools import TOOLS


def as_committed(repository: Repository, change: Change, named: set[str]) -> tuple[Snapshot, bool]:
    """What `--changed` judges, and whether the named files are a runner's way to ask for all."""
    if change.end:
        is_checked_out = change.end == repository.head
        return index_snapshot(repository) if is_checked_out else commit_snapshot(repository, change.end), False
    snapshot = index_snapshot(repository)
    further = {path for path in named if path not in change.paths}
    if "GIT_INDEX_FILE" in os.environ or not further:  # git sets it for the hooks of a commit
        return snapshot, False
    if "PRE_COMMIT" in os.environ:
        from driftgate.analysis.passed_files import is_passed

        if all(
            path in named for path in snapshot.paths if is_passed(path) and os.path.lexists(repository.on_disk(path))
        ):
            return work_tree_snapshot(repository, with_untracked=True), True
    snapshot.from_work_tree = further if change else snapshot.paths
    return snapshot, False


def with_named_instructions(project: Project, files: Collection[str]) -> Project:
    """No runner passes an instruction file that only settings name, so it comes into scope with those settings."""
    if not any(tool.instructions.settings in files for tool in TOOLS):
        return project
    from driftgate.analysis.instructions.sources import instruction_files
    from driftgate.analysis.passed_files import is_passed

    named = (source.name for source in instruction_files(project) if not is_passed(source.name))
    scope = Scope.of(project.snapshot, (*project.scope.paths, *named))
    return Project(project.snapshot, project.config, project.change, scope, project.options)


def scope_of(snapshot: Snapshot, change: Change, files: Mapping[str, str], options: Options) -> Scope:
    for name, path in files.items():
        is_known = snapshot.mode(path) or snapshot.exists(path) or path in change.paths or os.path.lexists(name)
        if not is_known and not options.changed:
            raise UsageError(f"{name}: no such file")
    has_change = options.changed and snapshot.repository.git is not None
    if not (files or has_change) or {"", CONFIG_FILE} & {*files.values()} or changes_settings(snapshot, change):
        return Scope(snapshot, None)
    return Scope.of(snapshot, (*files.values(), *change.paths))
