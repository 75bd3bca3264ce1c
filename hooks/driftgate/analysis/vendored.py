"""Skills that the `skills` installer has copied in, and keeps track of in its lock file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

from driftgate.base.errors import ParseError
from driftgate.base.paths import ancestors, join, parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.project import Project, per_project
from driftgate.project.roots import holders
from driftgate.repo.snapshot import EXECUTABLE, FILE
from driftgate.tools import TOOL_FOLDERS

if TYPE_CHECKING:
    from driftgate.formats.document import Document

LOCK_FILE = "skills-lock.json"
_NOT_IN_A_FOLDER_NAME = lazy_regex(r"[^a-z0-9._]+")
_NOT_HASHED = frozenset((".git", "node_modules"))
_SIGNS_IN_ORDER = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


class Lock(NamedTuple):
    path: str
    document: Document | None = None
    error: ParseError | None = None


class LockedSkill(NamedTuple):
    lock: Lock
    name: str
    entry: Mapping[str, Any]

    @property
    def line(self) -> int | None:
        return self.lock.document.line("skills", self.name) if self.lock.document else None

    @property
    def source(self) -> str:
        return str(self.entry.get("source", ""))

    @property
    def folder_name(self) -> str:
        return _NOT_IN_A_FOLDER_NAME.sub("-", self.name.lower()).strip(".-")

    @property
    def places(self) -> list[str]:
        """Where the installer may have put it. The lock does not say."""
        return [join(parent(self.lock.path), f"{folder}/skills/{self.folder_name}") for folder in TOOL_FOLDERS]


def locked_skill(project: Project, path: str) -> LockedSkill | None:
    """The installed skill that a file or folder is part of, by any of its names. An update overwrites edits there."""
    if not (folders := installed(project)):
        return None
    real = project.snapshot.real(path)
    return next(filter(None, map(folders.get, (real, *ancestors(real)))), None)


@per_project
def installed(project: Project) -> dict[str, LockedSkill]:
    """By real folder."""
    snapshot, found = project.snapshot, {}
    for skill in locked_skills(project):
        for place in filter(snapshot.is_folder, skill.places):
            # A link may lead back to the folder that a local skill was installed from, which is the one to edit.
            if skill.entry.get("sourceType") != "local" or snapshot.real(place) in skill.places:
                found[snapshot.real(place)] = skill
    return found


def lock_files(project: Project) -> list[str]:
    return [join(folder, LOCK_FILE) for folder in holders(project, LOCK_FILE)]


def locked_skills(project: Project) -> Iterator[LockedSkill]:
    for path in lock_files(project):
        lock = read_lock(project, path)
        value = lock.document and lock.document.value
        entries = value.get("skills") if isinstance(value, dict) else None
        for name, entry in entries.items() if isinstance(entries, dict) else ():
            if isinstance(entry, dict) and (skill := LockedSkill(lock, name, entry)).folder_name:
                yield skill


@per_project
def read_lock(project: Project, path: str) -> Lock:
    from driftgate.formats import jsonc

    try:
        with project.reading(path):
            if text := (project.text(path) or "").rstrip():  # an empty one has nothing to lose
                return Lock(path, jsonc.parse(text, comments=False, bom=False, trailing_commas=False))
    except ParseError as error:
        return Lock(path, error=error)
    return Lock(path)


def folder_hash(project: Project, folder: str) -> str:
    """The installer's `computedHash` of a real folder. Raises Refused."""
    from hashlib import sha256

    snapshot, digest = project.snapshot, sha256()
    names = (path[len(folder) + 1 :] for path in snapshot.below(folder) if snapshot.mode(path) in (FILE, EXECUTABLE))
    for name in sorted(names, key=_as_javascript_sorts):
        if _NOT_HASHED.isdisjoint(name.split("/")[:-1]):
            digest.update(name.encode(errors="replace") + (snapshot.read(f"{folder}/{name}") or b""))
    return digest.hexdigest()


def _as_javascript_sorts(name: str) -> tuple[list[int], str]:
    """`localeCompare`: signs, digits, letters, and only in a tie lower case before upper."""
    ranks = [_SIGNS_IN_ORDER.index(char) if char in _SIGNS_IN_ORDER else ord(char) for char in name.lower()]
    return ranks, name.swapcase()
