"""Paths, links, commands and globs that instruction files name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from driftgate.formats import file_types

if TYPE_CHECKING:
    from driftgate.project import Project

RULES = {
    "path-stale": "paths",
    "path-unknown": "paths",
    "path-on-one-machine": "checkouts",
    "path-tool-renamed": "renamed_tools",
    "tree-stale": "trees",
    "bundled-file-missing": "paths",
    "link-broken": "links",
    "name-stale": "names",
    "section-missing": "anchors",
    "command-stale": "commands",
    "rule-scope-orphan": "scopes",
    "rule-scope-ignored": "scopes",
}


def applies(project: Project) -> bool:
    """Most commits only add and edit source code, which breaks no reference."""
    change, scope = project.change, project.scope
    if scope.is_everything or change.removed or change.old_links:
        return True
    return scope.paths.may_have(lambda path: not file_types.is_source_code(path))
