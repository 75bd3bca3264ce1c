"""Drop-ins that have fallen behind their bundle, or left it."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.dropins.copies import Dropin, twins
from driftgate.analysis.dropins.section import section_splice
from driftgate.analysis.dropins.selection import dropins_in_scope, finding_in
from driftgate.analysis.dropins.verdict import Verdict, is_committed, verdict
from driftgate.base.wording import listed, shell_word
from driftgate.model.finding import WARN, Finding
from driftgate.project import Project
from driftgate.repo.changeset import Changeset
from driftgate.rules.rule import rule


@rule(WARN)
def dropin_stale(project: Project) -> Iterator[Finding]:
    """A drop-in is older than the one in the installed bundle.

    The agent follows the instructions for an older release. The fix replaces the text through the marker line and
    keeps every byte below it; identical copies in other tools' skills folders follow. Old bytes that no commit
    holds are first saved under the git directory. There is no fix where history is too shallow to rule out an edit.

    Example: the copy says `kerf-skill-version: 2.9.0`, and the bundle has 2.10.0.

    Remedy: run `dropin-fix`, and add the result.
    """
    for dropin, found in _judged(project, "stale"):
        latest = dropin.shipped.section.version
        message = f"this drop-in is version {found.section.version}, and {dropin.source.title} ships {latest}"
        if doubt := dropin.copy.obstacle or found.reason:
            yield finding_in(dropin, message, f"Replace the text above the marker yourself: {doubt}.", found.line)
        else:
            remedy = "Run `dropin-fix`: it replaces the text above the marker and keeps yours below it."
            yield finding_in(dropin, message, remedy, found.line, _update(project, dropin, found))


@rule(WARN)
def dropin_forked(project: Project) -> Iterator[Finding]:
    """A drop-in has left its bundle, so it gets no more updates.

    It has no marker line, several, no version line, or was edited above the marker. Edited means the bundle's version
    with other text, or an older version whose text changed after the commit that brought that version in. A forked
    file is never rewritten. Line ends, a BOM and anything below the marker do not count as edits.

    Example: a house rule was added in the middle of `.claude/skills/kerf-app/SKILL.md`.

    Remedy: move your own text below the marker and restore the rest, or keep the fork with `driftgate allow`.
    """
    for dropin, found in _judged(project, "forked"):
        message = f"this file gets no updates from {dropin.source.title}: {found.reason}"
        remedy = (
            "Start again from the bundled file, with your own text below its marker. If this is intended: "
            f"`driftgate allow dropin-forked --path {shell_word('/' + dropin.copy.path)} --reason WHY`."
        )
        yield finding_in(dropin, message, remedy, found.line)


def _judged(project: Project, state: str) -> Iterator[tuple[Dropin, Verdict]]:
    for dropin in dropins_in_scope(project):
        found = verdict(project, dropin)
        if found and found.state == state:
            yield dropin, found


def _update(project: Project, dropin: Dropin, found: Verdict) -> Changeset:
    latest = dropin.shipped.section
    copies = {
        copy.path: content for copy, content in ((dropin.copy, found.content), *twins(project, dropin, found.content))
    }
    edits = tuple(section_splice(path, content, dropin.source.bundle, latest.text) for path, content in copies.items())
    also = f", with {listed(edit.path for edit in edits[1:])}" if edits[1:] else ""
    is_held = is_committed(project, dropin.copy.path, found.content)
    old = f"; `git diff HEAD -- {shell_word(dropin.copy.path)}` shows the old text" if is_held else ""
    return Changeset(f"Updated it to {latest.version}{also}{old}.", edits, is_safe=True)
