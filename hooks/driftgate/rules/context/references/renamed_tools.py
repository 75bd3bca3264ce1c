"""Paths that a search and replace of one tool's name for another's has broken."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.references.documents import Document, documents, markdown_of, text_of
from driftgate.analysis.references.removals import is_kept_up
from driftgate.analysis.references.sentences import sentence_at
from driftgate.analysis.references.targets import find
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.model.finding import WARN, Cause, Finding
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools import TOOL_FOLDERS

_NAMES = "|".join(folder[1:].capitalize() for folder in TOOL_FOLDERS)
_IN_A_CAPITALISED_FOLDER = lazy_regex(rf"\.(?<![\w/~.]\.)({_NAMES})/((?:[\w.-]+/)*[\w.-]*[\w/])")


@rule(WARN, is_prose=True)
def path_tool_renamed(project: Project) -> Iterator[Finding]:
    """A path starts in a folder such as `.Codex/`, and what it names is in another tool's folder.

    That is left by copying a file for another tool and replacing "Claude" throughout. The agent finds nothing there.

    Example: AGENTS.md says "Read `.Codex/rules/style.md`", and the file is `.claude/rules/style.md`.

    Remedy: put the real folder back.
    """
    for document in documents(project, False):
        if _IN_A_CAPITALISED_FOLDER.search(text_of(project, document)) and is_kept_up(project, document):
            yield from _in_document(project, document)


def _in_document(project: Project, document: Document) -> Iterator[Finding]:
    """The first is enough: they all come from one replacement."""
    markdown = markdown_of(project, document)
    # Its own folder comes first, as a copied skill has its own files with it.
    folders = sorted(TOOL_FOLDERS, key=lambda folder: f"/{folder}/" not in f"/{document.path}")
    for match in _IN_A_CAPITALISED_FOLDER.finditer(markdown.text):
        written, folder = match[0], f".{match[1]}/"
        places = (f"{one}/{match[2]}" for one in folders if one != folder[:-1].lower())
        meant = next((place for place in places if find(project, document.bases, place)), None)
        is_wrong = meant and not any(find(project, document.bases, one) for one in (written, written.lower()))
        if meant and is_wrong and not sentence_at(markdown, *match.span()).says_gone:
            remedy = f"Replace each {quote(folder)} with the real folder"
            summary = f"several files name paths in {quote(folder)} that are in another tool's folder"
            yield Finding(
                document.path,
                f"{quote(written)} is at {quote(meant)}, so the agent finds nothing there",
                f"{remedy}, here {quote(meant.removesuffix(match[2]))}.",
                *markdown.position(match.start()),
                related=document.related,
                subject=folder,
                cause=Cause(f"renamed-tool:{folder}", summary, f"{remedy}; -v gives it."),
            )
            return
