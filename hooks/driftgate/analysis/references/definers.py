"""The files that could define a command which a document names."""

from __future__ import annotations

from driftgate.analysis.references.definitions import definitions
from driftgate.analysis.references.documents import Document, text_of
from driftgate.analysis.references.invocations import Invocation
from driftgate.analysis.references.runners import SCRIPT, definers
from driftgate.analysis.references.targets import find
from driftgate.base.paths import ancestors, file_name, join, parent
from driftgate.project import Project, per_project


def possible_definers(project: Project, document: Document, one: Invocation) -> list[str] | None:
    """Nearest first; None where the command runs somewhere unknown."""
    if one.package:
        return _selected(project, one.package) or None
    return _around(project, document, one.kind, one.folder)


@per_project
def _around(project: Project, document: Document, kind: str, working_folder: str | None) -> list[str] | None:
    files, folders, roots = _by_folder(project, kind), document.bases, document.packages
    if working_folder:
        start = find(project, folders, working_folder)
        if start is None or not project.snapshot.is_folder(start):
            return None
        folders = [start, *ancestors(start), *folders]
    above = [path for folder in folders for path in files.get(folder, ())]
    roots += [parent(path) for path in above if definitions(project, kind, path).has_workspaces]
    below, text = tuple(join(root, "") for root in roots), text_of(project, document)
    foreign = _foreign_folders(project, kind)
    others = (
        folder for folder in files if (f"{folder}/".startswith(below) and folder not in foreign) or folder in text
    )
    return list(dict.fromkeys((*above, *(path for folder in others for path in files[folder]))))


@per_project
def _by_folder(project: Project, kind: str) -> dict[str, list[str]]:
    files: dict[str, list[str]] = {}
    for path in sorted(definers(project, kind), key=lambda path: path.count("/")):
        files.setdefault(parent(path), []).append(path)
    return files


@per_project
def _foreign_folders(project: Project, kind: str) -> set[str]:
    return set(filter(project.is_foreign, _by_folder(project, kind)))


@per_project
def _selected(project: Project, selector: str) -> list[str]:
    """The packages that `--filter` or `--workspace` picks, by name or by folder."""
    wanted = selector.removeprefix("./").rstrip("/")
    foreign = _foreign_folders(project, SCRIPT)
    selected = []
    for folder, (path,) in _by_folder(project, SCRIPT).items():
        name = "" if folder in foreign else definitions(project, SCRIPT, path).package or ""
        if wanted in (folder, name, file_name(name)):
            selected.append(path)
    return selected
