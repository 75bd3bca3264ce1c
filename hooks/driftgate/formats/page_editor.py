"""Writes and changes a prompt with its settings, so that every tool's parser reads the same from it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from driftgate.base.errors import Unwritable
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats import frontmatter
from driftgate.formats.editor import line_end
from driftgate.formats.frontmatter import Dialect
from driftgate.formats.text import BOM
from driftgate.formats.toml_editor import TomlEditor, pairs

_PLAIN = lazy_regex(r"[A-Za-z][\w .,;()/'+-]*(?<! )")
_NOT_TEXT = frozenset({"true", "false", "null", "yes", "no", "on", "off", "y", "n"})
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}
LINE = lazy_regex(r"[^\n]*\n|[^\n]+")


class MarkdownForm(NamedTuple):
    dialect: Dialect = frontmatter.STRICT
    ending: str = ".md"

    def render(self, fields: Mapping[str, Any], body: str) -> str:
        return page(fields, body)

    def newline(self, text: str) -> str:
        """The line end that a new body for this file must have."""
        return line_end(text)

    def revise(self, path: str, text: str, fields: Mapping[str, Any], body: str | None) -> str:
        return _revised(path, text, self.dialect, fields, body)


class TomlForm(NamedTuple):
    body_key: str
    ending: str = ".toml"

    def render(self, fields: Mapping[str, Any], body: str) -> str:
        return pairs({**fields, self.body_key: tidy(body)})

    def newline(self, text: str) -> str:
        return "\n"  # the editor converts it

    def revise(self, path: str, text: str, fields: Mapping[str, Any], body: str | None) -> str:
        editor = TomlEditor(path, text)
        for key, value in {**fields, **({} if body is None else {self.body_key: body})}.items():
            editor.assign((key,), value)
        return editor.text


Form = MarkdownForm | TomlForm


def page(fields: Mapping[str, Any], body: str) -> str:
    head = "".join(_field(key, value) for key, value in fields.items())
    # Without fields, the fences still keep a body that starts with `---` from being read as frontmatter.
    if not head and not body.lstrip(f"{BOM} \t\r\n").startswith("---"):
        return tidy(body)
    return f"---\n{head or '# no settings' + chr(10)}---\n\n{tidy(body)}"


def tidy(body: str) -> str:
    """A body with plain line ends, one of them last, and no empty line first."""
    text = body.replace("\r\n", "\n").lstrip("\n").rstrip()
    return text and f"{text}\n"


def _field(key: str, value: Any) -> str:
    if isinstance(value, dict):
        inner = "".join(_field(scalar(name), one) for name, one in value.items())
        return f"{key}:\n" + "".join(f"  {line}" for line in LINE.findall(inner)) if value else f"{key}: {{}}\n"
    if isinstance(value, list):
        return f"{key}:\n" + "".join(f"  - {scalar(item)}\n" for item in value) if value else f"{key}: []\n"
    return f"{key}: {scalar(value)}\n"


def scalar(value: Any) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    if _PLAIN.fullmatch(value) and value.lower() not in _NOT_TEXT and "---" not in value:
        return value
    text = "".join(_ESCAPES.get(char) or (char if char.isprintable() else _code(char)) for char in value)
    # One tool ends the frontmatter at three dashes, even inside quotes.
    return '"' + re.sub(r"(?<=--)-", r"\\x2d", text) + '"'


def _code(char: str) -> str:
    return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else f"\\U{ord(char):08x}"


def _revised(path: str, text: str, dialect: Dialect, fields: Mapping[str, Any], body: str | None) -> str:
    """A page with these keys set (or removed, for None) and perhaps another body. All else stays as written."""
    old, newline = frontmatter.parse(text, dialect), line_end(text)
    head = text[: len(text) - len(old.body)]
    if fields and not old.fields:
        raise Unwritable(f"{path} has no frontmatter that can be read and changed")
    lines = LINE.findall(head)
    starts = sorted({*old.lines.values(), len(lines)})
    for key in sorted(fields, key=lambda key: -old.lines.get(key, len(lines))):
        start = old.lines.get(key, starts[-1]) - 1
        end = next((line - 1 for line in starts if line - 1 > start), start)
        while end > start + 1 and (lines[end - 1].startswith("#") or not lines[end - 1].strip()):
            end -= 1
        lines[start:end] = [] if fields[key] is None else [_field(key, fields[key]).replace("\n", newline)]
    head = "".join(lines)
    if body is not None:
        closing = newline if head.strip(BOM) and not head.endswith("\n") else ""
        text = head + closing + body
    else:
        text = head + old.body
    expected = {key: value for key, value in {**old.fields, **fields}.items() if fields.get(key, "") is not None}
    if frontmatter.parse(text, dialect).fields != expected:
        raise Unwritable(f"the frontmatter of {path} is written in a way that cannot be changed safely")
    return text
