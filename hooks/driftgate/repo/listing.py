"""Builds snapshots: from the index, from a commit, or without git from the folder itself."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable

from driftgate.repo import disk
from driftgate.repo.git import decode_path, finish
from driftgate.repo.repository import Repository
from driftgate.repo.snapshot import EXECUTABLE, FILE, LINK, SUBMODULE, Snapshot


class WorkTreeListing:
    """Starts git at once, so that it lists while the caller does other work."""

    def __init__(self, repository: Repository, *, with_untracked: bool) -> None:
        self._repository = repository
        git = repository.git
        self._index = git.start("ls-files", "-z", "--stage") if git else None
        self._others = git.start("ls-files", "-z", "--others", "--exclude-standard") if git and with_untracked else None

    def snapshot(self, without: Iterable[str] = ()) -> Snapshot:
        if self._index is None:
            entries = self._from_disk(disk.walk(self._repository.root))
        else:
            entries = _parse_entries(finish(self._index))
            if self._others:
                entries.update(self._from_disk(decode_path(finish(self._others)).split("\0")[:-1]))
        for path in without:
            entries.pop(path, None)
        return Snapshot(self._repository, entries, is_work_tree=True)

    def _from_disk(self, paths: list[str]) -> dict[str, str]:
        modes = ((path.rstrip("/"), _mode_on_disk(self._repository.on_disk(path))) for path in paths)
        return {path: mode for path, mode in modes if mode}


def commit_snapshot(repository: Repository, commit: str) -> Snapshot:
    assert repository.git, "only git has commits"
    listing = repository.git.run("ls-tree", "-rz", "--full-tree", commit)
    return Snapshot(repository, _parse_entries(listing), is_work_tree=False)


def _parse_entries(listing: bytes) -> dict[str, str]:
    """Records of the form `MODE ... TAB PATH NUL`. In a conflict a path comes three times, and counts once."""
    text = decode_path(listing)
    fields = text.replace("\t", "\0").split("\0")
    if len(fields) == 2 * text.count("\0") + 1:
        return dict(zip(fields[1::2], fields[::2], strict=False))
    records = (record.partition("\t") for record in text.split("\0")[:-1])  # some name holds a tab
    return {path: entry for entry, _, path in records}


def _mode_on_disk(path: str) -> str | None:
    try:
        mode = os.lstat(path).st_mode
    except OSError:
        return None
    if stat.S_ISREG(mode):
        return EXECUTABLE if mode & stat.S_IXUSR or os.name == "nt" else FILE
    return {stat.S_IFLNK: LINK, stat.S_IFDIR: SUBMODULE}.get(stat.S_IFMT(mode))
