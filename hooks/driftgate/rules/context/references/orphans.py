"""Finds the globs of a rule file that match nothing."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.instructions.rule_scopes import RuleScope, rule_scope
from driftgate.analysis.instructions.sources import Source
from driftgate.analysis.instructions.tools import TITLES
from driftgate.base.paths import ancestors, join
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import globs
from driftgate.formats.glob_syntax import MAX_EXPANDED_LENGTH, MAX_EXPANSIONS, expand_braces
from driftgate.formats.globs import Globs, PathIndex
from driftgate.model.finding import Finding, Place
from driftgate.project import Project, per_project
from driftgate.project.documents import text

_DIALECTS = {
    "claude": globs.CLAUDE,
    "cline": globs.CLINE,
    "copilot": globs.COPILOT,
    "cursor": globs.CURSOR,
    "windsurf": globs.WINDSURF,
}
_WILDCARD = lazy_regex(r"[*?]+")


def orphans_in(project: Project, source: Source) -> Iterator[Finding]:
    is_in_scope = project.scope.has(source.name)
    for glob, matcher in _matchers(source, rule_scope(project, source)):
        lost = next(_removed_paths(project).matching(matcher, source.folder), None)
        if (is_in_scope or lost) and _is_orphan(project, source, glob, matcher):
            yield _finding(project, source, glob, lost)


def _matchers(source: Source, scope: RuleScope | None) -> Iterator[tuple[str, Globs]]:
    """Each glob that selects files, less what the negations after it take back."""
    written = scope.globs if scope else ()
    negations = [(index, glob) for index, glob in enumerate(written) if glob.startswith("!")]
    for index, glob in enumerate(written):
        if not glob.startswith("!"):
            later = [negation for position, negation in negations if position > index]
            yield glob, Globs([glob, *later], _DIALECTS[source.tool])
    if written and len(negations) == len(written) and source.tool == "claude":
        yield written[0], Globs(written, globs.CLAUDE)


@per_project
def _paths(project: Project) -> PathIndex:
    return PathIndex(project.snapshot.paths)


@per_project
def _removed_paths(project: Project) -> PathIndex:
    return PathIndex(project.change.removed)


def _is_orphan(project: Project, source: Source, glob: str, matcher: Globs) -> bool:
    # Only for Claude Code is it known that the globs of a nested rule start in its folder.
    folders = {source.folder} if source.tool == "claude" else {source.folder, ""}
    if any(next(_paths(project).matching(matcher, folder), None) for folder in folders):
        return False
    alternatives = expand_braces(glob)
    if len(glob) > MAX_EXPANDED_LENGTH or len(alternatives) == MAX_EXPANSIONS:
        return False
    return not any(_may_match_unlisted(project, source.folder, one, matcher) for one in alternatives)


def _may_match_unlisted(project: Project, folder: str, glob: str, matcher: Globs) -> bool:
    """Whether the glob reaches what the index does not list: ignored, in a submodule, outside, or behind a link."""
    snapshot = project.snapshot
    shallow = glob.replace("**/", "").removeprefix("./").lstrip("/")
    sample, shortest = (join(folder, _WILDCARD.sub(filler, shallow)) for filler in ("x", ""))
    if any(not snapshot.exists(one) and not snapshot.is_missing(one) for one in (sample, shortest) if one[:1] != "/"):
        return True
    linked = next((above for above in ancestors(sample + "/") if snapshot.is_link(above)), None)
    return bool(linked and next(PathIndex(snapshot.walk(linked)).matching(matcher, folder), None))


def _finding(project: Project, source: Source, glob: str, lost: str | None) -> Finding:
    title = TITLES[source.tool]
    message = f"{quote(glob)} matches no file, so {title} never applies this rule through it"
    remedy = "Correct the glob, or remove it."
    if lost and (moved := project.change.removed[lost]):
        remedy = f"Follow the move of `{lost}` to `{moved}`."
    elif lost:
        remedy = f"Remove the glob: this change deletes its last file, `{lost}`."
    elif better := _repaired(project, source, glob):
        remedy = f"Write {quote(better)}, which {title} does match."
    related = (lost, source.name if source.name != source.path else None)
    old = source._replace(name=project.change.old_name(source.name), path=project.change.old_name(source.path))
    return Finding(
        source.path,
        message,
        remedy,
        _lines(project, source)[glob],
        related=tuple(Place(path) for path in related if path),
        subject=glob,
        was_sound=lambda earlier: _is_sound(earlier, old),
    )


def _repaired(project: Project, source: Source, glob: str) -> str | None:
    """What the author meant, where the glob is written in another tool's dialect or from another folder."""
    plain = glob.removeprefix("./").strip("[]\"'")
    for candidate in (plain, f"**/{plain}", f"{plain.rstrip('/')}/**"):
        if next(_paths(project).matching(Globs([candidate], _DIALECTS[source.tool]), source.folder), None):
            return candidate if candidate != glob else None
    return None


@per_project
def _lines(project: Project, source: Source) -> dict[str, int]:
    """The line of each glob, found in their order from the key onwards."""
    scope, content = rule_scope(project, source), text(project, source.name)
    if scope is None or content is None:
        return {}
    number = scope.frontmatter.lines.get(scope.key, 1)
    rest = content.split("\n", number - 1)[-1]
    lines: dict[str, int] = {}
    position = 0
    for glob in scope.globs:
        if (found := rest.find(glob, position)) >= 0:
            number, position = number + rest.count("\n", position, found), found + len(glob)
        lines.setdefault(glob, number)
    return lines


@per_project
def _is_sound(project: Project, source: Source) -> bool:
    scope = rule_scope(project, source)
    if scope is None or scope.frontmatter.problem:
        return False
    return not any(_is_orphan(project, source, glob, matcher) for glob, matcher in _matchers(source, scope))
