"""Turns the fixes that findings carry into one write for each file."""

from __future__ import annotations

import os

from driftgate.base.record import NamedTuple
from driftgate.model.finding import Result
from driftgate.repo import writer
from driftgate.repo.repository import Repository


class Write(NamedTuple):
    path: str
    before: bytes | None
    after: bytes
    backup: bool


def plan(results: list[Result]) -> list[Write]:
    writes: dict[str, Write] = {}
    for result in results:
        for edit in result.finding.fix.edits if result.finding.fix else ():
            so_far = writes.get(edit.path) or Write(edit.path, edit.seen, edit.seen or b"", False)
            writes[edit.path] = so_far._replace(after=edit.rewrite(so_far.after), backup=so_far.backup or edit.backup)
    return [write for write in writes.values() if write.after != write.before]


def apply(repository: Repository, results: list[Result]) -> tuple[list[Result], bool]:
    """Write the fixes. Returns the results with what became of each, and whether any file was written."""
    notes: dict[str, str] = {}
    refusals: dict[str, str] = {}
    for write in plan(results):
        try:
            notes[write.path] = _write(repository, write)
        except writer.WriteRefused as refusal:
            refusals[write.path] = str(refusal)
    return [_concluded(result, notes, refusals) for result in results], bool(notes)


def _write(repository: Repository, write: Write) -> str:
    note = f" The old {write.path} is saved as {_back_up(repository, write)}." if write.backup else ""
    writer.write_file(repository, write.path, write.before, write.after)
    return note


def _back_up(repository: Repository, write: Write) -> str:
    from hashlib import sha256

    # Named by content, so that no backup replaces another.
    content = write.before or b""
    name = f"backups/{sha256(content).hexdigest()[:16]}/{write.path.rpartition('/')[2]}"
    return os.path.relpath(writer.save_private(repository, name, content), repository.root).replace(os.sep, "/")


def _concluded(result: Result, notes: dict[str, str], refusals: dict[str, str]) -> Result:
    finding, fix = result.finding, result.finding.fix
    paths = [edit.path for edit in fix.edits] if fix else []
    saved = "".join(notes.get(path, "") for path in paths)
    if refusal := next((refusals[path] for path in paths if path in refusals), None):
        return result._replace(finding=finding._replace(remedy=f"Not fixed: {refusal}. {finding.remedy}{saved}"))
    if fix and any(path in notes for path in paths):
        return result._replace(finding=finding._replace(remedy=fix.done + saved), fixed=True)
    return result
