"""JSON as `JSON.parse` reads it, optionally with comments or a byte order mark."""

from __future__ import annotations

import json
import re

from driftgate.base.errors import MAX_DEPTH, ParseError, too_deep
from driftgate.base.pattern import lazy_regex
from driftgate.formats.document import Document, Key, Node
from driftgate.formats.text import BOM, Positions, accident_at, unwanted_bom

# Strings and comments may be left open, so that a failed match is never retried further on.
_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"?'
_COMMENT = r"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_STRING_OR_COMMENT = lazy_regex(f"{_STRING}|{_COMMENT}")
_STRING_OR_LAST_COMMA = lazy_regex(rf"{_STRING}|,(?=\s*[\]}}])")
_TOKEN = lazy_regex(rf'{_STRING}|{_COMMENT}|[\[\]{{}}]|[^\s\[\]{{}},:"/\ufeff]+')
_ESCAPE = lazy_regex(r"(?i)\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(\\ud[89a-f][0-9a-f]{2})")
_NOT_NEWLINE = lazy_regex(r"[^\n]")

_REASONS = {
    "Expecting value": "a value is missing or is not JSON",
    "Expecting property name": "a key in double quotes is missing",
    "Expecting ',' delimiter": "a comma or a closing bracket is missing",
    "Expecting ':' delimiter": "a colon is missing",
    "Unterminated string": "a string is not closed",
    "Invalid control character": "a string holds a raw line break or control character",
    "Invalid \\": "a string holds a backslash that is no JSON escape",
    "Extra data": "text follows the end of the JSON value",
}


class _NotANumber(Exception):
    pass


def parse(text: str, *, comments: bool = False, bom: bool = False, trailing_commas: bool = False) -> Document:
    """Parse `text`. Of two equal keys the last wins."""
    plain = text
    if text.startswith(BOM):
        if not bom:
            raise unwanted_bom()
        plain = " " + text[1:]
    _check_depth(plain)
    if comments and ("//" in plain or "/*" in plain):
        plain = _STRING_OR_COMMENT.sub(_blank_unless_string, plain)
    if trailing_commas:
        plain = _STRING_OR_LAST_COMMA.sub(_blank_unless_string, plain)
    if "\\ud" in plain or "\\uD" in plain:  # half a surrogate pair could never be printed or name a file
        plain = _ESCAPE.sub(lambda escape: "\\ufffd" if escape[1] else escape[0], plain)
    try:
        value = json.loads(plain, parse_constant=_reject_constant, parse_int=_integer)
    except json.JSONDecodeError as error:
        raise _explain(plain, error) from None
    except _NotANumber:
        offset = next(t.start() for t in _TOKEN.finditer(plain) if t[0].startswith(("NaN", "Infinity", "-Infinity")))
        raise ParseError("NaN and Infinity are not JSON", *Positions(plain).at(offset)) from None
    return Document(text, value, lambda _: _locate(plain))  # the same offsets, and the keys as they were read


def without_trailing_commas(text: str) -> str:
    """Raises ParseError where that is not all that is wrong, comments and a BOM aside."""
    parse(text, comments=True, bom=True, trailing_commas=True)
    plain = _STRING_OR_COMMENT.sub(_blank_unless_string, text)
    commas = [match.start() for match in _STRING_OR_LAST_COMMA.finditer(plain) if match[0] == ","]
    return "".join(text[start + 1 : end] for start, end in zip([-1, *commas], [*commas, len(text)], strict=True))


def _reject_constant(name: str) -> None:
    raise _NotANumber(name)


def _integer(digits: str) -> int | float:
    # Python refuses very long integers, which JavaScript reads as floats.
    return int(digits) if len(digits) < 100 else float(digits)


def _blank_unless_string(match: re.Match[str]) -> str:
    return match[0] if match[0][0] == '"' else _NOT_NEWLINE.sub(" ", match[0])


def _check_depth(text: str) -> None:
    if text.count("[") + text.count("{") <= MAX_DEPTH:
        return
    depth = 0
    for token in _TOKEN.finditer(text):
        if token[0] in ("[", "{"):
            depth += 1
            if depth > MAX_DEPTH:
                raise too_deep()
        elif token[0] in ("]", "}"):
            depth -= 1


def _explain(text: str, error: json.JSONDecodeError) -> ParseError:
    offset, place = error.pos, Positions(text).at
    before = text[:offset].rstrip()
    if not text.strip():
        return ParseError("it is empty", 1, 1, "Put `{}` in it, or delete it.")
    is_past_comma = text.startswith(("]", "}"), offset) and before.endswith(",")
    if is_past_comma or error.msg.startswith("Illegal trailing comma"):
        comma = len(before) - 1 if is_past_comma else offset
        return ParseError("it has a trailing comma", *place(comma), "Remove the comma.")
    if text.startswith(("//", "/*", "#"), offset):
        return ParseError("it has a comment", *place(offset), "Remove the comment.")
    reason = next((ours for theirs, ours in _REASONS.items() if error.msg.startswith(theirs)), "it is not JSON")
    return ParseError(accident_at(text, offset) or reason, *place(offset))


def _locate(text: str) -> Node:
    """The positions in a text that is known to parse."""
    top = Node(0, 0, 0)
    open_nodes = [(top, False)]
    key: re.Match[str] | None = None
    for token in _TOKEN.finditer(text):
        first = token[0][0]
        parent, is_object = open_nodes[-1]
        if first in "]}":
            parent.end = token.end()
            open_nodes.pop()
        elif is_object and key is None:
            key = token
        else:
            name: Key = json.loads(key[0]) if key else len(parent.children)
            node = Node((key or token).start(), *token.span())
            node.is_repeat = name in parent.children
            parent.children[name] = node
            key = None
            if first in "[{":
                open_nodes.append((node, first == "{"))
    return top.children[0]
