"""The home directory that `--home` names. It is only ever read, and its paths are shown as `~/...`."""

from __future__ import annotations

import os
from contextlib import suppress
from functools import cached_property

from driftgate.analysis.tiers import SHARED, layouts
from driftgate.analysis.tiers.syntax import parse_settings
from driftgate.base.errors import NotApplicable, Refused, Skipped
from driftgate.formats.document import Document
from driftgate.formats.text import decode
from driftgate.project import Project, per_project
from driftgate.repo import disk

SETTINGS = {"claude": ".claude/settings.json", "codex": ".codex/config.toml", "gemini": ".gemini/settings.json"}


class Home:
    """Names count from the home directory."""

    def __init__(self, project: Project, folder: str) -> None:
        self._project = project
        self.folder = folder
        self.layout = layouts(project)[0]

    def place(self, name: str) -> str:
        return os.path.join(self.folder, name)

    def has(self, name: str) -> bool:
        return os.path.lexists(self.place(name))

    def real(self, name: str) -> str:
        return os.path.realpath(self.place(name))

    def require(self, *names: str) -> None:
        """Raises NotApplicable unless one of these is there, and Skipped if one is closed to us."""
        for name in names:
            self._check_folders(f"{name}/")
        if not any(map(self.has, names)):
            raise NotApplicable

    def text(self, name: str) -> str | None:
        """None where there is no file. One that cannot be read is reported as that, and raises Skipped."""
        self._check_folders(name)
        with self._project.reading(shown(name)):
            content = disk.read(self.place(name))
            return None if content is None else decode(content)
        raise Skipped(f"{shown(name)} is not readable")

    def settings(self, tool: str) -> Document | None:
        """None where there is no file. Raises Skipped where it cannot be understood."""
        name = SETTINGS[tool]
        if (text := self.text(name)) is None:
            return None
        with self._project.reading(shown(name)):
            return parse_settings(shown(name), text)
        raise Skipped(f"{shown(name)} is not readable")

    def links_settings(self, tool: str) -> bool:
        """Whether the deployed settings are the tier's own file, which is judged there."""
        return self.real(SETTINGS[tool]) in self.sources(tool, "settings.json")

    def children(self, name: str) -> list[str]:
        self._check_folders(f"{name}/")
        return disk.children(self.place(name))

    def sources(self, *parts: str) -> list[str]:
        """Where a path of the tiers really is. From a linked worktree, the home leads to the main checkout."""
        paths = [layout.path(*parts) for layout in layouts(self._project)]
        return [os.path.realpath(os.path.join(root, path)) for root in self._checkouts for path in paths]

    def links_into_tiers(self, *folders: str) -> bool:
        """Whether the bootstrap script has been here, and not merely the tool."""
        names = [f"{folder}/{name}" for folder in folders for name in disk.children(self.place(folder))]
        tiers = [source for tier in (SHARED, *self.layout.tools) for source in self.sources(tier)]
        return any(disk.is_inside(self.real(name), tier) for name in names for tier in tiers)

    def describe(self, place: str) -> str:
        """An absolute path as a message shows it."""
        for top, sign in ((self._project.repository.root, ""), (self.real(""), "~/")):
            if disk.is_inside(place, top) and place != top:
                return sign + os.path.relpath(place, top).replace(os.sep, "/")
        return place

    @cached_property
    def _checkouts(self) -> list[str]:
        repository = self._project.repository
        with suppress(Refused):
            if repository.git_dir and (common := disk.read(os.path.join(repository.git_dir, "commondir"))):
                return [repository.root, os.path.join(repository.git_dir, os.fsdecode(common).strip(), os.pardir)]
        return [repository.root]

    def _check_folders(self, name: str) -> None:
        """Behind a folder without permissions, everything would look missing."""
        parts = name.split("/")[:-1]
        for folder in ("/".join(parts[:count]) for count in range(len(parts) + 1)):
            if os.path.isdir(self.place(folder)) and not os.access(self.place(folder), os.R_OK | os.X_OK):
                with self._project.reading(shown(folder)):
                    raise Refused("is a folder that cannot be read", "Check its permissions.")
                raise Skipped(f"{shown(folder)} is not readable")


def shown(name: str) -> str:
    return f"~/{name}"


@per_project
def home_of(project: Project) -> Home:
    if project.options.home is None:
        raise Skipped("needs --home")
    return Home(project, project.options.home)
