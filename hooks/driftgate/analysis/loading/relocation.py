"""Places in which a tool's settings may make it look too. What it makes of them is not known, so nothing is said."""

from __future__ import annotations

from driftgate.base.paths import ancestors
from driftgate.base.pattern import lazy_regex
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.project.documents import glance
from driftgate.tools import TOOL_FOLDERS

_STRING = lazy_regex(r'"(?:\./)?([\w./-]+?)/?"')


def may_be_read(project: Project, tool: Tool, path: str) -> bool:
    return bool(tool.relocating_files) and not _named(project, tool).isdisjoint((path, *ancestors(path)))


def is_named_in_settings(project: Project, tool: Tool, path: str) -> bool:
    """The file itself, as VS Code's settings name one for reviews or for commit messages."""
    return path in _named(project, tool)


@per_project
def _named(project: Project, tool: Tool) -> set[str]:
    """A tool's whole folder is named to hide it from a search, not to have it read."""
    texts = (glance(project, tool.root.place(name)) for name in tool.relocating_files)
    return {tool.root.place(name) for text in texts for name in _STRING.findall(text) if name not in TOOL_FOLDERS}
