"""Plainly simple YAML, read without importing PyYAML. Whatever is in doubt is left to `yaml_full`."""

from __future__ import annotations

from driftgate.formats.yaml_values import YamlTable, resolve

_INDICATORS = frozenset("-?:,[]{}#&*!|>'\"%@`")
_LONGEST_KEY = 100


class _NotSimple(Exception):
    pass


def load(text: str) -> YamlTable | None:
    """The mapping in `text`, whose lines end in LF; None unless it is simple and valid."""
    if not text.replace("\n", "").isprintable():
        return None
    mapping = YamlTable({}, {}, {}, [])
    try:
        for number, line, nested in _entries(text):
            key, rest = _pair(line)
            if key in mapping.fields:
                return None
            value, written = _value(rest, nested)
            mapping.fields[key] = value
            mapping.lines[key] = number
            if written is not None:
                mapping.written[key] = written
    except _NotSimple:
        return None
    return mapping


def _entries(text: str) -> list[tuple[int, str, list[str]]]:
    """Each top-level line with its number and the lines that belong to it."""
    entries: list[tuple[int, str, list[str]]] = []
    nested: list[str] | None = None
    for number, line in enumerate(text.split("\n"), 1):
        if line.startswith("#"):
            nested = None
        elif line and line[0] not in " -":
            nested = []
            entries.append((number, line, nested))
        elif nested is not None:
            nested.append(line)
        elif line:
            raise _NotSimple
    return entries


def _pair(line: str) -> tuple[str, str]:
    key, colon, rest = line.partition(":")
    if not colon or rest[:1] not in ("", " ") or len(key) > _LONGEST_KEY or not key[:1].isalpha():
        raise _NotSimple
    if not key.replace("-", "_").isidentifier():
        raise _NotSimple
    return key, rest.strip(" ")


def _value(rest: str, nested: list[str]) -> tuple[object, str | None]:
    while nested and not nested[-1]:
        nested.pop()
    if not nested:
        return (_flow_list(rest), None) if rest.startswith("[") else _scalar(rest)
    lines = _dedent(nested)
    if rest in ("|", "|-", ">", ">-") and nested[0].startswith(" "):
        text = _block_scalar(rest, lines)
        return text, text
    if rest:
        return _scalar(_folded(rest, nested))
    if all(line.startswith("- ") for line in lines):
        return [_scalar(line[2:].strip(" "))[0] for line in lines], None
    # A formatter moves a long value to a line of its own.
    if ":" not in lines[0] and nested[0].startswith(" ") and lines[0][0] not in "|>":
        return _value(lines[0].rstrip(" "), nested[1:])
    pairs = {key: _scalar(value)[0] for key, value in map(_pair, lines)}
    if len(pairs) < len(lines):
        raise _NotSimple
    return pairs, None


def _folded(first: str, further: list[str]) -> str:
    """A scalar that goes on in indented lines, as YAML writers wrap a long one."""
    if not all(line.startswith(" ") and line.strip(" ") for line in further):
        raise _NotSimple
    return " ".join((first, *(line.strip(" ") for line in further)))


def _dedent(lines: list[str]) -> list[str]:
    margin = " " * (len(lines[0]) - len(lines[0].lstrip(" ")))
    if not lines[0] or any(line and (line.isspace() or not line.startswith(margin)) for line in lines):
        raise _NotSimple
    return [line[len(margin) :] for line in lines]


def _block_scalar(header: str, lines: list[str]) -> str:
    if header[0] == ">" and any(line[:1] in ("", " ") for line in lines):
        raise _NotSimple
    return (" " if header[0] == ">" else "\n").join(lines) + ("" if header.endswith("-") else "\n")


def _flow_list(text: str) -> list[object]:
    inner = text[1:-1]
    if not text.endswith("]") or any(mark in inner for mark in "[]{}:?"):
        raise _NotSimple
    items = [item.strip(" ") for item in inner.split(",")] if inner else []
    if "" in items:
        raise _NotSimple
    return [_scalar(item)[0] for item in items]


def _scalar(text: str) -> tuple[object, str]:
    first = text[:1]
    if first in ("'", '"'):
        inner = text[1:-1]
        is_plain = "'" not in inner.replace("''", "") if first == "'" else '"' not in inner and "\\" not in inner
        if len(text) < 2 or text[-1] != first or not is_plain:
            raise _NotSimple
        inner = inner.replace("''", "'") if first == "'" else inner
        return inner, inner
    if first in _INDICATORS or ": " in text or " #" in text or text.endswith(":"):
        raise _NotSimple
    return resolve(text), text
