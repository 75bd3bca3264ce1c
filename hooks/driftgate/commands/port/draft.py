"""One step's edits, each checked for whether `port` may make it."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable

from driftgate.base.errors import Unwritable
from driftgate.base.paths import ancestors, file_name, join, parent
from driftgate.base.record import NamedTuple
from driftgate.commands.port import LeftAlone
from driftgate.formats.document import Keys
from driftgate.model.root import Root
from driftgate.model.tool import Kind, Tool
from driftgate.project import Project
from driftgate.repo import writer
from driftgate.repo.changeset import Chmod, Create, Delete, Edit, File, Link, Plan, rewrite
from driftgate.repo.git import decode_path
from driftgate.repo.snapshot import EXECUTABLE, LINK
from driftgate.tools import loaded


def preview(project: Project, plan: Plan, root: Root, tools: Iterable[Tool] = (), kind: Kind | None = None) -> Project:
    """The project as it is once the plan is written, with `tools` in play too."""
    after = project.seeing(plan.snapshot)
    in_play = loaded.in_play(after, root, kind)
    if set(tools) <= set(in_play):
        return after
    return after.seeing(
        after.snapshot, project.config._replace(platforms=tuple(one.name for one in (*in_play, *tools)))
    )


class Listed(NamedTuple):
    """A list in a settings file."""

    path: str
    keys: Keys
    must_be_last: bool


class Draft:
    """The edits of one step, on top of those that are planned already. A step writes each file once."""

    def __init__(self, project: Project, plan: Plan, proven: Container[Listed] = ()) -> None:
        """`proven` are the lists that an earlier step has added to. Their further items wait, to be added at once."""
        self.proven = proven
        self.opened: list[Listed] = []
        self.waiting: list[tuple[Listed, object]] = []
        self._project = project
        self._snapshot = project.snapshot
        self._plan = plan
        self.edits: list[Edit] = []

    def read(self, path: str) -> bytes | None:
        real = self._snapshot.real(path)
        if real not in self._plan:
            return self._snapshot.read(path)
        file = self._plan.file(real)
        return file and file.content

    def create(self, path: str, file: File, copy_of: str | None = None) -> None:
        """Two tools that share a folder may each ask for the same file."""
        real, plan = join(self._snapshot.real(parent(path)), file_name(path)), self._plan
        self._check_place(real)
        is_taken = real in plan and plan.file(real) != file
        if is_taken or any(above in plan and plan.file(above) for above in ancestors(real)):
            raise Unwritable(f"another resource is ported to {real}")
        repository = self._project.repository
        if self._snapshot.mode(real) or os.path.lexists(repository.on_disk(real)):
            if (now := writer.on_disk(repository, real)) and now.content == file.content and self._snapshot.mode(real):
                return  # left by a run that was interrupted
            raise Unwritable(f"{real} is there already and is something else; rename or remove it")
        if file.mode == LINK:
            self.edits.append(Link(real, decode_path(file.content)))
        else:
            self.edits.append(Create(real, file.content, file.mode == EXECUTABLE, copy_of))

    def write(self, path: str, content: bytes) -> None:
        """For a change that keeps all that the file holds, or follows `require_held`."""
        real, seen = self._snapshot.real(path), self.read(path)
        if seen is None:
            self.create(path, File(content))
        elif content != seen:
            self._check_place(real)
            self.edits.append(rewrite(real, seen, content))

    def replace(self, path: str, file: File | None) -> None:
        real, seen = self._snapshot.real(path), self.read(path) or b""
        self._check_place(real)
        if file is None or file.content != self._snapshot.read(real):
            self.require_held(real)
        if file is None:
            self.edits.append(Delete(real, seen))
        else:
            self.edits += (rewrite(real, seen, file.content), Chmod(real, file.mode == EXECUTABLE))

    def require_held(self, path: str, part: str | None = None) -> None:
        """Refuse to replace an edit that is not even staged. Of a staged one, the writer makes a backup."""
        real, repository = self._snapshot.real(path), self._project.repository
        names = filter(None, (self._snapshot.object_id(real), f"HEAD:{real}"))
        versions = [_as_git_has_it(blob) for blob in map(repository.blob, names) if blob is not None]
        if part is None and _as_git_has_it(self._snapshot.read(real) or b"") in versions:
            return
        if part is None or not any(_as_git_has_it(part.encode()) in version for version in versions):
            raise Unwritable(f"git does not hold what {real} says now, so it would be lost; `git add` it first")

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
            raise Unwritable(str(error)) from None


def _as_git_has_it(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")  # a checkout may convert line ends
