"""A Markdown document, scanned only as far as it is asked about.

Offsets count in `Markdown.text`, which has no BOM and LF line ends; `position` turns one into a line and column.
"""

from __future__ import annotations

from functools import cached_property

from driftgate.base.pattern import lazy_regex
from driftgate.formats.markdown_blocks import (
    FENCED_CODE,
    HEADING,
    HTML,
    INDENTED_CODE,
    LINK_DEFINITION,
    PARAGRAPH,
    TABLE_ROW,
    Block,
    BlockScanner,
)
from driftgate.formats.markdown_inline import (
    CODE,
    COMMENT,
    DEFINITION,
    IMAGE,
    LINK,
    Inline,
    html_comments,
    link_span,
    scan_inline,
)
from driftgate.formats.text import BOM, Positions

__all__ = [
    "CODE",
    "COMMENT",
    "FENCED_CODE",
    "HEADING",
    "HTML",
    "IMAGE",
    "INDENTED_CODE",
    "LINK",
    "LINK_DEFINITION",
    "PARAGRAPH",
    "TABLE_ROW",
    "Block",
    "Inline",
    "Markdown",
]

_TEXT_KINDS = (PARAGRAPH, HEADING, TABLE_ROW)
_FRONTMATTER = lazy_regex(r"(?s)---[ \t]*(?=\n).*?\n---[ \t]*(?:\n|\Z)")


class Markdown:
    def __init__(self, text: str) -> None:
        text = text.removeprefix(BOM)
        self.text = text.replace("\r\n", "\n") if "\r" in text else text

    @cached_property
    def body_start(self) -> int:
        """The offset after the frontmatter."""
        frontmatter = _FRONTMATTER.match(self.text) if self.text.startswith("---") else None
        return frontmatter.end() if frontmatter else 0

    @cached_property
    def blocks(self) -> list[Block]:
        """The leaf blocks in order. The text of a list item is a paragraph with a `level` above 0."""
        return BlockScanner(self.text, self.body_start).scan()

    @property
    def headings(self) -> list[Block]:
        return [block for block in self.blocks if block.kind == HEADING]

    @property
    def text_blocks(self) -> list[Block]:
        """The paragraphs, list items, headings and table rows."""
        return [block for block in self.blocks if block.kind in _TEXT_KINDS]

    @property
    def code_blocks(self) -> list[Block]:
        return [block for block in self.blocks if block.kind in (FENCED_CODE, INDENTED_CODE)]

    @property
    def code_spans(self) -> list[Inline]:
        return self._spans_of((CODE,), "`")

    @property
    def links(self) -> list[Inline]:
        """Inline links, images and link definitions; `text` is the destination."""
        return self._spans_of((LINK, IMAGE), "]")

    @property
    def comments(self) -> list[Inline]:
        return self._spans_of((COMMENT,), "<!--")

    def spans(self, block: Block) -> list[Inline]:
        """The code spans, links and comments of one block."""
        if block.kind in _TEXT_KINDS:
            return scan_inline(block.text, block.start)
        if block.kind == HTML:
            return list(html_comments(block.text, block.start))
        if block.kind == LINK_DEFINITION and (definition := DEFINITION.match(block.text)):
            return [link_span(LINK, 0, definition, block.start)]
        return []

    def prose(self, block: Block) -> str:
        """The text of a block with spaces in place of its code spans and comments, so that offsets still hold."""
        pieces = []
        position = 0
        for span in self.spans(block):
            if span.kind in (CODE, COMMENT):
                start, end = span.start - block.start, span.end - block.start
                blank = "\n".join(" " * len(line) for line in block.text[start:end].split("\n"))
                pieces += [block.text[position:start], blank]
                position = end
        return "".join([*pieces, block.text[position:]])

    def position(self, offset: int) -> tuple[int, int]:
        """The line and column of an offset, both from 1."""
        return self._positions.at(offset)

    @cached_property
    def _positions(self) -> Positions:
        return Positions(self.text)

    def _spans_of(self, kinds: tuple[str, ...], sign: str) -> list[Inline]:
        blocks = [block for block in self.blocks if sign in block.text] if sign in self.text else []
        return [span for block in blocks for span in self.spans(block) if span.kind in kinds]
