"""`codex/config.toml.template`, which is TOML only once the bootstrap script has filled it in."""

from __future__ import annotations

import re
from typing import Any

from driftgate.analysis.tiers import Layout
from driftgate.analysis.tiers.syntax import parse_settings
from driftgate.base.errors import Skipped
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats.document import Document
from driftgate.project import Project, per_project
from driftgate.tools import codex
from driftgate.tools.codex.instructions import DEFAULT_CAP

CAP_KEY = codex.TOOL.instructions.cap_key
UNKNOWN = "(placeholder)"

_PLACEHOLDER = r"\{\{[^{}\n]*\}\}|\{%[^%\n]*%\}|<%[^%\n]*%>|\$\{[^{}\n]*\}|\$\w+|@\w+@|%\w+%|<\w+>|\b__[A-Z]\w*__\b"
_BARE_WORD = rf"(?:{_PLACEHOLDER})(?:{_PLACEHOLDER}|/[\w./-]*|[\w-]+)*"
_WHOLE_LINE = lazy_regex(rf"(?m)^[ \t]*(?:{_PLACEHOLDER})[ \t]*(?=\r?$)")
_STRING_OR_PLACEHOLDER = lazy_regex(
    rf'''"""[\s\S]*?(?:"""|\Z)|\'\'\'[\s\S]*?(?:\'\'\'|\Z)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\n]*'?|#.*|({_BARE_WORD})'''
)
_QUOTED = lazy_regex(r'"[^"\n]*"')
_MAYBE_PLACEHOLDER = lazy_regex(r"\{\{|[$%@<]|[A-Z_]{3}")


class Template(NamedTuple):
    document: Document
    is_whole: bool
    """False where a placeholder stands for whole lines, so that nothing is provably absent."""


@per_project
def template_of(project: Project, layout: Layout) -> Template | None:
    """None where there is no template. Raises Skipped where it cannot be understood."""
    if not project.snapshot.is_file(layout.template):
        return None
    if (text := project.text(layout.template)) is not None:
        with project.reading(layout.template):
            filled, whole_lines = _WHOLE_LINE.subn("", text)
            document = parse_settings(layout.template, _STRING_OR_PLACEHOLDER.sub(_stand_in, filled))
            return Template(document, not whole_lines)
    raise Skipped(f"{layout.template} is not readable")


def may_be_filled_in(text: str, line: int | None) -> bool:
    """Whether a bootstrap script could turn a file with a fault at this line into one that parses."""
    faulty = "".join(text.split("\n")[line - 1 : line]) if line else text
    return bool(_WHOLE_LINE.search(text) or _MAYBE_PLACEHOLDER.search(_QUOTED.sub("", faulty)))


def _stand_in(found: re.Match[str]) -> str:
    # The offset keeps placeholders that are keys apart.
    return f'"{UNKNOWN}{found.start()}"' if found[1] else found[0]


def is_placeholder(value: Any) -> bool:
    return isinstance(value, str) and value.startswith(UNKNOWN)


def byte_cap(config: dict[str, Any]) -> int | None:
    """How much of AGENTS.md Codex reads under this configuration; None if it is set to no number."""
    cap = config.get(CAP_KEY, DEFAULT_CAP)
    return cap if type(cap) is int else None


def template_cap(project: Project, layout: Layout) -> int:
    template = template_of(project, layout)
    if template is None:
        return DEFAULT_CAP
    cap = byte_cap(template.document.value)
    if cap is None:
        raise Skipped(f"{layout.template} gives `{CAP_KEY}` no number")
    return cap
