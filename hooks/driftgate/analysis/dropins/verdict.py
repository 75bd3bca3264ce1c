"""Whether a copy is current, stale or forked. An older copy is stale only if history shows no edit to it."""

from __future__ import annotations

from typing import Literal

from driftgate.analysis.dropins.copies import Dropin, content_of
from driftgate.analysis.dropins.section import Section, read_section, with_lf
from driftgate.base.errors import Refused
from driftgate.base.record import NamedTuple
from driftgate.base.wording import listed, quote
from driftgate.project import Project, per_project
from driftgate.project.settings import Bundle
from driftgate.repo.git import GitError
from driftgate.repo.revisions import revisions


class Verdict(NamedTuple):
    state: Literal["stale", "forked"]
    content: bytes
    section: Section
    reason: str = ""
    """How it is forked; or, for a stale copy, why an edit cannot be ruled out."""
    line: int | None = None


@per_project
def verdict(project: Project, dropin: Dropin) -> Verdict | None:
    """None for a copy that is current, newer than the bundle, absent or unreadable."""
    content = content_of(project, dropin.copy)
    if content is None:
        return None
    bundle, latest = dropin.source.bundle, dropin.shipped.section
    section = read_section(content, bundle)
    forked = Verdict("forked", content, section)
    if not section.marker_lines:
        return forked._replace(reason="it has no marker line")
    if len(section.marker_lines) > 1:
        lines = listed(map(str, section.marker_lines[:5]))
        return forked._replace(reason=f"it has several marker lines ({lines})", line=section.marker_lines[1])
    if section.precedence is None:
        return forked._replace(reason=f"it has no version line ({quote(f'{bundle.version_key}: {latest.version}')})")
    if section.precedence == latest.precedence and section.text != latest.text:
        return _edited(forked, latest, f"and differs from the bundled {latest.version}")
    if latest.precedence is None or section.precedence >= latest.precedence:
        return None
    return _by_history(project, dropin, Verdict("stale", content, section, line=section.version_line))


def is_committed(project: Project, path: str, content: bytes) -> bool:
    """Whether HEAD holds these bytes. The index does not count: the next `git add` replaces what it holds."""
    try:
        return with_lf(project.repository.blob(f"HEAD:{path}") or b"") == with_lf(content)
    except Refused:
        return False


def _edited(found: Verdict, original: Section, evidence: str) -> Verdict:
    pairs = zip(found.section.text.split(b"\n"), original.text.split(b"\n"), strict=False)
    line = next((number for number, (ours, theirs) in enumerate(pairs, 1) if ours != theirs), None)
    return found._replace(state="forked", reason=f"it was edited above the marker {evidence}", line=line)


def _by_history(project: Project, dropin: Dropin, stale: Verdict) -> Verdict:
    repository, path, bundle = project.repository, dropin.copy.path, dropin.source.bundle
    if repository.git is None:
        return stale._replace(reason="without git an edit cannot be ruled out, nor the old text kept")
    try:
        history = revisions(repository.git, path, project.change.parents[1:]) if repository.head else []
        steps = [(one.blob, f"since commit {one.commit[:10]}", one.has_parent) for one in history]
        if staged := project.snapshot.object_id(path):
            steps.append((staged, "since it was staged", True))
        for blob, since, has_parent in steps:
            first = _section_in(project, blob, bundle)
            if first.precedence != stale.section.precedence:
                continue
            if first.text != stale.section.text:
                return _edited(stale, first, since)
            if repository.is_shallow and not has_parent:
                return stale._replace(reason="history is too shallow to rule out an edit (`git fetch --unshallow`)")
            break
    except (GitError, Refused):
        return stale._replace(reason="git cannot show its whole history, so an edit cannot be ruled out")
    return stale


def _section_in(project: Project, blob: str, bundle: Bundle) -> Section:
    content = project.repository.blob(blob)
    if content is None:
        raise GitError(f"{blob} is not in this clone")
    return read_section(content, bundle)
