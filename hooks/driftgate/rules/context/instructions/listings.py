"""Instruction files that a tool's settings list."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from driftgate.analysis.instructions.sources import listings
from driftgate.base.errors import NotApplicable
from driftgate.base.paths import join, parent
from driftgate.base.wording import quote, shell_word
from driftgate.model.finding import WARN, Finding, Span
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools.reading.instructions import Listed


@rule(WARN, regresses=True)
def listed_file_missing(project: Project) -> Iterator[Finding]:
    """A path or a glob under `instructions` in OpenCode's settings names no file.

    OpenCode starts without those instructions, and says nothing. An address, a path outside the repository and one
    that git ignores are left alone.

    Example: `opencode.json` lists `docs/style.md`, and a commit deletes that file.

    Remedy: correct the entry, or remove it.
    """
    if not listings(project):
        raise NotApplicable
    for tool, listed in listings(project):
        if listed.is_missing:
            yield Finding(
                listed.settings,
                f"{tool.title} gets no instructions from {quote(listed.written)}: it names no file",
                _remedy(project, listed),
                listed.line,
                related=(Span(listed.lost),) if listed.lost else (),
                subject=listed.written,
                was_sound=partial(_named_a_file, listed) if _may_have_broken(project, listed) else None,
                edits_file=not project.snapshot.is_unadded(listed.written),
                evidence=(tool, listed),
            )


def _remedy(project: Project, listed: Listed) -> str:
    if listed.lost and (moved := project.change.removed[listed.lost]):
        return f"Update the entry: {quote(listed.lost)} is now at {quote(moved)}."
    if listed.lost:
        return f"Remove the entry, or keep {quote(listed.lost)}."
    if project.snapshot.is_file(beside := join(parent(listed.settings), listed.written)):
        return f"Replace {quote(listed.written)} with {quote(beside)}: a path starts at the project's root."
    if project.snapshot.is_folder(listed.written):
        return f"Replace {quote(listed.written)} with {quote(listed.written.rstrip('/') + '/*.md')}."
    if project.snapshot.is_unadded(listed.written):
        return f"Run `git add {shell_word(listed.written)}`."
    return "Correct the entry, or remove it; a path starts at the project's root."


def _may_have_broken(project: Project, listed: Listed) -> bool:
    return bool(project.change.displaced) or listed.settings in project.change.paths


def _named_a_file(listed: Listed, earlier: Project) -> bool:
    return any(old.written == listed.written and old.files for _, old in listings(earlier))
