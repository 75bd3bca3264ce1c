"""Tries the `driftgate port` that a remedy names, and says what to do where that would be refused or do harm."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from driftgate.analysis import parity
from driftgate.analysis.parity.row import COVERED, MISSING, Row
from driftgate.analysis.parity.selection import (
    allow_cause_hint,
    overwrite_command,
    port_all_command,
    port_command,
    to_flags,
)
from driftgate.base.errors import Refused, UsageError
from driftgate.base.record import NamedTuple
from driftgate.commands.port.findings import Gap, gaps_in
from driftgate.commands.port.plan import trials
from driftgate.commands.port.request import Request, named
from driftgate.commands.port.step import REFUSED, SKIPPED, Step
from driftgate.model.finding import INFO, NOT_FIXED, Cause, Porting, Result
from driftgate.model.tool import Tool, titles
from driftgate.project import Project


class _Case(NamedTuple):
    result: Result
    porting: Porting
    row: Row
    obstacles: dict[Tool, Step]
    """By target, or for copies that differ by source."""


def with_working_remedies(project: Project, results: Sequence[Result], *, is_full: bool) -> list[Result]:
    """`is_full` is for a report that shows every finding with its own remedy."""
    sizes = Counter(one.cause.id for one in results if one.cause.summary)
    shown = {index: one for index, one in enumerate(results) if is_full or _decides_words(one, sizes[one.cause.id])}
    cases = {index: case for index, result in shown.items() if (case := _case(project, result))}
    for batch in _batches(list(cases.values())):
        try:
            answers = trials(project, [(case.row, request) for case, request in batch])
        except Refused:  # another finding says what is wrong with that file
            continue
        for (case, request), steps in zip(batch, answers, strict=True):
            is_idle = not request.source and all(step.outcome == SKIPPED for step in steps)
            for step in (step for step in steps if step.outcome == REFUSED or step.fault or is_idle):
                case.obstacles.setdefault(request.source or step.target or request.targets[0], step)
    causes = _causes(project, cases.values(), gaps_in(results))
    return [_advised(cases[index], causes) if index in cases else one for index, one in enumerate(results)]


def _decides_words(result: Result, alike: int) -> bool:
    """Copies that differ take long to try, and the remedy for several of them names no command."""
    return result.needs_attention and (alike < 2 or result.can_be_ported)


def _case(project: Project, result: Result) -> _Case | None:
    porting = result.finding.porting
    if not (porting and porting.is_advised) or result.fixed or result.finding.remedy.startswith(NOT_FIXED):
        return None
    try:
        rows = named(parity.rows(project, porting.root, porting.kind), porting.kind, porting.name)
    except UsageError:  # a skill that is out of this run's scope
        return None
    place = result.finding.path, result.finding.line
    own = (row for row in rows if any((item.path, getattr(item, "line", None)) == place for item in row.items))
    return _Case(result, porting, next(own, rows[0]), {})


def _batches(cases: Sequence[_Case]) -> Iterator[list[tuple[_Case, Request]]]:
    """Those that can be tried together: a subagent must not count on a skill, nor one way of a copy on the other."""
    batches: dict[object, list[tuple[_Case, Request]]] = {}
    turns: dict[object, int] = {}
    for case in cases:
        root, kind, name, targets, *_ = case.porting
        for source in case.porting.sources or (None,):
            resource = (root, kind, case.row.keys, bool(source))
            turn = turns[resource] = turns.get(resource, int(kind == "agent") - 1) + 1
            batches.setdefault((root, turn), []).append((case, Request(kind, name, source, targets, root)))
    return iter(batches.values())


def _advised(case: _Case, causes: Mapping[Cause, Cause]) -> Result:
    result, porting = case.result, case.porting
    if case.obstacles:
        advice = _for_copies(case) if porting.sources else _for_gap(case)
        rest = "".join(result.finding.remedy.partition(porting.closing)[1:]) if porting.closing else ""
        result = result.with_remedy(f"{advice} {rest}".rstrip())
        porting = porting._replace(targets=tuple(_open(case)))
    return result._replace(
        finding=result.finding._replace(cause=causes.get(result.cause, result.cause), porting=porting)
    )


def _open(case: _Case) -> list[Tool]:
    return [tool for tool in case.porting.targets if tool not in case.obstacles]


def _for_gap(case: _Case) -> str:
    steps, row = list(case.obstacles.values()), case.row
    if steps[0].outcome == SKIPPED:
        cell = row.cells.get(next(iter(case.obstacles)))
        form = f", as {cell.reason}" if cell and cell.state == COVERED else ""
        return f"It is there for {titles(list(case.obstacles))} already{form}; take from this copy what that one lacks."
    refusals = {tool: step for tool, step in case.obstacles.items() if step.outcome == REFUSED}
    able = [tool for tool in case.porting.targets if tool not in refusals]
    command = f"`{port_command(row, *to_flags(able))}`"
    sentences = [f"Remove or rename it for {titles(row.owners)} too, or restore it."] * case.result.regression
    if fault := next((step.fault for step in steps if step.outcome != REFUSED), None):
        sentences.append(f"First fix what {fault} reports, which a copy would have too; then run {command}.")
    elif able:
        sentences.append(f"Run {command}.")
    for reason in dict.fromkeys(step.notes[0] for step in refusals.values()):
        tools = [tool for tool, step in refusals.items() if step.notes[0] == reason]
        sentences.append(f"`driftgate port` refuses it for {titles(tools)}: {reason}.")
    if not all(step.has_remedy for step in refusals.values()):
        sentences.append("Mend that, or add it by hand.")
    return " ".join(sentences)


def _for_copies(case: _Case) -> str:
    (tool, step), *_ = case.obstacles.items()
    if step.outcome == REFUSED:
        reason = f"`driftgate port` refuses to copy from {tool.title}: {step.notes[0]}"
    else:
        reason = f"a copy from {tool.title} would have the fault that {step.fault} reports"
    if able := next((source for source in case.porting.sources if source not in case.obstacles), None):
        command = overwrite_command(case.row, able)
        can_be_lifted = step.outcome == REFUSED and step.has_remedy
        otherwise = f"{reason}." if can_be_lifted else f"Otherwise edit by hand, as {reason}."
        return f"If the copy of {able.title} is right, run `{command}`. {otherwise}"
    return f"Make them agree by hand, as {reason}."


def _causes(project: Project, cases: Iterable[_Case], warned: set[Gap]) -> dict[Cause, Cause]:
    """Those of gaps, each with a remedy for all its findings."""
    members: dict[Cause, list[_Case]] = {}
    for case in cases:
        if (cause := case.result.finding.cause) and cause.summary and case.porting.targets:
            members.setdefault(cause, []).append(case)
    return {
        cause: cause._replace(remedy=f"{_for_all(project, own, warned)} {allow_cause_hint(cause.id)}")
        for cause, own in members.items()
    }


def _for_all(project: Project, cases: Sequence[_Case], warned: set[Gap]) -> str:
    """The command closes no gap that the reader has not heard of."""
    row, able = cases[0].row, list(dict.fromkeys(tool for case in cases for tool in _open(case)))
    if not able:
        return "`driftgate port` cannot copy these as they are; -v says why."
    rows = parity.rows(project, row.root, row.kind)
    gaps = {(row.root, row.kind, one.name, tool) for one in rows for tool in one.tools(MISSING) if tool in able}
    has_others = not (project.scope.is_everything and gaps <= warned)
    flags = ["--warned-only"] * (has_others and all(case.result.level != INFO for case in cases))
    refused = sum(bool(case.obstacles) for case in cases)
    rest = f"; it refuses {refused} of them, and says why" if refused else ""
    return f"Run `{port_all_command(row, *flags, *to_flags(able))}`{rest}."
