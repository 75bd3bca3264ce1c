"""Markdown with frontmatter, written so that every tool's parser reads the same from it."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher
from typing import Any

from driftgate.analysis.parity.meaning import divergence, neutral
from driftgate.base.paths import join
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import names
from driftgate.commands.port import Unportable
from driftgate.formats import frontmatter
from driftgate.formats.editor import line_end
from driftgate.formats.frontmatter import Dialect
from driftgate.formats.text import BOM
from driftgate.project import Project

_PLAIN = lazy_regex(r"[A-Za-z][\w .,;()/'+-]*(?<! )")
_NOT_TEXT = frozenset({"true", "false", "null", "yes", "no", "on", "off", "y", "n"})
_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}
_RELATIVE_LINK = lazy_regex(r"\]\(([^\s()#:]{1,300})[#)]")
_LINE = lazy_regex(r"[^\n]*\n|[^\n]+")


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
    if isinstance(value, list):
        return f"{key}:\n" + "".join(f"  - {_scalar(item)}\n" for item in value) if value else f"{key}: []\n"
    return f"{key}: {_scalar(value)}\n"


def _scalar(value: Any) -> str:
    if not isinstance(value, str):
        return str(value).lower()
    if _PLAIN.fullmatch(value) and value.lower() not in _NOT_TEXT and "---" not in value:
        return value
    text = "".join(_ESCAPES.get(char) or (char if char.isprintable() else _code(char)) for char in value)
    # Claude Code ends the frontmatter at three dashes, even inside quotes.
    return '"' + re.sub(r"(?<=--)-", r"\\x2d", text) + '"'


def _code(char: str) -> str:
    return f"\\u{ord(char):04x}" if ord(char) <= 0xFFFF else f"\\U{ord(char):08x}"


def revised(path: str, text: str, dialect: Dialect, fields: Mapping[str, Any], body: str | None = None) -> str:
    """A page with these keys set (or removed, for None) and perhaps another body. All else stays as written."""
    old, newline = frontmatter.parse(text, dialect), line_end(text)
    head = text[: len(text) - len(old.body)]
    if fields and not old.fields:
        raise Unportable(f"{path} has no frontmatter that can be read and changed")
    lines = _LINE.findall(head)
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
        text = head + closing + merged(old.body, body, newline)
    else:
        text = head + old.body
    expected = {key: value for key, value in {**old.fields, **fields}.items() if fields.get(key, "") is not None}
    if frontmatter.parse(text, dialect).fields != expected:
        raise Unportable(f"the frontmatter of {path} is written in a way that cannot be changed safely")
    return text


def merged(old: str, new: str, newline: str) -> str:
    """`new`, but with the old lines that differ from it only in a tool's own words."""
    margin = old[: len(old) - len(old.lstrip("\r\n"))]
    ours, theirs = _LINE.findall(old[len(margin) :]), _LINE.findall(tidy(new).replace("\n", newline))
    before, after = ([neutral(line).rstrip() for line in side] for side in (ours, theirs))
    for old_start, start, size in SequenceMatcher(None, before, after).get_matching_blocks():
        for offset in range(size):
            line = ours[old_start + offset]
            is_whole = line.endswith("\n") or start + offset == len(theirs) - 1
            theirs[start + offset] = line if is_whole else line + newline
    return margin + "".join(theirs)


def is_same_text(one: bytes, other: bytes) -> bool:
    try:
        return one == other or divergence(one.decode(), other.decode()) is None
    except UnicodeDecodeError:
        return False


def lost_keys(keys: Iterable[str]) -> Iterator[str]:
    if lost := [str(key) for key in keys]:
        yield f"{names(lost)} {'has' if len(lost) == 1 else 'have'} no equivalent"


def lost_links(project: Project, body: str, old_folder: str, new_folder: str, *, moves_along: bool) -> Iterator[str]:
    """The relative links that lead somewhere from the old folder only. With `moves_along`, its files are copied too."""
    snapshot = project.snapshot
    links = dict.fromkeys(map(posixpath.normpath, _RELATIVE_LINK.findall(body)))
    lost = [
        link
        for link in links
        if (link.startswith("..") or not moves_along)
        and snapshot.exists(join(old_folder, link))
        and not snapshot.exists(posixpath.normpath(join(new_folder, link)))
    ]
    if lost:
        yield f"the relative link to {names(lost)} leads nowhere from {new_folder}"
