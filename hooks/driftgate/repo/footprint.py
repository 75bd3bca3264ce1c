"""All that one check has asked about. A change that touches none of it cannot alter what the check finds.

The shortcut for unrelated commits runs this module, so it imports nothing that takes time.
"""

from __future__ import annotations

import os


class Untraceable(Exception):
    """The check depends on something that a footprint cannot hold, such as history or an ignored folder."""


def key(path: str) -> str:
    return f"\0/{path}\0"


class Footprint:
    """Paths are held as fragments: a path is concerned if its `key` holds one."""

    def __init__(self) -> None:
        self.contents: set[str] = set()
        """Any change to these matters."""
        self.names: set[str] = set()
        """Only whether these exist, and their modes."""
        self.on_disk: dict[str, str] = {}
        """What was looked at outside git, by its absolute name, with its `_signature`."""

    def note_disk(self, place: str) -> None:
        self.on_disk[place] = _signature(place)

    def is_disk_unchanged(self) -> bool:
        return all(_signature(place) == signature for place, signature in self.on_disk.items())

    def is_touched_by(self, edited: list[str], others: list[str]) -> bool:
        """`edited` files have only new content; the `others` come, go or get another mode."""
        reshaped = "".join(map(key, others))
        changed = reshaped + "".join(map(key, edited))
        return any(one in changed for one in self.contents) or any(one in reshaped for one in self.names if reshaped)

    def dump(self) -> str:
        parts = (self.contents, self.names, self.on_disk, self.on_disk.values())
        text = "\n\n".join("\n".join(part) for part in parts)
        if any("\n" in one or not one for part in parts for one in part):
            raise Untraceable
        return text

    @classmethod
    def load(cls, text: str) -> Footprint:
        """Raises ValueError for anything but a `dump`."""
        footprint = cls()
        contents, names, places, signatures = (part.split("\n") if part else [] for part in text.split("\n\n"))
        footprint.contents, footprint.names = set(contents), set(names)
        footprint.on_disk = dict(zip(places, signatures, strict=True))
        return footprint


def _signature(place: str) -> str:
    try:
        status = os.stat(place) if os.path.isfile(place) else os.lstat(place)
    except (OSError, ValueError):
        return "absent"
    return f"{status.st_ino} {status.st_size} {status.st_mode} {status.st_mtime_ns} {status.st_ctime_ns}"
