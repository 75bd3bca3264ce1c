"""Whether an offset in a Markdown text lies in prose or in code."""

from __future__ import annotations

from bisect import bisect_right
from functools import cached_property
from typing import TYPE_CHECKING

from driftgate.base.pattern import lazy_regex

if TYPE_CHECKING:
    from driftgate.formats.markdown import Markdown
    from driftgate.formats.markdown_blocks import Block

_LONGEST_FENCE = 32
_BACKTICKS = lazy_regex("`+")


class Regions:
    """Where in a text an offset lies."""

    def __init__(self, markdown: Markdown) -> None:
        self._markdown = markdown
        self._prose: dict[int, str] = {}

    def is_prose(self, offset: int) -> bool:
        """Not in code, a comment, raw HTML or the frontmatter."""
        index = bisect_right(self._starts, offset) - 1
        if index < 0:
            return False
        if index not in self._prose:
            self._prose[index] = self._markdown.prose(self._blocks[index])
        inside = offset - self._starts[index]
        return self._prose[index][inside : inside + 1] == "@"

    def is_code_in_list(self, offset: int) -> bool:
        """After a space in a list item's code span."""
        index = bisect_right(self._starts, offset) - 1
        if index < 0 or self._markdown.text[offset - 1] != " ":
            return False
        block = self._blocks[index]
        is_item = block.kind == "paragraph" and block.level > 0 and offset < block.start + len(block.text)
        return is_item and self.is_in_backticks(offset)

    def is_in_backticks(self, offset: int) -> bool:
        """For a reader that knows no Markdown: between a run of backticks and the next as long."""
        return bisect_right(self._backtick_bounds, offset) % 2 == 1

    @cached_property
    def _blocks(self) -> list[Block]:
        return self._markdown.text_blocks

    @cached_property
    def _starts(self) -> list[int]:
        return [block.start for block in self._blocks]

    @cached_property
    def _backtick_bounds(self) -> list[int]:
        text, bounds, position = self._markdown.text, [], 0
        longest = _LONGEST_FENCE  # a length that found no partner will find none later, which keeps this linear
        while opener := _BACKTICKS.search(text, position):
            start, size = opener.start(), min(len(opener[0]), longest)
            while size and (end := text.find("`" * size, start + size)) < 0:
                longest = size = size - 1
            if not size:
                break
            position = end + size
            bounds += [start, position]
        return bounds
