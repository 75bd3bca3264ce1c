"""The planned writes, which can be read as a project before any is made."""

from __future__ import annotations

import os
from collections import ChainMap
from collections.abc import Iterable, Mapping

from driftgate import tools as registry
from driftgate.base.paths import ancestors, file_name, join, parent
from driftgate.base.record import NamedTuple
from driftgate.commands.port import LeftAlone, Unportable
from driftgate.model.items import Kind
from driftgate.project import Project
from driftgate.project.scope import Scope
from driftgate.repo import writer
from driftgate.repo.snapshot import EXECUTABLE, FILE, LINK, Snapshot


class File(NamedTuple):
    content: bytes
    """For a link, its target."""
    mode: str = FILE


Files = Mapping[str, File | None]
"""By real path; None removes the file."""


class _Overlay(Snapshot):
    def __init__(self, base: Snapshot, files: Files) -> None:
        entries = {path: entry for path, entry in base._entries.items() if path not in files}
        entries |= {path: file.mode for path, file in files.items() if file}
        super().__init__(base.repository, entries, is_work_tree=True)
        self._files = dict(files)

    def _content(self, path: str) -> bytes | None:
        file = self._files.get(path)
        return file.content if file else super()._content(path)


def preview(project: Project, files: Files, tools: Iterable[str] = (), kind: Kind | None = None) -> Project:
    """The project as it is once `files` are written, with `tools` in play too."""
    snapshot = _Overlay(project.snapshot, files)
    after = Project(snapshot, project.config, project.change, Scope(snapshot, None), project.options)
    in_play = registry.in_play(after, kind)
    if set(tools) <= set(in_play):
        return after
    config = project.config._replace(platforms=(*in_play, *tools))
    return Project(snapshot, config, project.change, after.scope, project.options)


class Draft:
    """The writes of one step, on top of those that are planned already."""

    def __init__(self, project: Project, planned: Files) -> None:
        self._project = project
        self._snapshot = project.snapshot
        self.files: dict[str, File | None] = {}
        self._all = ChainMap(self.files, planned)  # type: ignore[arg-type]

    def read(self, path: str) -> bytes | None:
        real = self._snapshot.real(path)
        if real not in self._all:
            return self._snapshot.read(path)
        file = self._all[real]
        return file and file.content

    def create(self, path: str, file: File) -> None:
        """Two tools that share a folder may each ask for the same file."""
        real = join(self._snapshot.real(parent(path)), file_name(path))
        self._check_place(real)
        if self._all.get(real, file) != file or any(self._all.get(above) for above in ancestors(real)):
            raise Unportable(f"another resource is ported to {real}")
        if self._snapshot.mode(real) or os.path.lexists(self._project.repository.on_disk(real)):
            raise Unportable(f"{real} is there already and is something else; rename or remove it")
        self.files[real] = file

    def write(self, path: str, content: bytes) -> None:
        """For a change that keeps all that the file holds, or follows `require_held`."""
        real = self._snapshot.real(path)
        if not self._snapshot.is_file(path) and real not in self._all:
            self.create(path, File(content))
        elif content != self.read(path):
            self._check_place(real)
            self.files[real] = File(content, self._snapshot.mode(real) or FILE)

    def replace(self, path: str, file: File | None) -> None:
        real = self._snapshot.real(path)
        self._check_place(real)
        if file is None or file.content != self._snapshot.read(real):
            self.require_held(real)
        self.files[real] = file

    def require_held(self, path: str, part: str | None = None) -> None:
        """Refuse unless the index or HEAD has this file as it is, or at least this part of it."""
        real, repository = self._snapshot.real(path), self._project.repository
        names = filter(None, (self._snapshot.object_id(real), f"HEAD:{real}"))
        versions = [_as_git_has_it(blob) for blob in map(repository.blob, names) if blob is not None]
        if part is None and _as_git_has_it(self._snapshot.read(real) or b"") in versions:
            return
        if part is None or not any(_as_git_has_it(part.encode()) in version for version in versions):
            raise Unportable(f"git does not hold what {real} says now, so it would be lost; `git add` it first")

    def _check_place(self, real: str) -> None:
        if self._snapshot.resolve(real).kind in ("outside", "submodule", "loop"):
            raise LeftAlone(f"{real} leads out of the repository")
        if self._project.is_excluded(real):
            raise LeftAlone(f"`exclude` covers {real}")
        if not self._snapshot.is_tracked(real) and self._project.repository.is_ignored(real):
            raise LeftAlone(f"git ignores {real}, so it is taken to be generated")
        try:
            writer.check_writable(self._project.repository, real, is_new=not self._snapshot.mode(real))
        except writer.WriteRefused as error:
            raise Unportable(str(error)) from None


def _as_git_has_it(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")  # a checkout may convert line ends


def original(project: Project, path: str) -> File | None:
    content = project.snapshot.read(path)
    return None if content is None else File(content, project.snapshot.mode(path) or FILE)


def commit(project: Project, path: str, old: File | None, new: File | None) -> None:
    """Make one planned write. `old` is what the plan saw there."""
    repository = project.repository
    if new is None:
        assert old
        writer.remove_file(repository, path, old.content)
    elif new.mode == LINK:
        writer.create_link(repository, path, new.content.decode("utf-8", "surrogateescape"))
    elif old is None:
        writer.create_file(repository, path, new.content, executable=new.mode == EXECUTABLE)
    else:
        if new.content != old.content:
            writer.replace_file(repository, path, old.content, new.content)
        if new.mode != old.mode:
            writer.set_executable(repository, path, new.mode == EXECUTABLE)
