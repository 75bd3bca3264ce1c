"""The globs by which rule files choose when they apply. The parsers are imported only for a file that needs them."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.instructions.sources import Source, rule_files
from driftgate.base.errors import NotApplicable
from driftgate.model.finding import WARN, Finding
from driftgate.project import Project
from driftgate.rules.rule import rule


@rule(WARN, regresses=True)
def rule_scope_orphan(project: Project) -> Iterator[Finding]:
    """A glob in `paths`, `globs` or `applyTo` matches no file, in that tool's own glob dialect.

    The tool never applies the rule through that glob, and says nothing. A glob that reaches into ignored files or
    a submodule is left alone.

    Example: a Claude rule has `paths: src/api/**`, and a commit moves that folder. `./src/**` never matches there.

    Remedy: correct the glob, or remove it.
    """
    for source in _rule_files(project, bool(project.change.removed)):
        from driftgate.rules.context.references.orphans import orphans_in

        yield from orphans_in(project, source)


@rule(WARN)
def rule_scope_ignored(project: Project) -> Iterator[Finding]:
    """The scope of a rule file has no effect.

    The rule then loads in every conversation, or never by itself, and the tool says nothing. The causes are
    another tool's key, frontmatter that the tool cannot parse, `paths` of the wrong type, and a Copilot
    instructions file with neither `applyTo` nor a description.

    Example: a file in `.claude/rules/` has `globs: db/*.sql`, which only Cursor reads.

    Remedy: use the key and the form that the tool reads.
    """
    for source in _rule_files(project, False):
        from driftgate.rules.context.references.scope_keys import ignored_scope_in

        yield from ignored_scope_in(project, source)


def _rule_files(project: Project, is_wide: bool) -> list[Source]:
    """Those in scope or, if `is_wide`, all."""
    if not rule_files(project):
        raise NotApplicable
    return [source for source in rule_files(project) if is_wide or project.scope.has(source.name)]
