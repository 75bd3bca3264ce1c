"""Hooks: a group with one handler, under the target's name for the same event."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import Any

from driftgate.analysis.hooks import new_flaws_in
from driftgate.analysis.parity.behaviour import behaviour, for_any_caller
from driftgate.analysis.parity.hooks import unmet_need
from driftgate.base.errors import Unwritable
from driftgate.base.record import NamedTuple
from driftgate.commands.port import hook_commands, hook_twins, matchers, pages
from driftgate.commands.port.draft import Draft, Listed
from driftgate.commands.port.settings import append, editing
from driftgate.formats.editor import Editor
from driftgate.model.items import Hook
from driftgate.model.tool import Event, Tool
from driftgate.project import Project
from driftgate.tools.reading.hooks import FLAT
from driftgate.tools.writing import Noted, lost_keys
from driftgate.tools.writing.hooks import hook_writer

_TRANSLATED = ("type", "command", "args", "matcher", "env", "shell", "server", "tool", "name", "description")
_LIKELY_SECONDS = (1, 5000)
_FILE_ACTIONS = frozenset({"Edit", "Write"})


class _Handler(NamedTuple):
    matcher: str | None
    fields: dict[str, Any]

    def entry(self, *, is_flat: bool) -> dict[str, Any]:
        """What stands under the event."""
        fields = {key: value for key, value in self.fields.items() if key != "matcher"}
        return {**({"matcher": self.matcher} if self.matcher else {}), **(fields if is_flat else {"hooks": [fields]})}


def add(project: Project, draft: Draft, sources: Sequence[Hook], target: Tool) -> Iterator[str]:
    yield from hook_twins.check(project, sources[0], target)
    handlers = yield from _handlers(project, sources, target)
    writer = hook_writer(target)
    event, home = writer.event(sources[0].concept or ""), writer.home(project)
    # An approval is recorded by position.
    listed = Listed(project.snapshot.real(home), ("hooks", event), must_be_last=_needs_approval(target))
    append(draft, listed, [handler.entry(is_flat=writer.is_flat) for handler in handlers], dict(writer.new_file))
    yield from _differences(sources, target)
    if writer.matcher_limit and any(handler.matcher for handler in handlers):
        yield writer.matcher_limit


def replace(project: Project, draft: Draft, sources: Sequence[Hook], copies: Sequence[Hook]) -> Iterator[str]:
    first, target = copies[0], copies[0].tool
    if any(copy.path != first.path or len(copy.keys) not in (FLAT, 5) for copy in copies):
        raise Unwritable("its handlers there are not all in one list of groups; merge them first")
    if any(copy.event != first.event or target.hooks.events.get(copy.event, Event("")).implies for copy in copies):
        raise Unwritable(f"there it is on `{copies[-1].event}`, which selects its tools by itself; change it by hand")
    sources = yield from _portable(sources, target)
    action = yield from _new_action(project, sources[0], first)
    wanted: list[str | None] = []
    for source in sources:
        wanted += yield from matchers.translate(project, source, target)
    handlers = [_Handler(matcher, {}) for matcher in dict.fromkeys(wanted)]
    with editing(draft, first.path, [copy.keys[:3] for copy in copies]) as editor:
        # From the end, so that a removal moves none of those still to come.
        for copy, handler in reversed(list(zip_longest(copies, handlers))):
            own = {key: value for key, value in (copy or first).fields.items() if not (action and key == "args")}
            _exchange(editor, first, copy, handler and handler._replace(fields=own | action))
    if _needs_approval(target):
        yield f"each user has to approve it again in {target.title}"


def _needs_approval(tool: Tool) -> bool:
    return bool(tool.trust and tool.trust.how_to_approve)


def _new_action(project: Project, source: Hook, copy: Hook) -> Noted[dict[str, Any]]:
    """The keys that say what the copy is to run; none where only its matcher differs."""
    if for_any_caller(behaviour(project, source).arguments) == for_any_caller(behaviour(project, copy).arguments):
        return {}
    action = yield from _action(project, source, copy.tool)
    if source.script and copy.script:  # it keeps its own copy of the script
        if not pages.is_same_text(*(project.snapshot.read(path) or b"" for path in (source.script, copy.script))):
            raise Unwritable(f"{copy.script} differs from {source.script}, and may need its own arguments")
        action["command"] = action["command"].replace(*map(copy.tool.root.inner, (source.script, copy.script)))
    return {hook_writer(copy.tool).command_key(copy) if key == "command" else key: one for key, one in action.items()}


def _exchange(editor: Editor, first: Hook, copy: Hook | None, handler: _Handler | None) -> None:
    if copy and len(copy.keys) == FLAT:
        if handler:
            editor.assign(copy.keys, handler.entry(is_flat=True))
        else:
            editor.remove(copy.keys)
        return
    if copy:
        group = editor.get(copy.keys[:3])
        is_alone = len(group["hooks"]) == 1
        if handler and (is_alone or (handler.matcher or "*") == (copy.matcher or "*")):
            editor.assign(copy.keys, handler.fields)
            if handler.matcher:
                editor.assign((*copy.keys[:3], "matcher"), handler.matcher)
            elif copy.matches is not None:
                editor.remove((*copy.keys[:3], "matcher"))
            return
        editor.remove(copy.keys[:3] if is_alone else copy.keys)
    if handler:
        editor.append(("hooks", first.event), handler.entry(is_flat=len(first.keys) == FLAT), must_be_last=True)


def _portable(sources: Sequence[Hook], target: Tool) -> Noted[list[Hook]]:
    title, needs = target.title, [unmet_need(hook, target) for hook in sources]
    if all(needs):
        raise Unwritable(f"{title} lacks {needs[0]}")
    yield from (f"one of its handlers is left out, as {title} lacks {need}" for need in needs if need)
    return [hook for hook, need in zip(sources, needs, strict=True) if not need]


def _handlers(project: Project, sources: Sequence[Hook], target: Tool) -> Noted[list[_Handler]]:
    handlers = []
    for hook in (yield from _portable(sources, target)):
        fields = yield from _fields(project, hook, target)
        yield from _flaws(project, hook, target)
        for matcher in (yield from matchers.translate(project, hook, target)):
            if _Handler(matcher, fields) not in handlers:
                handlers.append(_Handler(matcher, fields))
    return handlers


def _flaws(project: Project, hook: Hook, target: Tool) -> Iterator[str]:
    """A guard that guards nothing is worse than none, as the comparison would call it present."""
    for flaw in new_flaws_in(project, hook, target):
        remedy = flaw.remedy[0].lower() + flaw.remedy[1:].rstrip(".")
        if flaw.is_sure and flaw.kind != "rewritten":  # the hook still runs, on the default
            raise Unwritable(f"it would not work there: {target.title} {flaw.reason} ({flaw.place.path}); {remedy}")
        yield f"{target.title} {flaw.reason}; {remedy}"


def _action(project: Project, hook: Hook, target: Tool) -> Noted[dict[str, Any]]:
    hook_writer(hook.tool).check(hook)
    if hook.handler == "command":
        return {"command": (yield from hook_commands.translate(project, hook, target))}
    return {key: hook.fields[key] for key in ("server", "tool")}


def _fields(project: Project, hook: Hook, target: Tool) -> Noted[dict[str, Any]]:
    fields = {"type": hook.handler, **(yield from _action(project, hook, target))}
    if (seconds := (yield from _seconds(hook, target))) is not None:
        fields["timeout"] = seconds * target.hooks.timeout_per_second
    shared = (key for key in hook.tool.hooks.options if key in target.hooks.options)
    fields |= {key: hook.fields[key] for key in shared if hook.fields.get(key) is not None}
    carried = (*fields, *_TRANSLATED, *hook.tool.hooks.timeout_keys, *hook_writer(hook.tool).own_keys)
    yield from lost_keys(key for key, value in hook.fields.items() if value and key not in carried)
    return fields


def _seconds(hook: Hook, target: Tool) -> Noted[int | None]:
    seconds = hook.timeout_seconds
    if seconds is None:
        return None
    if not _LIKELY_SECONDS[0] <= seconds < _LIKELY_SECONDS[1]:
        yield f"its timeout of {seconds:g} seconds looks like a mistaken unit, so the default applies"
        return None
    event = target.event_like(hook.concept)
    if event and event.most_seconds and seconds > event.most_seconds:
        yield f"{target.title} gives it at most {event.most_seconds} seconds"
        return event.most_seconds
    return math.ceil(seconds)


def _differences(sources: Sequence[Hook], target: Tool) -> Iterator[str]:
    source, event = sources[0].tool, target.event_like(sources[0].concept)
    assert event
    sees_files = event.subject == "action" and any(
        one.matches is None or one.matches & _FILE_ACTIONS for one in sources
    )
    if sees_files and source.hooks.edits_are_patches != target.hooks.edits_are_patches:
        patching = source if source.hooks.edits_are_patches else target
        yield f"the payload differs: for an edit {patching.title} sends the patch as `command`, and no `file_path`"
    if source.hooks.has_own_payload or target.hooks.has_own_payload:
        yield f"the payload differs: the script gets {target.title}'s event and tool names, and answers in its format"
    if event.limit:
        yield f"{target.title} {event.limit}"
    if _needs_approval(target):
        yield f"{target.title} runs it only after each user has approved it"
