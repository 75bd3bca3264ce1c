"""Code spans, links and HTML comments within one Markdown block."""

from __future__ import annotations

import re
from collections.abc import Iterator

from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple

CODE = "code"
LINK = "link"
IMAGE = "image"
COMMENT = "comment"

# A whole run at a time: the engine keeps 100 bytes for each turn of a group, and a `data:` URL can be long.
_PLAIN = r"\\\S|\\(?!\S)|[^\s()\\]+(?![^\s()\\])"
_BARE = rf"(?:{_PLAIN}|\((?:{_PLAIN}|\((?:{_PLAIN})*\))*\))+"
_DESTINATION = rf"(?:<((?:\\.|[^<>\\\n])*)>|(?!<)({_BARE}))"
_TITLE = r"""(?:"(?:\\[\s\S]|[^"\\])*"|'(?:\\[\s\S]|[^'\\])*'|\((?:\\[\s\S]|[^()\\])*\))"""
_TAG = (
    r"""<[A-Za-z][A-Za-z0-9-]*(?:\s+[A-Za-z_:][\w.:-]*(?:\s*=\s*(?:[^\s"'=<>`]+|'[^'<]*'|"[^"<]*"))?)*\s*/?>"""
    r"|</[A-Za-z][A-Za-z0-9-]*\s*>"
)

HTML_TAG = lazy_regex(_TAG)
DEFINITION = lazy_regex(
    rf"\[(?!\^|\s*\])(?:\\.|[^][\\]){{1,999}}\]:\s*{_DESTINATION}(?:\s+{_TITLE})?[ \t]*(?:\n[ \t]*|\Z)"
)
_TAG_OR_AUTOLINK = lazy_regex(rf"<[A-Za-z][A-Za-z0-9+.-]{{1,31}}:[^\s<>]*>|{_TAG}")
_LINK_TAIL = lazy_regex(rf"\(\s*(?:{_DESTINATION}(?:\s+{_TITLE})?\s*)?\)")
_TOKEN = lazy_regex(r"[\\`<\[\]]")
_BACKTICKS = lazy_regex("`+")
_ESCAPE = lazy_regex(r"\\([!-/:-@\[-`{-~])")


class Inline(NamedTuple):
    """`start` and `end` are offsets in the document and take in the delimiters."""

    kind: str
    start: int
    end: int
    text: str  # the code, the destination of the link, or the text of the comment
    text_start: int


def scan_inline(text: str, base: int) -> list[Inline]:
    """The spans of a block's text, which stands at offset `base`, in the order in which they end."""
    if "\\" not in text and "<" not in text and "](" not in text and "``" not in text:
        return _plain_code_spans(text, base)
    return list(_InlineScanner(text, base).scan())


def _plain_code_spans(text: str, base: int) -> list[Inline]:
    spans = []
    start = text.find("`")
    while start >= 0 and (end := text.find("`", start + 1)) >= 0:
        spans.append(_code(text[start + 1 : end], base + start, 1))
        start = text.find("`", end + 1)
    return spans


def _code(content: str, start: int, ticks: int) -> Inline:
    end = start + len(content) + 2 * ticks
    if "\n" in content:
        head, *rest = content.split("\n")
        content = " ".join([head, *(line.lstrip(" \t") for line in rest)])
    if content[:1] == " " == content[-1:] and content.strip(" "):
        return Inline(CODE, start, end, content[1:-1], start + ticks + 1)
    return Inline(CODE, start, end, content, start + ticks)


def link_span(kind: str, start: int, match: re.Match[str], base: int) -> Inline:
    """The link whose destination `match` holds."""
    group = 2 if match[1] is None else 1
    destination = match[group] or ""
    if "\\" in destination:
        destination = _ESCAPE.sub(r"\1", destination)
    return Inline(kind, base + start, base + match.end(), destination, base + max(match.start(group), start))


def html_comments(text: str, base: int) -> Iterator[Inline]:
    """The comments of an HTML block, in which one that is never closed runs to the end."""
    start = text.find("<!--")
    while start >= 0:
        close = text.find("-->", start + 2)
        close, end = (close, close + 3) if close >= 0 else (len(text), len(text))
        yield Inline(COMMENT, base + start, base + end, text[start + 4 : close], base + start + 4)
        start = text.find("<!--", end)


class _InlineScanner:
    def __init__(self, text: str, base: int) -> None:
        self._text = text
        self._base = base
        self._position = 0
        self._openers: list[tuple[int, bool]] = []  # each open bracket, and whether it starts an image
        self._last_link = -1  # links do not nest, so a bracket before this one opens none
        self._escaped = -1
        # Where the last closer of each kind is, so that no search for one is in vain.
        self._last_comment_end = text.rfind("-->")
        self._last_run = {len(run[0]): run.start() for run in _BACKTICKS.finditer(text)}

    def scan(self) -> Iterator[Inline]:
        text = self._text
        while token := _TOKEN.search(text, self._position):
            start, self._position = token.span()
            span = None
            if token[0] == "`":
                span = self._code_span(start)
            elif token[0] == "[":
                is_image = text[start - 1 : start] == "!" and self._escaped != start - 1
                self._openers.append((start - is_image, is_image))
            elif token[0] == "]":
                span = self._link() if self._openers else None
            elif token[0] == "<":
                span = self._html(start)
            else:
                self._escaped = self._position
                self._position += 1
            if span:
                yield span

    def _code_span(self, start: int) -> Inline | None:
        runs = _BACKTICKS.finditer(self._text, start)
        self._position = content = next(runs).end()
        ticks = content - start
        if self._last_run.get(ticks, -1) < content:
            return None
        close, self._position = next(run.span() for run in runs if len(run[0]) == ticks)
        return _code(self._text[content:close], self._base + start, ticks)

    def _link(self) -> Inline | None:
        start, is_image = self._openers.pop()
        tail = _LINK_TAIL.match(self._text, self._position) if is_image or start > self._last_link else None
        if tail is None:
            return None
        self._position = tail.end()
        if not is_image:
            self._last_link = start
        return link_span(IMAGE if is_image else LINK, start, tail, self._base)

    def _html(self, start: int) -> Inline | None:
        if self._text.startswith("<!--", start) and self._last_comment_end >= start + 2:
            close = self._text.find("-->", start + 2)
            self._position = close + 3
            at = self._base + start
            return Inline(COMMENT, at, self._base + self._position, self._text[start + 4 : close], at + 4)
        if tag := _TAG_OR_AUTOLINK.match(self._text, start):
            self._position = tag.end()
        return None
