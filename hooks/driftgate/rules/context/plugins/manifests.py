"""The manifest of a plugin or an extension."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.loading.roots import plugins, plugins_at_stake
from driftgate.analysis.plugins.parts import lost_paths, misplaced
from driftgate.analysis.standing import settling
from driftgate.base.errors import NotApplicable
from driftgate.base.wording import listed
from driftgate.model.finding import FAIL, INFO, WARN, Cause, Finding
from driftgate.model.root import Root
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools.reading import marketplaces
from driftgate.tools.reading.plugins import Declaration, Unparsed, manifest, refusals


@rule(FAIL)
def plugin_manifest(project: Project) -> Iterator[Finding]:
    """The manifest of a plugin or an extension makes its tool refuse it, or points to a part that is not there.

    Each manifest is read as its own tool reads it. Claude Code refuses a path without `./`, where Codex ignores the
    path and Copilot takes it. Skills, subagents and hooks inside `.claude-plugin/` are not loaded. A missing
    `description` is a WARN, and so is a missing `version` unless a marketplace in the repository lists the plugin.
    Once settled these are an INFO, like other missing details.

    Example: `"agents": ["./agents/reviewer.md"]` after that file was deleted.

    Remedy: correct the key or the path, which starts at the plugin's folder.
    """
    if not plugins(project):
        raise NotApplicable
    for root, tools in plugins_at_stake(project).items():
        for tool in tools:
            found = manifest(project, tool, root)
            if isinstance(found, Unparsed):
                fate = f"does not load this {tool.plugins.noun}" if found.problem.is_sure else "cannot read this file"
                finding = found.problem.finding(found.path, f"{tool.speaker} {fate}: {found.problem.reason}", "syntax")
                yield finding._replace(evidence=(found,))
            elif found:
                yield from _faults(project, found, root)
                yield from _omissions(project, found, root)


def _faults(project: Project, declared: Declaration, root: Root) -> Iterator[Finding]:
    speaker, noun = declared.tool.speaker, declared.tool.plugins.noun
    refused = list(refusals(declared))
    for fault in refused:
        message = f"{speaker} does not load this {noun}: {fault.reason}"
        finding = declared.problem(fault).finding(declared.path, message, str(fault.keys[0]))
        yield finding._replace(evidence=(declared, fault, root.path))
    for key, fault, subject in (*lost_paths(project, declared, root), *misplaced(project, declared, root)):
        if all(key != one.keys[0] for one in refused):
            message = f"{speaker} cannot load the {noun}'s `{key}`: {fault.reason}"
            finding = declared.problem(fault).finding(declared.path, message, subject)
            covers = (fault.missing,) if fault.missing else ()
            summary = f"{speaker} cannot load the {noun}'s `{key}`, as they are not where it looks"
            cause = Cause(f"part:{declared.path}:{key}", summary, "Correct the paths in the manifest; -v shows each.")
            finding = finding._replace(edits_file=not any(map(project.snapshot.is_unadded, covers)))
            yield finding._replace(cause=cause, covers=covers, evidence=(declared, fault, root.path))


def _omissions(project: Project, declared: Declaration, root: Root) -> Iterator[Finding]:
    entries = marketplaces.entries_by_root(project, declared.tool).get(root, ())
    given = {key for each in (declared, *(one.declared for one in entries)) for key in each.fields if each.fields[key]}
    given |= {"version"} if entries else set()  # the commit then serves as one
    for key, cost in declared.dialect.expected.items():
        if key not in given:
            message = f"the plugin has no `{key}`, so {cost}"
            yield settling(project, Finding(declared.path, message, f'Add a "{key}".', level=WARN, subject=key))
    if absent := [f"`{key}`" for key in declared.dialect.optional if key not in given]:
        message, remedy = f"the plugin has no {listed(absent, 'or')}", "Add them, so that people can find and trust it."
        yield Finding(declared.path, message, remedy, level=INFO, subject="optional")
