"""The order of versions, as Semantic Versioning 2.0.0 defines it."""

from __future__ import annotations

from driftgate.base.pattern import lazy_regex

Precedence = tuple[tuple[int, ...], bool, tuple[tuple[bool, int, str], ...]]

_MAX_LENGTH = 256  # as in npm
_VERSION = lazy_regex(r"v?([0-9]+(?:\.[0-9]+){0,2})(?:-([0-9A-Za-z.-]+))?(?:\+[0-9A-Za-z.-]+)?")


def precedence(version: str) -> Precedence | None:
    """A key that sorts versions, or None if the text is none. `2` and `v2.0` are read as 2.0.0."""
    match = _VERSION.fullmatch(version) if len(version) <= _MAX_LENGTH else None
    if match is None:
        return None
    release = (*map(int, match[1].split(".")), 0, 0)[:3]
    tags = match[2].split(".") if match[2] else []
    return release, not tags, tuple((False, int(tag), "") if tag.isdigit() else (True, 0, tag) for tag in tags)
