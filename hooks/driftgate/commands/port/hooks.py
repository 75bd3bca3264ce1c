"""Hooks: a group with one handler, under the target's name for the same event."""

from __future__ import annotations

import math
from collections.abc import Generator, Iterator, Sequence
from itertools import zip_longest
from typing import Any

from driftgate import tools as registry
from driftgate.analysis.parity.behaviour import behaviour
from driftgate.analysis.parity.hooks import unmet_need
from driftgate.base.record import NamedTuple
from driftgate.commands.port import Unportable, hook_commands, matchers, pages
from driftgate.commands.port.draft import Draft
from driftgate.commands.port.settings import editing
from driftgate.formats.editor import Editor
from driftgate.model.items import Hook
from driftgate.project import Project
from driftgate.tools.codex import CONFIG, HOOKS_FILE

_TRANSLATED = ("type", "command", "args", "timeout", "env", "shell", "server", "tool", "name", "description")
_CLAUDE_AND_CODEX = ("async", "statusMessage", "onFailure")
_LIKELY_SECONDS = (1, 5000)
_CODEX_LAST_SECONDS = 3
_FILE_TOOLS = frozenset({"Edit", "Write"})


class _Handler(NamedTuple):
    matcher: str | None
    fields: dict[str, Any]

    @property
    def group(self) -> dict[str, Any]:
        return {**({"matcher": self.matcher} if self.matcher else {}), "hooks": [self.fields]}


def add(project: Project, draft: Draft, sources: Sequence[Hook], target: str) -> Iterator[str]:
    handlers = yield from _handlers(project, sources, target)
    event = registry.facts(target).event_for(sources[0].concept or "") or ""
    with editing(draft, _home(project, target)) as editor:
        for handler in handlers:
            # Codex records its approval of a hook by position.
            editor.append(("hooks", event), handler.group, must_be_last=target == "codex")
    yield from _differences(sources, target)


def replace(project: Project, draft: Draft, sources: Sequence[Hook], copies: Sequence[Hook]) -> Iterator[str]:
    first, target = copies[0], copies[0].platform
    if any(copy.path != first.path or len(copy.keys) != 5 for copy in copies):
        raise Unportable("its handlers there are not all in one list of groups; merge them first")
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
            _exchange(editor, first.event, copy, handler and handler._replace(fields=own | action))
    if target == "codex":
        yield "each user has to approve it again in Codex"


def _new_action(project: Project, source: Hook, copy: Hook) -> Generator[str, None, dict[str, Any]]:
    """The keys that say what the copy is to run; none where only its matcher differs."""
    if behaviour(project, source).arguments == behaviour(project, copy).arguments:
        return {}
    action = yield from _action(project, source, copy.platform)
    if source.script and copy.script:  # it keeps its own copy of the script
        if not pages.is_same_text(*(project.snapshot.read(path) or b"" for path in (source.script, copy.script))):
            raise Unportable(f"{copy.script} differs from {source.script}, and may need its own arguments")
        action["command"] = action["command"].replace(source.script, copy.script)
    return action


def _exchange(editor: Editor, event: str, copy: Hook | None, handler: _Handler | None) -> None:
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
        editor.append(("hooks", event), handler.group, must_be_last=True)


def _home(project: Project, target: str) -> str:
    """Codex warns when hooks are in both of its files, so those in config.toml are joined there."""
    has_inline_hooks = target == "codex" and registry.hooks(project, target) and not project.snapshot.exists(HOOKS_FILE)
    return CONFIG if has_inline_hooks else registry.facts(target).homes["hook"]


def _portable(sources: Sequence[Hook], target: str) -> Generator[str, None, list[Hook]]:
    title, needs = registry.facts(target).title, [unmet_need(hook, target) for hook in sources]
    if all(needs):
        raise Unportable(f"{title} lacks {needs[0]}")
    yield from (f"one of its handlers is left out, as {title} lacks {need}" for need in needs if need)
    return [hook for hook, need in zip(sources, needs, strict=True) if not need]


def _handlers(project: Project, sources: Sequence[Hook], target: str) -> Generator[str, None, list[_Handler]]:
    handlers = []
    for hook in (yield from _portable(sources, target)):
        fields = yield from _fields(project, hook, target)
        for matcher in (yield from matchers.translate(project, hook, target)):
            if _Handler(matcher, fields) not in handlers:
                handlers.append(_Handler(matcher, fields))
    return handlers


def _action(project: Project, hook: Hook, target: str) -> Generator[str, None, dict[str, Any]]:
    if hook.handler == "command":
        return {"command": (yield from hook_commands.translate(project, hook, target))}
    return {key: hook.fields[key] for key in ("server", "tool")}


def _fields(project: Project, hook: Hook, target: str) -> Generator[str, None, dict[str, Any]]:
    fields = {"type": hook.handler, **(yield from _action(project, hook, target))}
    if (seconds := (yield from _seconds(hook, target))) is not None:
        fields["timeout"] = seconds * registry.facts(target).timeout_per_second
    if "gemini" not in (hook.platform, target):
        fields |= {key: hook.fields[key] for key in _CLAUDE_AND_CODEX if hook.fields.get(key) is not None}
    yield from pages.lost_keys(
        key for key, value in hook.fields.items() if value and key not in (*fields, *_TRANSLATED)
    )
    return fields


def _seconds(hook: Hook, target: str) -> Generator[str, None, int | None]:
    seconds = hook.timeout_seconds
    if seconds is None:
        return None
    if not _LIKELY_SECONDS[0] <= seconds < _LIKELY_SECONDS[1]:
        yield f"its timeout of {seconds:g} seconds looks like a mistaken unit, so the default applies"
        return None
    if target == "codex" and hook.concept in ("SessionEnd", "Interrupt") and seconds > _CODEX_LAST_SECONDS:
        yield f"Codex gives it at most {_CODEX_LAST_SECONDS} seconds"
        return _CODEX_LAST_SECONDS
    return math.ceil(seconds)


def _differences(sources: Sequence[Hook], target: str) -> Iterator[str]:
    facts, hook = registry.facts(target), sources[0]
    is_about_tools = facts.events[facts.event_for(hook.concept or "") or ""].subject == "tool"
    sees_files = is_about_tools and any(one.matches is None or one.matches & _FILE_TOOLS for one in sources)
    if sees_files and "codex" in (target, hook.platform):
        yield "the payload differs: for an edit Codex sends the patch as `command`, and no `file_path`"
    if "gemini" in (target, hook.platform):
        yield f"the payload differs: the script gets {facts.title}'s event and tool names, and answers in its format"
    if target == "gemini" and hook.concept == "Notification":
        yield "Gemini CLI notifies only when a tool needs permission"
    if target == "codex":
        yield "Codex runs it only after each user has approved it"
