"""Paths, links, commands and globs that instruction files name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from driftgate.repo.snapshot import LINK

if TYPE_CHECKING:
    from driftgate.project import Project

RULES = {
    "path-stale": "paths",
    "path-unknown": "paths",
    "link-broken": "links",
    "command-stale": "commands",
    "rule-scope-orphan": "scopes",
    "rule-scope-ignored": "scopes",
}

_CODE_ENDINGS = (
    *(".c", ".cpp", ".cs", ".css", ".go", ".h", ".html", ".java", ".js", ".jsx", ".kt", ".py", ".rb", ".rs"),
    *(".sh", ".snap", ".sql", ".swift", ".ts", ".tsx", ".yaml", ".yml"),
)


def applies(project: Project) -> bool:
    """Most commits only add and edit source code, which breaks no reference."""
    change, scope = project.change, project.scope
    if scope.is_everything or change.removed or any(delta.old_mode == LINK for delta in change.deltas):
        return True
    return not all(path.endswith(_CODE_ENDINGS) for path in scope.paths)
