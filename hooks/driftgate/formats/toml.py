"""TOML 1.1, and the older TOML 0.5."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from driftgate.base.errors import ParseError, too_deep
from driftgate.base.pattern import lazy_regex
from driftgate.formats.document import Document, Key, Node, check_depth
from driftgate.formats.text import BOM, Positions, accident_at, unwanted_bom

_TOKEN = lazy_regex(
    r'"""[^"\\]*(?:(?:\\[\s\S]|"(?!""))[^"\\]*)*"{3,5}'
    r"|'''[\s\S]*?'{3,5}"
    r'|"[^"\\]*(?:\\.[^"\\]*)*"'
    r"|'[^']*'"
    r"|#[^\n]*"
    r"|[\[\]{},=\n]"
    r"""|[^\s\[\]{},="'#\ufeff](?:[^\n\[\]{},="'#]*[^\s\[\]{},="'#])?"""
)
_CONTROL = lazy_regex(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
_COMMENT_LINE = lazy_regex(r"(?m)^[ \t]*#.*")
_ESCAPE = lazy_regex(r"\\[\s\S]")
_TIME_WITHOUT_SECONDS = lazy_regex(r"(?:\d{4}-\d\d-\d\d[Tt ])?\d\d:\d\d(?!:)")

# tomli's own messages can quote keys and characters from the file.
_REASONS = {
    "Cannot overwrite": "a key is set twice",
    "Duplicate": "a key is set twice",
    "Cannot": "a table is defined twice",
    "Unescaped": "a string holds a backslash that is no TOML escape",
    "Invalid hex": "a string holds a backslash that is no TOML escape",
    "Illegal character": "a string holds a raw line break or control character",
    "Found invalid character": "a string or comment holds a raw line break or control character",
    "Unterminated": "a string is not closed",
    "Invalid value": "a value is missing or is not TOML (text needs quotes)",
    "Invalid statement": "a line is neither a key nor a table",
}


def parse(text: str) -> Document:
    """Parse TOML 1.1; a byte order mark is allowed. The span of a `[table]` runs from its header to its last value."""
    import tomli

    try:
        value = tomli.loads(" " + text[1:] if text.startswith(BOM) else text)
    except tomli.TOMLDecodeError as error:
        own_words = error.msg[0].lower() + error.msg[1:]
        reason = next((ours for theirs, ours in _REASONS.items() if error.msg.startswith(theirs)), own_words)
        raise ParseError(accident_at(error.doc, error.pos) or reason, error.lineno, error.colno) from None
    except RecursionError:
        raise too_deep() from None
    except ValueError:
        raise ParseError("a number is too large") from None
    check_depth(value)
    return Document(text, value, lambda source: _Locator(source).document())


def parse_v05(text: str) -> Document:
    """Parse as `parse` does, but reject what came after TOML 0.5."""
    if text.startswith(BOM):
        raise unwanted_bom()
    if _CONTROL.search(text):  # which a comment could hold then
        text = _COMMENT_LINE.sub(lambda comment: _CONTROL.sub(" ", comment[0]), text)
    document = parse(text)
    for reason, offset in _newer_syntax(text):
        raise ParseError(f"{reason}, which TOML 0.5 does not allow", *Positions(text).at(offset))
    for keys in _mixed_arrays(document.value, ()):
        raise ParseError("an array mixes types, which TOML 0.5 does not allow", document.line(*keys))
    return document


def first_text_line(document: Document, key: str) -> int:
    """The line on which a string's text begins: a line break right after its opening quotes is no part of it."""
    start, _ = document.span(key) or (0, 0)
    opens_alone = document.text[start : start + 4].rstrip("\r\n") in ('"""', "'''")
    return (document.line(key) or 1) + opens_alone


def _newer_syntax(text: str) -> Iterator[tuple[str, int]]:
    brackets = [""]
    previous = ""
    for token in _TOKEN.finditer(text):
        word = token[0]
        if word == "\n" and brackets[-1] == "{":
            yield "an inline table spans lines", token.start()
        elif word == "}" and previous == ",":
            yield "an inline table has a trailing comma", token.start()
        elif word in ("[", "{"):
            brackets.append(word)
        elif word in ("]", "}"):
            brackets.pop()
        elif len(word) > 6 and word[:3] in ('"""', "'''") and word.endswith(word[0] * 4) and word[-5] != "\\":
            yield "a quote stands right before a string's closing quotes", token.end() - 4
        elif word[0] == '"':
            for escape in _ESCAPE.finditer(word):
                if escape[0] in ("\\e", "\\x"):
                    yield f"a string has the escape {escape[0]}", token.start() + escape.start()
        elif word[0].isdigit() and _TIME_WITHOUT_SECONDS.match(word):
            yield "a time has no seconds", token.start()
        previous = word


def _mixed_arrays(value: Any, keys: tuple[Key, ...]) -> Iterator[tuple[Key, ...]]:
    if isinstance(value, dict):
        for key, child in value.items():
            yield from _mixed_arrays(child, (*keys, key))
    elif isinstance(value, list):
        if len({type(item) for item in value}) > 1:
            yield keys
        for index, child in enumerate(value):
            yield from _mixed_arrays(child, (*keys, index))


class _Locator:
    """Finds the positions in a text that is known to parse."""

    def __init__(self, text: str) -> None:
        self._size = len(text)
        self._tokens = (token for token in _TOKEN.finditer(text) if token[0][0] not in "#\n,")

    def document(self) -> Node:
        root = Node(0, 0, self._size)
        table = root
        for token in self._tokens:
            if token[0] == "[":
                table = self._header(root, token.start())
            else:
                end = self._pair(table, token)
                table.end = max(table.end, end)
        return root

    def _header(self, root: Node, start: int) -> Node:
        token = next(self._tokens)
        is_array = token[0] == "["
        keys, closer = self._keys(next(self._tokens) if is_array else token)
        end = (next(self._tokens) if is_array else closer).end()
        node = root
        for key in keys:
            if 0 in node.children:  # an array of tables: the header continues its last one
                node = node.children[len(node.children) - 1]
            node = node.children.setdefault(key, Node(start, start, end))
        if is_array:
            node = node.children.setdefault(len(node.children), Node(start, start, end))
        node.head, node.start, node.end = start, start, end
        return node

    def _keys(self, token: re.Match[str]) -> tuple[list[str], re.Match[str]]:
        keys: list[str] = []
        while token[0] not in ("=", "]"):
            if token[0][0] in "\"'":
                keys.append(_unquote(token[0]))
            else:
                keys += token[0].replace(".", " ").split()
            token = next(self._tokens)
        return keys, token

    def _pair(self, table: Node, first: re.Match[str]) -> int:
        keys, _ = self._keys(first)
        value = self._value(first.start(), next(self._tokens))
        for key in keys[:-1]:
            table = table.children.setdefault(key, Node(value.head, value.head, value.end))
        table.children[keys[-1]] = value
        return value.end

    def _value(self, head: int, first: re.Match[str]) -> Node:
        node = Node(head, *first.span())
        if first[0] in ("[", "{"):
            while (token := next(self._tokens))[0] not in ("]", "}"):
                if first[0] == "{":
                    self._pair(node, token)
                else:
                    node.children[len(node.children)] = self._value(token.start(), token)
            node.end = token.end()
        return node


def _unquote(key: str) -> str:
    return str(parse(f"key = {key}").value["key"]) if "\\" in key else key[1:-1]
