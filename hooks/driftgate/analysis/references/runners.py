"""The programs that run named commands, and the files that define those."""

from __future__ import annotations

from driftgate.base.paths import file_name
from driftgate.project import Project, per_project
from driftgate.repo.path_set import PathSet

SCRIPT, TARGET, RECIPE = "script", "Make target", "just recipe"
_RUNNERS = {"npm ": SCRIPT, "yarn ": SCRIPT, "bun ": SCRIPT, "make ": TARGET, "just ": RECIPE}
FILE_NAMES = {
    SCRIPT: ("package.json",),
    TARGET: ("GNUmakefile", "makefile", "Makefile"),
    RECIPE: ("justfile", "Justfile", "JUSTFILE", ".justfile"),
}
_INCLUDED = (".mk", ".make", ".mak", ".just")


def may_run_commands(project: Project, text: str) -> bool:
    """A quick test, which also passes over "make sure" and "just one" where there is no Makefile or justfile."""
    return any(runner in text and has_definers(project, kind) for runner, kind in _RUNNERS.items())


@per_project
def has_definers(project: Project, kind: str) -> bool:
    return bool(definers(project, kind)) or loses_definer(project, kind)


@per_project
def definers(project: Project, kind: str) -> list[str]:
    return project.snapshot.named(*FILE_NAMES[kind])


@per_project
def loses_definer(project: Project, kind: str) -> bool:
    return any(file_name(path) in FILE_NAMES[kind] for path in project.change.removed)


def has_definer(paths: PathSet) -> bool:
    """Whether one of these files may define commands, or be included by one that does."""
    endings = (*_INCLUDED, *(f"/{name}" for names in FILE_NAMES.values() for name in names))
    return bool(paths.ending_in(*endings) or any(paths.containing("/Makefile")))


@per_project
def changes_definitions(project: Project) -> bool:
    return bool(project.change.parents) and has_definer(project.change.paths)
