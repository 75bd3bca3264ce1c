"""Hooks of the target that the comparison takes for others, and that do the same job all the same."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.parity.behaviour import behaviour
from driftgate.base.paths import file_name
from driftgate.base.wording import names, quote
from driftgate.commands.port import LeftAlone, pages
from driftgate.model.items import Hook
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.project.documents import glance
from driftgate.tools import loaded


def check(project: Project, source: Hook, target: Tool) -> Iterator[str]:
    """Refuses where one plainly does, and notes those that may."""
    unpaired = _unpaired(project, source.tool, target)
    for hook in unpaired:
        if _does_the_job(project, source, hook):
            twin = f"{quote(behaviour(project, hook).label)} on `{hook.event}` in {hook.path}"
            raise LeftAlone(f"{target.title} already does this job, with {twin}; record that under [[allow]]")
    if beside := [behaviour(project, hook).label for hook in unpaired if _fire_together(source, hook)]:
        yield f"{target.title} runs {names(beside)} at the same moment; if that is the same job, keep only one"


@per_project
def _unpaired(project: Project, source: Tool, target: Tool) -> list[Hook]:
    ours = {_identity(project, hook) for hook in loaded.hooks(project, source)}
    return [hook for hook in loaded.hooks(project, target) if hook.is_loaded and _identity(project, hook) not in ours]


def _identity(project: Project, hook: Hook) -> tuple[object, ...]:
    found = behaviour(project, hook)
    return hook.concept, found.program, found.arguments


def _fire_together(one: Hook, other: Hook) -> bool:
    overlap = one.matches is None or other.matches is None or one.matches & other.matches
    return one.concept == other.concept and bool(overlap)


def _does_the_job(project: Project, source: Hook, hook: Hook) -> bool:
    ours, theirs = behaviour(project, source), behaviour(project, hook)
    if not _fire_together(source, hook):
        # Where a tool lacked an event, people have put the script on the nearest one.
        is_same_run = source.script and (source.script, ours.arguments) == (hook.script, theirs.arguments)
        return bool(is_same_run) and source.concept != hook.concept
    texts = [glance(project, one.script) if one.script else "" for one in (source, hook)]
    if source.script and source.script != hook.script and file_name(source.script) in hook.command + texts[1]:
        return True  # an adapter around it
    if ours.arguments != theirs.arguments:
        return False
    is_copy = texts[0].strip().count("\n") > 1 and pages.is_same_text(*(text.encode() for text in texts))
    # The comparison has paired the scripts of like name already. A program's name has to say the same.
    return is_copy or (bool(ours.job) and ours.job == theirs.job)
