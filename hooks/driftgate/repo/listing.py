"""Builds snapshots: from the index, from a commit, or without git from the folder itself."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterable

from driftgate.repo import disk
from driftgate.repo.early_git import INDEX, UNTRACKED
from driftgate.repo.git import decode_path
from driftgate.repo.repository import Repository
from driftgate.repo.snapshot import EXECUTABLE, FILE, LINK, SUBMODULE, Snapshot


def work_tree_snapshot(repository: Repository, *, with_untracked: bool, without: Iterable[str] = ()) -> Snapshot:
    git = repository.git
    if git is None:
        entries = _from_disk(repository, disk.walk(repository.root))
    else:
        entries = _parse_entries(git.run(*INDEX))
        if with_untracked:
            entries.update(_from_disk(repository, untracked(repository)))
    for path in without:
        entries.pop(path, None)
    return Snapshot(repository, entries, "work tree")


def untracked(repository: Repository) -> list[str]:
    """The files that are neither added nor ignored."""
    return decode_path(repository.git.run(*UNTRACKED)).split("\0")[:-1] if repository.git else []


def deleted_on_disk(repository: Repository, paths: Iterable[str]) -> set[str]:
    """Those of these tracked files that are gone from the work tree, and not because the checkout is sparse."""
    absent = {path for path in paths if not os.path.lexists(repository.on_disk(path))}
    listing = absent and repository.git and repository.git.ask("ls-files", "-z", "--deleted")
    return absent.intersection(listing.split("\0")) if listing else set()


def files_holding(snapshot: Snapshot, words: Iterable[str]) -> Iterable[str]:
    """At least the text files that hold one of these words."""
    git = snapshot.repository.git
    if git is None or snapshot.origin == "commit":
        return snapshot.paths
    where = "--cached" if snapshot.origin == "index" else "--untracked"
    found = git.ask("grep", where, "--no-color", "--no-recurse-submodules", "-lzIF", *(f"-e{word}" for word in words))
    return (found or "").split("\0")[:-1]


def index_snapshot(repository: Repository) -> Snapshot:
    assert repository.git, "only git has an index"
    return Snapshot(repository, _parse_entries(repository.git.run(*INDEX)), "index")


def _from_disk(repository: Repository, paths: list[str]) -> dict[str, str]:
    modes = ((path.rstrip("/"), mode_on_disk(repository.on_disk(path))) for path in paths)
    return {path: mode for path, mode in modes if mode}


def commit_snapshot(repository: Repository, commit: str) -> Snapshot:
    assert repository.git, "only git has commits"
    listing = repository.git.run("ls-tree", "-rz", "--full-tree", commit)
    return Snapshot(repository, _parse_entries(listing), "commit")


def _parse_entries(listing: bytes) -> dict[str, str]:
    """Records of the form `MODE ... TAB PATH NUL`. In a conflict a path comes three times, and counts once."""
    text = decode_path(listing)
    fields = text.replace("\t", "\0").split("\0")
    if len(fields) == 2 * text.count("\0") + 1:
        return dict(zip(fields[1::2], fields[::2], strict=False))
    records = (record.partition("\t") for record in text.split("\0")[:-1])  # some name holds a tab
    return {path: entry for entry, _, path in records}


def mode_on_disk(path: str) -> str | None:
    try:
        mode = os.lstat(path).st_mode
    except OSError:
        return None
    if stat.S_ISREG(mode):
        return EXECUTABLE if mode & stat.S_IXUSR or os.name == "nt" else FILE
    return {stat.S_IFLNK: LINK, stat.S_IFDIR: SUBMODULE}.get(stat.S_IFMT(mode))
