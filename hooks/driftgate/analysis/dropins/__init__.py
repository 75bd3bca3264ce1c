"""Rule and skill files that a dependency ships, and the project's copies of them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from driftgate.project.settings import Bundle

if TYPE_CHECKING:
    from driftgate.project import Project

KERFJS_PACKAGE = "kerfjs"
KERFJS = Bundle(
    marker="<!-- KERF-APP-CANONICAL-END · your customizations below -->",
    version_key="kerf-skill-version",
    package=KERFJS_PACKAGE,
)


def known_bundles(project: Project) -> tuple[Bundle, ...]:
    configured = project.config.dropins.bundles
    return configured if any(bundle.package == KERFJS_PACKAGE for bundle in configured) else (KERFJS, *configured)


def is_dropin(project: Project, path: str) -> bool:
    """Whether this file is a drop-in. Its marker says so, even where the package is not installed."""
    if not path.endswith((".md", ".mdc", ".txt", "rules")):
        return False
    lines = {line.strip() for line in (project.text(path) or "").split("\n")}
    return any(bundle.marker.strip() in lines for bundle in known_bundles(project))
