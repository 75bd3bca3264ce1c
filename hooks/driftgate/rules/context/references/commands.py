"""Package scripts, Make targets and just recipes that are named in code."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from driftgate.analysis.references.documents import Document, documents, markdown_of, text_of
from driftgate.analysis.references.removals import is_kept_up
from driftgate.analysis.references.runners import SCRIPT, has_definer, may_run_commands
from driftgate.analysis.standing import settling
from driftgate.base.paths import join, stem
from driftgate.base.wording import quote
from driftgate.model.finding import WARN, Finding, Span
from driftgate.project import Project
from driftgate.rules.rule import rule

if TYPE_CHECKING:
    from driftgate.analysis.references.invocations import Invocation
    from driftgate.analysis.references.undefined_commands import Undefined


@rule(WARN, regresses=True, is_prose=True)
def command_stale(project: Project) -> Iterator[Finding]:
    """A package script, Make target or just recipe that is named in code is defined nowhere in reach.

    The agent runs the command and it fails. In reach are the folders above and below the document, and its
    workspaces. The rule is silent where it cannot know: without a file that defines such commands, with computed
    Make targets, or where the name could be an installed program. Once settled it is an INFO in a folder
    without a `package.json`, if a skill, subagent or command names the script, or if it is a usual one such as `test`.

    Example: AGENTS.md says "Run `npm run lint`", and a commit renames that script to `check`.

    Remedy: replace the old name with the new, or define the command again.
    """
    is_definer_in_scope = has_definer(project.scope.paths)
    for document in documents(project, is_definer_in_scope):
        is_for_people = stem(document.path).isupper() and not is_kept_up(project, document)
        if not is_for_people and may_run_commands(project, text_of(project, document)):
            from driftgate.analysis.references.undefined_commands import undefined_in

            yield from (_finding(project, document, found) for found in undefined_in(project, document))


def _finding(project: Project, document: Document, found: Undefined) -> Finding:
    one, home = found.invocation, found.files[0]
    state, remedy = "is not defined", f"Define it in `{home}`, or drop the mention."
    if found.new_name:
        state = f"is now called {quote(found.new_name)}"
        remedy = f"Replace {quote(one.name)} with {quote(found.new_name)}."
    elif found.guess:
        remedy = f"Replace {quote(one.name)} with {quote(found.guess)} if it is a typo, or define it in `{home}`."
    finding = Finding(
        document.path,
        f"the {one.kind} {quote(one.name)} {state}, so this command fails",
        remedy,
        *markdown_of(project, document).position(one.offset),
        related=(Span(home), *document.related),
        covers=found.files[1:],
        subject=f"{one.kind} {one.name}",
        was_sound=found.was_sound,
    )
    return settling(project, finding) if _may_be_for_another_project(project, document, one) else finding


def _may_be_for_another_project(project: Project, document: Document, one: Invocation) -> bool:
    """In a folder that is no package, `npm test` says nothing of this project, and nor does any script in a prompt."""
    from driftgate.analysis.references.invocations import USUAL_SCRIPTS

    folder = document.packages[0]
    is_vague = (one.name in USUAL_SCRIPTS and bool(folder)) or not (document.is_context or one.package or one.folder)
    return one.kind == SCRIPT and is_vague and not project.snapshot.is_file(join(folder, "package.json"))
