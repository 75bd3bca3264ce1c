"""Hooks in the shape that most tools share: event, groups, handlers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import Any

from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.base.wording import names, nearest, quote
from driftgate.formats import shapes, shell
from driftgate.formats.document import Keys
from driftgate.formats.launchers import LAUNCHERS, program_name
from driftgate.formats.shapes import Fault
from driftgate.formats.shell import Run
from driftgate.model.finding import Span
from driftgate.model.items import Hook, having_effect
from driftgate.model.problem import Problem
from driftgate.model.tool import Event, Tool
from driftgate.project import Project, per_project
from driftgate.tools import ROOT_VARIABLES, TOOLS
from driftgate.tools.reading import matchers
from driftgate.tools.reading.files import ConfigFile

FLAT = 3
"""How many keys lead to a handler that stands straight under its event."""
_SINGLE_QUOTED = lazy_regex(r"""'(\$\{?(\w+)\}?[^'"\s]*)'""")
NO_HANDLERS = Fault(
    "a handler is not inside a group's `hooks` list", 'Wrap it: `{"hooks": [{"type": "command", "command": "..."}]}`.'
)


class Entry(NamedTuple):
    """A handler, or whatever stands where a list, a group or a handler belongs."""

    keys: Keys
    event: str
    matcher: str | None = None
    fields: Mapping[str, Any] = {}
    fault: Fault | None = None
    """What is wrong with its shape."""
    group: Mapping[str, Any] = {}


class Dialect(NamedTuple):
    events: Collection[str]
    syntax: matchers.Syntax
    handler_fault: Callable[[Entry], Fault | None]
    not_events: tuple[str, ...] = ()
    """Keys under `hooks` that the tool passes over."""
    null_matcher: bool = True
    lone_group: bool = False
    """An event's value may be one group instead of a list."""
    is_flat: bool = False
    """A handler may stand straight under its event, with a matcher of its own."""
    spellings: Mapping[str, str] = {}
    """Further names of its events."""
    command_keys: tuple[str, ...] = ("command",)
    """The first that a handler has is what runs."""

    def command_key(self, entry: Entry) -> str:
        return next((key for key in self.command_keys if entry.fields.get(key)), "command")


def entries(settings: Mapping[str, Any], dialect: Dialect, table: str = "hooks") -> Iterator[Entry]:
    for event, groups in shapes.table(settings, table).items():
        if event in dialect.not_events or groups is None:
            continue
        if isinstance(groups, list):
            for index, group in enumerate(groups):
                yield from _group_entries(Entry((table, event, index), event), group, dialect)
        elif dialect.lone_group and isinstance(groups, dict):
            yield from _group_entries(Entry((table, event), event), groups, dialect)
        elif event in dialect.events or isinstance(groups, dict):
            yield Entry((table, event), event, fault=Fault("the event's value is not a list", "Put it in `[ ]`."))


def _group_entries(entry: Entry, group: Any, dialect: Dialect) -> Iterator[Entry]:
    if not isinstance(group, dict):
        yield entry._replace(fault=Fault("a group is not an object", NO_HANDLERS.remedy))
    elif dialect.is_flat and not isinstance(group.get("hooks"), list):
        fault = shapes.wrong_type(group, {"matcher": shapes.TEXT}, nullable=dialect.null_matcher)
        yield entry._replace(matcher=None if fault else group.get("matcher"), fields=group, fault=fault)
    elif "hooks" not in group:
        yield entry._replace(fields=group, fault=NO_HANDLERS)
    elif fault := _group_fault(group, dialect):
        yield entry._replace(fault=fault)
    else:
        for index, handler in enumerate(group["hooks"]):
            fault = None if isinstance(handler, dict) else Fault("a handler is not an object", NO_HANDLERS.remedy)
            keys = (*entry.keys, "hooks", index)
            yield Entry(keys, entry.event, group.get("matcher"), shapes.table(handler), fault, group)


