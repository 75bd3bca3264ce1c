"""From a request to steps: which copy goes where, and why the others do not."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import Any

from driftgate.analysis import parity
from driftgate.analysis.parity.gaps import lacking, rules_for_gap
from driftgate.analysis.parity.row import COVERED, GENERATED, NOT_LOADED, OFF, OK, UNSUPPORTED, Row, copy_id
from driftgate.analysis.provenance import generator
from driftgate.base.errors import Refused, Unwritable, UsageError
from driftgate.commands.port import LeftAlone, agents, commands, hooks, servers, skills
from driftgate.commands.port.draft import Draft, Listed, preview
from driftgate.commands.port.findings import fault, warned_drifts, warned_gaps
from driftgate.commands.port.request import Request, copies, named, pointee, sources
from driftgate.commands.port.step import ADDED, REPLACED, SKIPPED, Key, Step, plan_of
from driftgate.commands.port.verify import Verifier
from driftgate.engine.suppressions import Suppressions
from driftgate.model.finding import WARN, Result
from driftgate.model.items import Agent, Command, Item, Skill
from driftgate.model.tool import KINDS, Kind, Tool, titles
from driftgate.project import Project, per_project
from driftgate.repo.changeset import Plan
from driftgate.tools import loaded

_TRANSLATORS: dict[Kind, Any] = {"skill": skills, "agent": agents, "hook": hooks, "command": commands, "mcp": servers}
_NO_CHANGE = "the difference lies in what cannot be translated; settle it by hand"
_MOST_ROUNDS = 4
"""Where a link makes one tool's folder hold another's, each copy would call for one more."""
_OBSTACLES = {
    GENERATED: "git ignores its place there, or that lies outside the repository",
    NOT_LOADED: "the tool drops its copy, or the file that would hold one; `driftgate check` says why",
    OFF: "it is switched off or excluded there",
}


def plan(project: Project, request: Request) -> list[Step]:
    """Steps whose writes, taken together, are known to load. A step that fails that test is refused."""
    verifier = Verifier(project, request)
    vetoes: dict[Key, str] = {}
    while True:
        steps = _Planner(project, request, vetoes).steps()
        objections = verifier.objections(steps)
        if not objections:
            return verifier.with_warnings(steps)
        vetoes |= objections


def trials(project: Project, asked: Sequence[tuple[Row, Request]]) -> list[list[Step]]:
    """As `plan` for each of these requests by name, in one root. To be quick, it checks only the files at stake."""
    vetoes: dict[Key, str] = {}
    verifier = None
    while True:
        planner = _Planner(project, Request(), vetoes)
        answers = [planner.answer(row, request) for row, request in asked]
        steps = [step for answer in answers for step in answer]
        paths = (path for step in steps for path in (*step.files, *(item.path for item in step.row.items)))
        verifier = verifier or Verifier(project.only(paths), Request(root=asked[0][0].root))
        objections = verifier.objections(steps)
        if objections.keys() <= vetoes.keys():
            return answers
        vetoes |= objections


def replacements(project: Project, row: Row, source: list[Item]) -> list[Step]:
    """The steps that give each drifted copy what this one says. The caller checks the result."""
    request = Request(row.kind, row.name, source[0].tool, root=row.root)
    return list(_Planner(project, request, {}).replacements(project, row, source))


class _Planner:
    def __init__(self, project: Project, request: Request, vetoes: Mapping[Key, str]) -> None:
        self._project = project
        self._request = request
        self._vetoes = vetoes
        self._plan = Plan(project.snapshot)
        self._steps: dict[Key, Step] = {}
        self._proven: set[Listed] = set()

    def steps(self) -> list[Step]:
        for view, row in self._rows():
            self._steps |= {step.key: step for step in self._row_steps(view, row)}
        if self._request.name is not None and not self._steps:
            raise UsageError("no other tool is in play; name one with --to")
        # One addition can open another gap: the first skill in `.agents/skills` brings its other reader into play.
        is_growing = bool(self._plan.writes) and not self._request.replaces_all
        for _ in range(_MOST_ROUNDS):
            if not is_growing:
                break
            is_growing = False
            for view, row in self._rows():
                for step in self._additions(view, row):
                    self._steps[step.key] = step
                    is_growing = is_growing or bool(step.files)
        return list(self._steps.values())

    def answer(self, row: Row, request: Request) -> list[Step]:
        """One more request, on top of those that it has answered: to replace copies, or else to add them."""
        view, self._request = self._project, request
        candidates = sources(view, row, request.source)
        if not candidates:
            return list(self._row_steps(view, row))
        if request.source:
            return list(self.replacements(view, row, candidates[0]))
        return [step for step in self._row_steps(view, row) if step.target and step.outcome != REPLACED]

    def _rows(self) -> Iterator[tuple[Project, Row]]:
        """Each kind is compared anew, so that it sees what the kinds before it add."""
        kind, name, source, targets, root, *_ = self._request
        for each in [kind] if kind else KINDS:
            planned = plan_of(self._project, self._steps.values()) if self._proven else self._plan
            view = preview(self._project, planned, root, (*targets, *filter(None, [source])), each)
            rows = parity.rows(view, root, each)
            yield from ((view, row) for row in (rows if name is None else named(rows, each, name)))

    def _additions(self, view: Project, row: Row) -> Iterator[Step]:
        written: list[str] = []
        asked = self._request.targets
        for tool in (one for one, cell in row.cells.items() if cell.is_vacant or (cell.is_optional and one in asked)):
            is_wanted = tool in (self._request.targets or row.cells) and Step(row, tool).key not in self._steps
            # It may get what was just written for another tool, which the next round shows.
            places = tuple(
                view.snapshot.real(place)
                for place in tool.borrowed.get(row.kind if tool.home(row.kind) else "skill", ())
            )
            is_waiting = any(path.startswith(places) for path in written)
            if is_wanted and not is_waiting and (candidates := sources(view, row, self._request.source)):
                is_unwarned = self._request.name is None and not self._is_warned(row, tool)
                if is_unwarned and self._request.is_warned_only:
                    continue
                step = self._addition(view, row, tool, candidates)
                # Of a tool that is only now taken up, there was nothing to say.
                step = step._replace(
                    is_unwarned=is_unwarned and tool in loaded.in_play(self._project, row.root, row.kind)
                )
                written += step.files
                yield step._replace(notes=(*step.notes, *_side_effects(step), *_generated(self._project, step)))

    def _is_warned(self, row: Row, tool: Tool) -> bool:
        return (row.root, row.kind, row.name, tool) in warned_gaps(self._project)

    def _row_steps(self, view: Project, row: Row) -> Iterator[Step]:
        request = self._request
        is_named = request.name is not None
        candidates = sources(view, row, request.source)
        if not candidates:
            if is_named:
                owner = request.source.title if request.source else "no tool"
                verb = "does not load" if request.source else "loads"
                yield Step(row, None).refused(f"{owner} {verb} {row.title}, so there is nothing to port from")
            return
        if request.replaces_all:
            if (row.root, row.kind, row.name) in warned_drifts(self._project):
                steps = self.replacements(view, row, candidates[0])
                yield from (step for step in steps if step.outcome != SKIPPED)
            return
        yield from self._additions(view, row)
        for tool, cell in row.cells.items():
            if request.targets and tool not in request.targets:
                continue
            step = Step(row, tool)
            if cell.state == UNSUPPORTED and (not request.is_warned_only or self._is_warned(row, tool)):
                yield step.refused(f"{tool.title} lacks {cell.reason}")._replace(is_unsupported=True)
            elif cell.state == OK and cell.lent and is_named and request.targets and row.kind != "skill":
                yield step.skipped(f"it has it already, as it reads {cell.lent}")
            elif cell.state in _OBSTACLES and is_named and not cell.is_vacant:
                yield step.refused(_OBSTACLES[cell.state])._replace(is_unsupported=True)
            elif cell.state == COVERED and is_named:
                yield self._covered(view, row, tool, candidates[0][0])
        if is_named:
            yield from self.replacements(view, row, candidates[0])

    def _addition(self, view: Project, row: Row, target: Tool, candidates: list[list[Item]]) -> Step:
        step = Step(row, target)
        is_insisted = self._request.name is not None and self._request.targets
        if not is_insisted and _is_allowed(view, row, target):
            return step.skipped("the project allows this difference")
        owners = [tool for tool in row.tools(NOT_LOADED) if not row.cells[tool].lent]
        if self._request.name is None and owners and row.cells[target].state == NOT_LOADED:
            return step.refused(
                f"{titles(owners)} cannot load it either; fix it where it is, as `driftgate check` says"
            )
        sound = [items for items in candidates if not fault(self._project, items, target)]
        if not sound:
            step = step._replace(fault=fault(self._project, candidates[0], target))
            if self._request.name is None:
                return step.refused(f"the copy would have the fault that {step.fault} reports; fix that first")
        attempts = []
        for items in sound or candidates:
            translate = partial(_TRANSLATORS[step.row.kind].add, view, sources=items, target=target)
            attempts.append(self._attempt(step._replace(outcome=ADDED, source=items[0]), translate))
            if attempts[-1].files:
                guess = ["its copies differ; --from picks another"] if step.row.drifted and len(candidates) > 1 else []
                return attempts[-1]._replace(notes=(*attempts[-1].notes, *guess))
        return attempts[0]

    def _covered(self, view: Project, row: Row, target: Tool, source: Item) -> Step:
        """The comparison does not hold a command against its skill, so only an explicit request renews that."""
        step = Step(row, target)
        skill = commands.stand_in(view, source, target) if isinstance(source, Command) else None
        if not (skill and isinstance(source, Command)):
            return step.skipped(f"it has it as {row.cells[target].reason}")
        if not (self._request.source and self._request.targets):
            return step.skipped(
                f"it has it as a skill, which `--from {source.tool.name} --to {target.name}` writes anew"
            )
        step = step._replace(copy=skill, outcome=REPLACED, source=source)
        done = self._attempt(step, partial(commands.rewrite_stand_in, view, source=source, skill=skill))
        return step.skipped("it has it already") if done.notes == (_NO_CHANGE,) else done

    def replacements(self, view: Project, row: Row, source: list[Item]) -> Iterator[Step]:
        request, ours = self._request, copy_id(source[0])
        drifted = {frozenset(pair.identity) for pair in row.drifted}
        if drifted and not request.source and (not request.targets or {*request.targets} & {*row.tools(OK)}):
            clashes = (skills.name_clash(view, item) for item in row.items if isinstance(item, Skill))
            reason = next(
                filter(None, clashes), "its copies differ, and one replaces another only when --from names it"
            )
            yield Step(row, None).refused(reason)._replace(is_unsupported=not request.targets)
            return
        replaced = False
        for copy in copies(row):
            theirs = copy_id(copy[0])
            readers = [item.tool for item in row.items if copy_id(item) == theirs]
            tool = next((tool for tool in readers if tool in (request.targets or row.cells)), None)
            if tool is None or (theirs == ours and not request.targets):
                continue
            step = Step(row, tool, copy[0], REPLACED, source=source[0])
            original = pointee(view, row, copy[0])
            if frozenset((ours, theirs)) not in drifted:
                yield step.skipped("it has it already")
            elif copy[0].is_borrowed and row.kind != "skill":
                yield step.refused(f"it reads {copy[0].path}, whose own tool is not in play; name that with --to")
            elif original and copy_id(original[0]) != ours:
                yield step.skipped(f"its copy only points to {original[0].path}")
            else:
                replaced = True
                if (spread := fault(self._project, source, tool)) != fault(self._project, copy, tool):
                    step = step._replace(fault=spread)
                yield self._attempt(step, partial(_TRANSLATORS[row.kind].replace, view, sources=source, copies=copy))
        if drifted and not replaced and not request.targets:
            yield Step(row, None).refused("the other copies differ only from each other; name one of them with --from")

    def _attempt(self, step: Step, translate: Callable[[Draft], Iterable[str]]) -> Step:
        if step.key in self._vetoes:
            return step.refused(self._vetoes[step.key])
        draft = Draft(self._project, self._plan, self._proven)
        try:
            notes = tuple(dict.fromkeys(translate(draft)))
        except LeftAlone as reason:
            return step.skipped(str(reason)) if self._request.name is None else step.refused(str(reason))
        except Unwritable as reason:
            return step.refused(str(reason))
        except Refused as error:
            return step.refused(f"one of its files {error.reason}")
        except UnicodeEncodeError:
            return step.refused("it holds half of a Unicode character, which no file can")
        if not (draft.edits or draft.waiting):
            return step.refused(_NO_CHANGE)
        notes += (f"the copy has the fault that {step.fault} reports in its source",) * bool(step.fault)
        done = step._replace(notes=notes, edits=tuple(draft.edits), waiting=tuple(draft.waiting))
        if self._request.name is None:  # otherwise a replacement may count on the file as it is
            self._proven.update(draft.opened)
        self._plan.lay(done.changeset)
        return done


def _side_effects(step: Step) -> Iterator[str]:
    """On the tools that read the target's files too."""
    row, source = step.row, step.source
    for tool, path in product(row.cells, step.files):
        if path.startswith(tool.borrowed.get(row.kind, ())) and tool != step.target:
            if row.kind == "hook" and tool in row.owners:
                yield f"{tool.title} reads {path} too, and so runs it twice; its own entry can go"
            elif isinstance(source, Agent) and row.cells[tool].is_vacant and _loses_limits(source, tool):
                yield f"WIDER: {tool.title} reads {path} too, without its limits"


def _generated(project: Project, step: Step) -> Iterator[str]:
    paths = (*step.files, step.source.path) if step.source and step.files else ()
    if path := next((path for path in paths if project.snapshot.is_file(path) and generator(project, path)), None):
        yield f"{path} is generated, so its generator should write this too"


def _loses_limits(agent: Agent, borrower: Tool) -> bool:
    """A borrower takes at most a list of what is allowed."""
    return agent.may_write is False and (agent.actions is None or not borrower.agents.limits_actions)


def _is_allowed(view: Project, row: Row, tool: Tool) -> bool:
    """Whether an `[[allow]]` entry or a comment would hide the finding that this tool lacks the resource."""
    hits = (Result(rule, "parity-check", WARN, lacking(view, row, [tool], rule)) for rule in rules_for_gap(row, tool))
    return any(map(_suppressions(view).hide, hits))


@per_project
def _suppressions(view: Project) -> Suppressions:
    return Suppressions(view)
