"""dropin-fix: rule and skill files that a dependency ships."""

from __future__ import annotations

from typing import TYPE_CHECKING

from driftgate.analysis.dropins import KERFJS_PACKAGE
from driftgate.analysis.dropins.dependents import dependents

if TYPE_CHECKING:
    from driftgate.project import Project

RULES = {
    "dropin-missing": "presence",
    "dropin-stale": "versions",
    "dropin-forked": "versions",
    "dropin-untracked": "presence",
    "dropin-bundle-invalid": "bundles",
}


def applies(project: Project) -> bool:
    return bool(project.config.dropins.bundles or dependents(project, KERFJS_PACKAGE))
