"""What `check` says of the resources that `port` is about to copy."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence

from driftgate import engine
from driftgate.analysis.loading.launches import launch_of
from driftgate.model.finding import INFO, Result
from driftgate.model.items import Hook, Item, Server
from driftgate.model.root import Root
from driftgate.model.tool import KINDS, Kind, Tool
from driftgate.project import Project, per_project
from driftgate.rules import catalogue

Gap = tuple[Root, Kind, str, Tool]
# The comparison leaves out what a tool drops. These are the faults of what it loads, and any other would.
_LAUNCH_FAULTS = ("script-crlf", "hook-script-ignored", "personal-path", "command-placeholder")
_PROMPT_FAULTS = ("symlink-flattened",)
_GAP_RULES = (*(f"{kind}-missing" for kind in KINDS), "skill-gemini-only", "command-needs-skill")


def fault(project: Project, copy: Sequence[Item]) -> str:
    """The rule that reports what keeps this copy from working, unless the project has accepted that."""
    launches = [launch_of(item) for item in copy if isinstance(item, Hook | Server)]
    if launches:
        found = (one for one in _reported(project, _LAUNCH_FAULTS) if any(map(one.finding.breaks.count, launches)))
    else:
        found = (one for one in _reported(project, _PROMPT_FAULTS) if one.finding.path == copy[0].path)
    return next((result.rule for result in found), "")


@per_project
def warned_gaps(project: Project) -> Collection[Gap]:
    return gaps_in(_reported(project, _GAP_RULES))


def gaps_in(results: Iterable[Result]) -> set[Gap]:
    portings = (one.finding.porting for one in results if one.level != INFO)
    return {(one.root, one.kind, one.name, tool) for one in portings if one for tool in one.targets}


@per_project
def _reported(project: Project, rules: tuple[str, ...]) -> list[Result]:
    report = engine.run(project, [catalogue()[rule] for rule in rules], wanted=rules.__contains__)
    return [result for result in report.results if result.level != INFO]
