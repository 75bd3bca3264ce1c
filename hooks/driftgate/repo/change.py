"""The pending change: what a commit, a push or a branch does to the repository."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence

from driftgate.base.errors import UsageError
from driftgate.repo import disk
from driftgate.repo.early_git import DIFF, STAGED
from driftgate.repo.git import Git, GitError, decode_path
from driftgate.repo.path_set import PathSet
from driftgate.repo.repository import Repository
from driftgate.repo.snapshot import FILE, LINK


class Delta:
    """One file's part in a change. `old` is None for an addition, `new` for a deletion."""

    __slots__ = ("new", "new_mode", "old", "old_mode")

    def __init__(self, old: str | None, new: str | None, old_mode: str, new_mode: str) -> None:
        self.old = old
        self.new = new
        self.old_mode = old_mode
        self.new_mode = new_mode


def parse_diff(output: bytes) -> Iterator[Delta]:
    """The output of git with `--raw -z`."""
    fields = iter(decode_path(output).split("\0")[:-1])
    for header in fields:
        old_mode, new_mode, _, _, status = header.lstrip(":").split(" ")
        first = next(fields)
        last = next(fields) if status[0] in "RC" else first
        yield Delta(None if status[0] in "AC" else first, None if status[0] == "D" else last, old_mode, new_mode)


class Change:
    """Empty where nothing is pending, as under `pre-commit run --all-files` on a clean tree."""

    def __init__(self, deltas: Sequence[Delta] = (), parents: tuple[str, ...] = (), end: str | None = None) -> None:
        self.end = end
        """The commit that a range ends in."""
        self.parents = parents
        """The commits before the change: none for the first commit, two in a merge."""
        self.paths = PathSet({path for delta in deltas for path in (delta.old, delta.new) if path})
        """Everything touched: deletions and both sides of a rename too."""
        self.removed = {delta.old: delta.new for delta in deltas if delta.old and delta.old != delta.new}
        """Each path that goes away, with its new name if it is renamed."""
        self.displaced = [one.old for one in deltas if one.old and (one.old, one.old_mode) != (one.new, one.new_mode)]
        """Those, and the files that get another mode."""
        self.old_links = [delta.old for delta in deltas if delta.old and delta.old_mode == LINK]
        self._origins = {new: old for old, new in self.removed.items() if new}

    def __bool__(self) -> bool:
        return bool(self.paths)

    def old_name(self, path: str) -> str:
        """What this path was called before the change."""
        return self._origins.get(path, path)


def pending_change(repository: Repository, base: str | None, new_files: Sequence[str] = ()) -> Change:
    """`new_files` are untracked ones that count as added since the base."""
    git = repository.git
    if git is None:
        if base:
            raise UsageError("--base needs a git repository")
        return Change()
    if base:
        fork = _merge_base(git, _commit(git, base, "--base"), "HEAD", base)
        return Change((*_deltas(git, *DIFF, fork, "--"), *(Delta(None, path, "", FILE) for path in new_files)), (fork,))
    start, end = os.environ.get("PRE_COMMIT_FROM_REF"), os.environ.get("PRE_COMMIT_TO_REF")
    if start and end:
        start, end = _commit(git, start, "PRE_COMMIT_FROM_REF"), _commit(git, end, "PRE_COMMIT_TO_REF")
        # Without a merge base the runners compare the two commits themselves.
        return _since(git, git.ask("merge-base", start, end) or start, end)
    deltas = _deltas(git, *STAGED)
    # Only a change that finds something already there can have a parent worth reading.
    has_parent = any(delta.old for delta in deltas) or (bool(deltas) and repository.head is not None)
    change = Change(deltas, ("HEAD", *_merge_heads(repository)) if has_parent else ())
    for other in change.parents[1:]:
        # What our side has taken away is news to the files of the other side.
        change.removed = Change(_deltas(git, *STAGED, other, "--")).removed | change.removed
    return change


def change_of_branch(git: Git, tip: str, others: Sequence[str]) -> Change:
    """What one parent of a merge has done since it parted from the others."""
    base = git.ask("merge-base", tip, *others)
    return _since(git, base, tip) if base else Change()


def _since(git: Git, start: str, end: str) -> Change:
    return Change(_deltas(git, *DIFF, start, end, "--"), (start,), end)


def _deltas(git: Git, *command: str) -> tuple[Delta, ...]:
    try:
        output = git.run(*command)
    except GitError:  # a partial clone lacks old contents, which only exact renames can do without
        output = git.run(*(f"{word}=100%" if word == "--find-renames" else word for word in command))
    return tuple(parse_diff(output))


def _commit(git: Git, name: str, source: str) -> str:
    commit = None if name.startswith("-") else git.ask("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}")
    if not commit:
        raise UsageError(f"{source}: git knows no commit {name!r}; fetch it first")
    return commit


def _merge_base(git: Git, one: str, other: str, name: str) -> str:
    base = git.ask("merge-base", one, other)
    if not base:
        raise UsageError(f"--base: {name} and HEAD share no history here; in a shallow clone, `git fetch --unshallow`")
    return base


def _merge_heads(repository: Repository) -> list[str]:
    recorded = disk.read(os.path.join(repository.git_dir or "", "MERGE_HEAD"))
    if recorded:
        return decode_path(recorded).split()
    # While pre-merge-commit runs, git has not written MERGE_HEAD yet and names the heads only here.
    return [name.removeprefix("GITHEAD_").lower() for name in os.environ if name.startswith("GITHEAD_")]
