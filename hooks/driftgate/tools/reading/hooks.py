"""Hooks in the shape that Claude Code, Codex and Gemini CLI share: event, groups, handlers."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Mapping
from typing import Any

from driftgate import tools as registry
from driftgate.base.record import NamedTuple
from driftgate.base.wording import nearest, quote
from driftgate.formats import shapes, shell
from driftgate.formats.document import Keys
from driftgate.formats.launchers import LAUNCHERS, program_name
from driftgate.formats.shapes import Fault
from driftgate.formats.shell import Run
from driftgate.model.finding import WARN, Finding, Place
from driftgate.model.items import Defect, Hook
from driftgate.model.tool import Event, Facts
from driftgate.project import Project, per_project
from driftgate.tools.reading import matchers
from driftgate.tools.reading.files import ConfigFile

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


class Dialect(NamedTuple):
    facts: Facts
    syntax: matchers.Syntax
    handler_fault: Callable[[Entry], Fault | None]
    not_events: tuple[str, ...] = ()
    """Keys under `hooks` that the tool passes over."""
    null_matcher: bool = True
    lone_group: bool = False
    """An event's value may be one group instead of a list."""


def entries(settings: Mapping[str, Any], dialect: Dialect) -> Iterator[Entry]:
    for event, groups in shapes.table(settings, "hooks").items():
        if event in dialect.not_events or groups is None:
            continue
        if isinstance(groups, list):
            for index, group in enumerate(groups):
                yield from _group_entries(Entry(("hooks", event, index), event), group, dialect)
        elif dialect.lone_group and isinstance(groups, dict):
            yield from _group_entries(Entry(("hooks", event), event), groups, dialect)
        elif event in dialect.facts.events or isinstance(groups, dict):
            yield Entry(("hooks", event), event, fault=Fault("the event's value is not a list", "Put it in `[ ]`."))


def _group_entries(entry: Entry, group: Any, dialect: Dialect) -> Iterator[Entry]:
    if not isinstance(group, dict):
        yield entry._replace(fault=Fault("a group is not an object", NO_HANDLERS.remedy))
    elif "hooks" not in group:
        yield entry._replace(fields=group, fault=NO_HANDLERS)
    elif fault := _group_fault(group, dialect):
        yield entry._replace(fault=fault)
    else:
        for index, handler in enumerate(group["hooks"]):
            fault = None if isinstance(handler, dict) else Fault("a handler is not an object", NO_HANDLERS.remedy)
            yield Entry((*entry.keys, "hooks", index), entry.event, group.get("matcher"), shapes.table(handler), fault)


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
    facts = dialect.facts
    event = facts.events.get(entry.event)
    if event is None and entry.event in project.config.extra_events.get(facts.name, ()):
        event = Event(entry.event)
    selection = _select(project, facts.name, dialect.syntax, event or Event(""), entry.matcher or "")
    hook = plain_hook(facts, file, entry, shapes.text(entry.fields.get("command")), runs)
    hook = hook._replace(concept=event and event.concept, matches=selection.names)
    if event is None:
        return unknown_event(facts, file, hook)
    if fault := entry.fault or dialect.handler_fault(entry):
        message = f"{facts.title} drops this `{entry.event}` hook: {fault.reason}"
        return never_fires(hook, message, fault.remedy, file.line(*entry.keys, *fault.keys))
    if dead := selection.dead:
        message = f"{facts.title} never runs this `{entry.event}` hook: {dead.reason}"
        return never_fires(hook, message, dead.remedy, file.line(*entry.keys[:-2], "matcher"), is_sure=dead.is_sure)
    return hook


@per_project
def _select(project: Project, platform: str, syntax: matchers.Syntax, event: Event, matcher: str) -> matchers.Selection:
    extra_tools = project.config.extra_tools.get(platform, ())
    return matchers.select(registry.facts(platform), syntax, event, matcher, extra_tools)


def plain_hook(facts: Facts, file: ConfigFile, entry: Entry, command: str, runs: tuple[Run, ...]) -> Hook:
    timeout = entry.fields.get("timeout")
    script = next((run for run in runs if program_name(run.path) not in LAUNCHERS), None)
    return Hook(
        facts.name,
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
        entry.fields["timeout"] / facts.timeout_per_second if shapes.NUMBER.holds(timeout) else None,
        entry.fields,
        is_loaded=True,
        runs=runs,
    )


