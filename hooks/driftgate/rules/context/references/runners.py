"""The programs that run named commands, and the files that define those."""

from __future__ import annotations

from driftgate.project import Project, per_project

SCRIPT, TARGET, RECIPE = "script", "Make target", "just recipe"
RUNNERS = ("npm ", "yarn ", "bun ", "make ", "just ")
"""Text that runs a command holds one of these."""
FILE_NAMES = {
    SCRIPT: ("package.json",),
    TARGET: ("GNUmakefile", "makefile", "Makefile"),
    RECIPE: ("justfile", "Justfile", "JUSTFILE", ".justfile"),
}
_INCLUDED = (".mk", ".make", ".mak", ".just")


def may_define_commands(path: str) -> bool:
    name = path.rpartition("/")[2]
    return (
        name.endswith(_INCLUDED) or name.startswith("Makefile") or any(name in names for names in FILE_NAMES.values())
    )


@per_project
def changes_definitions(project: Project) -> bool:
    return bool(project.change.parents) and any(map(may_define_commands, project.change.paths))
