"""The only code that writes. A write is atomic, stays inside the repository, and first saves what it would lose."""

from __future__ import annotations

import os
import stat
from collections.abc import Callable, Container, Iterable, Iterator
from contextlib import contextmanager, suppress

from driftgate.base.errors import Refused, UsageError
from driftgate.base.paths import file_name, parent
from driftgate.repo import cache, disk
from driftgate.repo.backups import Committed
from driftgate.repo.changeset import Changeset, File, Plan, Write
from driftgate.repo.git import decode_path, encode_path
from driftgate.repo.listing import mode_on_disk
from driftgate.repo.lock import locked
from driftgate.repo.repository import Repository
from driftgate.repo.snapshot import EXECUTABLE, LINK, SUBMODULE, Snapshot


class WriteRefused(UsageError):
    """Nothing was written; the message says why."""


class Outdated(WriteRefused):
    def __init__(self, path: str) -> None:
        super().__init__(f"{path} is not on disk as it was read")


Outcome = tuple[str, str | WriteRefused]
"""A path, with where its old bytes are saved, if they are, or with its refusal."""


def apply(repository: Repository, plan: Plan, leaving: Container[str] = ()) -> Iterator[Outcome]:
    """Write a plan, file by file. What is on disk already counts as written, so a run can finish an interrupted one."""
    committed, has_refused = Committed(repository), False
    # New files first and removals last: at no moment is anything in neither place.
    writes = sorted(plan.writes.items(), key=lambda pair: (pair[1].after is None, pair[1].before is not None))
    with locked(repository):
        for path, write in writes:
            if path in leaving:
                continue
            try:
                if has_refused and write.after is None:
                    raise WriteRefused(f"{path} stays, as another file could not be written")
                yield path, _carry_out(repository, path, write, committed)
            except WriteRefused as refusal:
                has_refused = True
                yield path, refusal


def apply_or_raise(snapshot: Snapshot, *changesets: Changeset) -> list[str]:
    """Stops at the first refusal. Gives the `backup_notes`."""
    notes: list[str] = []
    for path, outcome in apply(snapshot.repository, Plan(snapshot, changesets)):
        if isinstance(outcome, WriteRefused):
            raise WriteRefused(". ".join((str(outcome), *notes)))
        notes += backup_notes([(path, outcome)])
    return notes


def backup_notes(outcomes: Iterable[Outcome]) -> list[str]:
    """Whoever writes must show these."""
    return [f"The old {path} is saved as {place}." for path, place in outcomes if place and isinstance(place, str)]


def on_disk(repository: Repository, path: str) -> File | None:
    """What has exactly this name, in these capitals. Raises Refused."""
    place = repository.on_disk(path)
    mode = mode_on_disk(place)
    if mode is None or mode == SUBMODULE or _is_spelled_otherwise(place):
        return None
    target = repository.link_target(path)
    return File(repository.read(path) or b"" if target is None else encode_path(target), mode)


def _is_spelled_otherwise(place: str) -> bool:
    folder, name = os.path.split(place)
    may_ignore_case = name.isascii() and os.path.lexists(os.path.join(folder, name.swapcase()))
    return may_ignore_case and name not in disk.children(folder)


def is_written(repository: Repository, path: str, write: Write) -> bool:
    try:
        now = on_disk(repository, path)
    except Refused:
        return False
    if now and write.before and write.after and write.before.mode == write.after.mode:
        return now.content == write.after.content  # git's mode need not be the disk's
    return now == write.after


def _carry_out(repository: Repository, path: str, write: Write, committed: Committed) -> str:
    old, new, origin = write
    with _refusals(path):
        _target(repository, parent(path))
        if origin and origin.lower() == path.lower() and _is_spelled_otherwise(place := repository.on_disk(path)):
            return _respell(repository, origin, place, path, write, committed)
    if is_written(repository, path, write):
        return ""
    backup = _back_up(repository, path, old.content) if old and committed.would_lose(path, write) else ""
    if old and new is None:
        _remove(repository, path, old)
    elif new and old and LINK in (old.mode, new.mode):
        _exchange(repository, path, old, new)
    elif new and old:
        if new.content != old.content:
            _replace_file(repository, path, old.content, new.content)
        if new.mode != old.mode:
            _set_executable(repository, path, new.mode == EXECUTABLE)
    elif new:
        _create(repository, path, new, origin)
    return backup


def _respell(repository: Repository, origin: str, place: str, path: str, write: Write, committed: Committed) -> str:
    """Where the file system ignores letter case, the old name and the new one are one file."""
    old = on_disk(repository, origin)
    os.rename(repository.on_disk(origin), place)
    return _carry_out(repository, path, Write(old, write.after), committed)


