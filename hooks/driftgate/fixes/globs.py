"""The scope of a rule file."""

from __future__ import annotations

import re
from collections.abc import Iterator

from driftgate.analysis.references.orphans import Orphan, would_never_apply
from driftgate.base.errors import Unwritable
from driftgate.base.paths import ancestors, join
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.fixes import edits, pages
from driftgate.fixes.renames import fixed_start, successor
from driftgate.formats import frontmatter
from driftgate.formats.globs import Globs, PathIndex
from driftgate.formats.text import shared_end, shared_start
from driftgate.model.finding import Finding
from driftgate.model.items import Source
from driftgate.model.problem import Problem
from driftgate.project import Project, per_project
from driftgate.repo.changeset import Changeset, Plan
from driftgate.tools.reading.rules import form_of, rule_scope

_PLAIN = lazy_regex(r"[\w ./@+-]+")


def rule_scope_orphan(project: Project, finding: Finding, source: Source, orphan: Orphan) -> Changeset | None:
    for old, new, is_witnessed in _exchanges(project, source, orphan):
        glob = _exchanged(orphan.glob, old, new)
        matched = set(_paths(project).matching(Globs([glob], form_of(source).globs), source.folder))
        if matched and glob != orphan.glob and _PLAIN.fullmatch(new):
            is_safe = is_witnessed and _selects_the_same(project, source, orphan, matched, old, new)
            return _written(project, source, orphan.glob, glob, (old, new), is_safe)
    return _written(project, source, orphan.glob, orphan.repaired, None, is_safe=False) if orphan.repaired else None


@per_project
def _paths(project: Project) -> PathIndex:
    return PathIndex(project.snapshot.paths)


def _exchanges(project: Project, source: Source, orphan: Orphan) -> Iterator[tuple[str, str, bool]]:
    """Parts of the glob, each with what may now stand for it, and whether git is sure of that."""
    top = join(source.folder, "")
    old = fixed_start(orphan.glob)
    if old and (moved := successor(project, top + old)) and moved.path.startswith(top):
        yield old, moved.path.removeprefix(top), moved.is_sure
    if orphan.lost and (name := project.change.removed.get(orphan.lost)):
        ours, theirs = (path.removeprefix(top).split("/") for path in (orphan.lost, name))
        end = shared_end(ours, theirs)
        for first in range(shared_start(ours, theirs) + 1):
            old, new = ("/".join(parts[first : len(parts) - end]) for parts in (ours, theirs))
            if old and new:
                yield old, new, True


def _exchanged(glob: str, old: str, new: str) -> str:
    return re.sub(rf"(?<![^/{{,!]){re.escape(old)}(?![^/}},])", lambda _: new, glob)


def _selects_the_same(project: Project, source: Source, orphan: Orphan, matched: set[str], old: str, new: str) -> bool:
    """A folder that was merged into another would bring that one's files under the rule."""
    if not (orphan.lost and project.parents):
        return new not in ancestors(old)
    before = Globs([orphan.glob], form_of(source).globs)
    kept = {path for path in matched if project.parents[0].snapshot.mode(project.change.old_name(path))}
    old_names = PathIndex(map(project.change.old_name, kept))
    return len(list(old_names.matching(before, source.folder))) == len(kept)


def _written(
    project: Project, source: Source, old: str, new: str, exchange: tuple[str, str] | None, is_safe: bool
) -> Changeset | None:
    scope, form = rule_scope(project, source), form_of(source)
    globs = {old: new}
    if scope and exchange:  # what a negation takes back has moved too
        globs |= {glob: _exchanged(glob, *exchange) for glob in scope.globs if glob.startswith("!")}
    pattern = "|".join(map(re.escape, sorted(globs, key=len, reverse=True)))

    def change(value: str) -> str:
        return re.sub(rf"""(?<![^\s"'\[,])(?:{pattern})(?![^\s"'\],])""", lambda one: globs[one[0]], value)

    text = pages.with_value_changed(edits.text(project, source.path), form.key, change)
    if frontmatter.parse(text, form.dialect).problem:
        text = pages.with_quotes(text)
    if frontmatter.parse(text, form.dialect).problem:
        return None
    return Changeset(f"Wrote {quote(new)}.", edits.values_changed(project, source.path, text), is_safe)


def rule_scope_ignored(project: Project, finding: Finding, source: Source, problem: Problem) -> Changeset | None:
    text, form = edits.text(project, source.path), form_of(source)
    if problem.corrections:
        [(old, _)] = problem.corrections
        is_free = form.key not in frontmatter.parse(text, form.dialect).fields
        new, title = pages.with_key(text, old, form.key) if is_free else text, f"Renamed `{old}` to `{form.key}`."
    else:
        new, title = pages.readable(text, form.dialect), pages.MADE_READABLE
    fix = Changeset(title, edits.rewritten(project, source.path, new), is_safe=False)
    if form.is_on_without_scope and would_never_apply(project.seeing(Plan(project.snapshot, [fix]).snapshot), source):
        raise Unwritable("none of its globs matches a file, so the rule would never load; correct them first")
    return fix
