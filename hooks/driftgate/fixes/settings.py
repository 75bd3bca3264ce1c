"""Paths in the values of a settings file or a manifest."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable

from driftgate.base.wording import quote
from driftgate.fixes import edits, pages
from driftgate.fixes.renames import fixed_start, followed, relative, successor
from driftgate.formats.document import Keys, texts_in
from driftgate.formats.editor import Editor
from driftgate.model.finding import Finding
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.repo.changeset import Changeset, Edit
from driftgate.tools.reading.instructions import Listed

Change = Callable[[str, bool], str]
"""Is given a value, and whether a shell reads it."""


def following(project: Project, path: str, base: str, former: str) -> Changeset | None:
    """For a file that names, from the folder `base`, one that is gone."""
    moved = successor(project, former)
    if moved is None:
        return None
    old, new = (relative(name, base, "") for name in (former, moved.path))
    return Changeset(f"Wrote {quote(new)}.", with_path_changed(project, path, old, new), moved.is_sure)


def listed_file_missing(project: Project, finding: Finding, tool: Tool, listed: Listed) -> Changeset | None:
    start = fixed_start(listed.written)
    moved = successor(project, tool.root.place(start)) if start else None
    if moved is None:
        return None
    old, new = start, relative(moved.path, tool.root.path, "")

    def change(value: str, is_shell: bool) -> str:
        return value.replace(old, new, 1) if value.removeprefix("./") == listed.written.removeprefix("./") else value

    return Changeset(f"Wrote {quote(new)}.", with_values_changed(project, finding.path, change), moved.is_sure)


def with_path_changed(project: Project, path: str, old: str, new: str, spared: Container[str] = ()) -> tuple[Edit, ...]:
    """In all of the file, since one script often serves many events and has a permission of its own."""

    def change(value: str, is_shell: bool) -> str:
        return value if value in spared else followed(value, old, new, is_shell=is_shell)

    return with_values_changed(project, path, change)


def with_values_changed(project: Project, path: str, change: Change, under: Iterable[Keys] = ((),)) -> tuple[Edit, ...]:
    def change_all(editor: Editor) -> None:
        for keys, value in [found for start in under for found in texts_in(editor.get(start), start)]:
            is_shell = keys[-1] in ("command", "bash") and not any("mcp" in str(key).lower() for key in keys[:1])
            is_shell = is_shell and keys[0] != "servers" and not path.endswith("mcp.json")
            is_shell = is_shell and editor.get((*keys[:-1], "args")) is None
            if (new := change(value, is_shell)) != value:
                editor.assign(keys, new)

    if path.endswith(".md"):
        text = pages.with_value_changed(edits.text(project, path), "hooks", lambda value: change(value, False))
    else:
        text = edits.edited(project, path, change_all)
    return edits.values_changed(project, path, text)
