"""Codex's records of trusted projects and approved hooks."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable

from driftgate.formats import shapes
from driftgate.model.items import Hook
from driftgate.model.tool import Event
from driftgate.project import Project
from driftgate.tools.codex import TOOL
from driftgate.tools.reading import home

RECORD = ".codex/config.toml"
_DEFAULT_TIMEOUT = 600
_PLAIN_KEYS = frozenset({"type", "command", "timeout", "async"})


def is_trusted(project: Project) -> bool:
    """A folder above the repository does not count; the main work tree counts for a linked one."""
    projects = shapes.table(home.record(project, RECORD), "projects")
    levels = {home.canonical(path): shapes.table(entry).get("trust_level") for path, entry in projects.items()}
    return next(filter(None, map(levels.get, _roots(project))), None) == "trusted"


def _roots(project: Project) -> list[str]:
    main, is_linked, _ = (project.repository.git_dir or "").rpartition(os.path.join(os.sep + ".git", "worktrees", ""))
    return [home.canonical(project.repository.root), *([home.canonical(main)] if is_linked else [])]


def fingerprint(hook: Hook) -> tuple[object, ...]:
    """An approval holds for one place in one file, and for what stands there."""
    return hook.path, hook.keys, hook.matcher, json.dumps(hook.fields, sort_keys=True, default=str)


def unapproved(project: Project, hooks: Iterable[Hook]) -> list[Hook]:
    approvals = {}
    for key, state in shapes.table(home.record(project, RECORD), "hooks", "state").items():
        file, *place = key.rsplit(":", 3)
        approvals[home.canonical(file), tuple(place)] = shapes.table(state).get("trusted_hash")

    def is_approved(hook: Hook) -> bool:
        place = (_snake_case(hook.event), str(hook.keys[2]), str(hook.keys[4]))
        files = (home.canonical(os.path.join(root, hook.path)) for root in _roots(project))
        recorded = next(filter(None, (approvals.get((file, place)) for file in files)), None)
        # The hash is known only for plain command hooks; for any other, a record has to do.
        return recorded is not None and (not hook.fields.keys() <= _PLAIN_KEYS or recorded == approval_hash(hook))

    return [hook for hook in hooks if not is_approved(hook)]


def approval_hash(hook: Hook) -> str:
    from hashlib import sha256

    written = hook.fields.get("timeout")
    event = TOOL.hooks.events.get(hook.event, Event(""))
    if event.most_seconds:
        timeout = min(max(written or 1, 1), event.most_seconds)
    else:
        timeout = _DEFAULT_TIMEOUT if written is None else max(written, 1)
    handler = {"async": bool(hook.fields.get("async")), "command": hook.command, "timeout": timeout, "type": "command"}
    identity: dict[str, object] = {"event_name": _snake_case(hook.event), "hooks": [handler]}
    if hook.matcher is not None and event.subject:
        identity["matcher"] = hook.matcher
    text = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False)
    return "sha256:" + sha256(text.encode("utf-8", "replace")).hexdigest()


def _snake_case(event: str) -> str:
    return "".join(f"_{char.lower()}" if char.isupper() else char for char in event).lstrip("_")
