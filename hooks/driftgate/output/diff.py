"""What a write would change, as a unified diff for people to read."""

from __future__ import annotations

from collections.abc import Iterator
from difflib import unified_diff

from driftgate.base.secrets import redact
from driftgate.output.terminal import Palette, inert

_STYLES = {"+": "PASS", "-": "FAIL", "@": "INFO"}


def render(path: str, before: bytes | None, after: bytes, palette: Palette) -> Iterator[str]:
    old_name = "/dev/null" if before is None else f"a/{path}"
    for line in unified_diff(_lines(before or b""), _lines(after), old_name, f"b/{path}"):
        shown = "\t".join(map(inert, redact(line.removesuffix("\n").removesuffix("\r")).split("\t")))
        yield palette.paint(_STYLES[line[0]], shown) if line[0] in _STYLES else shown
        if not line.endswith("\n"):
            yield "\\ No newline at end of file"


def _lines(content: bytes) -> list[str]:
    return [line.decode("utf-8", "backslashreplace") for line in content.splitlines(keepends=True)]
