"""What the two YAML readers share: their result, and the meaning of an unquoted scalar."""

from __future__ import annotations

from typing import Any

from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple

_WORDS: dict[str, object] = {
    **dict.fromkeys(("", "~", "null", "Null", "NULL")),
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
}
_INTEGER = lazy_regex(r"[-+]?[0-9]{1,99}|0o[0-7]{1,99}|0x[0-9a-fA-F]{1,99}")
_FLOAT = lazy_regex(r"[-+]?(?:\.[0-9]+|[0-9]+(?:\.[0-9]*)?)(?:[eE][-+]?[0-9]+)?")


class YamlTable(NamedTuple):
    """A top-level YAML mapping. Lines count from 1 at the start of the YAML."""

    fields: dict[str, Any]
    lines: dict[str, int]
    written: dict[str, str]  # the text of each value that is a scalar: "1.10" where the field is 1.1
    duplicates: list[tuple[str | None, int]]  # repeated keys and their lines; None for a nested key


def resolve(plain: str) -> object:
    """The value of an unquoted scalar in YAML 1.2, where `no` and `2026-01-01` are text."""
    if plain in _WORDS:
        return _WORDS[plain]
    if plain[0] in "0123456789+-.":
        if _INTEGER.fullmatch(plain):
            return int(plain, 0 if plain[1:2] in ("o", "x") else 10)
        if _FLOAT.fullmatch(plain):
            return float(plain)
    return plain
