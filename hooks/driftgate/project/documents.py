"""Each file is read and scanned once for a snapshot, whichever rule asks and by whichever name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from driftgate.base.errors import Refused
from driftgate.project import Project, per_project

if TYPE_CHECKING:
    from driftgate.formats.markdown import Markdown


def text(project: Project, path: str, via: str | None = None) -> str | None:
    """None if it is no file, or is refused. `via` is the file that brings it in."""
    key = (text, project.snapshot.real(path))
    if key not in project.memo:
        project.memo[key] = project.text(path, via)
    content: str | None = project.memo[key]
    return content


def glance(project: Project, path: str) -> str:
    """A file's text for a quick search. What is wrong with the file is for its own reader to say."""
    try:
        return (project.snapshot.read(path) or b"").decode(errors="replace")
    except Refused:
        return ""


def document(project: Project, path: str) -> Markdown | None:
    return _document(project, project.snapshot.real(path))


@per_project
def _document(project: Project, path: str) -> Markdown | None:
    from driftgate.formats.markdown import Markdown

    content = text(project, path)
    return None if content is None else Markdown(content)


def without_comments(markdown: Markdown) -> str:
    """The text after the frontmatter and without HTML comments."""
    pieces, position = [], markdown.body_start
    for comment in markdown.comments:
        pieces.append(markdown.text[position : comment.start])
        position = comment.end
    return "".join([*pieces, markdown.text[position:]])


def count_lines(content: str) -> int:
    return content.count("\n") + (bool(content) and not content.endswith("\n"))
