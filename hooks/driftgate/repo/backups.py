"""Which writes would lose something that no commit holds."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cached_property

from driftgate.repo.changeset import Write
from driftgate.repo.git import GitError
from driftgate.repo.listing import commit_snapshot
from driftgate.repo.repository import Repository
from driftgate.repo.staged import blob_id


class Committed:
    """The contents in HEAD. The index does not count: the next `git add` replaces what it holds."""

    def __init__(self, repository: Repository) -> None:
        self._repository = repository

    def would_lose(self, path: str, write: Write) -> bool:
        old, new = write.before, write.after
        if old is None or (new and _only_adds_lines(old.content, new.content)):
            return False
        return not self.holds(path, old.content)

    def holds(self, path: str, content: bytes) -> bool:
        """Under this name, or under one that is gone, as after `git mv`."""
        head = self._repository.head
        versions = (content, content.replace(b"\r\n", b"\n"))  # a checkout may convert line ends
        names = (name for one in versions if head for name in self._names.get(blob_id(one, like=head), ()))
        return any(name == path or not os.path.lexists(self._repository.on_disk(name)) for name in names)

    @cached_property
    def _names(self) -> dict[str | None, list[str]]:
        """By object id."""
        names: dict[str | None, list[str]] = {}
        with suppress(GitError):
            snapshot = commit_snapshot(self._repository, "HEAD")
            for path in snapshot.paths:
                names.setdefault(snapshot.object_id(path), []).append(path)
        return names


def _only_adds_lines(old: bytes, new: bytes) -> bool:
    lines = iter(new.split(b"\n"))
    return not old or all(line in lines for line in old.split(b"\n"))
