"""The block structure of CommonMark, with tables, in one pass over the lines."""

from __future__ import annotations

import re

from driftgate.base.errors import MAX_DEPTH
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats.markdown_inline import DEFINITION, HTML_TAG

PARAGRAPH = "paragraph"
HEADING = "heading"
TABLE_ROW = "table-row"
FENCED_CODE = "fenced-code"
INDENTED_CODE = "indented-code"
HTML = "html"
LINK_DEFINITION = "link-definition"

_QUOTE = 0  # a container is this, or the width by which a list item indents its content
_MARKERS = frozenset(">-+*_=#`~<|:0123456789")
_SPACES = lazy_regex(" *")
_ITEM = lazy_regex(r"(?:[-+*]|([0-9]{1,9})[.)])( +|$)")
_UNDERLINE = lazy_regex(r"(?:=+|-+) *$")
_HEADING = lazy_regex(r"(#{1,6})(?: +|$)")
_FENCE = lazy_regex(r"`{3,}(?!`)(?=[^`]*$)|~{3,}")
_TABLE_DELIMITER = lazy_regex(r"(?=.*\|)(?:\| *)?:?-+:? *(?:\| *:?-+:? *)*(?:\| *)?$")
_HTML_BLOCK_TAG = lazy_regex(
    "</?(?:address|article|aside|base|basefont|blockquote|body|caption|center|col|colgroup|dd|details|dialog|dir|div"
    "|dl|dt|fieldset|figcaption|figure|footer|form|frame|frameset|h[1-6]|head|header|hr|html|iframe|legend|li|link"
    "|main|menu|menuitem|nav|noframes|ol|optgroup|option|p|param|search|section|summary|table|tbody|td|tfoot|th|thead"
    "|title|tr|track|ul)(?: |/?>|$)",
    re.IGNORECASE,
)
_HTML_RAW_TAG = lazy_regex("<(?:script|pre|style|textarea)(?:[ >]|$)", re.IGNORECASE)
_HTML_RAW_ENDS = ("</script>", "</pre>", "</style>", "</textarea>")


_SHELLS = ("", "!", "sh", "bash", "shell", "zsh", "fish", "console", "shell-session", "powershell", "pwsh", "cmd")


class Block(NamedTuple):
    """A leaf block. `text` is what stands at offset `start`, with the `>` of block quotes blanked out.

    It leaves out the marker of a heading or list item, and the fences of a code block.
    """

    kind: str
    start: int
    text: str
    line: int  # the first and last line, fences and underlines included
    end_line: int
    level: int  # of a heading; for anything else, how many list items it is nested in
    info: str = ""  # the info string of a fence

    @property
    def may_be_shell(self) -> bool:
        """For a code block."""
        return self.info.partition(" ")[0].lower() in _SHELLS


