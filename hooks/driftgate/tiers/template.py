"""`codex/config.toml.template`, which is TOML only once the bootstrap script has filled it in."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from driftgate.errors import ParseError
from driftgate.formats import toml
from driftgate.formats.document import Document
from driftgate.formats.pattern import lazy_regex
from driftgate.project import Project, per_project
from driftgate.rule import Skipped
from driftgate.tiers import Layout

DEFAULT_CAP = 32768
CAP_KEY = "project_doc_max_bytes"
UNKNOWN = "(placeholder)"

_PLACEHOLDER = r"\{\{[^{}\n]*\}\}|\{%[^%\n]*%\}|<%[^%\n]*%>|\$\{[^{}\n]*\}|\$\w+|@\w+@|%\w+%|<\w+>|\b__[A-Z]\w*__\b"
_BARE_WORD = rf"(?:{_PLACEHOLDER})(?:{_PLACEHOLDER}|/[\w./-]*|[\w-]+)*"
_WHOLE_LINE = lazy_regex(rf"(?m)^[ \t]*(?:{_PLACEHOLDER})[ \t]*(?=\r?$)")
_STRING_OR_PLACEHOLDER = lazy_regex(
    rf'''"""[\s\S]*?(?:"""|\Z)|\'\'\'[\s\S]*?(?:\'\'\'|\Z)|"[^"\\\n]*(?:\\.[^"\\\n]*)*"?|'[^'\n]*'?|#.*|({_BARE_WORD})'''
)


class Template(NamedTuple):
    document: Document
    is_whole: bool
    """False where a placeholder stands for whole lines, so that nothing is provably absent."""


@per_project
def template_of(project: Project, layout: Layout) -> Template | None:
    """None where there is no template. Raises Skipped where it cannot be understood."""
    if not project.snapshot.is_file(layout.template):
        return None
    text, fault = project.text(layout.template), "is not readable"
    if text is not None:
        with project.reading(layout.template):
            filled, whole_lines = _WHOLE_LINE.subn("", text)
            try:
                return Template(toml.parse(_STRING_OR_PLACEHOLDER.sub(_stand_in, filled)), not whole_lines)
            except ParseError as error:
                fault = f"is not TOML at line {error.line}: {error.reason}"
    raise Skipped(f"{layout.template} {fault}")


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
