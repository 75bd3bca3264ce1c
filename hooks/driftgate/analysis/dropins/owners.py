"""Where a bundle may write, and which tool each such place belongs to."""

from __future__ import annotations

from driftgate.base.record import NamedTuple
from driftgate.model.tool import Tool
from driftgate.project.settings import Dropins
from driftgate.tools import TOOLS

SKILL_FOLDERS = tuple(dict.fromkeys(f"{home}/" for tool in TOOLS for home in tool.skills.homes))

# Instructions only: settings, hooks and servers would let a dependency run code.
_INSTRUCTION_FOLDERS = frozenset({"skills", "rules", "agents", "commands"})
_INSTRUCTION_SUFFIXES = (".md", ".mdc")


class Owner(NamedTuple):
    tool: Tool
    places: tuple[str, ...]
    """A project that has one of these files and folders takes the drop-in."""

    def is_managed(self, settings: Dropins) -> bool:
        return self.tool.name not in settings.switched_off


def owner_of(dest: str) -> Owner | None:
    """The tool that reads instructions at this normalised path, if any does."""
    _, *inner = dest.split("/")
    is_instruction = (
        dest.endswith(_INSTRUCTION_SUFFIXES)
        or (not inner and dest.endswith("rules"))
        or (len(inner) > 1 and inner[0] in _INSTRUCTION_FOLDERS)
    )
    groups = (Owner(tool, places) for tool in TOOLS for places in tool.dropin_places)
    owners = (owner for owner in groups for place in owner.places if f"{dest}/".startswith(f"{place}/"))
    return next(owners, None) if is_instruction and ".git" not in dest.lower().split("/") else None
