"""The stretches of a file that are read together, to tell "for one tool" from "for each tool in turn"."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.tiers.scripts import without_comments
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats.markdown import Markdown
from driftgate.formats.markdown_blocks import FENCED_CODE, HEADING, INDENTED_CODE, TABLE_ROW, Block

_TOOL_NAME = lazy_regex(r"(?i)(?<![a-z])(claude|codex|gemini)(?![a-z])")
_LABEL = lazy_regex(
    r"(?i)[\s*_`(]*(?:(?:in|on|for|with|under|if|when|you|are|using|running) +){0,4}(claude|codex|gemini)\b"
)


class Passage(NamedTuple):
    start: int
    end: int


class Passages:
    """Offsets count in `text`, which has no BOM and LF line ends. A file of code is one passage, without comments."""

    def __init__(self, text: str, *, is_prose: bool) -> None:
        self._document = Markdown(text if is_prose else without_comments(text.replace("\r\n", "\n")))
        self._is_prose = is_prose
        self.text = self._document.text
        self.position = self._document.position

    def __iter__(self) -> Iterator[Passage]:
        document = self._document
        starts = list(_starts(document.blocks)) if self._is_prose else []
        bounds = sorted({0, *starts, len(self.text)})
        return map(Passage, bounds, bounds[1:])


def tools_named(text: str) -> set[str]:
    return {name.lower() for name in _TOOL_NAME.findall(text)}


def _starts(blocks: list[Block]) -> Iterator[int]:
    """A list, a table or a code block stays with its introduction, and parts for each tool in turn stay together."""
    in_turn = _sections_in_turn(blocks)
    previous: Block | None = None
    label: str | None = None
    for index, block in enumerate(blocks):
        own_label = found[1].lower() if (found := _LABEL.match(block.text)) else None
        answers_label = label and own_label and label != own_label
        if not (index in in_turn or answers_label or (previous and _continues(previous, block))):
            yield block.start
            label = None
        previous, label = block, own_label or label


def _continues(previous: Block, block: Block) -> bool:
    if HEADING in (previous.kind, block.kind):
        return False
    if block.line == previous.end_line + 1 or previous.text.rstrip("*_ \n").endswith(":"):
        return True
    is_list, is_table = bool(previous.level and block.level), previous.kind == block.kind == TABLE_ROW
    return is_list or is_table or (block.kind in (FENCED_CODE, INDENTED_CODE) and bool(_LABEL.match(previous.text)))


def _sections_in_turn(blocks: list[Block]) -> set[int]:
    """The blocks that continue a run of sibling sections such as "Claude Code" and "Codex CLI"."""
    joined: set[int] = set()
    open_sections: list[tuple[int, set[str], int]] = []  # level, the tools in its heading, where its run began
    for index, block in enumerate([*blocks, Block(HEADING, 0, "", 0, 0, 0)]):
        if block.kind != HEADING:
            continue
        tools, began = tools_named(block.text), -1
        while open_sections and open_sections[-1][0] >= block.level:
            level, earlier_tools, earlier = open_sections.pop()
            if earlier in joined:
                joined.update(range(earlier, index))
            if level == block.level and tools and earlier_tools and tools != earlier_tools:
                began = earlier
        if began >= 0:
            joined.update(range(began + 1, index + 1))
        open_sections.append((block.level, tools, index))
    return joined
