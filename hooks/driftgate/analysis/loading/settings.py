"""The settings files of the judged tools, and the paths and commands in them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from driftgate.analysis.loading.selection import judged
from driftgate.base.errors import NotApplicable
from driftgate.base.record import NamedTuple
from driftgate.model.tool import NamedPath
from driftgate.project import Project, per_project
from driftgate.project.documents import glance
from driftgate.tools import loaded

if TYPE_CHECKING:
    from driftgate.formats.shell import Run
    from driftgate.tools.reading.files import ConfigFile


class Named(NamedTuple):
    """One value of a setting that holds paths."""

    file: ConfigFile
    setting: NamedPath
    written: str
    line: int | None

    @property
    def runs(self) -> tuple[Run, ...]:
        from driftgate.formats import shell
        from driftgate.tools.reading.hooks import setting

        runs = shell.runs_of_line(self.written, setting(self.file.tool)) if self.setting.kind == "command" else ()
        return tuple(run for run in runs if not run.unset_variable)


def settings_files(project: Project, *keys: str) -> Iterator[ConfigFile]:
    """Those in scope, and those whose text has one of these keys. Raises NotApplicable for a project with none."""
    places = [(tool, tool.root.place(name)) for tool in judged(project) for name in tool.settings.files]
    present = [(tool, place) for tool, place in places if project.snapshot.is_file(place)]
    if not present:
        raise NotApplicable
    for tool, place in present:
        if project.scope.has(place) or (keys and any(key in glance(project, place) for key in keys)):
            yield from (file for file in loaded.config_files(project, tool) if file.place == place and file.is_loaded)


@per_project
def named(project: Project) -> list[Named]:
    """All of them, since what a value names may be in scope when its file is not."""
    keys = {
        path.key.removesuffix(".command").rpartition(".")[2] for tool in judged(project) for path in tool.settings.paths
    }
    try:
        return [one for file in settings_files(project, *keys) for one in _named_in(file)]
    except NotApplicable:
        return []


def _named_in(file: ConfigFile) -> Iterator[Named]:
    from driftgate.tools.reading.effects import value_at

    for setting in file.tool.settings.paths:
        value, keys = value_at(file.settings, setting.key), setting.key.split(".")
        for index, written in enumerate(value if isinstance(value, list) else [value]):
            if isinstance(written, str) and written.strip() and "\0" not in written:
                yield Named(file, setting, written, file.line(*keys, index))
