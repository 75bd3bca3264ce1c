"""Package scripts, Make targets and just recipes that are named in code."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.references.documents import documents, text_of
from driftgate.analysis.references.runners import may_define_commands, may_run_commands
from driftgate.model.finding import WARN, Finding
from driftgate.project import Project
from driftgate.rules.rule import rule


@rule(WARN, regresses=True)
def command_stale(project: Project) -> Iterator[Finding]:
    """A package script, Make target or just recipe that is named in code is defined nowhere in reach.

    The agent runs the command and it fails. In reach are the folders above and below the document, and its
    workspaces. The rule is silent where it cannot know: without a file that defines such commands, with computed
    Make targets, or where the name could be an installed program.

    Example: AGENTS.md says "Run `npm run lint`", and a commit renames that script to `check`.

    Remedy: write the new name, or define the command again.
    """
    is_definer_in_scope = any(map(may_define_commands, project.scope.paths))
    for document in documents(project, is_definer_in_scope):
        if may_run_commands(project, text_of(project, document)):
            from driftgate.rules.context.references.undefined_commands import stale_in

            yield from stale_in(project, document)
