"""What a tool in play drops from another tool's files, where that other finds no fault with them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from driftgate.analysis.loading.roots import workspaces
from driftgate.analysis.loading.selection import is_touched
from driftgate.analysis.standing import settling
from driftgate.model.finding import Finding
from driftgate.model.items import Hook, Item, having_effect, origin
from driftgate.model.tool import KINDS, Kind, Tool
from driftgate.project import Project
from driftgate.tools import loaded

if TYPE_CHECKING:
    from driftgate.tools.reading.files import ConfigFile


def _borrowers(project: Project, kind: Kind) -> Iterator[Tool]:
    tools = (tool for root in workspaces(project) for tool in loaded.in_play(project, root))
    return (tool for tool in tools if is_touched(project, *tool.borrowed.get(kind, ())))


def dropped_items(project: Project, kind: Kind) -> Iterator[Any]:
    """Those in scope, unless the tool has a copy of its own in their place."""
    for tool in _borrowers(project, kind):
        if dropped := [item for item in loaded.borrowed(project, tool, kind) if item.problems and not item.is_loaded]:
            sound = {origin(item): item for item in _lent(project, tool, kind) if _is_sound(item)}
            copies = _own_names(project, tool, kind)
            yield from (item for item in dropped if (lent := sound.get(origin(item))) and _name(lent) not in copies)


def dropped_files(project: Project) -> Iterator[ConfigFile]:
    """Those in scope, unless the tool has a copy of all in them that it could use."""
    for kind in KINDS:
        for tool in _borrowers(project, kind):
            for file in loaded.borrowed_files(project, tool, kind):
                lent = (item for item in _lent(project, tool, kind) if item.path == file.path and item.is_loaded)
                usable = (_name(item) for item in lent if _is_usable(tool, item))
                if file.problems and not _own_names(project, tool, kind).issuperset(usable):
                    yield file


def sparing(project: Project, source: Item | ConfigFile, finding: Finding) -> Finding:
    """Nobody asked to hear what a tool drops from another's files, so an old loss stops no commit, and settles."""
    is_unasked = source.is_borrowed and project.config.platforms is None
    return settling(project, finding._replace(spares_old=True)) if is_unasked else finding


def _is_sound(item: Any) -> bool:
    return item.is_loaded and not having_effect(item, "loaded without")


def _lent(project: Project, tool: Tool, kind: Kind) -> Iterator[Any]:
    return (item for lender in loaded.lenders(tool, kind) for item in loaded.own(project, lender, kind))


def _own_names(project: Project, tool: Tool, kind: Kind) -> set[str]:
    skills = loaded.skills(project, tool) if kind == "command" else ()
    return {_name(item) for item in (*loaded.own(project, tool, kind), *skills) if item.is_loaded}


def _name(item: Any) -> str:
    return f"{item.concept} {item.script or item.command}" if isinstance(item, Hook) else str(item.name)


def _is_usable(tool: Tool, item: Any) -> bool:
    return not isinstance(item, Hook) or bool(item.handler in tool.hooks.handlers and tool.event_for(item.concept))
