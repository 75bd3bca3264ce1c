"""Modes that `git add` alone does not record."""

from __future__ import annotations

from driftgate.base.wording import shell_word
from driftgate.repo.changeset import Plan
from driftgate.repo.snapshot import EXECUTABLE, FILE


def mode_command(plan: Plan) -> str | None:
    """What gives the index the plan's executable bits where git ignores those on disk, as on Windows."""
    changed: dict[str, list[str]] = {}
    for path, (before, after, _) in plan.writes.items():
        if after and {before.mode if before else FILE, after.mode} == {FILE, EXECUTABLE}:
            changed.setdefault("+x" if after.mode == EXECUTABLE else "-x", []).append(shell_word(path))
    git = plan.base.repository.git
    if not (changed and git and git.ask("config", "--bool", "core.fileMode") == "false"):
        return None
    return " && ".join(f"git add --chmod={flag} {' '.join(paths)}" for flag, paths in changed.items())
