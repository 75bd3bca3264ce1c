"""Reads a bundle's manifest and verifies the files that it lists. Paths on disk are absolute."""

from __future__ import annotations

import os
import posixpath
from typing import Any

from driftgate.analysis.dropins.owners import Owner, owner_of
from driftgate.analysis.dropins.section import Section, read_section, with_lf
from driftgate.analysis.dropins.semver import precedence
from driftgate.base.errors import ParseError, Refused
from driftgate.base.paths import is_outside
from driftgate.base.record import NamedTuple
from driftgate.base.wording import quote
from driftgate.formats import jsonc
from driftgate.formats.text import decode
from driftgate.project.settings import Bundle
from driftgate.repo import disk

_KEYS = ("bundle", "dest", "version", "sha256")


class InvalidBundle(Exception):
    """The message completes "The bundle is not used: ..."."""

    def __init__(self, reason: str, line: int | None = None) -> None:
        super().__init__(reason)
        self.line = line


class Shipped(NamedTuple):
    """One verified file of a bundle."""

    dest: str
    owner: Owner
    content: bytes
    section: Section


def read_manifest(manifest: str, bundle: Bundle) -> list[Shipped]:
    """The bundle's files. One bad entry raises InvalidBundle, since it casts doubt on the others."""
    try:
        document = jsonc.parse(decode(disk.read(manifest) or b""), bom=True)
    except ParseError as error:
        raise InvalidBundle(f"its manifest is not JSON: {error.reason}", error.line) from None
    except Refused as error:
        raise InvalidBundle(f"its manifest {error.reason}") from None
    entries = document.value.get("files") if isinstance(document.value, dict) else None
    if not isinstance(entries, list):
        raise InvalidBundle("its manifest has no `files` list")
    package = os.path.realpath(os.path.dirname(os.path.dirname(manifest)))
    shipped: dict[str, Shipped] = {}
    for index, entry in enumerate(entries):
        try:
            file = _shipped(entry, package, bundle)
            if shipped.setdefault(file.dest, file) is not file:
                raise InvalidBundle(f"two files have the `dest` {quote(file.dest)}")
        except InvalidBundle as error:
            raise InvalidBundle(str(error), document.line("files", index)) from None
    return list(shipped.values())


def _shipped(entry: Any, package: str, bundle: Bundle) -> Shipped:
    for key in _KEYS:
        if not (isinstance(entry, dict) and isinstance(entry.get(key), str) and entry[key].isprintable()):
            raise InvalidBundle(f"an entry of `files` has no text for `{key}`")
    dest = posixpath.normpath(entry["dest"])
    if is_outside(dest) or "\\" in dest or dest.split("/")[0] == "..":
        raise InvalidBundle(f"the `dest` {quote(entry['dest'])} leaves the repository")
    owner = owner_of(dest)
    if owner is None:
        raise InvalidBundle(f"the `dest` {quote(dest)} is not a place for an agent's rules or skills")
    content = _bundled(entry["bundle"], package)
    section = read_section(content, bundle)
    if fault := _fault(entry, content, section, bundle):
        raise InvalidBundle(f"{quote(entry['bundle'])} {fault}")
    return Shipped(dest, owner, content, section)


def _bundled(name: str, package: str) -> bytes:
    place = os.path.realpath(os.path.join(package, name))
    if is_outside(name) or not disk.is_inside(place, package):
        raise InvalidBundle(f"the `bundle` {quote(name)} leaves the package")
    try:
        content = disk.read(place)
        if content is None:
            raise InvalidBundle(f"{quote(name)} is not in the package")
        decode(content)
    except Refused as error:
        raise InvalidBundle(f"{quote(name)} {error.reason}") from None
    return content


def _fault(entry: dict[str, str], content: bytes, section: Section, bundle: Bundle) -> str | None:
    from hashlib import sha256

    if len(section.marker_lines) != 1:
        return f"must hold the line {quote(bundle.marker)} exactly once"
    if entry["sha256"].lower() not in (
        sha256(one).hexdigest() for one in (section.text, with_lf(content[: section.end]))
    ):
        return "does not match its `sha256`"
    # A copy that disagrees with its manifest would be stale or forked the moment it is written.
    if section.precedence is None or section.precedence != precedence(entry["version"]):
        return f"has no line {quote(bundle.version_key + ': ' + entry['version'])} with a valid version"
    return None
