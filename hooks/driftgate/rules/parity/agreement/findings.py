"""From the rows of the comparison to findings; the rules of all five kinds share this."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from driftgate import tools as registry
from driftgate.analysis import parity
from driftgate.analysis.parity.meaning import slug
from driftgate.analysis.parity.row import COVERED, MISSING, NOUNS, OK, Pair, Row, place_of
from driftgate.base.errors import NotApplicable
from driftgate.base.paths import file_name, parent
from driftgate.base.wording import listed, quote, shell_word
from driftgate.model.finding import Finding, Place
from driftgate.model.items import Item, Kind, Skill
from driftgate.project import Project


def compared(project: Project, kind: Kind) -> Sequence[Row]:
    """The rows to judge; n/a with fewer than two tools, or with nothing of this kind."""
    tools = registry.in_play(project, kind)
    if len(tools) < 2:
        raise NotApplicable
    if not _can_concern(project, kind, tools):
        return ()
    rows = parity.rows(project, kind)
    if not rows and project.scope.is_everything:
        raise NotApplicable
    return rows


def _can_concern(project: Project, kind: Kind, tools: Sequence[str]) -> bool:
    if kind == "skill":
        return True  # their rows are picked one by one
    places = [path for tool in tools for path in registry.facts(tool).sources(kind)]
    if kind == "command" and project.change.removed:  # a deleted skill may have stood for one
        places += [path for tool in tools for path in registry.facts(tool).sources("skill")]
    snapshot = project.snapshot
    links = (path for place in places for path in snapshot.below(snapshot.real(place)) if snapshot.is_link(path))
    return project.scope.touches(*places) or project.scope.touches(*links)


def titles(tools: Iterable[str]) -> str:
    return listed(registry.facts(tool).title for tool in dict.fromkeys(tools))


def described(row: Row) -> str:
    return f"the {NOUNS[row.kind]} {quote(row.name)}"


def about(row: Row, place: Place, message: str, remedy: str, *others: Place) -> Finding:
    """A finding that every copy of the resource brings into scope."""
    related = {other.path: other for other in (*map(place_of, row.items), *others)}
    related.pop(place.path, None)
    folders = tuple(item.folder for item in row.items if isinstance(item, Skill))
    return Finding(
        place.path, message, remedy, place.line, related=tuple(related.values()), covers=folders, name=row.name
    )


def missing(project: Project, kind: Kind) -> Iterator[Finding]:
    return (lacking(row, row.tools(MISSING)) for row in compared(project, kind) if row.tools(MISSING))


def lacking(row: Row, tools: Sequence[str]) -> Finding:
    """One finding for the resource, naming every tool that lacks it."""
    having = row.tools(OK)
    homes = [Place(facts.home(row.kind) or facts.skills.roots[0]) for facts in map(registry.facts, tools)]
    verbs = ("lacks" if len(tools) == 1 else "lack"), ("has" if len(having) == 1 else "have")
    message = f"{titles(tools)} {verbs[0]} {described(row)}, which {titles(having)} {verbs[1]}"
    remedy = f"`{_port(row, *(f'--to {tool}' for tool in tools))}`, or record the difference under [[allow]]."
    finding = about(row, place_of(row.items[0]), message, f"Run {remedy}", *homes)
    label = f"MISSING_FROM_{tools[0].upper()}" if len(tools) == 1 else f"{having[0].upper()}_ONLY"
    return finding._replace(
        label=label,
        subject=" ".join(tools),
        covers=(*finding.covers, *_skill_places(row, tools)),
        was_sound=lambda old: _had(old, row, tools),
        # Whoever deletes or renames a resource seldom wants it back.
        regression_remedy=f"Remove or rename it for {titles(having)} too, bring it back with {remedy}",
    )


def _skill_places(row: Row, tools: Sequence[str]) -> Iterator[str]:
    """Where a skill would fill the gap, so that deleting one there brings the finding into scope."""
    if row.kind in ("skill", "command"):
        names = {slug(row.name), *(file_name(item.folder) for item in row.items if isinstance(item, Skill))}
        yield from (f"{root}/{name}" for tool in tools for root in registry.facts(tool).skills.roots for name in names)


def _had(old: Project, row: Row, tools: Sequence[str]) -> bool:
    """Only the loss of something that a tool had is a regression, so taking up a new tool never blocks."""
    for before in parity.earlier_rows(old, row):
        if not {*before.tools(OK), *before.tools(COVERED)}.isdisjoint(tools):
            return True
    return False


def drifted(project: Project, kind: Kind) -> Iterator[Finding]:
    return (_drift(project, row) for row in compared(project, kind) if row.drifted)


def _drift(project: Project, row: Row) -> Finding:
    edited = [item for item in row.items if _is_edited(project, item)]
    pair = next((pair for pair in row.drifted if (pair.one in edited) != (pair.other in edited)), row.drifted[0])
    assert pair.difference
    is_one_sided = (pair.one in edited) != (pair.other in edited)
    sides = (_side(item) + " (edited)" * (is_one_sided and item in edited) for item in (pair.one, pair.other))
    message = f"{described(row)} differs between {listed(sides)} in {pair.difference.what}"
    if is_one_sided:
        source = pair.one if pair.one in edited else pair.other
        remedy = f"Bring the others along: `{_port(row, f'--from {source.platform}')}`."
    else:
        remedy = f"Copy the right one over the others: `{_port(row, f'--from {pair.one.platform}')}`"
        remedy += f" (or `--from {pair.other.platform}`)."
    finding = about(row, pair.difference.other, message, remedy, pair.difference.one)
    return finding._replace(label="DRIFTED", was_sound=lambda old: _agreed(old, row))


def _agreed(old: Project, row: Row) -> bool:
    """Whether two copies that differ now agreed then."""
    pairs: Iterable[Pair] = (pair for before in parity.earlier_rows(old, row) for pair in before.pairs)
    agreeing = {pair.identity for pair in pairs if pair.difference is None}
    return any(pair.identity in agreeing for pair in row.drifted)


def _is_edited(project: Project, item: Item) -> bool:
    if isinstance(item, Skill):
        prefixes = (f"{item.folder}/", f"{parent(item.path)}/")
        return any(f"{path}/".startswith(prefixes) for path in project.change.paths)
    return item.path in project.change.paths


def _side(item: Item) -> str:
    # A folder of skills can serve several tools, and one tool can read several folders.
    return parent(item.folder) if isinstance(item, Skill) else titles([item.platform])


def _port(row: Row, *flags: str) -> str:
    return " ".join(("driftgate port", row.kind, shell_word(row.name), *flags, "--write"))
