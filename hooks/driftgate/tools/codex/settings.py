"""The shapes for which Codex drops a whole `hooks.json` or `config.toml`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import Any

from driftgate.base.wording import names, quote
from driftgate.formats import shapes
from driftgate.formats.document import Document
from driftgate.formats.shapes import (
    BOOLEAN,
    COUNT,
    LIST,
    NUMBER,
    TABLE,
    TEXT,
    TEXT_TABLE,
    TEXTS,
    Fault,
    Shape,
)
from driftgate.project import Project
from driftgate.tools.codex import TOOL
from driftgate.tools.reading.files import ConfigFile

SANDBOX_MODE = shapes.one_of("read-only", "workspace-write", "danger-full-access")
_CONFIG = {
    **dict.fromkeys(("mcp_servers", "features", "hooks", "agents"), TABLE),
    "model": TEXT,
    "project_doc_max_bytes": COUNT,
    "project_doc_fallback_filenames": TEXTS,
    "web_search": TEXT,
    "sandbox_mode": SANDBOX_MODE,
    "approval_policy": Shape(
        "`on-request`, `on-failure`, `never` or a table",
        lambda value: isinstance(value, dict) or value in ("on-request", "on-failure", "never"),
    ),
}
_SERVER = {
    **dict.fromkeys(("command", "url", "cwd", "bearer_token_env_var"), TEXT),
    **dict.fromkeys(("args", "enabled_tools", "disabled_tools"), TEXTS),
    **dict.fromkeys(("env", "http_headers", "env_http_headers"), TEXT_TABLE),
    **dict.fromkeys(("startup_timeout_sec", "tool_timeout_sec"), NUMBER),
    **dict.fromkeys(("enabled", "required"), BOOLEAN),
    "env_vars": LIST,
}
# Codex lays a project's settings over the user's, so these may adjust a server that is defined there.
_ADJUSTMENTS = {"enabled", "enabled_tools", "disabled_tools", "tools", "startup_timeout_sec", "tool_timeout_sec"}
_NOT_WITH = {
    "command": ("url", "bearer_token_env_var", "http_headers", "env_http_headers", "oauth_resource"),
    "url": ("args", "env", "env_vars", "cwd"),
}


def fault(project: Project, file: ConfigFile, document: Document) -> Fault | None:
    settings = document.value
    found = _hooks_file_fault(settings) if file.place.endswith(".json") else _config_fault(settings)
    if not (found and found.is_sure) and settings.get("hooks"):
        from driftgate.tools.codex.hooks import fatal_fault

        return fatal_fault(settings) or _repeated_key(document) or found
    return found


def _repeated_key(document: Document) -> Fault | None:
    """Codex's JSON reader takes no key twice, among those that it knows."""
    for keys in document.repeated():
        if keys[-1] in (*TOOL.hooks.events, "hooks", "matcher", "type", "command", "timeout") and (
            len(keys) == 1 or keys[1] in TOOL.hooks.events
        ):
            return Fault(f"`{keys[-1]}` is set twice", "Merge the two.", keys)
    return None


def _hooks_file_fault(settings: dict[str, Any]) -> Fault | None:
    if strays := [key for key in settings if key not in ("hooks", "description")]:
        events = [key for key in strays if isinstance(settings[key], list)]
        others = [key for key in strays if key not in events]
        steps = [f'Move {names(events)} under `"hooks"`.'] * bool(events) + [f"Remove {names(others)}."] * bool(others)
        reason = f"it allows only `hooks` and `description` at the top, not {names(strays)}"
        corrections = () if strays[0] in events else ((strays[0], None),)
        return Fault(reason, " ".join(steps), (strays[0],), corrections=corrections)
    return shapes.wrong_type(settings, {"hooks": TABLE}) or shapes.wrong_type(
        settings, {"description": TEXT}, nullable=True
    )


def servers_fault(settings: Mapping[str, Any]) -> Fault | None:
    return _gravest(
        found._replace(reason=f"in the server {quote(name)}, {found.reason}").under("mcp_servers", name)
        for name, entry in shapes.table(settings, "mcp_servers").items()
        if (found := _server_fault(entry))
    )


def _config_fault(settings: dict[str, Any]) -> Fault | None:
    for name, value in shapes.table(settings, "features").items():
        if not isinstance(value, (bool, dict)):
            return Fault(
                f"the feature {quote(name)} is not true or false",
                "Set it to `true` or `false`, without quotes.",
                ("features", name),
            )
    for name, value in shapes.table(settings, "agents").items():
        if name in ("name", "description", "config_file", "model") and not isinstance(value, dict):
            return Fault(
                f"`{name}` stands directly under `[agents]`", "Put it under `[agents.NAME]`.", ("agents", name)
            )
    return _gravest((servers_fault(settings), shapes.wrong_type(settings, _CONFIG)))


def _gravest(faults: Iterable[Fault | None]) -> Fault | None:
    return max(filter(None, faults), key=lambda found: found.is_sure, default=None)


def _server_fault(entry: Any) -> Fault | None:
    if not isinstance(entry, dict):
        return Fault("a table is missing", "Write it as `[mcp_servers.NAME]`.")
    if "bearer_token" in entry:
        return Fault("`bearer_token` is not allowed", "Name a variable in `bearer_token_env_var`.", ("bearer_token",))
    way = next((key for key in _NOT_WITH if key in entry), None)
    if way is None and entry and entry.keys() <= _ADJUSTMENTS:
        reason = "there is neither `command` nor `url`, which works only for those whose own settings define it"
        return shapes.wrong_type(entry, _SERVER) or Fault(
            reason, "Add one, or move it to your own settings.", is_sure=False
        )
    if way is None:
        return Fault("there is neither `command` nor `url`", "Add one, or remove the server.")
    for key in _NOT_WITH[way]:
        if key in entry:
            return Fault(f"`{key}` cannot go with `{way}`", f"Remove `{key}`.", (key,))
    return shapes.wrong_type(entry, _SERVER)
