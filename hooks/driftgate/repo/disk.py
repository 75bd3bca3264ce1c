"""Reads that bypass git: work-tree content, ignored files, a home directory. Paths here are absolute."""

from __future__ import annotations

import os
import stat
from contextlib import suppress
from functools import partial

from driftgate.base.errors import MAX_BYTES, Refused, too_large

# Without O_NONBLOCK, opening a named pipe waits for ever.
_READ = os.O_RDONLY | getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_BINARY", 0)
_NO_FOLLOW = getattr(os, "O_NOFOLLOW", 0)


def read(path: str, *, follow: bool = True) -> bytes | None:
    """A regular file's content, or None where there is none. Raises Refused if it is unreadable or too large."""
    try:
        descriptor = os.open(path, _READ if follow else _READ | _NO_FOLLOW)
    except (OSError, ValueError) as error:
        if isinstance(error, OSError) and os.path.isfile(path) and (follow or not os.path.islink(path)):
            raise _unreadable(error) from None
        return None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            return None
        if status.st_size > MAX_BYTES:
            raise too_large()
        return b"".join(iter(partial(os.read, descriptor, status.st_size + 1024), b""))
    except OSError as error:
        raise _unreadable(error) from None
    finally:
        os.close(descriptor)


def _unreadable(error: OSError) -> Refused:
    return Refused(f"cannot be read ({error.strerror})", "Check its permissions.")


def children(folder: str) -> list[str]:
    """The sorted names in a folder; none if it cannot be listed."""
    try:
        return sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []


def walk(folder: str, skip: frozenset[str] = frozenset({".git", "node_modules"})) -> list[str]:
    """Files and links below a folder, relative to it and with `/`. Links are not followed.

    A subfolder that cannot be listed is given itself, with a final `/`.
    """
    found, waiting = [], [""]
    while waiting:
        prefix = waiting.pop()
        try:
            with os.scandir(os.path.join(folder, prefix)) as listing:
                for entry in listing:
                    if not entry.is_dir(follow_symlinks=False):
                        found.append(prefix + entry.name)
                    elif entry.name not in skip:
                        waiting.append(f"{prefix}{entry.name}/")
        except OSError:
            found += filter(None, [prefix])
    return sorted(found)


def is_inside(path: str, folder: str) -> bool:
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def relative(path: str, folder: str) -> str:
    """With `/`. A path on another Windows drive stays absolute."""
    with suppress(ValueError):
        path = os.path.relpath(path, folder)
    return path.replace(os.sep, "/")