class BlockScanner:
    def __init__(self, text: str, start: int) -> None:
        self._text = text
        self._blocks: list[Block] = []
        self._containers: list[int] = []
        self._empty_item = False  # the innermost list item has had no content yet
        self._in_table = False
        self._number = text.count("\n", 0, start)
        self._offset = start
        self._raw = ""
        # The leaf that is open.
        self._kind = ""
        self._start = self._end = self._first = self._last = 0
        self._info = self._fence = ""
        self._html_ends: tuple[str, ...] = ()
        self._quote_marks: list[int] = []

    def scan(self) -> list[Block]:
        lines = self._text[self._offset :].split("\n")
        if not lines[-1]:
            lines.pop()
        containers = self._containers
        for raw in lines:
            self._number += 1
            self._raw = raw
            if self._kind == FENCED_CODE and not containers and self._fence not in raw:
                self._extend()
            elif raw or self._kind == HTML or containers:
                self._read(raw.expandtabs(4) if "\t" in raw else raw)
            else:
                self._blank()
            self._offset += len(raw) + 1
        self._close()
        return self._blocks

    def _read(self, line: str) -> None:
        column, matched = self._continue_containers(line) if self._containers else (0, 0)
        inside = matched == len(self._containers)
        content = line[column:].lstrip(" ")
        first = len(line) - len(content)
        if inside and self._kind == FENCED_CODE:
            self._continue_fence(content, first - column)
        elif inside and self._kind == HTML and (content or self._html_ends):
            self._continue_html(content)
        elif not content:
            self._leave(matched)
            self._blank()
        else:
            self._empty_item = False
            self._start_blocks(line, column, first, matched)

    def _continue_containers(self, line: str) -> tuple[int, int]:
        """The column after the prefixes of the open containers, and how many of them the line continues."""
        column = 0
        first = len(line) - len(line.lstrip(" "))
        for matched, width in enumerate(self._containers):
            if width == _QUOTE:
                if first - column > 3 or not line.startswith(">", first):
                    return column, matched
                if self._kind:
                    self._quote_marks.append(self._offset_of(first))
                column = first + 1 + line.startswith(" ", first + 1)
                first = _skip_spaces(line, column)
            elif first == len(line):
                if self._empty_item and matched == len(self._containers) - 1:
                    return column, matched
            elif first - column >= width:
                column += width
            else:
                return column, matched
        return column, len(self._containers)

    def _start_blocks(self, line: str, column: int, first: int, matched: int) -> None:
        while first - column < 4 and line[first] in _MARKERS:
            interrupts = self._kind == PARAGRAPH and matched == len(self._containers)
            container = _container_at(line, column, first, interrupts) if matched < MAX_DEPTH else None
            if container is None:
                if self._start_leaf(line, first, matched, interrupts):
                    return
                break
            self._leave(matched)
            self._close()
            self._in_table = False
            width, column = container
            self._containers.append(width)
            matched += 1
            first = _skip_spaces(line, column)
            if first >= len(line):
                self._empty_item = width != _QUOTE
                return
        if self._kind == PARAGRAPH:
            self._extend()
            return
        self._leave(matched)
        if first - column < 4:
            self._open(TABLE_ROW if self._in_table else PARAGRAPH, first)
        elif self._kind == INDENTED_CODE:
            self._extend()
        else:
            self._open(INDENTED_CODE, first)

    def _start_leaf(self, line: str, first: int, matched: int, interrupts: bool) -> bool:
        """Start the block, other than a paragraph, that the marker at `first` begins, if there is one."""
        marker = line[first]
        if marker == "#" and (heading := _HEADING.match(line, first)):
            self._leave(matched)
            self._open(HEADING, heading.end())
            self._end = self._start + len(_without_closing_hashes(self._text[self._start : self._end]))
            self._close(len(heading[1]))
        elif marker in "`~" and (fence := _FENCE.match(line, first)):
            self._leave(matched)
            self._open(FENCED_CODE, first)
            self._fence, self._info = fence[0], line[fence.end() :].strip()
            self._start = self._end = min(self._end + 1, len(self._text))
        elif marker == "<" and (ends := _html_ends(line, first, self._kind == PARAGRAPH)) is not None:
            self._leave(matched)
            self._open(HTML, first)
            self._html_ends = ends
            self._continue_html(line[first:])
        elif interrupts and marker in "=-" and _UNDERLINE.match(line, first):
            self._kind, self._last = HEADING, self._number
            self._close(1 if marker == "=" else 2)
        elif interrupts and marker in "|-:" and _TABLE_DELIMITER.match(line, first):
            self._start_table()
        elif _is_thematic_break(line, first):
            self._leave(matched)
            self._close()
            self._in_table = False
        else:
            return False
        return True

    def _start_table(self) -> None:
        """The last line of the open paragraph turns out to be a header row."""
        end, last = self._end, self._last
        if self._first < last:
            self._end, self._last = self._text.rfind("\n", 0, end), last - 1
            self._close()
            self._start = end - len(self._text[self._end + 1 : end].lstrip(" \t>"))
        self._kind, self._end, self._first, self._last = TABLE_ROW, end, last, last
        self._close()
        self._in_table = True

    def _continue_fence(self, content: str, indent: int) -> None:
        if indent < 4 and content.startswith(self._fence) and not content.lstrip(self._fence[0]).strip(" "):
            self._last = self._number
            self._close()
        else:
            self._extend()

    def _continue_html(self, content: str) -> None:
        self._extend()
        if any(end in content.lower() for end in self._html_ends):
            self._close()

    def _blank(self) -> None:
        self._in_table = self._empty_item = False
        if self._kind and self._kind != INDENTED_CODE:
            self._close()

    def _leave(self, matched: int) -> None:
        if matched < len(self._containers):
            self._close()
            self._in_table = False
            del self._containers[matched:]

    def _open(self, kind: str, column: int) -> None:
        if self._kind:
            self._close()
        self._kind, self._start, self._first = kind, self._offset_of(column), self._number
        self._in_table = kind == TABLE_ROW
        self._extend()

    def _extend(self) -> None:
        self._end, self._last = self._offset + len(self._raw), self._number

    def _close(self, heading_level: int = 0) -> None:
        if not self._kind:
            return
        text = self._text[self._start : self._end]
        if self._quote_marks:
            text = _blank_out(text, [mark - self._start for mark in self._quote_marks if mark < self._end])
            self._quote_marks = []
        level = heading_level or len(self._containers) - self._containers.count(_QUOTE)
        block = Block(self._kind, self._start, text, self._first, self._last, level, self._info)
        if self._kind == PARAGRAPH and text.startswith("[") and "]:" in text:
            self._blocks += _split_definitions(block)
        else:
            self._blocks.append(block)
        self._kind = self._info = ""

    def _offset_of(self, column: int) -> int:
        """The offset in the text of a column of the current line, counted with its tabs expanded."""
        if "\t" not in self._raw:
            return self._offset + column
        width = 0
        for index, character in enumerate(self._raw):
            if width >= column:
                return self._offset + index
            width += 4 - width % 4 if character == "\t" else 1
        return self._offset + len(self._raw)


