"""The files that a path or a glob in a tool's settings names, from the root."""

from __future__ import annotations

from driftgate.base.pattern import lazy_regex
from driftgate.formats.document import Keys
from driftgate.formats.glob_syntax import expand_braces
from driftgate.formats.globs import GlobDialect, Globs
from driftgate.project import Project
from driftgate.tools.reading.files import ConfigFile
from driftgate.tools.reading.instructions import Listed

_DIALECT = GlobDialect(any_depth=False, folders=False, extended=True)
_FROM_FIRST_WILDCARD = lazy_regex(r"(?s)[^/]*[*?[{(].*")
_WILDCARD = lazy_regex(r"\*\*/|[*?]")


def expand(project: Project, file: ConfigFile, keys: Keys, written: str) -> Listed:
    snapshot, glob = project.snapshot, file.tool.root.place(written)
    folder = _FROM_FIRST_WILDCARD.sub("", glob)
    if folder == glob or snapshot.is_file(glob):
        real = snapshot.real(glob)
        found, lost = [glob] * snapshot.is_file(glob), real if real in project.change.removed else None
        is_missing = snapshot.is_folder(glob) or snapshot.is_missing(glob)
    else:
        globs = Globs([glob], _DIALECT)
        found = sorted(set(filter(globs.matches, _candidates(project, folder.rstrip("/"), globs))))
        lost = None if found else next(filter(globs.matches, project.change.removed), None)
        samples = (_WILDCARD.sub(lambda mark: "x" * (mark[0] != "**/"), one) for one in expand_braces(glob))
        is_missing = not found and all(map(snapshot.is_missing, samples))
    return Listed(file.path, file.line(*keys), written, tuple(found), lost, is_missing)


def _candidates(project: Project, folder: str, globs: Globs) -> list[str]:
    """By the narrowest question that the snapshot can be asked."""
    texts, snapshot = globs.required_texts(), project.snapshot
    if folder or not all(texts):
        return list(snapshot.walk(folder))
    return [path for text in texts for path in snapshot.paths.containing(text) if snapshot.is_file(path)]