def shell_runs(facts: Facts, entry: Entry, *variables: str) -> tuple[Run, ...]:
    """The scripts of a handler's shell line. `variables` are those that the project itself sets."""
    runs = shell.runs_of_line(shapes.text(entry.fields.get("command")), facts.root_variables)
    return tuple(run for run in runs if run.unset_variable not in variables)


def unknown_event(facts: Facts, file: ConfigFile, hook: Hook) -> Hook:
    tools = map(registry.facts, (*registry.NAMES, *registry.OTHERS))
    owner = next((tool for tool in tools if hook.event in tool.events), None)
    own = owner and facts.event_for(owner.events[hook.event].concept)
    own = own or next((name for name in facts.events if name.lower() == hook.event.lower()), None)
    if owner:
        message = f"{facts.title} never runs this hook: `{hook.event}` is an event of {owner.title}"
        remedy = f"Rename it to `{own}`." if own else f"Remove it: {facts.title} has no such event."
    else:
        message = f"{facts.title} is not known to have the event {quote(hook.event)}, so this hook may never run"
        own = own or nearest(hook.event, facts.events, cutoff=0.8)
        remedy = f"Rename it to `{own}`." if own else "Remove it, or add it to `extra-events` if it is new."
    is_sure = owner is not None and facts.name in registry.NAMES
    return never_fires(hook, message, remedy, file.line(*hook.keys[:2]), is_sure=is_sure)


def never_fires(hook: Hook, message: str, remedy: str, line: int | None, *, is_sure: bool = True) -> Hook:
    subject = " ".join(filter(None, (hook.platform, hook.event, hook.matcher)))
    finding = Finding(hook.path, message, remedy, line, level=None if is_sure else WARN, subject=subject)
    return hook._replace(is_loaded=False, defects=(Defect("hook-never-fires", finding),))


def switched_off(hooks: list[Hook], file: ConfigFile, keys: Keys, label: str | None = None) -> list[Hook]:
    """The hooks of a project whose `file` turns them all off at `keys`."""
    setting = ".".join(map(str, keys))
    finding = Finding(
        file.path,
        f"{registry.facts(file.platform).title} runs none of this project's hooks: `{setting}` switches them off",
        f"Remove `{setting}`, or the hooks.",
        file.line(*keys),
        related=tuple(Place(path) for path in dict.fromkeys(hook.path for hook in hooks) if path != file.path),
        label=label,
        subject=file.platform,
    )
    return [hook._replace(is_loaded=False, defects=(Defect("hooks-disabled", finding),)) for hook in hooks]


def flat(project: Project, facts: Facts, command_keys: tuple[str, ...]) -> Iterator[Hook]:
    """Hooks whose handlers stand straight under the event, as Cursor's and Copilot's do."""
    spellings = {
        *facts.events,
        *(name[0].upper() + name[1:] for name in facts.events),
        *registry.facts("claude").events,
    }
    dialect = Dialect(facts, matchers.Syntax(), lambda entry: None)
    for file in registry.config_files(project, facts.name, "hook"):
        for entry in entries(file.settings, dialect):
            command = next(filter(None, (shapes.text(entry.fields.get(key)) for key in command_keys)), "")
            hook = plain_hook(facts, file, entry, command, _flat_runs(project, facts, entry, command))
            yield hook if entry.event in spellings else unknown_event(facts, file, hook)


def _flat_runs(project: Project, facts: Facts, entry: Entry, command: str) -> tuple[Run, ...]:
    """Copilot's own manual gives a path from the root beside a `cwd`, so either reading will do."""
    folders = (shapes.text(entry.fields.get("cwd")) or ".", ".")
    readings = [shell.runs_of_line(command, facts.root_variables, folder) for folder in dict.fromkeys(folders)]
    sound = (runs for runs in readings if not any(project.snapshot.is_missing(run.path) for run in runs))
    return next(sound, readings[0])
