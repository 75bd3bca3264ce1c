"""Edits of frontmatter that go by its lines, so that they work where the YAML does not parse."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from typing import Any

from driftgate.base.errors import ParseError
from driftgate.base.pattern import lazy_regex
from driftgate.formats import frontmatter
from driftgate.formats.editor import line_end
from driftgate.formats.frontmatter import Dialect
from driftgate.formats.page_editor import LINE, scalar
from driftgate.formats.text import BOM
from driftgate.formats.yaml_dialects import BLOCK_HEADERS, quoted, strict
from driftgate.model.tool import Tool

MADE_READABLE = "Made its frontmatter readable."
_KEY = lazy_regex(r"([A-Za-z_][\w-]*):(?=\s|$)")
_ITEM = lazy_regex(r"(?m)^([ \t]*- +)([*{@`][^\r\n]*?)(?=[ \t]*\r?$)")
_LEADING_SPACE = lazy_regex(rf"^({BOM}?)\s+(?=---)")
_TRAILING_NOTES = lazy_regex(r"(?:\r?\n(?:#[^\r\n]*|[ \t]*))*\Z")


def dialect_of(tool: Tool, codec: str) -> Dialect:
    dialect: Dialect = getattr(tool.codec(codec), "DIALECT", frontmatter.FORGIVING)
    return dialect


def _rebuilt(text: str, change: Callable[[str, str], str], keys: Collection[str] | None = None) -> str:
    """`change` is given each key with all its lines. With `keys`, any other is taken for part of a value."""
    block = frontmatter.split(text).block
    if not block:
        return text
    entries: list[tuple[str, list[str]]] = [("", [])]
    for line in LINE.findall(block):
        key = _KEY.match(line)
        if key and (keys is None or key[1] in keys):
            entries.append((key[1], []))
        entries[-1][1].append(line)
    pieces = entries[0][1]
    for name, lines in entries[1:]:
        entry = "".join(lines)
        notes = _TRAILING_NOTES.search(entry)
        end = notes.start() if notes else len(entry)
        new = change(name, entry[:end])
        pieces.append(new + entry[end:] if new else entry[end:].partition("\n")[2])
    start = text.index("\n") + 1
    return text[:start] + "".join(pieces) + text[start + len(block) :]


def with_value_changed(text: str, key: str, change: Callable[[str], str]) -> str:
    return _rebuilt(text, lambda name, entry: f"{key}:{change(entry[len(key) + 1 :])}" if name == key else entry)


def with_key(text: str, old: str, new: str | None) -> str:
    """Under another name, or without it."""
    return _rebuilt(text, lambda name, entry: entry if name != old else new + entry[len(old) :] if new else "")


def with_name(text: str, name: str) -> str:
    """As the first key, in place of an empty one."""
    opener, _, rest = with_key(text, "name", None).partition("\n")
    return f"{opener}\nname: {scalar(name)}{line_end(text)}{rest}"


def with_quotes(text: str, meaning: Mapping[str, Any] = {}, keys: Collection[str] | None = None) -> str:
    """Each value that strict YAML cannot read, or reads otherwise than `meaning` has it, put in quotes."""
    return _rebuilt(text, lambda key, entry: _quoted_entry(key, entry, meaning.get(key), line_end(text)), keys)


def _quoted_entry(key: str, entry: str, meant: Any, newline: str) -> str:
    first, *rest = entry[len(key) + 1 :].replace("\r\n", "\n").split("\n")
    fields = _strictly(entry)
    if fields is not None and list(fields) == [key]:
        is_text_lost = key == "description" and isinstance(fields[key], list | dict) and first.strip()
        is_misread = isinstance(meant, str) and fields[key] != meant and not isinstance(fields[key], list)
        if not (is_text_lost or (is_misread and not rest)):
            return entry
    if _strictly(items := _ITEM.sub(lambda item: item[1] + quoted(item[2]), entry)) and items != entry:
        return items
    value = first.strip()
    if isinstance(meant, str) and meant:
        return f"{key}: {_in_quotes(meant)}"
    if not rest:
        is_quoted = len(value) > 1 and value[0] == value[-1] and value[0] in "\"'"
        return f"{key}: {_in_quotes(value[1:-1] if is_quoted else value)}"
    if value[:1] in ("", '"', "'", "[", "{") or value in BLOCK_HEADERS:
        return entry  # a list or a mapping, whose fault is not one of quotes
    return newline.join((f"{key}: |-", *(line and f"  {line}" for line in (value, *rest))))


def _in_quotes(value: str) -> str:
    written = scalar(value)
    if not written.startswith('"'):
        return f'"{written}"'
    is_plainer = "\\" in written and "'" not in value and value.isprintable() and "---" not in value
    return quoted(value) if is_plainer else written


def _strictly(entry: str) -> dict[str, Any] | None:
    try:
        return strict(entry.replace("\r\n", "\n") + "\n").fields
    except ParseError:
        return None


def readable(text: str, dialect: Dialect, keys: Collection[str] = ()) -> str:
    """With the least change by which this dialect finds and reads the frontmatter; unchanged if there is none."""
    bare = _LEADING_SPACE.sub(r"\1", text if dialect.bom else text.removeprefix(BOM))
    # Prose that runs over several lines may hold `Context:` or `user:`, which only the known keys tell from a key.
    candidates = (bare, *([with_quotes(bare, keys=keys)] if _has_unindented_prose(bare) and keys else []))
    return next((one for one in (*candidates, with_quotes(bare)) if not frontmatter.parse(one, dialect).problem), text)


def _has_unindented_prose(text: str) -> bool:
    lines = (frontmatter.split(text).block or "").split("\n")
    return any(
        line.strip() and not (line.startswith((" ", "\t", "#", "- ", "]")) or _KEY.match(line)) for line in lines
    )


def reads_the_same(old: str, new: str, dialects: Iterable[Dialect]) -> bool:
    """Whether each of these could read the old text, and takes the same from the new one."""
    for dialect in dialects:
        before, after = frontmatter.parse(old, dialect), frontmatter.parse(new, dialect)
        if before.problem or after.problem or before.body != after.body:
            return False
        # A second try that quotes every odd line turns `[a, b]` into text, which its tool then splits all the same.
        kept = (key for key, value in before.fields.items() if not isinstance(after.fields.get(key), list))
        if any(before.fields[key] != after.fields.get(key) for key in kept):
            return False
    return True
