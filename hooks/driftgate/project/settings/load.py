"""Reads the settings from `.driftgate.toml`, or else from `[tool.driftgate]` in `pyproject.toml`."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from driftgate.base.errors import ParseError, Refused, UsageError
from driftgate.formats.text import decode
from driftgate.model.hiding import Allow
from driftgate.model.tool import Tool
from driftgate.project.settings import CONFIG_FILE, PYPROJECT, Budgets, Bundle, Config, Dropins, Tiers
from driftgate.repo.change import Change
from driftgate.repo.snapshot import Snapshot


def load_config(snapshot: Snapshot, tools: Sequence[Tool]) -> Config:
    for source in (CONFIG_FILE, PYPROJECT):
        try:
            table = _settings(source, read_own_file(snapshot, source))
        except ParseError as error:
            raise UsageError(f"{source}:{error.line or 1}: {error.reason}") from None
        except Refused as error:
            raise UsageError(f"{source} {error.reason}") from None
        if table is not None:
            return _build(source, table, tools)
    return Config()


def read_own_file(snapshot: Snapshot, path: str) -> bytes | None:
    """One of driftgate's files; it counts before it has been added, and when a sparse checkout omits it."""
    return snapshot.read(path) if snapshot.is_file(path) else snapshot.repository.read(path)


def changes_settings(snapshot: Snapshot, change: Change) -> bool:
    """Whether the change touches driftgate's settings, and not merely the rest of `pyproject.toml`."""
    if CONFIG_FILE in change.paths:
        return True
    if PYPROJECT not in change.paths:
        return False
    try:
        before = snapshot.repository.blob(f"{change.parents[0]}:{PYPROJECT}") if change.parents else None
        return bool(_settings(PYPROJECT, before) != _settings(PYPROJECT, snapshot.read(PYPROJECT)))
    except (ParseError, Refused):
        return True


def _settings(source: str, content: bytes | None) -> Any:
    if content is None or (source == PYPROJECT and b"driftgate" not in content):
        return None
    from driftgate.formats import toml

    table = toml.parse(decode(content)).value
    if source == PYPROJECT:
        tools = table.get("tool")
        return tools.get("driftgate") if isinstance(tools, dict) else None
    return table


def _build(source: str, table: Any, tools: Sequence[Tool]) -> Config:
    from driftgate.project.settings.schema import schema
    from driftgate.project.settings.validate import problems

    if problem := next(problems(table, schema(tools)), None):
        raise UsageError(f"{source}: {problem}")
    fields = _fields(table)
    dropins = fields.get("dropins", {})
    bundles = tuple(Bundle(**_fields(bundle)) for bundle in dropins.get("bundles", ()))
    fields.update(
        allow=tuple(Allow(**entry) for entry in fields.get("allow", ())),
        tiers=Tiers(**_fields(fields.get("tiers", {}))),
        dropins=Dropins(tuple(name for name, is_on in dropins.items() if is_on is False), bundles),
        budgets=Budgets(**_fields(fields.get("budgets", {}))),
        extra_events=_fields(fields.get("extra_events", {})),
        extra_tools=_fields(fields.get("extra_tools", {})),
    )
    return Config(source, **fields)


def _fields(table: dict[str, Any]) -> dict[str, Any]:
    return {key.replace("-", "_"): tuple(value) if isinstance(value, list) else value for key, value in table.items()}
