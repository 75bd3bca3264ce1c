"""The lines of an instruction file in a form in which two files can be compared."""

from __future__ import annotations

from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.project import Project, per_project
from driftgate.project.documents import document
from driftgate.tools import TOOLS

_ITEM_NUMBER = lazy_regex(r"^[\s>]*\d+[.)]\s")
_WORD = lazy_regex(r"\w+")
_TOOL_NAME = lazy_regex(rf"\b(?:agents|{'|'.join(alias for tool in TOOLS for alias in tool.aliases)})(?:code)?\b")
_SUBSTANTIAL_WORDS = 3
_SUBSTANTIAL_CHARACTERS = 8  # in scripts that put no spaces between words


class Line(NamedTuple):
    number: int
    key: str
    """Its words, without markup, letter case or the name of a tool."""
    section: int
    """The line of the heading above it, or 0."""

    @property
    def is_substantial(self) -> bool:
        if self.key.count(" ") + 1 >= _SUBSTANTIAL_WORDS:
            return True
        return not self.key.isascii() and len(self.key) >= _SUBSTANTIAL_CHARACTERS


def line_key(text: str) -> str:
    return _TOOL_NAME.sub("TOOL", " ".join(_WORD.findall(_ITEM_NUMBER.sub("", text).lower())))


@per_project
def content_lines(project: Project, path: str) -> tuple[Line, ...]:
    """The lines that say something: no headings, fences, comments or frontmatter."""
    from driftgate.formats.markdown_blocks import FENCED_CODE, HEADING, HTML

    markdown = document(project, path)
    found, section = [], 0
    for block in markdown.blocks if markdown else ():
        if block.kind == HEADING:
            section = block.line
        elif not (block.kind == HTML and block.text.lstrip().startswith("<!--")):
            numbered = enumerate(block.text.split("\n"), block.line + (block.kind == FENCED_CODE))
            found += [Line(number, key, section) for number, text in numbered if (key := line_key(text))]
    return tuple(found)


def substantial_lines(project: Project, path: str) -> list[Line]:
    return [line for line in content_lines(project, path) if line.is_substantial]


@per_project
def keys(project: Project, path: str) -> frozenset[str]:
    return frozenset(line.key for line in content_lines(project, path))


def shared_lines(project: Project, path: str, other: str) -> list[Line]:
    """The substantial lines of one file that the other has too."""
    return [line for line in substantial_lines(project, path) if line.key in keys(project, other)]
