"""Hooks. One event concept and one behaviour are one hook; another matcher or other arguments are drift."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import combinations

from driftgate.analysis.parity.behaviour import behaviour, for_any_caller, installer, short_name
from driftgate.analysis.parity.row import (
    COVERED,
    NOT_APPLICABLE,
    Cell,
    Difference,
    Group,
    Pair,
    Row,
    build,
    grouped,
    joined,
    offered,
    place_of,
    vacancy,
)
from driftgate.base.secrets import redact
from driftgate.base.wording import listed, quote
from driftgate.model.items import OUR_HOOK, Hook
from driftgate.model.root import Root
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.tools import loaded

_Jobs = dict[tuple[str | None, str], dict[frozenset[Tool], Hook]]
"""By event and a word of the script's name: one hook for each set of tools."""


def rows(project: Project, root: Root) -> Iterator[Row]:
    hooks = list(offered(project, root, "hook"))

    def family(hook: Hook) -> str:
        return f"{hook.concept or hook.event} {behaviour(project, hook).program}"

    groups = joined(grouped(hooks, lambda hook: f"{family(hook)} {behaviour(project, hook).arguments}"), family)
    # One person's own hooks are expected of no other tool.
    groups = [group for group in groups if not all(".local." in hook.path for hook in group.items)]
    # Nor is ours, which `init --agent` adds for the tools that were asked for.
    groups = [group for group in groups if not all(OUR_HOOK in hook.command for hook in group.items)]
    sizes = Counter(family(group.items[0]) for group in groups)
    names, scripts = _names(project, groups), _by_job(project, groups)
    for group, name in zip(groups, names, strict=True):
        first = group.items[0]
        if sizes[family(first)] == 1:
            group.keys.add(family(first))
        row = build(project, "hook", name, group, partial(_absence, project, scripts), partial(_pairs, project))
        yield row._replace(stored_name=f"{first.concept or first.event}:{behaviour(project, first).label}")


def _names(project: Project, groups: Sequence[Group[Hook]]) -> Iterator[str]:
    """Inline commands that would have one name are numbered."""
    seen: Counter[str] = Counter()
    for first in (group.items[0] for group in groups):
        name = f"{first.concept or first.event}:{short_name(project, first)}"
        seen[name] += 1
        yield name if seen[name] == 1 or first.script else f"{name}-{seen[name]}"


def _by_job(project: Project, groups: Sequence[Group[Hook]]) -> _Jobs:
    found: _Jobs = {}
    for group in groups:
        if (first := group.items[0]).script:
            for word in behaviour(project, first).job:
                found.setdefault((first.concept, word), {}).setdefault(frozenset(group.tools), first)
    return found


def _has_own_script(project: Project, scripts: _Jobs, tool: Tool, hook: Hook) -> bool:
    """Whether the tool runs, at that event, a script of like name that this hook's tool does not."""
    ours = behaviour(project, hook)
    alike = (entry for word in ours.job if hook.script for entry in scripts.get((hook.concept, word), {}).items())
    others = (behaviour(project, other) for tools, other in alike if tool in tools and hook.tool not in tools)
    return any(map(ours.is_named_like, others))


def _absence(project: Project, scripts: _Jobs, tool: Tool, hooks: Sequence[Hook]) -> Cell:
    if not tool.hooks.events:
        return Cell(NOT_APPLICABLE)
    if not _installers(project, tool).isdisjoint(installer(project, hook) for hook in hooks):
        return Cell(COVERED, "its own")
    if _has_own_script(project, scripts, tool, hooks[0]):
        return Cell(COVERED, "another script")
    needs = [unmet_need(hook, tool) for hook in hooks]
    return vacancy(project, tool.home("hook") or "", needs[0] if all(needs) else None)


@per_project
def _installers(project: Project, tool: Tool) -> set[str]:
    return set(filter(None, (installer(project, hook) for hook in loaded.hooks(project, tool))))


def unmet_need(hook: Hook, tool: Tool) -> str | None:
    """Completes "the tool lacks ..."; None where the hook is portable."""
    if not tool.event_for(hook.concept):
        return f"the event {hook.event}"
    if hook.handler not in tool.hooks.handlers:
        return f"`{hook.handler}` handlers"
    if (key := hook.tool.hooks.condition_key) and hook.fields.get(key) and key != tool.hooks.condition_key:
        return f"the `{key}` condition"
    if hook.matches and not any(_can_match(tool, hook, name) for name in hook.matches):
        return f"a match for {quote(hook.matcher or '')}"
    return None


def _can_match(tool: Tool, hook: Hook, name: str) -> bool:
    event = tool.event_like(hook.concept)
    if event is None or not event.subject:
        return False
    if event.subject == "action":
        return tool.servers.is_matchable if name.startswith("mcp_") else tool.action_for(name) is not None
    return not event.values or name in event.values


def _pairs(project: Project, hooks: Sequence[Hook]) -> Iterator[Pair]:
    for one, other in combinations(grouped(hooks, lambda hook: hook.tool.name), 2):
        first, second = one.items[0], other.items[0]
        found = _argument_difference(project, one.items, other.items), _matcher_difference(one.items, other.items)
        is_installed = installer(project, first) and installer(project, second)
        every = [Difference(what, place_of(first), place_of(second)) for what in found if what and not is_installed]
        yield Pair(first, second, next(iter(every), None), every.copy)


def _argument_difference(project: Project, ours: list[Hook], theirs: list[Hook]) -> str | None:
    one, other = behaviour(project, ours[0]), behaviour(project, theirs[0])
    if for_any_caller(one.arguments) == for_any_caller(other.arguments):
        return None
    written = (quote(redact(side.written, is_command=True)) if side.written else "none" for side in (one, other))
    return f"the arguments: {' against '.join(written)}"


def _matcher_difference(ours: list[Hook], theirs: list[Hook]) -> str | None:
    one, other = _selection(ours, theirs[0].tool), _selection(theirs, ours[0].tool)
    # Where a tool has nothing that the other selects, its own matcher is a stand-in.
    if one == other or frozenset() in (one, other):
        return None
    matchers = (listed(dict.fromkeys(quote(hook.matcher or "*") for hook in side)) for side in (ours, theirs))
    return f"the matcher: {' against '.join(matchers)}"


def _selection(hooks: list[Hook], other: Tool) -> frozenset[str] | None:
    """What these handlers select together, among the things that both tools can tell apart. None is everything."""
    first = hooks[0]
    tools = [first.tool, other]
    events = [tool.event_like(first.concept) for tool in tools]
    if any(hook.matches is None for hook in hooks) or not all(event and event.subject for event in events):
        return None
    names = {name for hook in hooks for name in hook.matches or ()}
    names = {name for name in names if _can_match(first.tool, first, name) and _can_match(other, first, name)}
    values = [set(event.values) for event in events if event and event.values]
    if values and names >= set.intersection(*values) - {"fork"}:
        return None
    # Against a tool that edits and writes with one action, the two are one.
    fused = {name: both[0] for tool in tools for both in tool.actions.values() if len(both) > 1 for name in both}
    # In some tools' name for a server's action, nothing shows where the server's name ends.
    return frozenset(fused.get(name, name).replace("__", "_") for name in names)
