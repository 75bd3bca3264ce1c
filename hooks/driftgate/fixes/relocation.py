"""Moves a file or a folder, with whatever refers to it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from posixpath import normpath

from driftgate.analysis.references.targets import placed
from driftgate.base.errors import Refused, Unwritable
from driftgate.base.paths import ancestors, file_name, is_outside, parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import counted
from driftgate.fixes import edits
from driftgate.fixes.offers import why_not_ours
from driftgate.fixes.renames import relative, starts_path
from driftgate.model.tool import SKILL_FILE
from driftgate.project import Project, per_project
from driftgate.repo import disk, writer
from driftgate.repo.changeset import Changeset, Delete, Edit, Link, Move
from driftgate.repo.git import encode_path
from driftgate.repo.history import Moves
from driftgate.repo.listing import files_holding
from driftgate.repo.snapshot import LINK

_PATH = lazy_regex(r"\$\w+|(?<![\w.-])[\w.][\w./-]{0,999}")
_RECORDS_THE_PAST = lazy_regex(r"(?i)(?:^|/)(?:change(?:log|s)|history|news|release[-_]?notes)(?:\.\w+$|/)")
_LEFTOVERS = frozenset({".DS_Store", "__pycache__"})


def moves(project: Project, old: str, new: str) -> tuple[Edit, ...]:
    """Of one file, or of all in a folder. `with_references` completes them, which takes a search of the repository."""
    snapshot = project.snapshot
    paths = [old] if snapshot.mode(old) else snapshot.below(old)
    if any(map(snapshot.is_tracked, (new, *snapshot.below(new)))) or any(map(snapshot.mode, ancestors(new))):
        raise Unwritable(f"{new} is there already")
    for name in () if snapshot.mode(old) else disk.walk(project.repository.on_disk(old), skip=frozenset()):
        if not snapshot.mode(f"{old}/{name}") and _LEFTOVERS.isdisjoint(name.split("/")):
            raise Unwritable(f"{old}/{name} is not in git, and would be left behind")
    return tuple(Move(path, new + path[len(old) :]) for path in paths)


def with_references(project: Project, fix: Changeset, rewritten: Iterable[str]) -> Changeset:
    """`rewritten` are the files whose text git cannot search, as it is only planned."""
    relocation = _Relocation(project, {edit.path: edit.to for edit in fix.edits if isinstance(edit, Move)})
    try:
        own = [edit for path in relocation.files for edit in relocation.moved(path)]
    except Refused as error:
        raise Unwritable(f"one of its files {error.reason}") from None
    others = [edit for path in relocation.referrers(rewritten) for edit in relocation.following(path)]
    also = f" Updated {counted(len({edit.path for edit in others}), 'other file')}." * bool(others)
    return Changeset(fix.title + also, (*own, *others), fix.is_safe)


@per_project
def _links(project: Project) -> list[str]:
    return [path for path in project.snapshot.paths if project.snapshot.mode(path) == LINK]


class _Relocation:
    def __init__(self, project: Project, files: dict[str, str]) -> None:
        self._project = project
        self._snapshot = project.snapshot
        self.files = files
        self._names = dict(files)
        for folder in {above for path in files for above in ancestors(path) if above}:
            new = Moves(files).destination(folder)
            if new and new not in ancestors(folder) and all(path in files for path in self._snapshot.below(folder)):
                self._names[folder] = new
        # A subagent may name a nested skill by its way from the folder of all skills.
        folders = {parent(old): parent(new) for old, new in files.items() if file_name(old) == SKILL_FILE}
        self._skills = {old.removeprefix(f"{parent(new)}/"): file_name(new) for old, new in folders.items()}

    def _now(self, path: str) -> str:
        return self._names.get(path, path)

    def referrers(self, rewritten: Iterable[str]) -> Iterator[str]:
        words = {file_name(path) for path in self._names if parent(path) not in self._names}
        for path in sorted({*files_holding(self._snapshot, words), *rewritten, *_links(self._project)} - {*self.files}):
            is_sample = self._project.is_foreign(f"/{path}".partition("/.")[0]) or _RECORDS_THE_PAST.search(path)
            if self._snapshot.mode(path) and not is_sample:
                yield path

    def following(self, path: str) -> tuple[Edit, ...]:
        found: tuple[Edit, ...] = ()
        if self._snapshot.mode(path) == LINK:
            old = self._snapshot.link_target(path)
            found = (
                () if self._target(path) == old else (Delete(path, encode_path(old)), Link(path, self._target(path)))
            )
        else:
            with suppress(Refused):
                found = edits.values_changed(self._project, path, self._text(path))
        return found if found and not why_not_ours(self._project, path) else ()

    def moved(self, path: str) -> tuple[Edit, ...]:
        snapshot, to = self._snapshot, self.files[path]
        is_link = snapshot.mode(path) == LINK
        old = encode_path(snapshot.link_target(path)) if is_link else edits.content(self._project, path)
        new = encode_path(self._target(path)) if is_link else old
        with suppress(Refused):  # it is no text
            new = new if is_link else self._text(path).encode()
        if snapshot.mode(to):  # an earlier run has put it there
            there = writer.on_disk(snapshot.repository, to)
            if writer.on_disk(snapshot.repository, path) and not (there and there.content == new):
                raise Unwritable(f"{to} is there already")
            return (Delete(path, old),)
        if is_link:
            return Delete(path, old), Link(to, self._target(path))
        return (*(edits.rewritten(self._project, path, new.decode()) if new != old else ()), Move(path, to))

    def _target(self, link: str) -> str:
        written = self._snapshot.link_target(link)
        target = placed(parent(link), written)
        if is_outside(written) or placed(parent(self._now(link)), written) == self._now(target):
            return written
        return relative(self._now(target), parent(self._now(link)), written)

    def _text(self, path: str) -> str:
        return _PATH.sub(lambda mention: self._mention(path, mention), edits.text(self._project, path))

    def _mention(self, file: str, mention: re.Match[str]) -> str:
        """A word that leads somewhere from the file or from a folder above it leads to the same thing afterwards."""
        written = mention[0] if mention[0].endswith("/..") else mention[0].rstrip(".")
        is_path = "/" in written.rstrip("/") or "." in written.lstrip("./") or written.startswith("../")
        if not (is_path and starts_path(mention.string, mention.start())):
            return mention[0]
        follows_a_root = mention.string.endswith("/", 0, mention.start())
        bases = list(ancestors(file))
        for base in bases[-1:] if follows_a_root else bases[:1] if written.startswith("../") else bases:
            place = placed(base, written)
            if self._snapshot.exists(place):
                start = parent(self._now(file)) if base == bases[0] else self._now(base)
                is_kept = normpath(self._now(place)) == placed(start, written)
                return (
                    mention[0] if is_kept else relative(self._now(place), start, written) + mention[0][len(written) :]
                )
        return self._skills.get(written, written) + mention[0][len(written) :]