def _group_fault(group: dict[str, Any], dialect: Dialect) -> Fault | None:
    fault = shapes.wrong_type(group, {"hooks": shapes.LIST})
    return fault or shapes.wrong_type(group, {"matcher": shapes.TEXT}, nullable=dialect.null_matcher)


def bad_type(fields: Mapping[str, Any], types: Collection[str]) -> Fault | None:
    kind = fields.get("type")
    if kind is None:
        return Fault("a handler has no `type`", 'Add `"type": "command"`.')
    if not isinstance(kind, str) or kind not in types:
        return Fault(f"it has no handlers of the type {quote(str(kind))}", "Use a `command` handler.", ("type",))
    return None


def lacking(fields: Mapping[str, Any], *keys: str) -> Fault | None:
    absent = next((key for key in keys if fields.get(key) is None), None)
    return Fault(f"a handler has no `{absent}`", f"Add `{absent}`.") if absent else None


def build(project: Project, dialect: Dialect, file: ConfigFile, entry: Entry, runs: tuple[Run, ...]) -> Hook:
    tool = file.tool
    event = tool.hooks.events.get(dialect.spellings.get(entry.event, entry.event))
    if event is None and entry.event in project.config.extra_events.get(tool.name, ()):
        event = Event(entry.event)
    selection = _select(project, tool, dialect.syntax, event or Event(""), entry.matcher or "")
    key = dialect.command_key(entry)
    hook = plain_hook(file, entry, shapes.text(entry.fields.get(key)), runs)
    hook = hook._replace(line=file.line(*entry.keys, key), concept=event and event.concept, matches=selection.names)
    is_flat = dialect.is_flat and len(entry.keys) == FLAT
    if event is None:
        return unknown_event(file, hook._replace(matcher=None) if is_flat else hook)
    if fault := entry.fault or dialect.handler_fault(entry):
        return never_fires(hook, Problem.of(fault, file.line(*entry.keys, *fault.keys)))
    if dead := selection.dead:
        line = file.line(*(entry.keys if is_flat else entry.keys[:-2]), "matcher")
        return never_fires(hook, Problem.of(dead, line, "never selected"))
    if miss := selection.near_miss:
        line = file.line(*(entry.keys if is_flat else entry.keys[:-2]), "matcher")
        hook = hook._replace(problems=(Problem.of(miss, line, "partly selected"),))
    if event.implies:  # a matcher here tests something that no other tool's can
        return hook._replace(concept=entry.event) if entry.matcher else hook._replace(matches=frozenset(event.implies))
    return hook


@per_project
def _select(project: Project, tool: Tool, syntax: matchers.Syntax, event: Event, matcher: str) -> matchers.Selection:
    extra_tools = project.config.extra_tools.get(tool.name, ())
    return matchers.select(tool, syntax, event, matcher, extra_tools)


def plain_hook(file: ConfigFile, entry: Entry, command: str, runs: tuple[Run, ...]) -> Hook:
    tool = file.tool
    timeout = entry.fields.get(tool.hooks.timeout_key(entry.fields), "")
    script = next((run for run in runs if program_name(run.path) not in LAUNCHERS and not run.form), None)
    return Hook(
        tool,
        file.path,
        file.line(*entry.keys, "command"),
        entry.keys,
        entry.event,
        None,
        entry.matcher,
        None,
        shapes.text(entry.fields.get("type")) or "command",
        command,
        script.path if script else None,
        script.arguments if script else (),
        timeout / tool.hooks.timeout_per_second if shapes.NUMBER.holds(timeout) else None,
        entry.fields,
        is_loaded=True,
        runs=runs,
        group=entry.group,
    )


def setting(tool: Tool) -> shell.Setting:
    if tool.root.is_shipped:
        return shell.Setting(tool.root.path, tool.hooks.root_variables, starts_elsewhere=True)
    return shell.Setting(tool.root.path, tool.hooks.root_variables, ROOT_VARIABLES)


