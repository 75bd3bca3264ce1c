"""The order of the manifest's lines, and lines that repeat."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.tiers import layouts
from driftgate.analysis.tiers.files import first_memory
from driftgate.analysis.tiers.manifest import is_commented_out, manifests, target_of
from driftgate.base.errors import NotApplicable
from driftgate.base.wording import quote
from driftgate.model.finding import FAIL, WARN, Finding, Span
from driftgate.project import Project
from driftgate.rules.rule import rule


@rule(FAIL)
def manifest_order(project: Project) -> Iterator[Finding]:
    """The memory file that teaches the tokens is not the first `memory/` entry of the manifest.

    Codex reads the files in the manifest's order, and the later ones use what this one explains. The file is
    `feedback_ai_config_structure.md` unless `tiers.first-memory` names another. The fix moves its line.

    Example: `memory/editor.md` is listed above `memory/feedback_ai_config_structure.md`.

    Remedy: run `manifest-sync`.
    """
    name = first_memory(project)
    if not any(project.snapshot.is_file(target_of(layout, name)) for layout in layouts(project)):
        raise NotApplicable
    for layout, manifest in manifests(project):
        first, target = manifest.first_memory_entry(), target_of(layout, name)
        if first is None or first.name == name or not project.snapshot.is_file(target):
            continue
        line = next((entry.line for entry in manifest.entries if entry.name == name), None)
        if line is None and project.change.old_name(target) == target_of(layout, first.name):
            continue  # that entry is about to be rewritten to the new name
        moving = manifest.fix("Put it first.", manifest.lead_memory_with(name))
        is_safe = line is not None or not is_commented_out(project, manifest, name)
        yield Finding(
            project.snapshot.real(layout.manifest),
            f"Codex reads {quote(first.name)} without {quote(name)} before it, which teaches the tokens",
            "Run `manifest-sync` to put it first." if is_safe else f"List it above line {first.line}.",
            line or first.line,
            related=(Span(target),),
            subject="first-memory",
            fix=moving if is_safe else None,
        )


@rule(WARN)
def manifest_duplicate(project: Project) -> Iterator[Finding]:
    """`ai/AGENTS.manifest` lists a file twice.

    Codex reads the text twice, and both count towards its size cap. The fix drops the later line.

    Example: `rules/git.md` and, further down, `./rules/git.md`.

    Remedy: run `manifest-sync`.
    """
    for layout, manifest in manifests(project):
        first_lines: dict[str, int] = {}
        for name, line in manifest.entries:
            first = first_lines.setdefault(name, line)
            if first != line and not project.snapshot.is_missing(target_of(layout, name)):
                yield Finding(
                    project.snapshot.real(layout.manifest),
                    f"Codex reads {quote(name)} twice: line {first} lists it already",
                    "Run `manifest-sync` to drop this line.",
                    line,
                    subject=name,
                    fix=manifest.fix("Dropped the line.", manifest.drop(name, keep=1)),
                )
