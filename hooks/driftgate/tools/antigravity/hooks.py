"""Antigravity's hooks: `.agents/hooks.json`, by name and then by event."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from driftgate.base.paths import file_name, parent
from driftgate.formats import shapes, shell
from driftgate.model.items import Hook
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import loaded
from driftgate.tools.antigravity import TOOL
from driftgate.tools.reading import hooks, matchers
from driftgate.tools.reading.hooks import Entry

_DIALECT = hooks.Dialect(TOOL.hooks.events, matchers.Syntax(), lambda entry: None, ("enabled",), is_flat=True)


def entries(settings: Mapping[str, Any]) -> Iterator[Entry]:
    return (entry for name in settings for entry in hooks.entries(settings, _DIALECT, name))


def read(project: Project, tool: Tool) -> Iterator[Hook]:
    for file in loaded.config_files(project, tool, "hook"):
        for entry in entries(file.settings):
            if file.settings[str(entry.keys[0])].get("enabled") is not False:
                line, folder = shapes.text(entry.fields.get("command")), file_name(parent(file.place))
                runs = shell.runs_of_line(line, hooks.setting(tool), folder)
                yield hooks.doubted(hooks.build(project, _DIALECT, file, entry, runs))
