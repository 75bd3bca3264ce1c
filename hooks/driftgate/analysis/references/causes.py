"""What many dead references have in common: one folder or file that was moved or deleted."""

from __future__ import annotations

from driftgate.analysis.references.documents import Document
from driftgate.base.paths import ancestors, file_name, parent
from driftgate.base.wording import quote
from driftgate.model.finding import Cause
from driftgate.project import Project


def loss_of(project: Project, path: str, moved: str | None = None) -> Cause:
    """`path` is missing, and is now at `moved`."""
    gone = [path, *(folder for folder in ancestors(path) if folder and not project.snapshot.exists(folder))][-1]
    below = path[len(gone) :]
    is_file = gone == path and "." in file_name(path)
    keeps_its_name = f"/{moved}".endswith(f"/{file_name(gone)}{below}")
    if moved and (parent(moved) != parent(gone) if is_file else parent(gone) and keeps_its_name):
        folders = parent(gone), parent(moved.removesuffix(below))
        old, new = (quote(f"{one or '.'}/") for one in folders)
        summary = f"files have moved from {old} to {new}, and are still named by their old paths"
        return Cause(f"moved:{':'.join(folders)}", summary, "Replace each path with the new one.")
    if moved and moved.endswith(f"/{path}"):
        new = quote(moved.removesuffix(path))
        return Cause(
            f"moved-into:{moved.removesuffix(path)}",
            f"files have moved into {new}, and are still named by their old paths",
            f"Put {new} before each path.",
        )
    slash = "/" * bool(below or "." not in file_name(path))
    old = quote(gone + slash)
    if moved and moved.endswith(below):
        new = quote(moved.removesuffix(below) + slash)
        return Cause(f"gone:{gone}", f"{old} is now {new}, and is still named", f"Replace {old} with {new}.")
    remedy = "Restore it, name what replaces it, or remove the mentions."
    return Cause(f"gone:{gone}", f"{old} is not in the repository, and is still named", remedy)


def missing_bundle(document: Document) -> Cause:
    """A skill was copied in without its files, or they were never written."""
    folder = document.home
    summary = f"{quote(own_name(folder))} names several files that are not there, so those steps fail"
    return Cause(f"unbundled:{own_name(folder)}", summary, "Add the files, correct the paths, or remove the mentions.")


def written_elsewhere(document: Document) -> Cause:
    summary = f"{quote(document.path)} links to several files that this repository never had"
    return Cause(f"strays:{document.path}", summary, "Add the files, or adapt the text to this repository.")


def own_name(path: str) -> str:
    """What a skill's mirrored copies have in common."""
    return f"/{path}".rpartition("/skills/")[2].lstrip("/")
