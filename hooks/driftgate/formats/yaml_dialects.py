"""What each tool makes of a frontmatter block, above all of one that is not valid YAML."""

from __future__ import annotations

from collections.abc import Callable

from driftgate.errors import ParseError
from driftgate.formats import yaml_simple
from driftgate.formats.pattern import lazy_regex
from driftgate.formats.yaml_values import Mapping, resolve

_CLAUDE_PAIR = lazy_regex(r"([a-zA-Z_-]+):[ \t]+(\S.*)")
_CLAUDE_SPECIAL = lazy_regex(r"[{}\[\]*&#!|>%@`]|: ")
_COMMENT = lazy_regex(r"(?:^|[ \t])#")
_CODEX_SKILL_KEYS = ("name", "description", "metadata")


def _load(block: str) -> Mapping:
    simple = yaml_simple.load(block)
    if simple is not None:
        return simple
    from driftgate.formats import yaml_full

    return yaml_full.load(block)


def _load_or_repair(block: str, repair: Callable[[list[str]], list[str]]) -> Mapping:
    try:
        return _load(block)
    except ParseError:
        return _load("\n".join(repair(block.split("\n"))))


def _quoted(value: str) -> str:
    return "'" + value.replace("'", "''") + "'"


def strict(block: str) -> Mapping:
    """Valid YAML without a repeated key, as js-yaml demands."""
    mapping = _load(block)
    for _, line in mapping.duplicates:
        raise ParseError("a key is set twice", line)
    return mapping


def claude(block: str) -> Mapping:
    """Claude Code tries again with one-line values in quotes and with tabs turned into spaces."""
    return _load_or_repair(block, lambda lines: [_claude_line(line) for line in lines])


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
    mapping = _load_or_repair(block, _codex_lines)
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
    picked: dict[str, list[str]] = {}
    continues = False
    for number, line in enumerate(block.split("\n"), 1):
        if continues and line[:1] in (" ", "\t") and line.strip():
            picked["description"].append(line.strip())
            continue
        key, colon, value = line.lstrip().partition(":")
        continues = bool(colon) and key == "description"
        if colon and key in ("name", "description"):
            picked[key] = [value.strip()]
            mapping.lines[key] = number
    for key, parts in picked.items():
        mapping.fields[key] = mapping.written[key] = " ".join(parts).strip()
    return mapping


def cursor(block: str) -> Mapping:
    """Cursor's rules are not YAML: `globs: *.ts` is the usual form. Whatever YAML rejects is read line by line."""
    try:
        return _load_or_repair(block, lambda lines: [_cursor_line(line) for line in lines])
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
