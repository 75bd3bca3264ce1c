"""The only code that writes. Every write is atomic, and stays inside the repository."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from driftgate.base.errors import Refused, UsageError
from driftgate.repo import disk
from driftgate.repo.repository import Repository


class WriteRefused(UsageError):
    """Nothing was written; the message says why."""


def write_file(repository: Repository, path: str, seen: bytes | None, content: bytes) -> None:
    """Replace the file that was read as `seen`, or create it where `seen` is None."""
    if seen is None:
        create_file(repository, path, content)
    else:
        replace_file(repository, path, seen, content)


def replace_file(repository: Repository, path: str, seen: bytes, content: bytes) -> None:
    """Replace a file that still holds `seen`, keeping its mode, its owner and any link to it."""
    with _refusals(path):
        target = _target(repository, path)
        if disk.read(target) != seen:
            raise WriteRefused(f"{path} is not on disk as it was read")
        status = os.stat(target)
        if not status.st_mode & stat.S_IWUSR:
            raise WriteRefused(f"{path} is read-only")

        def publish(staged: str) -> None:
            with suppress(OSError, AttributeError):  # only root may, and only on POSIX
                os.chown(staged, status.st_uid, status.st_gid)
            os.chmod(staged, stat.S_IMODE(status.st_mode))
            os.replace(staged, target)

        _stage(repository, target, content, 0o600, publish)


def create_file(repository: Repository, path: str, content: bytes, *, executable: bool = False) -> None:
    """Create a file where nothing is, not even a dangling link."""
    with _refusals(path):
        target = _vacant_target(repository, path)
        _stage(repository, target, content, 0o777 if executable else 0o666, lambda staged: _claim(staged, target))


def create_link(repository: Repository, path: str, link_target: str) -> None:
    with _refusals(path):
        os.symlink(link_target, _vacant_target(repository, path))


def remove_file(repository: Repository, path: str, seen: bytes) -> None:
    """Remove a file that still holds `seen`, and the folders that this leaves empty."""
    with _refusals(path):
        target = _target(repository, path)
        if disk.read(target) != seen:
            raise WriteRefused(f"{path} is not on disk as it was read")
        os.unlink(target)
        with suppress(OSError):
            os.removedirs(os.path.dirname(target))


def set_executable(repository: Repository, path: str, executable: bool) -> None:
    """Whoever may read the file may run it, or nobody."""
    with _refusals(path):
        target = _target(repository, path)
        mode = stat.S_IMODE(os.stat(target).st_mode)
        os.chmod(target, mode | (mode & 0o444) >> 2 if executable else mode & ~0o111)


def check_writable(repository: Repository, path: str, *, is_new: bool) -> None:
    """Refuse now what a write would refuse, so that a change of several files is not begun in vain."""
    with _refusals(path):
        target = _target(repository, path)
        if not is_new and not os.path.exists(target):
            raise WriteRefused(f"{path} is in git's index but not on disk")
        if not is_new and not os.stat(target).st_mode & stat.S_IWUSR:
            raise WriteRefused(f"{path} is read-only")
        folder = os.path.dirname(target)
        while not os.path.lexists(folder):
            folder = os.path.dirname(folder)
        if not os.path.isdir(folder) or not os.access(folder, os.W_OK):
            name = os.path.relpath(folder, repository.root).replace(os.sep, "/")
            raise WriteRefused(f"{name} is not a folder that can be written to")


def save_private(repository: Repository, name: str, content: bytes) -> str:
    """Store a backup or a cache under the git directory, and return where."""
    if repository.git_dir is None:
        raise WriteRefused("there is no git directory to keep a copy in")
    target = private_path(repository.git_dir, name)
    with _refusals(target):
        os.makedirs(os.path.dirname(target), exist_ok=True)
        _stage(repository, target, content, 0o600, lambda staged: os.replace(staged, target))
    return target


def private_path(git_dir: str, name: str) -> str:
    return os.path.join(git_dir, "driftgate", name)


@contextmanager
def _refusals(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise WriteRefused(f"{path} cannot be written ({error.strerror})") from error
    except Refused as error:
        raise WriteRefused(f"{path} {error.reason}") from error


def _target(repository: Repository, path: str) -> str:
    target = os.path.realpath(repository.on_disk(path))
    if not disk.is_inside(target, repository.root):
        raise WriteRefused(f"{path} leads out of the repository")
    if ".git" in os.path.relpath(target, repository.root).lower().split(os.sep):
        raise WriteRefused(f"{path} leads into a git directory")
    return target


def _vacant_target(repository: Repository, path: str) -> str:
    target = _target(repository, path)
    if os.path.lexists(repository.on_disk(path)):
        raise WriteRefused(f"{path} is already on disk")
    os.makedirs(os.path.dirname(target), exist_ok=True)
    return target


def _stage(repository: Repository, target: str, content: bytes, mode: int, publish: Callable[[str], None]) -> None:
    """Write the content under another name, then let `publish` move it into place."""
    if repository.git_dir:
        # A kill leaves nothing in the work tree this way; it fails where the two are on different mounts.
        with suppress(OSError):
            return _stage_in(repository.git_dir, content, mode, publish)
    return _stage_in(os.path.dirname(target), content, mode, publish)


def _stage_in(folder: str, content: bytes, mode: int, publish: Callable[[str], None]) -> None:
    staged = os.path.join(folder, f".driftgate-{os.urandom(8).hex()}.tmp")
    try:
        with open(staged, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        publish(staged)
    finally:
        with suppress(OSError):
            os.unlink(staged)


def _claim(staged: str, target: str) -> None:
    """Give the staged file its name, unless that name has been taken meanwhile."""
    try:
        os.link(staged, target)
    except FileExistsError:
        raise
    except OSError:  # no hard links on this file system: reserve the name first
        open(target, "xb").close()
        try:
            os.replace(staged, target)
        except OSError:
            os.unlink(target)
            raise
