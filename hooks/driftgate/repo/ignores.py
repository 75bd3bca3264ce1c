"""Asks git which paths its ignore rules cover."""

from __future__ import annotations

import os
from collections.abc import Mapping

from driftgate.base.paths import ancestors
from driftgate.repo.git import Conversation, Git, encode_path

_LONGEST_PATH = 4096  # no file system has a longer one, and git takes minutes over it
_CHECK = ("check-ignore", "--stdin", "-zvn", "--no-index")


class Ignores:
    """By the `.gitignore` files under one folder, and those of the git directory and the user."""

    def __init__(self, git: Git, folder: str, *options: str) -> None:
        self._folder = folder
        self._conversation = Conversation(git, *options, *_CHECK)
        self._answers: dict[str, bool] = {}
        self._links: dict[str, bool] = {}

    def covers(self, path: str) -> bool:
        """For a file or folder, which need not exist."""
        if not path or "\0" in path or len(path) > _LONGEST_PATH:
            return False
        if path not in self._answers:
            # Git cannot tell that an absent path is a folder, so the second question is about something inside it.
            self._conversation.send(
                b"".join(b"./%b\0" % encode_path(self._askable(one)) for one in (path, f"{path}/\x01"))
            )
            first = self._pattern()
            second = None if first is None else self._pattern()
            pattern = first or second or b""
            self._answers[path] = pattern[:1] not in (b"", b"!")
        return self._answers[path]

    def _askable(self, path: str) -> str:
        """Git refuses a path behind a link that is on disk, so the link decides."""
        return next((folder for folder in reversed([*ancestors(path)]) if folder and self._is_link(folder)), path)

    def _is_link(self, folder: str) -> bool:
        if folder not in self._links:
            self._links[folder] = os.path.islink(self._place(folder))
        return self._links[folder]

    def _pattern(self) -> bytes | None:
        """That of git's next answer; None if it has died."""
        fields = []
        for _ in ("source", "line", "pattern", "path"):
            if (field := self._conversation.read_until(b"\0")) is None:
                return None
            fields.append(field)
        return fields[2]

    def _place(self, path: str) -> str:
        return os.path.join(self._folder, os.fsdecode(encode_path(path)).replace("/", os.sep))

    def close(self) -> None:
        self._conversation.close()


class OtherIgnores(Ignores):
    """By `.gitignore` files that the work tree does not have as they are: staged, older, or left out of a checkout."""

    def __init__(self, git_dir: str) -> None:
        from tempfile import TemporaryDirectory

        self._scratch = TemporaryDirectory(prefix="driftgate-", ignore_cleanup_errors=True)
        folder = os.path.realpath(self._scratch.name)
        super().__init__(Git(folder), folder, f"--git-dir={git_dir}", f"--work-tree={folder}")

    def add(self, files: Mapping[str, bytes]) -> None:
        for path, content in files.items():
            if not os.path.exists(place := self._place(path)):
                os.makedirs(os.path.dirname(place), exist_ok=True)
                with open(place, "wb") as file:
                    file.write(content)

    def close(self) -> None:
        super().close()
        self._scratch.cleanup()
