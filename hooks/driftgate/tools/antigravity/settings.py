"""Whether a project uses Antigravity, and the shapes for which it drops a whole hooks file."""

from __future__ import annotations

from typing import TYPE_CHECKING

from driftgate.base.paths import join
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.formats.document import Document
from driftgate.formats.shapes import COUNT, Fault
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.project.documents import glance
from driftgate.tools import COMPARED, loaded, windsurf

if TYPE_CHECKING:
    from driftgate.tools.reading.files import ConfigFile

_USUAL_FORM = lazy_regex(r'"hooks"\s*:\s*\{')
_TRIGGER = lazy_regex(r"""\ufeff?---[ \t\r]*\n(?:(?!---).*\n){0,40}?trigger:[ \t]*["']?\w+["']?[ \t\r]*\n""")


def is_in_use(project: Project, tool: Tool) -> bool:
    """Many projects keep rules of their own in these folders, and some the hooks that they generate others from."""
    for place in loaded.markers(project, tool):
        if place.endswith("/rules"):
            if _has_own_rule(project, tool, place):
                return True
        elif not place.endswith("/hooks.json") or _has_own_form(project, tool, place):
            return True
    return False


def _has_own_rule(project: Project, tool: Tool, folder: str) -> bool:
    """Windsurf has the same key."""
    snapshot = project.snapshot
    others = (tool.root.place(place) for place in windsurf.TOOL.instructions.rule_folders)
    linked = {snapshot.real(path) for place in others for path in snapshot.walk(place)}
    paths = (join(folder, name) for name in snapshot.children(folder) if name.endswith(".md"))
    return any(snapshot.real(path) not in linked and _TRIGGER.match(glance(project, path)) for path in paths)


def _has_own_form(project: Project, tool: Tool, place: str) -> bool:
    """Under `hooks`, as in the other tools' files, only a name that none of them has shows whose it is."""
    text, events = glance(project, place), tool.hooks.events.items()
    own_names = (
        *(name for name, event in events if name != event.concept),
        *(tool.actions.keys() - {name for other in COMPARED for name in other.actions}),
    )
    return not _USUAL_FORM.search(text) or any(name in text for name in own_names)


def fault(project: Project, file: ConfigFile, document: Document) -> Fault | None:
    from driftgate.tools.antigravity.hooks import entries

    for key, value in document.value.items():
        if not isinstance(value, dict):
            remedy = (
                'Put it under a name: `{"my-hook": {...}}`.'
                if key in file.tool.hooks.events
                else f"Remove {quote(key)}."
            )
            return Fault(f"each key at the top names a hook, and {quote(key)} holds none", remedy, (key,))
    for entry in entries(document.value):
        kinds = {"timeout": COUNT, "type": shapes.one_of(*file.tool.hooks.handlers)}
        if entry.event in file.tool.hooks.events and (found := shapes.wrong_type(entry.fields, kinds, nullable=True)):
            return found.under(*entry.keys)
    return None
