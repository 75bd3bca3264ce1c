"""The only code that writes. Every write is atomic, and stays inside the repository."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Container, Iterator
from contextlib import contextmanager, suppress

from driftgate.base.errors import Refused, UsageError
from driftgate.base.paths import file_name, parent
from driftgate.repo import cache, disk
from driftgate.repo.changeset import Changeset, File, Plan
from driftgate.repo.git import decode_path
from driftgate.repo.repository import Repository
from driftgate.repo.snapshot import EXECUTABLE, LINK, Snapshot


class WriteRefused(UsageError):
    """Nothing was written; the message says why."""


def apply(repository: Repository, plan: Plan, leaving: Container[str] = ()) -> Iterator[tuple[str, str | WriteRefused]]:
    """Write a plan, file by file. Gives each path with where its old bytes are saved, if they are, or its refusal."""
    refused: set[str] = set()
    for path, (before, after, needs_backup, moved_to) in plan.writes.items():
        if path in leaving:
            continue
        try:
            if moved_to in refused:
                raise WriteRefused(f"{path} cannot be moved to {moved_to}")
            backup = _back_up(repository, path, before.content) if before and needs_backup else ""
            _write(repository, path, before, after)
        except WriteRefused as refusal:
            refused.add(path)
            yield path, refusal
        else:
            yield path, backup


def apply_or_raise(snapshot: Snapshot, changeset: Changeset) -> None:
    for _, outcome in apply(snapshot.repository, Plan(snapshot, [changeset])):
        if isinstance(outcome, WriteRefused):
            raise outcome


def _write(repository: Repository, path: str, old: File | None, new: File | None) -> None:
    if old and (new is None or LINK in (old.mode, new.mode)):
        _remove(repository, path, old)
        old = None
    if new and new.mode == LINK:
        _create_link(repository, path, decode_path(new.content))
    elif new and old is None:
        _create_file(repository, path, new.content, executable=new.mode == EXECUTABLE)
    elif new and old:
        if new.content != old.content:
            _replace_file(repository, path, old.content, new.content)
        if new.mode != old.mode:
            _set_executable(repository, path, new.mode == EXECUTABLE)


def _back_up(repository: Repository, path: str, content: bytes) -> str:
    from hashlib import sha256

    # Named by content, so that no backup replaces another.
    place = save_private(repository, f"backups/{sha256(content).hexdigest()[:16]}/{file_name(path)}", content)
    return disk.relative(place, repository.root)


def _replace_file(repository: Repository, path: str, seen: bytes, content: bytes) -> None:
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


def _create_file(repository: Repository, path: str, content: bytes, *, executable: bool = False) -> None:
    """Create a file where nothing is, not even a dangling link."""
    with _refusals(path):
        target = _vacant_target(repository, path)
        _stage(repository, target, content, 0o777 if executable else 0o666, lambda staged: _claim(staged, target))


def _create_link(repository: Repository, path: str, link_target: str) -> None:
    with _refusals(path):
        place = _vacant_target(repository, path)
        is_folder = os.path.isdir(os.path.join(os.path.dirname(place), link_target))
        os.symlink(link_target.replace("/", os.sep), place, target_is_directory=is_folder)  # Windows needs both


def _remove(repository: Repository, path: str, seen: File) -> None:
    """Remove a file or link that is still as it was seen, and the folders that this leaves empty."""
    with _refusals(path):
        target = os.path.join(_target(repository, parent(path)), file_name(path))
        is_link = seen.mode == LINK and os.path.islink(target)
        if (os.fsencode(os.readlink(target)) if is_link else disk.read(target, follow=False)) != seen.content:
            raise WriteRefused(f"{path} is not on disk as it was read")
        os.unlink(target)
        with suppress(OSError):
            os.removedirs(os.path.dirname(target))


def _set_executable(repository: Repository, path: str, executable: bool) -> None:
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
            name = disk.relative(folder, repository.root)
            raise WriteRefused(f"{name} is not a folder that can be written to")


def save_private(repository: Repository, name: str, content: bytes) -> str:
    """Store a backup or a cache under the git directory, and return where."""
    if repository.git_dir is None:
        raise WriteRefused("there is no git directory to keep a copy in")
    target = cache.private_path(repository.git_dir, name)
    with _refusals(target):
        os.makedirs(os.path.dirname(target), exist_ok=True)
        _stage(repository, target, content, 0o600, lambda staged: os.replace(staged, target))
    return target


def save_in_cache(repository: Repository, name: str, content: bytes) -> None:
    with suppress(WriteRefused):
        save_private(repository, f"cache/{name}", cache.packed(content))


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