def as_the_shell_gets_it(tool: Tool, line: str) -> str:
    """What a plugin's tool fills in by itself works in single quotes too."""
    if tool.root.kind != "plugin" or not tool.plugins.fills_in:
        return line
    return double_quoted(line.replace("${/}", "/"), tool.plugins.root_variables)


def double_quoted(line: str, variables: Collection[str]) -> str:
    """With double quotes for the single ones around a path that starts with one of these variables."""
    return _SINGLE_QUOTED.sub(lambda found: f'"{found[1]}"' if found[2] in variables else found[0], line)


def events_at_top(tool: Tool, settings: Mapping[str, Any]) -> list[str]:
    return [key for key in settings if key in tool.hooks.events]


def unwrapped(tool: Tool, settings: Mapping[str, Any]) -> Fault | None:
    events = events_at_top(tool, settings)
    return outside_hooks(events) if events and "hooks" not in settings else None


def outside_hooks(events: Sequence[str]) -> Fault:
    verb, pronoun = ("stands", "it") if len(events) == 1 else ("stand", "them")
    return Fault(f"{names(events)} {verb} outside `hooks`", f'Move {pronoun} under `"hooks"`.', (events[0],))


def shell_runs(tool: Tool, entry: Entry, *variables: str) -> tuple[Run, ...]:
    """The scripts of a handler's shell line. `variables` are those that the project itself sets."""
    runs = shell.runs_of_line(as_the_shell_gets_it(tool, shapes.text(entry.fields.get("command"))), setting(tool))
    return tuple(run for run in runs if run.unset_variable not in variables)


def unknown_event(file: ConfigFile, hook: Hook) -> Hook:
    tool, line = file.tool, file.line(*hook.keys[:2])
    owner = next((other for other in TOOLS if hook.event in other.hooks.events and not other.is_hearsay), None)
    own = owner and tool.event_for(owner.hooks.events[hook.event].concept)
    own = own or next((name for name in tool.hooks.events if name.lower() == hook.event.lower()), None)
    if owner:
        remedy = f"Rename it to `{own}`." if own else f"Remove it: {tool.title} has no such event."
        reason = f"`{hook.event}` is an event of {owner.title}"
        is_sure = tool.is_measured and not tool.surface
        problem = Problem(reason, remedy, line, is_sure=is_sure, effect="foreign event")
        return never_fires(hook, problem.correcting(hook.event, own))
    own = own or nearest(hook.event, tool.hooks.events, cutoff=0.8)
    remedy = f"Rename it to `{own}`." if own else "Remove it, or add it to `extra-events` if it is new."
    problem = Problem("", remedy, line, is_sure=False, effect="unknown event")
    return never_fires(hook, problem.correcting(hook.event, own))


def never_fires(hook: Hook, problem: Problem) -> Hook:
    return hook._replace(is_loaded=False, problems=(problem,))


def switched_off(hooks: list[Hook], file: ConfigFile, keys: Keys, label: str | None = None) -> list[Hook]:
    """The hooks of a root whose `file` turns them all off at `keys`."""
    switch = ".".join(map(str, keys))
    problem = Problem(f"`{switch}` switches them off", f"Remove `{switch}`, or the hooks.", file.line(*keys), label)
    related = tuple(Span(path) for path in dict.fromkeys(hook.path for hook in hooks) if path != file.path)
    problem = problem._replace(effect="switched off", elsewhere=file.path, related=related)
    return [never_fires(hook, problem) for hook in hooks]


def borrowing(own: Iterable[Hook], borrowed: Iterable[Hook]) -> Iterator[Hook]:
    """Of another tool's hooks, those for an event or an action that this one lacks are not for it."""
    yield from own
    for hook in borrowed:
        if not having_effect(hook, "foreign event", "unknown event", "never selected"):
            yield doubted(hook)._replace(is_borrowed=True)


def doubted(hook: Hook) -> Hook:
    return hook._replace(problems=tuple(problem.doubted() for problem in hook.problems))
