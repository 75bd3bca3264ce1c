"""Finds the repository, and answers the questions that do not depend on a snapshot."""

from __future__ import annotations

import os
from functools import cached_property

from driftgate.base.errors import MAX_BYTES, too_large
from driftgate.repo import disk
from driftgate.repo.early_git import WHEREABOUTS
from driftgate.repo.footprint import Footprint, Untraceable
from driftgate.repo.git import Conversation, Git, GitError, decode_path, encode_path
from driftgate.repo.ignores import Ignores, OtherIgnores


class Repository:
    """A work tree. Outside a git repository, or without git, `git` is None."""

    def __init__(self, root: str, git_dir: str | None = None, *, is_shallow: bool = False) -> None:
        self.root = root
        self.git_dir = git_dir
        self.is_shallow = is_shallow
        self.git = Git(root) if git_dir else None
        self._objects = self.git and Conversation(self.git, "cat-file", "--batch")
        self._ignores = Ignores(self.git, root) if self.git else None
        self._other_ignores: list[OtherIgnores] = []
        self.footprint: Footprint | None = None
        self.is_locked = False

    def trace(self) -> Footprint:
        """From here on, note all that is asked of the disk and of new snapshots. Git answers only by object id."""
        self.footprint = Footprint()
        if self.git:
            self.git.is_closed = True
        return self.footprint

    def on_disk(self, path: str) -> str:
        """The absolute name of a path that is relative to the root."""
        place = self._place(path)
        if self.footprint and os.path.lexists(place):
            raise Untraceable  # from there, the caller may go anywhere
        return place

    def read(self, path: str, *, follow: bool = True) -> bytes | None:
        """As `disk.read`."""
        return disk.read(self._place(path), follow=follow)

    def link_target(self, path: str) -> str | None:
        """None where the disk has no link."""
        place = self._place(path)
        return os.readlink(place).replace(os.sep, "/") if os.path.islink(place) else None

    def _place(self, path: str) -> str:
        place = os.path.join(self.root, os.fsdecode(encode_path(path)).replace("/", os.sep))
        if self.footprint:
            self.footprint.note_disk(place)
        return place

    @cached_property
    def head(self) -> str | None:
        """HEAD's commit, or None before the first."""
        return self.git.ask("rev-parse", "--verify", "--quiet", "HEAD") if self.git else None

    def blob(self, name: str) -> bytes | None:
        """The content of an object id or of `COMMIT:PATH`, or None where git does not hold it."""
        kind, content = self._object(name)
        return content if kind == b"blob" else None

    def has(self, name: str) -> bool:
        """Whether git holds this commit, or a file or a folder at `COMMIT:PATH`."""
        return bool(self._object(name)[0])

    def _object(self, name: str) -> tuple[bytes, bytes]:
        if not self._objects or "\n" in name:
            return b"", b""
        if self.footprint and not name.isalnum():
            raise Untraceable
        self._objects.send(encode_path(name) + b"\n")
        *_, kind, size = [b"", *(self._objects.read_until(b"\n") or b"").split(b" ")]
        if not size.isdigit():
            return b"", b""
        if int(size) > MAX_BYTES:
            self._objects.close()
            raise too_large()
        return kind, self._objects.read(int(size) + 1)[:-1]

    def is_ignored(self, path: str) -> bool:
        """Whether an ignore rule of the work tree covers this file or folder, which need not exist."""
        if self.footprint:
            raise Untraceable
        return self._ignores is not None and self._ignores.covers(path)

    def other_ignores(self) -> OtherIgnores:
        assert self.git_dir
        self._other_ignores.append(OtherIgnores(self.git_dir))
        return self._other_ignores[-1]

    def close(self) -> None:
        for conversation in (self._objects, self._ignores, *self._other_ignores):
            if conversation:
                conversation.close()


def head_of_checkout(folder: str) -> str | None:
    """The commit that another repository has checked out, if this folder is the top of one."""
    if not os.path.lexists(os.path.join(folder, ".git")):
        return None
    return Git(folder, is_ours=False).ask("rev-parse", "--verify", "--quiet", "HEAD")


def nearest_work_tree(folder: str) -> str | None:
    """The first folder from here upwards that has a `.git`."""
    while not os.path.lexists(os.path.join(folder, ".git")):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return folder


def discover(here: str) -> Repository:
    """The repository around a folder."""
    start = here
    if "GIT_DIR" in os.environ and "GIT_WORK_TREE" not in os.environ:
        start = nearest_work_tree(here) or here  # git would take a subfolder for the top
    try:
        answer = Git(start).run(*WHEREABOUTS)
    except FileNotFoundError:
        return Repository(nearest_work_tree(here) or here)
    except GitError as error:
        if "not a git repository" not in str(error):
            raise
        return Repository(here)
    shallow, git_dir, root = decode_path(answer).removesuffix("\n").split("\n", 2)
    return Repository(_native(root), _native(git_dir), is_shallow=shallow == "true")


def _native(path: str) -> str:
    return os.path.realpath(os.fsdecode(encode_path(path)))
