"""What Claude Code and Gemini CLI each take for an `@import` in a text."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple

if TYPE_CHECKING:
    from driftgate.formats.markdown import Markdown
    from driftgate.formats.markdown_blocks import Block

_PUNCTUATION = ".,:;!?)]"
# Claude looks at each piece of text between inline markup on its own.
_CLAUDE_IMPORT = lazy_regex(r"@(?<![^\s*_\[>|~]@)((?:\\ |[^\s\\<|]+)+)")
_GEMINI_IMPORT = lazy_regex(r"@(?<![^ \t\n\r]@)([A-Za-z./][^ \t\n\r]*)")
_LONGEST_FENCE = 32
_BACKTICKS = lazy_regex("`+")

# Claude Code skips an import with any other extension: .mdc, .mdx and .markdown among them.
CLAUDE_EXTENSIONS = frozenset(
    """md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts cts py pyi pyw
    rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd env ini cfg conf
    config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart ex exs erl hrl clj
    cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt rst adoc asciidoc org tex latex lock
    log diff patch""".split()  # noqa: SIM905
)


class Mention(NamedTuple):
    offset: int
    """Of the `@`."""
    written: str
    """The path as the tool takes it."""


def claude_mentions(text: str) -> Iterator[Mention]:
    """Wherever they stand; only those in prose count."""
    for match in _CLAUDE_IMPORT.finditer(text):
        word, start = match[1], match.start()
        markup = text[start - 1 : start].strip()
        if markup == "[":
            word, closed, _ = word.partition("](")
            word = word if closed else ""
        elif markup in ("*", "_", "~"):
            word = _emphasised(word, markup, text, start)
        elif markup == ">" and text[start - 2 : start - 1] in ("-", "="):
            continue
        else:
            word = word.partition("](")[0].rstrip(_PUNCTUATION).rstrip("*")
        word = word.partition("#")[0].rstrip(_PUNCTUATION).replace("\\ ", " ")
        if word[:1].isascii() and (word[:1].isalnum() or word.startswith((".", "_", "-", "/", "~/"))):
            yield Mention(start, word)


def _emphasised(word: str, mark: str, text: str, start: int) -> str:
    """The word without its closing marks; nothing where the mark is part of another word, as in `a_@b.md`."""
    before = text[max(start - 4, 0) : start].rstrip(mark)
    return "" if before[-1:].isalnum() else word.rstrip(_PUNCTUATION).rstrip(mark)


def gemini_mentions(text: str) -> Iterator[Mention]:
    """Wherever they stand; only those outside backticks count."""
    return (Mention(match.start(), match[1]) for match in _GEMINI_IMPORT.finditer(text))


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
        """After a space in a list item's code span, from where Claude Code imports too."""
        index = bisect_right(self._starts, offset) - 1
        if index < 0 or self._markdown.text[offset - 1] != " ":
            return False
        block = self._blocks[index]
        is_item = block.kind == "paragraph" and block.level > 0 and offset < block.start + len(block.text)
        return is_item and self.is_in_backticks(offset)

    def is_in_backticks(self, offset: int) -> bool:
        """As Gemini CLI sees it, which knows no Markdown: between a run of backticks and the next as long."""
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
