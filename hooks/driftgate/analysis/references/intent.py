"""What git shows about a dead reference: it went stale, or whoever wrote it meant something else."""

from __future__ import annotations

from driftgate.analysis.references.bundled_files import skill_folder
from driftgate.analysis.references.documents import Document, documents, text_of
from driftgate.analysis.references.removals import history, is_written_since
from driftgate.analysis.standing import Edits, edits_under, has_stood
from driftgate.base.paths import parent
from driftgate.model.finding import Span
from driftgate.project import Project, per_project
from driftgate.tools import TOOL_FOLDERS


def was_never_true(project: Project, document: Document, number: int, word: str, gone: str) -> bool:
    """Whether a settled line was written when what it names was already gone.

    Nine in ten lines that outlived their path are worth mending, and few of the others: those forbid the path, tell
    its story, or mean one in another project.
    """
    line = "".join(text_of(project, document).split("\n")[number - 1 : number]).strip()
    past = history(project)
    commit = past.last_with(gone) if past else None
    if not (past and commit and commit != "HEAD" and has_stood(project, Span(document.path, number))):
        return False
    # It may have come from another file.
    return is_written_since(project, document, line, gone) and line not in past.prompt_lines(commit, word)


def is_copied_in(project: Project, document: Document) -> bool:
    """Whether its skill came into a tool's folder long ago in one commit, and nobody has edited it since."""
    folder = skill_folder(document)
    if folder is None or TOOL_FOLDERS.keys().isdisjoint(folder.split("/")) or not has_stood(project, Span(folder)):
        return False
    edits = _skill_edits(project)
    return len(edits.of(folder)) == 1 and edits.commits[min(edits.of(folder))].has_past


@per_project
def _skill_edits(project: Project) -> Edits:
    folders = (skill_folder(one) for one in documents(project, False) if not one.shipped_from)
    return edits_under(project, {parent(folder) for folder in folders if folder and parent(folder)})