def _skip_spaces(line: str, column: int) -> int:
    if not line.startswith(" ", column):
        return column
    spaces = _SPACES.match(line, column)
    return spaces.end() if spaces else column


def _is_thematic_break(line: str, first: int) -> bool:
    marker = line[first]
    return marker in "-*_" and not line[first:].strip(marker + " ") and line.count(marker, first) >= 3


def _container_at(line: str, column: int, first: int, interrupts: bool) -> tuple[int, int] | None:
    """The quote or list item that starts at `first`, and the column of its content."""
    marker = line[first]
    if marker == ">":
        return _QUOTE, first + 1 + line.startswith(" ", first + 1)
    item = _ITEM.match(line, first)
    if item is None or (line.startswith((marker, " "), item.end()) and _is_thematic_break(line, first)):
        return None
    empty = item.end() == len(line)
    if interrupts and (empty or int(item[1] or 1) != 1):
        return None
    content = item.start(2) + 1 if empty or len(item[2]) > 4 else item.end()
    return content - column, content


def _html_ends(line: str, first: int, in_paragraph: bool) -> tuple[str, ...] | None:
    """What ends the HTML block that starts here: one of these texts or, with none, a blank line."""
    for opening, end in (("<!--", "-->"), ("<?", "?>"), ("<![CDATA[", "]]>")):
        if line.startswith(opening, first):
            return (end,)
    if line.startswith("<!", first) and "A" <= line[first + 2 : first + 3] <= "Z":
        return (">",)
    if _HTML_RAW_TAG.match(line, first):
        return _HTML_RAW_ENDS
    if _HTML_BLOCK_TAG.match(line, first) or (not in_paragraph and HTML_TAG.fullmatch(line.rstrip(" "), first)):
        return ()
    return None


def _without_closing_hashes(title: str) -> str:
    title = title.rstrip(" \t")
    bare = title.rstrip("#")
    return bare.rstrip(" \t") if bare[-1:] in ("", " ", "\t") else title


def _blank_out(text: str, offsets: list[int]) -> str:
    return " ".join(text[start + 1 : end] for start, end in zip([-1, *offsets], [*offsets, len(text)], strict=True))


def _split_definitions(paragraph: Block) -> list[Block]:
    """Link definitions can only open a paragraph; what follows them is the paragraph."""
    blocks = []
    position, line = 0, paragraph.line
    while definition := DEFINITION.match(paragraph.text, position):
        text = definition[0].rstrip()
        end_line = line + text.count("\n")
        blocks.append(Block(LINK_DEFINITION, paragraph.start + position, text, line, end_line, paragraph.level))
        position, line = definition.end(), end_line + 1
    if position < len(paragraph.text):
        blocks.append(paragraph._replace(start=paragraph.start + position, text=paragraph.text[position:], line=line))
    return blocks
