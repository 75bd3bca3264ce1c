"""Hooks in the shape of event, groups and handlers, from the flatter shapes of other tools."""

from __future__ import annotations

from typing import Any

from driftgate.formats import shapes
from driftgate.formats.document import Keys
from driftgate.formats.editor import Editor
from driftgate.model.tool import Tool
from driftgate.tools.reading.hooks import events_at_top
from driftgate.tools.writing.hooks import hook_writer

EVENTS_WRAPPED = "Moved the events under `hooks`."
_COMMAND_KEYS = ("command", "bash")


def title(tool: Tool) -> str:
    return f"Gave the hook the shape that {tool.title} reads."


def wrap_events(editor: Editor, tool: Tool) -> None:
    """All at once: with one under `hooks` the file loads, and the others are silently ignored."""
    for event in events_at_top(tool, shapes.table(editor.document.value)):
        groups, there = editor.get((event,)), editor.get(("hooks", event))
        if there is None:
            editor.assign(("hooks", event), groups)
        elif isinstance(there, list) and isinstance(groups, list):
            for group in (group for group in groups if group not in there):
                editor.append(("hooks", event), group, must_be_last=True)
        else:
            continue
        editor.remove((event,))


def mend(editor: Editor, tool: Tool, keys: Keys) -> None:
    """The group in which these keys lie, or the whole event if that is no list."""
    groups = editor.get(keys[:2])
    if not (tool.is_compared or tool.root.kind == "plugin") or keys[:1] != ("hooks",) or hook_writer(tool).is_flat:
        return
    if keys[1:] and keys[1] not in tool.hooks.events and not tool.hooks.events.keys().isdisjoint(shapes.table(groups)):
        return  # events under a name of the user's, which may be there to switch them off
    if isinstance(groups, list) and len(keys) > 2:
        editor.assign(keys[:3], _group(tool, editor.get(keys[:3])))
    elif len(keys) > 1 and isinstance(groups, dict | str):
        editor.assign(keys[:2], [_group(tool, groups)])


def _group(tool: Tool, group: Any) -> Any:
    if isinstance(group, str):
        group = {"command": group}
    if not isinstance(group, dict):
        return group
    if "hooks" not in group:
        if not any(map(group.get, (*_COMMAND_KEYS, "type"))):
            return group
        handler = {key: value for key, value in group.items() if key != "matcher"}
        group = {key: value for key, value in group.items() if key == "matcher"} | {"hooks": [handler]}
    handlers = group["hooks"] if isinstance(group["hooks"], list) else [group["hooks"]]
    group = group | {"hooks": [_handler(tool, handler) for handler in handlers]}
    if shapes.TEXTS.holds(group.get("matcher")):
        group["matcher"] = "|".join(group["matcher"])
    return {key: value for key, value in group.items() if key != "matcher" or value not in (None, {})}


def _handler(tool: Tool, handler: Any) -> Any:
    if isinstance(handler, str):
        handler = {"command": handler}
    if not isinstance(handler, dict):
        return handler
    command = next((key for key in _COMMAND_KEYS if shapes.text(handler.get(key))), None)
    mended = {"command" if key == command else key: value for key, value in handler.items()}
    if command and handler.get("type") in (None, "shell", "script", "bash"):
        mended = {"type": "command"} | mended | {"type": "command"}
    if shapes.POSITIVE.holds(mended.get("timeoutSec")) and "timeout" not in mended:
        mended["timeout"] = mended.pop("timeoutSec") * tool.hooks.timeout_per_second
    return mended | {key: unquoted(mended[key]) for key in ("timeout", "async") if key in mended}


def unquoted(value: Any) -> Any:
    """The number or the switch that a string spells."""
    if isinstance(value, str) and value.isascii() and value.isdigit() and len(value) < 12:
        return int(value)
    return {"true": True, "false": False}.get(value, value) if isinstance(value, str) else value
