"""Leaves the footprint that lets the next unrelated commit take the shortcut."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from driftgate import engine
from driftgate.cli import shortcut
from driftgate.project import Project
from driftgate.project.scope import Scope
from driftgate.project.settings.load import changes_settings, load_config
from driftgate.repo.early_git import STAGED
from driftgate.repo.footprint import Untraceable
from driftgate.repo.writer import save_in_cache
from driftgate.rules import Entry
from driftgate.tools import TOOLS


def leave_footprint(project: Project, program: str, rules: Sequence[Entry]) -> None:
    """After a silent check: run it again, this time noting each question and skipping no work on a hunch."""
    repository, change = project.repository, project.change
    if not (repository.git and change.parents == ("HEAD",) and repository.head):
        return
    staged = repository.git.run(*STAGED)
    if not shortcut.is_plain(staged):
        return
    with suppress(Untraceable):
        footprint = repository.trace()
        change.paths = change.paths.noting(footprint.contents)
        snapshot = project.snapshot.overlaid({})
        if changes_settings(snapshot, change):
            return
        traced = Project(snapshot, load_config(snapshot, TOOLS), change, Scope(snapshot, change.paths), project.options)
        if not engine.run(traced, rules).results and shortcut.is_clear_of(footprint, staged):
            record = shortcut.record(repository.root, repository.head, footprint)
            save_in_cache(repository, shortcut.cache_name(program), record)
