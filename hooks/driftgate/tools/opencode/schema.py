"""The values without which OpenCode does not start. It passes over a key that it does not know."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import words
from driftgate.formats import shapes
from driftgate.formats.shapes import BOOLEAN, LIST, NUMBER, TABLE, TEXT, TEXT_TABLE, TEXTS, WHOLE, Fault, Shape

_COLOR = lazy_regex(r"#[0-9a-fA-F]{6}|primary|secondary|accent|success|warning|error|info")
_WITHOUT_PATTERNS = words("todowrite question webfetch websearch doom_loop")


def _is_template(value: Any) -> bool:
    return isinstance(value, str) and ("{env:" in value or "{file:" in value)


def _one_of(*choices: str) -> Shape:
    return shapes.one_of(*choices)._replace(holds=lambda value: value in choices or _is_template(value))


_VERDICT = _one_of("allow", "ask", "deny")


def _is_permission(value: Any, keys: tuple[str, ...] = ()) -> bool:
    if isinstance(value, dict) and len(keys) < 2 and not (keys and keys[0] in _WITHOUT_PATTERNS):
        return all(_is_permission(inner, (*keys, key)) for key, inner in value.items())
    return _VERDICT.holds(value)


_ACTIONS = {
    "tools": Shape(
        "a mapping from names to true or false",
        lambda value: TABLE.holds(value) and all(map(BOOLEAN.holds, value.values())),
    ),
    "permission": Shape("a mapping from tools, or from their patterns, to `allow`, `ask` or `deny`", _is_permission),
}
AGENT = {
    **_ACTIONS,
    **dict.fromkeys(("description", "model", "variant"), TEXT),
    **dict.fromkeys(("temperature", "top_p"), NUMBER),
    **dict.fromkeys(("disable", "hidden"), BOOLEAN),
    **dict.fromkeys(("steps", "maxSteps"), WHOLE),
    "options": TABLE,
    "mode": _one_of("subagent", "primary", "all"),
    "color": Shape(
        'a quoted code such as `"#3366ff"`, or a theme\'s colour such as `accent`',
        lambda value: _is_template(value) or bool(_COLOR.fullmatch(shapes.text(value))),
    ),
}
COMMAND = {**dict.fromkeys(("description", "agent", "model", "variant"), TEXT), "subtask": BOOLEAN}
SETTINGS = {
    **_ACTIONS,
    **dict.fromkeys(("agent", "mode", "command", "mcp", "provider", "watcher", "experimental"), TABLE),
    **dict.fromkeys(("small_model", "default_agent", "username"), TEXT),
    **dict.fromkeys(("instructions", "disabled_providers", "enabled_providers"), TEXTS),
    "model": Shape("a string", lambda value: isinstance(value, (str, dict))),
    "skills": Shape("a table or a list", lambda value: isinstance(value, (dict, list))),
    "plugin": LIST,
    "share": _one_of("manual", "auto", "disabled"),
    "autoupdate": Shape(
        "true, false or `notify`", lambda value: BOOLEAN.holds(value) or _one_of("notify").holds(value)
    ),
}
_SERVER = {"enabled": BOOLEAN, "timeout": WHOLE._replace(holds=lambda value: WHOLE.holds(value) or TABLE.holds(value))}
_LOCAL = {**_SERVER, "command": TEXTS, "cwd": TEXT, "environment": TEXT_TABLE}
_REMOTE = {
    **_SERVER,
    "url": TEXT,
    "headers": TEXT_TABLE,
    "oauth": Shape("a table or false", lambda value: value is False or TABLE.holds(value)),
}


def server_fault(fields: Mapping[str, Any]) -> Fault | None:
    kind = fields.get("type")
    if not _one_of("local", "remote").holds(kind):
        local = 'Set `"type": "local"`, and give the program with its arguments as one list in `command`.'
        remedy = 'Set `"type": "remote"`.' if "url" in fields else local
        return Fault("its `type` is neither `local` nor `remote`", remedy, ("type",))
    needed = "command" if kind == "local" else "url"
    if needed not in fields and not _is_template(kind):
        return Fault(f"it has no `{needed}`", f"Add `{needed}`.")
    return shapes.wrong_type(fields, _LOCAL if kind == "local" else _REMOTE)


def server_places(settings: Mapping[str, Any]) -> dict[tuple[str, ...], Any]:
    """Each server by the keys that lead to it. The next major version keeps them under `mcp.servers`."""
    found: dict[tuple[str, ...], Any] = {}
    for name, value in shapes.table(settings, "mcp").items():
        is_server = not isinstance(value, dict) or any(
            not isinstance(value.get(key, {}), dict) for key in ("type", "enabled")
        )
        if is_server or name not in ("servers", "timeout"):
            found["mcp", name] = value
        elif name == "servers":
            found |= {("mcp", name, inner): server for inner, server in value.items()}
    return found
