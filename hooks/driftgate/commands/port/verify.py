"""Reads the planned writes as the tools and the rules will, before any is made."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from driftgate import engine
from driftgate.analysis import parity
from driftgate.analysis.parity.row import COVERED, OFF, OK, Row, copy_id
from driftgate.base.wording import listed, names
from driftgate.commands.port.draft import preview
from driftgate.commands.port.request import Request
from driftgate.commands.port.step import Key, Step, plan_of
from driftgate.model.finding import FAIL, INFO, Result
from driftgate.model.items import Hook, Item
from driftgate.model.tool import KINDS
from driftgate.project import Project
from driftgate.rules import entries
from driftgate.tools import loaded

_Identity = tuple[str, str, str]


class Verifier:
    def __init__(self, project: Project, request: Request) -> None:
        self._project = project
        self._root = request.root
        self._tools = request.targets
        self._latest: list[Result] = []

    def objections(self, steps: Sequence[Step]) -> dict[Key, str]:
        """The steps that would add a FAIL, or that the comparison would not accept."""
        writing = [step for step in steps if step.files]
        if not writing:
            return {}
        return dict(self._new_failures(writing)) or dict(self._disagreements(writing)) or dict(self._losses(writing))

    def _losses(self, steps: Sequence[Step]) -> Iterator[tuple[Key, str]]:
        """A new file for one tool can take the place of another tool's own."""
        after = self._project.seeing(plan_of(self._project, steps).snapshot)
        for tool in loaded.in_play(self._project, self._root):
            if culprits := [step for step in steps if step.row.kind == "mcp" and any(map(tool.borrows, step.files))]:
                had, has = (
                    {one.name for one in loaded.servers(at, tool) if one.is_loaded} for at in (self._project, after)
                )
                if lost := sorted(had - has):
                    reason = f"{tool.speaker} would read only {culprits[0].files[0]}, and lose {names(lost)}"
                    yield from ((step.key, f"{reason}; move all its servers there") for step in culprits)

    def with_warnings(self, steps: Sequence[Step]) -> list[Step]:
        """For the steps that have just passed: a note on the first one that writes a file with a new WARN."""
        if not any(step.files for step in steps):
            return list(steps)
        new = Counter(one.identity for one in self._latest) - Counter(one.identity for one in self._before)
        rules: dict[str, list[str]] = {}
        for rule, path, _ in new.elements():
            rules.setdefault(path, []).append(rule)
        noted = []
        for step in steps:
            counts = Counter(rule for path in step.files for rule in rules.pop(path, ()) if rule != step.fault)
            warnings = listed(f"{count} {rule}" for rule, count in counts.items())
            noted.append(step._replace(notes=(*step.notes, f"`check` will warn: {warnings}")) if counts else step)
        return noted

    def _alarms(self, steps: Sequence[Step], rule: str | None = None) -> list[Result]:
        """With the named tools in play throughout: taking one up shows old faults, which are not the port's."""
        rules = [entry for entry in entries() if not entry.package.endswith(".agreement")]
        project = preview(self._project, plan_of(self._project, steps), self._root, self._tools)
        report = engine.run(project, rules, wanted=lambda name: rule in (None, name), use_baseline=False)
        return [result for result in report.results if result.level != INFO]

    @cached_property
    def _before(self) -> list[Result]:
        return self._alarms([])

    @cached_property
    def _old_failures(self) -> Counter[_Identity]:
        return Counter(result.identity for result in _failures(self._before))

    def _new_failures(self, steps: Sequence[Step]) -> Iterator[tuple[Key, str]]:
        seen: Counter[_Identity] = Counter()
        self._latest = self._alarms(steps)
        for result in _failures(self._latest):
            seen[result.identity] += 1
            if seen[result.identity] == self._old_failures[result.identity] + 1:
                reason = f"it would fail {result.rule}: {result.finding.message}. {result.finding.remedy.rstrip('.')}"
                yield from ((step.key, reason) for step in self._culprits(steps, result))

    def _culprits(self, steps: Sequence[Step], result: Result) -> list[Step]:
        paths = {place.path for place in result.finding.places}
        owners = [step for step in steps if step.row.kind not in ("hook", "mcp") and result.finding.path in step.files]
        owners = owners or [step for step in steps if step.row.kind == "agent" and not paths.isdisjoint(step.files)]
        if owners:
            return owners

        def fails_after(index: int) -> bool:
            failures = _failures(self._alarms(steps[: index + 1], result.rule))
            return sum(one.identity == result.identity for one in failures) > self._old_failures[result.identity]

        return [steps[bisect_left(range(len(steps) - 1), True, key=fails_after)]]

    def _disagreements(self, steps: Sequence[Step]) -> Iterator[tuple[Key, str]]:
        plan = plan_of(self._project, steps)
        for kind in KINDS:
            if own := [step for step in steps if step.row.kind == kind]:
                tools = {tool for step in own for tool in step.row.cells}
                rows = parity.rows(preview(self._project, plan, self._root, tools, kind), self._root, kind)
                by_item = {_identity(item): row for row in rows for item in row.items}
                for step in own:
                    assert step.source
                    if reason := _disagreement(step, step.source, by_item.get(_identity(step.source))):
                        yield step.key, reason


def _failures(results: Sequence[Result]) -> list[Result]:
    return [result for result in results if result.level == FAIL]


def _identity(item: Item) -> tuple[str, ...]:
    if isinstance(item, Hook):
        return item.tool.name, item.event, item.matcher or "", repr(item.fields)
    return item.tool.name, item.path, item.name


def _disagreement(step: Step, source: Item, row: Row | None) -> str | None:
    cell = row and step.target and row.cells.get(step.target)
    if cell and cell.state == OFF:
        return "the tool's settings would keep it switched off (for Gemini CLI, see `mcp.allowed`)"
    if not row or not cell or cell.state not in (OK, COVERED):
        return "the tool would not load the translation as the same resource"
    written = {copy_id(step.copy)} if step.copy else {copy_id(item) for item in row.items if item.tool == step.target}
    for pair in row.drifted:
        if pair.difference and copy_id(source) in pair.identity and not written.isdisjoint(pair.identity):
            return f"the translation would differ in {pair.difference.what}"
    return None