def _back_up(repository: Repository, path: str, content: bytes) -> str:
    from hashlib import sha256
    from tempfile import mkdtemp

    if repository.git_dir is None:
        with _refusals(path):
            place = os.path.join(mkdtemp(prefix="driftgate-backup-"), file_name(path))
            _stage(repository, place, content, 0o600, lambda staged: os.replace(staged, place))
        return place
    # Named by content, so that no backup replaces another.
    place = save_private(repository, f"backups/{sha256(content).hexdigest()[:16]}/{file_name(path)}", content)
    return disk.relative(place, repository.root)


def _replace_file(repository: Repository, path: str, seen: bytes, content: bytes) -> None:
    """Replace a file that still holds `seen`, keeping its mode, its owner and any link to it."""
    with _refusals(path):
        target = _target(repository, path)

        def publish(staged: str) -> None:
            # As late as can be: an editor does not heed our lock.
            if disk.read(target) not in (seen, content):
                raise Outdated(path)
            status = os.stat(target)
            if not status.st_mode & stat.S_IWUSR:
                raise WriteRefused(f"{path} is read-only")
            with suppress(OSError, AttributeError):  # only root may, and only on POSIX
                os.chown(staged, status.st_uid, status.st_gid)
            os.chmod(staged, stat.S_IMODE(status.st_mode))
            os.replace(staged, target)

        _stage(repository, target, content, 0o600, publish)


def _create(repository: Repository, path: str, new: File, origin: str | None) -> None:
    """Create a file or link where nothing is, not even a dangling link."""
    with _refusals(path):
        target = _vacant_target(repository, path)
        if new.mode == LINK:
            return _link(new, target, target)
        mode = 0o666
        with suppress(OSError):
            mode &= os.stat(repository.on_disk(origin)).st_mode if origin else mode
        mode = _with_executable_bits(mode, new.mode == EXECUTABLE)
        return _stage(repository, target, new.content, mode, lambda staged: _claim(staged, target))


def _link(link: File, name: str, final_name: str) -> None:
    way = decode_path(link.content)
    is_folder = os.path.isdir(os.path.join(os.path.dirname(final_name), way))
    os.symlink(way.replace("/", os.sep), name, target_is_directory=is_folder)  # Windows needs both


def _exchange(repository: Repository, path: str, old: File, new: File) -> None:
    """Put a link in the place of a file or link, or a file in the place of a link."""
    with _refusals(path):
        target = _unchanged(repository, path, old)
        if old.mode == new.mode and not os.path.islink(target):  # core.symlinks=false
            return _replace_file(repository, path, old.content, new.content)

        def publish(staged: str) -> None:
            if new.mode == LINK:
                os.unlink(staged)
                _link(new, staged, target)
            os.replace(staged, target)

        return _stage(repository, target, new.content, _with_executable_bits(0o666, new.mode == EXECUTABLE), publish)


def _remove(repository: Repository, path: str, seen: File) -> None:
    """Remove a file or link, and the folders that this leaves empty."""
    with _refusals(path):
        target = _unchanged(repository, path, seen)
        os.unlink(target)
        with suppress(OSError):
            os.removedirs(os.path.dirname(target))


def _unchanged(repository: Repository, path: str, seen: File) -> str:
    """The absolute name of a file or link that is still as it was seen."""
    now = on_disk(repository, path)
    if now is None or now.content != seen.content or (now.mode == LINK != seen.mode):
        raise Outdated(path)
    return os.path.join(_target(repository, parent(path)), file_name(path))


def _with_executable_bits(mode: int, is_executable: bool) -> int:
    """Whoever may read the file may run it, or nobody."""
    return mode | (mode & 0o444) >> 2 if is_executable else mode & ~0o111


def _set_executable(repository: Repository, path: str, executable: bool) -> None:
    with _refusals(path):
        target = _target(repository, path)
        os.chmod(target, _with_executable_bits(stat.S_IMODE(os.stat(target).st_mode), executable))


def check_write(repository: Repository, path: str, write: Write) -> None:
    """As `check_writable`, for a write that is planned."""
    old, new, _ = write
    with _refusals(path):
        if old is None and on_disk(repository, path):
            raise WriteRefused(f"{path} is already on disk")
        if old and not (new and new.content == old.content and LINK not in (old.mode, new.mode)):
            _unchanged(repository, path, old)
    if old and new and LINK not in (old.mode, new.mode):
        check_writable(repository, path, is_new=False)
    else:  # the name itself is written, and not what it leads to
        check_writable(repository, f"{path}.new", is_new=True)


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
        save_private(repository, f"cache/{name}", cache.packed(name, content))
    for place in cache.surplus(repository.git_dir):
        with suppress(OSError):
            os.unlink(place)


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
