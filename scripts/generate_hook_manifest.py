"""Writes the `files:` pattern of .pre-commit-hooks.yaml from the registry of tools."""

from __future__ import annotations

import re
from pathlib import Path
from textwrap import indent

from driftgate.analysis.passed_files import pattern

MANIFEST = Path(__file__).resolve().parents[1] / ".pre-commit-hooks.yaml"


def render() -> str:
    block = f"    files: |\n{indent(pattern(), ' ' * 6)}\n"
    return re.sub(r"(?m)^    files: \|\n(?:      .*\n)+", lambda _: block, MANIFEST.read_text("utf-8"))


if __name__ == "__main__":
    MANIFEST.write_text(render(), encoding="utf-8", newline="\n")
