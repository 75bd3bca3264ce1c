"""Asks git without importing `subprocess`, which would take a third of the time that most commits need."""

from __future__ import annotations

import os


def peek(*commands: tuple[str, ...]) -> list[bytes] | None:
    """The output of each git command, run side by side in the working directory. None if one fails."""
    try:
        if not hasattr(os, "posix_spawnp"):
            return _portably(commands)
        outputs = [_collect(*started) for started in [_start(arguments) for arguments in commands]]
    except OSError:
        return None
    return [output for output in outputs if output is not None] if None not in outputs else None


def _start(arguments: tuple[str, ...]) -> tuple[int, int]:
    reader, writer = os.pipe()
    actions = [(os.POSIX_SPAWN_DUP2, writer, 1), (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0)]
    try:
        return os.posix_spawnp("git", ["git", *arguments], os.environ, file_actions=actions), reader
    finally:
        os.close(writer)


def _collect(process: int, reader: int) -> bytes | None:
    with open(reader, "rb", buffering=0) as pipe:
        output = pipe.readall()
    return output if os.waitpid(process, 0)[1] == 0 else None


def _portably(commands: tuple[tuple[str, ...], ...]) -> list[bytes] | None:
    from driftgate.repo.git import Git, GitError, finish

    try:
        return [finish(process) for process in [Git(os.getcwd()).start(*arguments) for arguments in commands]]
    except GitError:
        return None
