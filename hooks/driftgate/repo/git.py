"""Runs git. Only `early_git` does so too."""

from __future__ import annotations

import os
from contextlib import suppress
from io import BufferedReader
from typing import TYPE_CHECKING

from driftgate.base.errors import UsageError
from driftgate.repo import early_git
from driftgate.repo.early_git import FIXED_VARIABLES
from driftgate.repo.footprint import Untraceable

if TYPE_CHECKING:
    from subprocess import Popen

# Git exports these to hooks relative to the folder it ran in, and we run it from the root.
_LOCATION_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE")


class GitError(UsageError):
    """Git refused; the message is its own."""


def decode_path(raw: bytes) -> str:
    """Git's bytes as text, whatever the locale; `encode_path` gives them back."""
    return raw.decode("utf-8", "surrogateescape")


def encode_path(path: str) -> bytes:
    return path.encode("utf-8", "surrogateescape")


def _environment(is_ours: bool) -> dict[str, str]:
    if not is_ours:
        return {**{name: value for name, value in os.environ.items() if name[:4] != "GIT_"}, **FIXED_VARIABLES}
    # GIT_INDEX_FILE stays: under `commit -a` it names the only index that holds the commit.
    inherited = {name: value for name, value in os.environ.items() if not name.endswith("_PATHSPECS")}
    located = {name: os.path.abspath(inherited[name]) for name in _LOCATION_VARIABLES if inherited.get(name)}
    return {**inherited, **located, **FIXED_VARIABLES}


class Git:
    """Runs git in one folder."""

    def __init__(self, folder: str, *, is_ours: bool = True) -> None:
        """For a repository other than the one being checked, the caller's git variables are dropped."""
        self.folder = folder
        self._is_ours = is_ours
        self.is_closed = False

    def start(self, *args: str) -> Popen[bytes]:
        """Start git without waiting, so that it works while we do; `finish` collects the output."""
        from subprocess import PIPE, Popen

        return Popen(
            ("git", *args), cwd=self.folder, env=_environment(self._is_ours), stdin=PIPE, stdout=PIPE, stderr=PIPE
        )

    def run(self, *args: str, stdin: bytes = b"") -> bytes:
        if self.is_closed:
            raise Untraceable
        early = early_git.take(args)
        return finish(self.start(*args), stdin) if early is None else early

    def ask(self, *args: str) -> str | None:
        """Git's answer as stripped text, or None where it says no."""
        try:
            return decode_path(self.run(*args)).strip()
        except GitError:
            return None


def finish(process: Popen[bytes], stdin: bytes = b"") -> bytes:
    output, complaint = process.communicate(stdin)
    if process.returncode:
        reason = decode_path(complaint).strip().partition("\n")[0] or f"exit status {process.returncode}"
        raise GitError(f"git failed: {reason}")
    return output


class Conversation:
    """A git command that answers one question after another, which spares a process for each."""

    def __init__(self, git: Git, *args: str) -> None:
        self._git = git
        self._args = args
        self._process: Popen[bytes] | None = None

    def send(self, question: bytes) -> None:
        self._process = self._process or self._git.start(*self._args)
        assert self._process.stdin
        with suppress(OSError):  # it has died, which the next read shows
            self._process.stdin.write(question)
            self._process.stdin.flush()

    @property
    def _answers(self) -> BufferedReader:
        assert self._process and isinstance(self._process.stdout, BufferedReader)
        return self._process.stdout

    def read(self, size: int) -> bytes:
        return self._answers.read(size)

    def read_until(self, end: bytes) -> bytes | None:
        """The next field, or None if git has died; the next question starts it again."""
        field = b""
        while not field.endswith(end):
            if not (waiting := self._answers.peek()):
                self.close()
                return None
            field += self.read(waiting.find(end) + 1 or len(waiting))
        return field[:-1]

    def close(self) -> None:
        if self._process:
            self._process.kill()
            with suppress(OSError):
                self._process.communicate()
            self._process = None
