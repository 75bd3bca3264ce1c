"""One writer at a time in a work tree. The system frees the lock of a process that dies."""

from __future__ import annotations

import errno
import os
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from driftgate.base.errors import UsageError
from driftgate.repo import cache
from driftgate.repo.repository import Repository

PATIENCE_SECONDS = 60.0
_PAUSE_SECONDS = 0.02


@contextmanager
def locked(repository: Repository) -> Iterator[None]:
    """Waits for another run to finish. It may be nested, so that a command can hold it from its first read on."""
    with ExitStack() as stack:
        if not repository.is_locked:
            with suppress(OSError):  # where nothing can be locked, a write still checks what it replaces
                descriptor = _open(repository)
                stack.callback(os.close, descriptor)
                _wait_for(descriptor)
            repository.is_locked = True
            stack.callback(setattr, repository, "is_locked", False)
        yield


def _open(repository: Repository) -> int:
    if repository.git_dir is None:
        return os.open(repository.root, os.O_RDONLY)
    path = cache.private_path(repository.git_dir, "lock")
    os.makedirs(os.path.dirname(path), exist_ok=True)
    return os.open(path, os.O_RDWR | os.O_CREAT, 0o666)


def _wait_for(descriptor: int) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while True:
        try:
            return _take(descriptor)
        except OSError as error:
            if error.errno not in (errno.EAGAIN, errno.EACCES):
                raise
        if time.monotonic() > deadline:
            raise UsageError("another driftgate is still writing in this work tree; try again when it has finished")
        time.sleep(_PAUSE_SECONDS)


def _take(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
