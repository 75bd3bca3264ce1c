"""Guards that nothing runs, and rule files in a layout that their tool has left behind."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from driftgate.analysis.instructions.bridges import is_shipped
from driftgate.analysis.instructions.guards import guards, is_run
from driftgate.analysis.instructions.lines import content_lines
from driftgate.analysis.instructions.links import flattened_target
from driftgate.analysis.instructions.sources import instruction_files
from driftgate.analysis.standing import settling
from driftgate.base.errors import NotApplicable
from driftgate.base.paths import join, parent
from driftgate.model.finding import INFO, WARN, Finding, Span
from driftgate.model.items import Source
from driftgate.model.tool import InstructionFacts, Tool
from driftgate.project import Project
from driftgate.project.documents import text
from driftgate.rules.rule import rule

_POINTER_LINES = 2


@rule(WARN)
def guard_unregistered(project: Project) -> Iterator[Finding]:
    """A `context-*.sh` guard is in a tool's hooks folder, and nothing registers or calls it.

    Claude Code, Gemini CLI, Copilot and Cursor run only the hooks that their settings name. A call from another
    script, a workflow, a git hook, a skill or a subagent counts too.

    Example: `.claude/hooks/context-drift-check.sh` exists, and `.claude/settings.json` has no `hooks`.

    Remedy: register it, or delete it.
    """
    if not guards(project):
        raise NotApplicable
    for guard in guards(project):
        home = parent(guard.name)
        if project.scope.touches(home, guard.settings) and is_run(project, guard) is False:
            yield Finding(
                project.snapshot.real(guard.name),
                f"{guard.tool.title} never runs this guard: no hook registers it and no script calls it",
                f"Register it in {guard.settings}, or delete it.",
                related=(Span(guard.settings),),
                subject=guard.tool.name,
            )


def _single_files(project: Project, is_legacy: Callable[[InstructionFacts], object]) -> list[tuple[Source, Tool]]:
    found = [(one, one.tool) for one in instruction_files(project) if one.tool and is_legacy(one.tool.instructions)]
    if not found:
        raise NotApplicable
    return [
        (source, tool)
        for source, tool in found
        if project.scope.has(source.name) and not flattened_target(project, source.name)
        if not _only_points(project, source) and not is_shipped(project, source.name)
    ]


def _only_points(project: Project, source: Source) -> bool:
    """It hands another file on, and has nothing to move or to scope."""
    lines = content_lines(project, source.path)
    return source.name != source.path or (len(lines) <= _POINTER_LINES and ".md" in (text(project, source.path) or ""))


@rule(WARN)
def legacy_cursorrules(project: Project) -> Iterator[Finding]:
    """`.cursorrules` is Cursor's legacy layout.

    Cursor means to drop it, and it cannot be scoped. Beside a `.cursor/rules/` folder, or once settled, it is an INFO.
    A link, and a file that a dependency ships, are left alone.

    Example: `.cursorrules` at the root, and no `.cursor/rules/`.

    Remedy: move it to `.cursor/rules/agents.mdc`, with `description`, `globs` and `alwaysApply` in its frontmatter.
    """
    for source, tool in _single_files(project, lambda facts: facts.bridge_successor):
        successor = join(source.folder, tool.instructions.bridge_successor)
        rules = parent(successor)
        if project.snapshot.is_folder(rules):
            remedy = f"Move what is still needed to {rules}/, and delete this file."
            yield Finding(source.name, f"this legacy file is redundant beside {rules}/", remedy, level=INFO)
        else:
            remedy = f"Move it to {successor}, with `description`, `globs` and `alwaysApply: true` as frontmatter."
            message = f"{tool.title} calls this layout legacy, and means to drop it"
            yield settling(project, Finding(source.name, message, remedy))


@rule(WARN)
def legacy_clinerules(project: Project) -> Iterator[Finding]:
    """`.clinerules` is one file, not a folder.

    Cline still reads it, but only the files of a folder can be scoped with `paths` or switched off one by one. Once
    settled it is an INFO.

    Example: a `.clinerules` file at the root.

    Remedy: move it to `.clinerules/project.md`.
    """
    for source, tool in _single_files(project, lambda facts: facts.bridge in facts.rule_folders):
        message = f"{tool.title} loads this single file whole; only rules in a folder can be scoped"
        remedy = f"Make {source.name} a folder, with this file in it as project.md."
        yield settling(project, Finding(source.name, message, remedy))
