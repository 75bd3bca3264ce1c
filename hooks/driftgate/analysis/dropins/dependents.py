"""Which of the project's packages depend on a bundle's package."""

from __future__ import annotations

from driftgate.base.errors import ParseError, Refused
from driftgate.base.paths import parent
from driftgate.formats.text import decode
from driftgate.project import Project, per_project

_SECTIONS = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")


@per_project
def dependents(project: Project, package: str) -> tuple[str, ...]:
    """The `package.json` files that declare the package. Being installed for another's sake does not count."""
    return tuple(
        path
        for path in project.snapshot.named("package.json")
        if not project.is_foreign(parent(path)) and _declares(project, path, package)
    )


def _declares(project: Project, path: str, package: str) -> bool:
    try:
        content = project.snapshot.read(path) or b""
        if f'"{package}"'.encode() not in content:
            return False
        from driftgate.formats import jsonc

        value = jsonc.parse(decode(content), bom=True).value
    except (ParseError, Refused):
        return False  # the package manager cannot read it either
    sections = [value.get(name) for name in _SECTIONS] if isinstance(value, dict) else []
    return any(isinstance(section, dict) and package in section for section in sections)
