"""What each tool makes of a frontmatter block, above all of one that is not valid YAML."""

from __future__ import annotations

import re
from collections.abc import Callable

from driftgate.base.errors import ParseError
from driftgate.base.pattern import lazy_regex
from driftgate.formats import yaml_simple
from driftgate.formats.yaml_values import Mapping, resolve

_CLAUDE_PAIR = lazy_regex(r"([a-zA-Z_-]+):[ \t]+(\S.*)")
_CLAUDE_SPECIAL = lazy_regex(r"[{}\[\]*&#!|>%@`]|: ")
_COMMENT = lazy_regex(r"(?:^|[ \t])#")
_LOOSE_PAIR = lazy_regex(r"([ \t]*)([\w-]+)[ \t]*:(.*)")
_BLOCK_HEADERS = ("|", "|-", "|+", ">", ">-", ">+")
_CONTROL = lazy_regex(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x84\x86-\x9f]")
# On a blank line, or after the indent of a block scalar's first line: libyaml alone objects.
_HARMLESS_TAB = lazy_regex(r"(?m)^ *\t[ \t]*$|([|>][-+]? *\n +)\t[ \t]*")
_OWN_TAG = lazy_regex(r"(?m)^[\w-]+: +![^!\s]")
_DATE_FOR_TEXT = lazy_regex(r"(?m)^(?:name|description|model): +\d{4}-\d\d-\d\d *$")
_LONGEST_CLAUDE_BLOCK = 100_000
_CODEX_SKILL_KEYS = ("name", "description", "metadata")


def _load(block: str, *, as_libyaml: bool = False) -> Mapping:
    if "\t" in block and not as_libyaml:
        block = _HARMLESS_TAB.sub(r"\1", block)
    simple = yaml_simple.load(block)
    if simple is not None:
        return simple
    from driftgate.formats import yaml_full

    return yaml_full.load(block, as_libyaml=as_libyaml)


def _load_or_repair(block: str, repair: Callable[[list[str]], list[str]], load: Callable[[str], Mapping]) -> Mapping:
    try:
        return load(block)
    except ParseError:
        return load("\n".join(repair(block.split("\n"))))


def _reject(block: str, pattern: re.Pattern[str], reason: str) -> None:
    if found := pattern.search(block):
        raise ParseError(reason, block.count("\n", 0, found.start()) + 1)


