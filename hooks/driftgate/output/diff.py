"""What a write would change, as a unified diff for people to read."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import unified_diff

from driftgate.base.secrets import redact, redact_settings
from driftgate.output.terminal import Palette, inert
from driftgate.repo.changeset import Plan
from driftgate.repo.snapshot import LINK

_STYLES = {"+": "PASS", "-": "FAIL", "@": "INFO"}


def render(plan: Plan, palette: Palette) -> Iterator[str]:
    for path, (old, new, *_) in plan.writes.items():
        before, after = (file and file.content for file in (old, new))
        if new and new.mode == LINK:
            yield inert(f"new link {path} -> {new.content.decode('utf-8', 'replace')}")
        elif any(b"\0" in content for content in (before, after) if content):
            yield inert(f"binary file {path}")
        else:
            if old and new and old.mode != new.mode:
                yield inert(f"new mode {new.mode} {path}")
            if before is not None and path.endswith((".json", ".toml")):
                before, after = (
                    redact_settings(one.decode(errors="replace")).encode() for one in (before, after or b"")
                )
            yield from _unified(path, before, after or b"", palette)


def _unified(path: str, before: bytes | None, after: bytes, palette: Palette) -> Iterator[str]:
    old_name = "/dev/null" if before is None else f"a/{path}"
    for line in unified_diff(_lines(before or b""), _lines(after), old_name, f"b/{path}"):
        shown = "\t".join(map(inert, redact(line.removesuffix("\n").removesuffix("\r")).split("\t")))
        yield palette.paint(_STYLES[line[0]], shown) if line[0] in _STYLES else shown
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"


def _lines(content: bytes) -> list[str]:
    return [line.decode("utf-8", "backslashreplace") for line in content.splitlines(keepends=True)]
