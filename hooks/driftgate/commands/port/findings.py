"""What `check` says of the resources that `port` is about to copy."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence

from driftgate import engine
from driftgate.analysis.hooks import flaws_in
from driftgate.analysis.loading.launches import launch_of
from driftgate.model.finding import INFO, Result
from driftgate.model.items import Hook, Item, Server
from driftgate.model.root import Root
from driftgate.model.tool import KINDS, Kind, Tool
from driftgate.project import Project, per_project
from driftgate.rules import catalogue

Gap = tuple[Root, Kind, str, Tool]
# The comparison leaves out what a tool drops. These are the faults of what it loads, which a copy would share.
_LAUNCH_FAULTS = ("script-crlf", "hook-script-ignored", "personal-path", "command-placeholder")
_PROTOCOL_FAULTS = ("hook-input-missing", "hook-answer-ignored")
_PROMPT_FAULTS = ("symlink-flattened",)
_GAP_RULES = (*(f"{kind}-missing" for kind in KINDS), "skill-gemini-only", "command-needs-skill")
_DRIFT_RULES = tuple(f"{kind}-drifted" for kind in KINDS)


def fault(project: Project, copy: Sequence[Item], target: Tool) -> str:
    """The rule that reports what keeps this copy from working, and would there too. Not what the project accepts."""
    return next((result.rule for item in copy for result in _faults(project, item, target)), "")


def _faults(project: Project, item: Item, target: Tool) -> Iterator[Result]:
    if not isinstance(item, Hook | Server):
        yield from (one for one in _reported(project, _PROMPT_FAULTS) if one.finding.path == item.path)
        return
    launch = launch_of(item)
    yield from (one for one in _reported(project, _LAUNCH_FAULTS) if launch in one.finding.breaks)
    if isinstance(item, Hook) and (there := {flaw.subject for flaw in flaws_in(project, item, target) if flaw.is_sure}):
        found = _reported(project, _PROTOCOL_FAULTS)
        yield from (one for one in found if one.finding.subject in there and launch in one.finding.breaks)


@per_project
def warned_gaps(project: Project) -> Collection[Gap]:
    return gaps_in(_reported(project, _GAP_RULES))


@per_project
def warned_drifts(project: Project) -> Collection[tuple[Root, Kind, str]]:
    portings = (one.finding.porting for one in _reported(project, _DRIFT_RULES))
    return {(one.root, one.kind, one.name) for one in portings if one}


def gaps_in(results: Iterable[Result]) -> set[Gap]:
    portings = (one.finding.porting for one in results if one.level != INFO)
    return {(one.root, one.kind, one.name, tool) for one in portings if one for tool in one.targets}


@per_project
def _reported(project: Project, rules: tuple[str, ...]) -> list[Result]:
    report = engine.run(project, [catalogue()[rule] for rule in rules], wanted=rules.__contains__)
    return [result for result in report.results if result.level != INFO]
