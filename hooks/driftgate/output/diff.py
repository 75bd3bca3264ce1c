"""What a write would change, as a unified diff for people to read."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import unified_diff

from driftgate.base.secrets import redact, redact_settings
from driftgate.formats.page_editor import LINE
from driftgate.output.terminal import Palette, inert
from driftgate.repo.changeset import Plan
from driftgate.repo.snapshot import LINK

_STYLES = {"+": "PASS", "-": "FAIL", "@": "INFO"}


def render(plan: Plan, palette: Palette) -> Iterator[str]:
    writes = plan.writes
    gone = {path for path, write in writes.items() if not write.after}
    moved = {write.origin: path for path, write in writes.items() if write.origin in gone and not write.before}
    for path, (old, new, origin) in writes.items():
        if path in moved:
            continue
        if origin and moved.get(origin) == path:
            old = writes[origin].before
            yield inert(f"move {origin} -> {path}")
        before, after = (file and file.content for file in (old, new))
        if old == new:
            continue
        if new and new.mode == LINK:
            yield inert(f"new link {path} -> {new.content.decode('utf-8', 'replace')}")
        elif any(b"\0" in content for content in (before, after) if content):
            yield inert(f"binary file {path}")
        else:
            if old and new and old.mode != new.mode:
                yield inert(f"new mode {new.mode} {path}")
            yield from _unified(path, before, after, palette)


def _unified(path: str, before: bytes | None, after: bytes | None, palette: Palette) -> Iterator[str]:
    old, new = ("/dev/null" if content is None else f"{side}/{path}" for side, content in (("a", before), ("b", after)))
    for line in unified_diff(_lines(path, before), _lines(path, after), old, new):
        shown = "\t".join(map(inert, line.removesuffix("\n").removesuffix("\r").split("\t")))
        yield palette.paint(_STYLES[line[0]], shown) if line[0] in _STYLES else shown
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"


def _lines(path: str, content: bytes | None) -> list[str]:
    """Credentials are hidden in the whole file, as a line of context may not show what its value is."""
    text = (content or b"").decode("utf-8", "backslashreplace")
    is_settings = path.endswith((".json", ".jsonc", ".toml"))
    return LINE.findall(redact_settings(text) if is_settings else redact(text, is_command=not path.endswith(".md")))
