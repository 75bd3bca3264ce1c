"""The ways in which tools read a frontmatter block, above all one that is not valid YAML."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from itertools import accumulate

from driftgate.base.errors import ParseError
from driftgate.base.pattern import lazy_regex
from driftgate.formats import yaml_simple
from driftgate.formats.document import Document, Node
from driftgate.formats.text import BOM
from driftgate.formats.yaml_values import YamlTable, resolve

_PAIR = lazy_regex(r"([a-zA-Z_-]+):[ \t]+(\S.*)")
_SPECIAL = lazy_regex(r"[{}\[\]*&#!|>%@`]|: ")
BLOCK_HEADERS = ("|", "|-", "|+", ">", ">-", ">+")
_CONTROL = lazy_regex(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]")
# On a blank line, or after the indent of a block scalar's first line: libyaml alone objects.
_HARMLESS_TAB = lazy_regex(r"(?m)^ *\t[ \t]*$|([|>][-+]? *\n +)\t[ \t]*")
_OWN_TAG = lazy_regex(r"(?m)^[\w-]+: +![^!\s]")
_DATE_FOR_TEXT = lazy_regex(r"(?m)^(?:name|description|model): +\d{4}-\d\d-\d\d *$")
_LONGEST_BLOCK = 100_000
_REMEMBERED_BLOCKS = 4096  # several tools read one file, and its copies


def load_yaml(block: str, *, as_libyaml: bool = False) -> YamlTable:
    """A table of the caller's own, to which a dialect may add."""
    fields, lines, written, duplicates = _parsed(block, as_libyaml)
    return YamlTable(dict(fields), dict(lines), dict(written), duplicates)


@lru_cache(_REMEMBERED_BLOCKS)
def _parsed(block: str, as_libyaml: bool) -> YamlTable:
    if "\t" in block and not as_libyaml:
        block = _HARMLESS_TAB.sub(r"\1", block)
    simple = yaml_simple.load(block)
    if simple is not None:
        return simple
    from driftgate.formats import yaml_full

    return yaml_full.load(block, as_libyaml=as_libyaml)


def load_or_repair(block: str, repair: Callable[[list[str]], list[str]], load: Callable[[str], YamlTable]) -> YamlTable:
    try:
        return load(block)
    except ParseError:
        return load("\n".join(repair(block.split("\n"))))


def reject(block: str, pattern: re.Pattern[str], reason: str) -> None:
    if found := pattern.search(block):
        raise ParseError(reason, block.count("\n", 0, found.start()) + 1)


def reject_dates(block: str) -> None:
    """For js-yaml, which makes a date of what looks like one."""
    reject(block, _DATE_FOR_TEXT, "an unquoted date stands where text belongs")


def quoted(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def strict(block: str) -> YamlTable:
    """Valid YAML 1.2 without a repeated key, as js-yaml demands."""
    reject(block, _CONTROL, "it holds a control character")
    reject(block, _OWN_TAG, "an unquoted value starts with `!`")
    try:
        mapping = load_yaml(block)
    except ParseError as error:
        from driftgate.formats import yaml_full

        mapping = yaml_full.load_1_2(block, error)
    for _, line in mapping.duplicates:
        raise ParseError("a key is set twice", line, remedy="Remove one of the two.")
    return mapping


def document(text: str) -> Document:
    """A whole file. Only the keys at its top have places."""
    table = load_yaml(text.removeprefix(BOM).replace("\r\n", "\n").removesuffix("\n") + "\n")

    def locate(text: str) -> Node:
        starts = [0, *accumulate(len(line) + 1 for line in text.split("\n"))]
        top = Node(0, 0, len(text))
        for key, line in table.lines.items():
            start = starts[min(line, len(starts) - 1) - 1]
            top.children[key] = Node(start, start, start)
        return top

    return Document(text, table.fields, locate)


def forgiving(block: str, *, keeps_headers: bool = False) -> YamlTable:
    """Tries again with one-line values in quotes and with tabs turned into spaces."""

    def repair(lines: list[str]) -> list[str]:
        return [line if keeps_headers and line.endswith(BLOCK_HEADERS) else _requoted(line) for line in lines]

    mapping = load_or_repair(block, repair, _indented)
    if len(block) >= _LONGEST_BLOCK:
        raise ParseError("it is too long")
    return mapping


def forgiving_crlf(block: str) -> YamlTable:
    """In a file with CRLF, the second try leaves the header of a block scalar as it is."""
    return forgiving(block, keeps_headers=True)


def _indented(block: str) -> YamlTable:
    """Unlike libyaml, this dialect wants the further lines of a quoted or bracketed value indented."""
    mapping = load_yaml(block)
    keyed = set(mapping.lines.values())
    repeated = {key for key, _ in mapping.duplicates}  # `lines` has only the last line of each
    is_open = False
    for number, line in enumerate(block.split("\n"), 1):
        key, _, value = line.partition(":")
        if number in keyed or key.rstrip().strip("\"'") in repeated:
            is_open = value.lstrip().startswith(('"', "'", "[", "{"))
        elif is_open and line[:1] not in ("", " ", "\t", "#", "]", "}", "."):
            raise ParseError("a value goes on in a line that is not indented", number)
    return mapping


def _requoted(line: str) -> str:
    pair = _PAIR.fullmatch(line)
    if pair is None:
        content = line.lstrip("\t")
        return "  " * (len(line) - len(content)) + content
    key, value = pair.groups()
    is_quoted = value[0] in "\"'" and value[-1] == value[0]
    return line if is_quoted or not _SPECIAL.search(value) or _is_list(value) else f"{key}: {quoted(value)}"


def _is_list(value: str) -> bool:
    try:
        return value[0] + value[-1] == "[]" and isinstance(load_yaml(f"key: {value}\n").fields["key"], list)
    except ParseError:
        return False


def loose(block: str) -> YamlTable:
    """Some rule files are not YAML: `globs: *.ts` is the usual form. Whatever YAML rejects is read line by line."""
    try:
        return load_or_repair(block, lambda lines: [_with_quoted_globs(line) for line in lines], load_yaml)
    except ParseError:
        mapping = YamlTable({}, {}, {}, [])
    for number, line in enumerate(block.split("\n"), 1):
        key, colon, value = line.partition(":")
        if colon and key.isidentifier():
            mapping.fields[key] = resolve(value.strip())
            mapping.written[key] = value.strip()
            mapping.lines[key] = number
    return mapping


def _with_quoted_globs(line: str) -> str:
    margin, dash, item = line.partition("- ")
    if dash and not margin.strip() and item.startswith(("*", "{")):
        return f"{margin}- {quoted(item.rstrip())}"
    return line if line.startswith("globs: [") else _requoted(line)
