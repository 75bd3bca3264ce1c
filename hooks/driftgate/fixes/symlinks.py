"""Links that follow their target, and links that had become files."""

from __future__ import annotations

import os

from driftgate.analysis.references.removals import new_name
from driftgate.analysis.references.targets import placed
from driftgate.base.errors import Unwritable
from driftgate.base.paths import ancestors, is_outside, parent
from driftgate.base.wording import quote
from driftgate.fixes import edits
from driftgate.fixes.renames import Successor, relative, successor
from driftgate.model.finding import Finding
from driftgate.project import Project
from driftgate.repo import disk
from driftgate.repo.changeset import Changeset, Delete, Link
from driftgate.repo.git import encode_path


def symlink_broken(project: Project, finding: Finding, written: str) -> Changeset | None:
    path = finding.path
    target = _meant(project, path, written)
    if written != written.strip() and project.snapshot.exists(place := placed(parent(path), written.strip())):
        target = Successor(place)
    if target is None or f"{path}/".startswith(f"{target.path}/"):
        return None
    way = relative(target.path, parent(path), written.strip())
    return Changeset(
        f"Pointed it at {quote(way)}.", (Delete(path, encode_path(written)), Link(path, way)), target.is_sure
    )


def _meant(project: Project, path: str, written: str) -> Successor | None:
    snapshot = project.snapshot
    if is_outside(written):
        inside = disk.relative(os.path.normpath(written), project.repository.root)
        return Successor(inside, is_sure=False) if os.path.isabs(written) and snapshot.exists(inside) else None
    for folder in dict.fromkeys((parent(path), parent(project.change.old_name(path)))):
        former = placed(folder, written)
        # Where the link leads to another link, it is that one which is broken.
        if not snapshot.is_link(former) and (target := successor(project, former)):
            return target
    if snapshot.is_link(placed(parent(path), written)) or new_name(project, snapshot.real(path)):
        return None
    # It was written as if from another folder, most often from the top.
    rest = written.rpartition("../")[2]
    found = {place for above in ancestors(path) if "/" in rest and snapshot.exists(place := placed(above, rest))}
    return Successor(found.pop(), is_sure=False) if len(found) == 1 else None


def symlink_flattened(project: Project, finding: Finding, target: str) -> Changeset:
    git, path = project.repository.git, finding.path
    if git and git.ask("config", "--bool", "core.symlinks") == "false":
        raise Unwritable("this checkout has no symlinks (`core.symlinks`)")
    relink = (Delete(path, edits.content(project, path)), Link(path, target))
    return Changeset(f"Made it a link to {quote(target)} again.", relink, is_safe=False)
