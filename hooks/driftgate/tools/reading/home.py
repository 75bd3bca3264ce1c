"""A tool's own records in the directory that `--home` names."""

from __future__ import annotations

import os
from typing import Any

from driftgate.base.errors import ParseError
from driftgate.formats import jsonc, shapes, toml
from driftgate.formats.text import decode
from driftgate.project import Project, per_project
from driftgate.repo import disk


@per_project
def record(project: Project, name: str) -> dict[str, Any]:
    """Empty where the file is absent or does not parse, as the tool then has no record either."""
    with project.reading(f"~/{name}"):
        text = decode(disk.read(os.path.join(project.options.home or "", name)) or b"")
        try:
            document = toml.parse(text) if name.endswith(".toml") else jsonc.parse(text, comments=True, bom=True)
        except ParseError:
            return {}
        return shapes.table(document.value)
    return {}


def canonical(path: str) -> str:
    """One spelling for a folder that a record may name through a link. A relative path names none."""
    return os.path.normcase(os.path.realpath(path)) if os.path.isabs(path) and "\0" not in path else ""
