"""From a change in a file's text to the splices that make it."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate

from driftgate.formats.editor import Editor, editor_for
from driftgate.formats.text import BOM, decode, shared_end, shared_start
from driftgate.project import Project, per_project
from driftgate.repo.changeset import Edit, Splice, rewrite


@per_project
def content(project: Project, path: str) -> bytes:
    return project.snapshot.read(path) or b""


@per_project
def text(project: Project, path: str) -> str:
    return decode(content(project, path))


@per_project
def lines(project: Project, path: str) -> list[str]:
    """As a finding counts their columns: without the BOM."""
    return text(project, path).removeprefix(BOM).split("\n")


@per_project
def _line_starts(project: Project, path: str) -> list[int]:
    first = len(BOM.encode()) * text(project, path).startswith(BOM)
    return list(accumulate((len(line.encode()) + 1 for line in lines(project, path)), initial=first))


def in_line(project: Project, path: str, number: int, start: int, old: str, new: str) -> Splice:
    """Replace what stands at this offset of a line."""
    offset = _line_starts(project, path)[number - 1] + len(lines(project, path)[number - 1][:start].encode())
    return Splice(path, content(project, path), offset, offset + len(old.encode()), new.encode())


def values_changed(project: Project, path: str, new: str) -> tuple[Edit, ...]:
    """For a change within values, which can be made together with others in the same file."""
    ours, theirs = lines(project, path), new.removeprefix(BOM).split("\n")
    if len(ours) != len(theirs):
        return rewritten(project, path, new)
    splices = []
    for number, (old, line) in enumerate(zip(ours, theirs, strict=True), 1):
        if old != line:
            # One unchanged character on each side makes two insertions at one place overlap.
            start = max(shared_start(old, line) - 1, 0)
            kept = max(shared_end(old[start:], line[start:]) - 1, 0)
            pieces = (one[start : len(one) - kept] for one in (old, line))
            splices.append(in_line(project, path, number, start, *pieces))
    return tuple(splices)


def rewritten(project: Project, path: str, new: str) -> tuple[Edit, ...]:
    """For a change of structure, or a new file. Any other fix of that file waits for the next round."""
    seen = content(project, path) if project.snapshot.is_file(path) else None
    return () if new.encode() == seen else (rewrite(project.snapshot.real(path), seen, new.encode()),)


def edited(project: Project, path: str, change: Callable[[Editor], object]) -> str:
    """The text of a JSON or TOML file after this change."""
    editor = editor_for(path, text(project, path))
    before = editor.text
    change(editor)
    return text(project, path) if editor.text == before else editor.text
