"""The three-tier layout: shared material in `ai/`, and a folder for each tool beside it."""

from __future__ import annotations

import posixpath

from driftgate.base.paths import file_name, join, parent
from driftgate.base.record import NamedTuple
from driftgate.project import Project, per_project

SHARED = "ai"
TOOL_TITLES = {"claude": "Claude Code", "codex": "Codex CLI", "gemini": "Gemini CLI"}
MANIFEST = "ai/AGENTS.manifest"
ADAPTER = "hooks/inject-context.sh"


class Layout(NamedTuple):
    root: str
    tools: tuple[str, ...]
    """Claude and Codex always, since the shared tier is deployed to both; Gemini where it has a tier."""

    def path(self, *parts: str) -> str:
        return join(self.root, "/".join(parts))

    @property
    def manifest(self) -> str:
        return self.path(MANIFEST)

    @property
    def template(self) -> str:
        return self.path("codex/config.toml.template")

    @property
    def addendum(self) -> str:
        return self.path("codex/DEVGUARD.md")


@per_project
def layouts(project: Project) -> tuple[Layout, ...]:
    """Usually none or one. The nearest to the repository's root comes first."""
    snapshot, configured = project.snapshot, project.config.tiers.root
    if configured is None:
        found = (parent(parent(path)) for path in snapshot.named(MANIFEST))
        roots = sorted((root for root in found if not project.is_foreign(root)), key=lambda root: root.count("/"))
    else:
        root = snapshot.real(posixpath.normpath(configured))
        roots = [root] if any(snapshot.is_folder(join(root, tier)) for tier in (SHARED, *TOOL_TITLES)) else []
    return tuple(
        Layout(root, tuple(tool for tool in TOOL_TITLES if tool != "gemini" or snapshot.is_folder(join(root, tool))))
        for root in roots
    )


def has_tiers(project: Project) -> bool:
    return bool(layouts(project))


def is_tier(project: Project, folder: str) -> bool:
    return file_name(folder) in (SHARED, *TOOL_TITLES) and project.snapshot.is_file(join(parent(folder), MANIFEST))
