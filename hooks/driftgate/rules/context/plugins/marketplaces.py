"""A marketplace that cannot be added, or an entry that cannot be installed."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.plugins import listings
from driftgate.analysis.plugins.parts import lost_paths
from driftgate.base.wording import quote
from driftgate.formats.shapes import Fault
from driftgate.model.finding import FAIL, Finding
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools.reading.marketplaces import Entry, Marketplace, refusal
from driftgate.tools.reading.plugins import Unparsed


@rule(FAIL)
def marketplace_invalid(project: Project) -> Iterator[Finding]:
    """A marketplace cannot be added, or a plugin in it cannot be installed or lacks a part that its entry lists.

    Claude Code and Codex take a source only with `./`, and Codex then lists nothing and says nothing. One malformed
    entry makes Codex and Copilot refuse the whole file. A source in another repository is not followed. A fault that
    the tool may overlook is a WARN. At a commit, so is one that an entry already had.

    Example: `"source": "./notes-kit"` after the folder was moved to `plugins/notes-kit`.

    Remedy: correct the entry at the line given.
    """
    for market in listings.all_marketplaces(project):
        whole, fate = market.declared, f"{market.tool.speaker} cannot add this marketplace"
        if isinstance(whole, Unparsed):
            finding = whole.problem.finding(whole.path, f"{fate}: {whole.problem.reason}", "syntax")
            yield finding._replace(evidence=(whole,))
        elif fault := refusal(market):
            yield whole.problem(fault).finding(whole.path, f"{fate}: {fault.reason}", "shape")
        else:
            for entry in listings.at_stake(project, market):
                yield from _entry_findings(project, market, entry)


def _entry_findings(project: Project, market: Marketplace, entry: Entry) -> Iterator[Finding]:
    name = quote(entry.name) if entry.name else "this plugin"
    if fault := listings.refusal(project, market, entry):
        yield _finding(project, entry, fault, f"cannot install {name}", "entry", _start(market, entry, fault))
    elif entry.root and market.rules.entries_list_parts and project.snapshot.is_folder(entry.root.path):
        for key, fault, subject in lost_paths(project, entry.declared, entry.root):
            yield _finding(project, entry, fault, f"cannot load the `{key}` of {name}", subject, entry.root.path)


def _start(market: Marketplace, entry: Entry, fault: Fault) -> str:
    """The folder from which the value at fault is written."""
    return entry.root.path if entry.root and fault.keys[:1] != ("source",) else market.folder


def _finding(project: Project, entry: Entry, fault: Fault, fate: str, subject: str, start: str) -> Finding:
    declared = entry.declared
    message = f"{declared.tool.speaker} {fate}: {fault.reason}"
    finding = declared.problem(fault).finding(declared.path, message, subject, entry.name or None)
    covers = (fault.missing,) if fault.missing else ()
    finding = finding._replace(edits_file=not any(map(project.snapshot.is_unadded, covers)))
    # Every release edits this file, and an entry with a new name or version has the fault that it had.
    finding = finding._replace(spares_old=True, likeness=f"{subject} {fault.reason}")
    return finding._replace(covers=covers, evidence=(declared, fault, start))