def _quoted(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def strict(block: str) -> Mapping:
    """Valid YAML without a repeated key, as js-yaml demands."""
    _reject(block, _CONTROL, "it holds a control character")
    _reject(block, _OWN_TAG, "an unquoted value starts with `!`")
    mapping = _load(block)
    for _, line in mapping.duplicates:
        raise ParseError("a key is set twice", line)
    return mapping


def claude(block: str, *, keeps_headers: bool = False) -> Mapping:
    """Claude Code tries again with one-line values in quotes and with tabs turned into spaces."""

    def repair(lines: list[str]) -> list[str]:
        return [line if keeps_headers and line.endswith(_BLOCK_HEADERS) else _claude_line(line) for line in lines]

    mapping = _load_or_repair(block, repair, _indented)
    if len(block) >= _LONGEST_CLAUDE_BLOCK:
        raise ParseError("it is too long")
    return mapping


def claude_crlf(block: str) -> Mapping:
    """In a file with CRLF, the second try leaves the header of a block scalar as it is."""
    return claude(block, keeps_headers=True)


def _indented(block: str) -> Mapping:
    """Unlike libyaml, Claude Code's parser wants the further lines of a quoted or bracketed value indented."""
    mapping = _load(block)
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


def _claude_line(line: str) -> str:
    pair = _CLAUDE_PAIR.fullmatch(line)
    if pair is None:
        content = line.lstrip("\t")
        return "  " * (len(line) - len(content)) + content
    key, value = pair.groups()
    is_quoted = value[0] in "\"'" and value[-1] == value[0]
    return line if is_quoted or not _CLAUDE_SPECIAL.search(value) else f"{key}: {_quoted(value)}"


def codex_skill(block: str) -> Mapping:
    """Codex tries again with quotes around values that hold `: ` or start like a list."""
    mapping = _load_or_repair(block, _codex_lines, lambda text: _load(text, as_libyaml=True))
    for key, line in mapping.duplicates:
        if key in _CODEX_SKILL_KEYS:
            raise ParseError(f"`{key}` is set twice", line)
    return mapping


def _codex_lines(lines: list[str]) -> list[str]:
    repaired = []
    scalar_indent: int | None = None
    for line in lines:
        indent = len(line) - len(line.lstrip(" "))
        if scalar_indent is not None and (indent > scalar_indent or not line.strip()):
            repaired.append(line)
            continue
        key, _, rest = line.partition(":")
        value = _COMMENT.split(rest, 1)[0].strip() if key.strip() and rest[:1].isspace() else ""
        scalar_indent = indent if value.startswith(("|", ">")) else None
        repaired.append(f"{key}: {_quoted(value)}" if _codex_quotes(value) else line)
    return repaired


def _codex_quotes(value: str) -> bool:
    if value.startswith(("|", ">", "'", '"')):
        return False
    if ": " in value or ":\t" in value:
        return True
    if value.startswith(("[", "{", "@", "`")):
        try:
            _load(f"key: {value}\n")
        except ParseError:
            return True
    return False


def gemini_skill(block: str) -> Mapping:
    """Unless YAML gives it both as text, Gemini CLI picks `name:` and `description:` out of the lines."""
    try:
        mapping = strict(block)
    except ParseError:
        mapping = Mapping({}, {}, {}, [])
    if all(isinstance(mapping.fields.get(key), str) for key in ("name", "description")):
        return mapping
    for key, (line, parts) in _gemini_scan(block).items():
        value = " ".join(filter(None, parts))
        is_quoted = len(value) > 1 and value[0] in "\"'" and value[-1] == value[0]
        mapping.fields[key] = mapping.written[key] = value[1:-1] if is_quoted else value
        mapping.lines[key] = line
    return mapping


def _gemini_scan(block: str) -> dict[str, tuple[int, list[str]]]:
    found: dict[str, tuple[int, list[str]]] = {}
    open_indent: int | None = None  # of a description that the next line may continue
    for number, line in enumerate(block.split("\n"), 1):
        pair = _LOOSE_PAIR.match(line)
        indent, key, value = (len(pair[1]), pair[2].lower(), pair[3].strip()) if pair else (len(line), "", "")
        if key in ("name", "description"):
            is_header = key == "description" and value in _BLOCK_HEADERS
            found[key] = number, [] if is_header else [value]
            open_indent = indent if key == "description" else None
        elif open_indent is not None and line.strip()[:1] not in ("", "#") and (not key or indent > open_indent):
            found["description"][1].append(line.strip())
        else:
            open_indent = None
    return found


def gemini_agent(block: str) -> Mapping:
    """Strict YAML. A file may also hold a list of remote agents, which is read as its first."""
    lines = block.split("\n")
    starts = [index for index, line in enumerate(lines) if line.startswith("- ")]
    if starts and "agent_card_" in block and all(line[:1] in ("", " ", "#", "-") for line in lines):
        block = "\n".join(" " + line[1:] if line.startswith("- ") else line for line in lines[: [*starts, None][1]])
    _reject(block, _DATE_FOR_TEXT, "an unquoted date stands where text belongs")
    return strict(block)


def cursor(block: str) -> Mapping:
    """Cursor's rules are not YAML: `globs: *.ts` is the usual form. Whatever YAML rejects is read line by line."""
    try:
        return _load_or_repair(block, lambda lines: [_cursor_line(line) for line in lines], _load)
    except ParseError:
        mapping = Mapping({}, {}, {}, [])
    for number, line in enumerate(block.split("\n"), 1):
        key, colon, value = line.partition(":")
        if colon and key.isidentifier():
            mapping.fields[key] = resolve(value.strip())
            mapping.written[key] = value.strip()
            mapping.lines[key] = number
    return mapping


def _cursor_line(line: str) -> str:
    margin, dash, item = line.partition("- ")
    if dash and not margin.strip() and item.startswith(("*", "{")):
        return f"{margin}- {_quoted(item.rstrip())}"
    return line if line.startswith("globs: [") else _claude_line(line)
