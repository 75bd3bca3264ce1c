"""One tool's home, written out in a file that every tool gets."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.tiers import TOOL_TITLES, Layout, layouts
from driftgate.analysis.tiers.features import HOME
from driftgate.analysis.tiers.files import TierFile, is_exempt, shared_texts
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.model.finding import FAIL, Finding
from driftgate.project import Project
from driftgate.rules.rule import rule

_USED_HOME = lazy_regex(HOME + r"\.(claude|codex|gemini)/")
# Codex keeps its skills in ~/.agents, so that folder stands for it too.
_NAMED_HOME = lazy_regex(HOME + r"\.(?:config/)?(claude|codex|gemini|agents(?=/skills))(?![\w-]|\.\w)")


@rule(FAIL)
def token_literal_home(project: Project) -> Iterator[Finding]:
    """A file in the shared tier has `~/.claude/` or `~/.codex/` where `{{TOOL_HOME}}` belongs.

    The other tool gets the same text, and is sent to the wrong home. `$HOME` counts like `~`. A passage that names two
    tools' homes describes the deployment and is left alone, as are comments in code, `ai/README.md`, the `config-audit`
    skill, the first memory file and the files in `tiers.exempt`. In a private folder it is a WARN.

    Example: "Read the log in `~/.claude/logs`" in `ai/rules/debugging.md`.

    Remedy: replace it with `{{TOOL_HOME}}/logs`, or move the file to that tool's tier.
    """
    for layout in layouts(project):
        for file, text in shared_texts(project, layout):
            if any(f"/.{tool}/" in text for tool in layout.tools) and not is_exempt(project, file):
                yield from _literal_homes(layout, file, text)


def _literal_homes(layout: Layout, file: TierFile, text: str) -> Iterator[Finding]:
    from driftgate.analysis.tiers.passages import Passages

    passages = Passages(text, is_prose=file.is_prose)
    for start, end in passages:
        named = {name.replace("agents", "codex") for name in _NAMED_HOME.findall(passages.text, start, end)}
        for home in _USED_HOME.finditer(passages.text, start, end) if len(named) < 2 else ():
            if home[1] in layout.tools:
                instead = "Replace it with `{{TOOL_HOME}}/`" if file.is_prose else "Pass in `{{TOOL_HOME}}`"
                yield Finding(
                    file.path,
                    f"{quote(home[0])} sends every tool to the home of {TOOL_TITLES[home[1]]}",
                    f"{instead}, or move this to {layout.path(home[1])}/.",
                    *passages.position(home.start()),
                    file.related,
                    level=file.level,
                    subject=home[1],
                )
