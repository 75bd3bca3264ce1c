"""Finds the repository, and answers the questions that do not depend on a snapshot."""

from __future__ import annotations

import os
from functools import cached_property

from driftgate.base.errors import MAX_BYTES, UsageError, too_large
from driftgate.base.paths import parent
from driftgate.repo.early_git import WHEREABOUTS
from driftgate.repo.git import Conversation, Git, GitError, decode_path, encode_path

_LONGEST_PATH = 4096  # no file system has a longer one, and git takes minutes over it


class Repository:
    """A work tree. Outside a git repository, or without git, `git` is None."""

    def __init__(self, root: str, git_dir: str | None = None, *, is_shallow: bool = False) -> None:
        self.root = root
        self.git_dir = git_dir
        self.is_shallow = is_shallow
        self.git = Git(root) if git_dir else None
        self._objects = self.git and Conversation(self.git, "cat-file", "--batch")
        self._ignores = self.git and Conversation(self.git, "check-ignore", "--stdin", "-zvn", "--no-index")
        self._ignored: dict[str, bool] = {}

    def on_disk(self, path: str) -> str:
        """The absolute name of a path that is relative to the root."""
        return os.path.join(self.root, os.fsdecode(encode_path(path)).replace("/", os.sep))

    @cached_property
    def head(self) -> str | None:
        """HEAD's commit, or None before the first."""
        return self.git.ask("rev-parse", "--verify", "--quiet", "HEAD") if self.git else None

    def blob(self, name: str) -> bytes | None:
        """The content of an object id or of `COMMIT:PATH`, or None where git does not hold it."""
        if not self._objects or "\n" in name:
            return None
        self._objects.send(encode_path(name) + b"\n")
        *_, kind, size = [b"", *(self._objects.read_until(b"\n") or b"").split(b" ")]
        if not size.isdigit():
            return None
        if int(size) > MAX_BYTES:
            self._objects.close()
            raise too_large()
        content = self._objects.read(int(size) + 1)[:-1]
        return content if kind == b"blob" else None

    def is_ignored(self, path: str) -> bool:
        """Whether an ignore rule covers this file or folder, which need not exist."""
        if len(path) > _LONGEST_PATH:
            return False
        if path not in self._ignored:
            # Git cannot tell that an absent path is a folder, so the second question is about something inside it.
            pattern = self._ignore_pattern(path) or self._ignore_pattern(f"{path}/\x01")
            self._ignored[path] = pattern[:1] not in (b"", b"!")
        return self._ignored[path]

    def _ignore_pattern(self, path: str) -> bytes:
        if not self._ignores or not path or "\0" in path:
            return b""
        # Git refuses a path behind a link that is on disk, so the link decides.
        while "/" in path and os.path.realpath(folder := os.path.dirname(self.on_disk(path))) != folder:
            path = parent(path)
        self._ignores.send(b"./" + encode_path(path) + b"\0")
        fields = []
        for _ in ("source", "line", "pattern", "path"):
            if (field := self._ignores.read_until(b"\0")) is None:
                return b""
            fields.append(field)
        return fields[2]

    def close(self) -> None:
        for conversation in (self._objects, self._ignores):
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


def discover() -> Repository:
    """The repository around the working directory."""
    try:
        here = start = os.getcwd()
    except OSError as error:
        raise UsageError(f"the working directory cannot be read: {error.strerror}") from error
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
