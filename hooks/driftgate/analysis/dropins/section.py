"""The canonical section of a drop-in: everything through the marker line. What follows is the user's."""

from __future__ import annotations

import re
from codecs import BOM_UTF8

from driftgate.analysis.dropins.semver import Precedence, precedence
from driftgate.base.record import NamedTuple
from driftgate.project.settings import Bundle
from driftgate.repo.changeset import Splice


class Section(NamedTuple):
    text: bytes
    """Without a BOM, with LF line ends and a final newline, so that equal sections are equal bytes."""
    end: int
    """The offset at which the user's part starts."""
    marker_lines: tuple[int, ...]
    version: str
    """Empty where there is no version line."""
    version_line: int | None

    @property
    def precedence(self) -> Precedence | None:
        return precedence(self.version)


def with_lf(content: bytes) -> bytes:
    return content.replace(b"\r\n", b"\n")


def read_section(content: bytes, bundle: Bundle) -> Section:
    """The section through the first marker; without one, the whole file."""
    marker, lines = bundle.marker.strip().encode(), content.split(b"\n")
    markers = tuple(number for number, line in enumerate(lines, 1) if line.strip() == marker)
    end = sum(len(line) + 1 for line in lines[: markers[0]]) if markers else len(content)
    text = with_lf(content[:end].removeprefix(BOM_UTF8).removesuffix(b"\n") + b"\n")
    key = re.escape(bundle.version_key.encode())
    found = re.search(rb"(?<![\w-])%b[\"']?[ \t]*[:=][ \t]*[\"']?([\w.+-]+?)(?=-->|[^\w.+-])" % key, text)
    if found is None:
        return Section(text, end, markers, "", None)
    return Section(text, end, markers, found[1].decode(), text.count(b"\n", 0, found.start()) + 1)


def section_splice(path: str, content: bytes, bundle: Bundle, text: bytes) -> Splice:
    """Put `text` in the place of the section, in that section's line ends. The BOM and the user's part stay."""
    end = read_section(content, bundle).end
    old = content[:end]
    newline = b"\r\n" if 2 * old.count(b"\r\n") > old.count(b"\n") else b"\n"
    return Splice(path, content, len(BOM_UTF8) * old.startswith(BOM_UTF8), end, text.replace(b"\n", newline))
