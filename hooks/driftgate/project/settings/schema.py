"""What a settings file may hold, as a JSON Schema. The same schema checks the file and serves editors."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from driftgate.model.tool import Tool
from driftgate.project.settings import Budgets, Tiers

Schema = dict[str, Any]


def _text(description: str) -> Schema:
    return {"type": "string", "minLength": 1, "description": description}


def _texts(description: str) -> Schema:
    return {"type": "array", "items": {"type": "string"}, "description": description}


def _count(description: str) -> Schema:
    return {"type": "integer", "exclusiveMinimum": 0, "description": description}


def _table(properties: dict[str, Schema], defaults: dict[str, Any] | None = None, **more: Any) -> Schema:
    for field, value in (defaults or {}).items():
        if isinstance(value, str | int | float):
            properties[field.replace("_", "-")]["default"] = value
    return {"type": "object", "properties": properties, "additionalProperties": False, **more}


def _either(*keys: str) -> list[Schema]:
    return [{"required": [key]} for key in keys]


_ALLOW = _table(
    {
        "rule": _text("The rule id."),
        "path": _text("The files meant, in gitignore syntax."),
        "name": _text("The skill, agent, command or server meant."),
        "cause": _text("The cause meant, as `driftgate allow --cause` names it."),
        "reason": _text("Why this difference is deliberate."),
    },
    required=["rule", "reason"],
    anyOf=_either("path", "name", "cause"),
)


_BUNDLE = _table(
    {
        "manifest": _text("The bundle's manifest, from the repository root."),
        "package": _text("An npm package that ships ai/manifest.json."),
        "marker": _text("The line that ends the canonical section."),
        "version-key": _text("The key that gives a file's version."),
    },
    required=["marker", "version-key"],
    anyOf=_either("manifest", "package"),
)


_BUDGETS = _table(
    {
        "canonical-lines": _count("Lines of a canonical instruction file before a WARN."),
        "canonical-lines-info": _count("Lines of a canonical instruction file before an INFO."),
        "claude-bridge-lines": _count("Lines of Claude Code's bridge before a WARN."),
        "bridge-lines": _count("Lines of any other bridge before a WARN."),
        "bridge-lines-info": _count("Lines of a bridge that restates AGENTS.md before an INFO."),
        "load-tokens": _count("Tokens that one tool loads at start before a WARN."),
        "load-tokens-info": _count("Tokens that one tool loads at start before an INFO."),
        "token-estimate": {"enum": ["characters", "lines"], "description": "Count characters, or lines times 4."},
        "characters-per-token": {"type": "number", "exclusiveMinimum": 0, "description": "For the estimate."},
        "stale-days": _count("Days behind HEAD from which a context file costs points in the score."),
    },
    Budgets()._asdict(),
)


def _tiers(compared: Sequence[str]) -> Schema:
    return _table(
        {
            "root": {
                "type": "string",
                "description": "The folder that holds ai/, claude/ and codex/. Default: detected.",
            },
            "first-memory": _text("The memory file that must come first in the manifest."),
            "tokens": {
                "type": "object",
                "description": "Further {{TOKENS}}, each with its value for each tool.",
                "additionalProperties": _table({name: {"type": "string"} for name in compared}),
            },
            "exempt": _texts("Further files that may name one tool or its home, in gitignore syntax."),
            "guard": _text("The continuation guard that the adapters must print. Default: their own shared line."),
        },
        Tiers()._asdict(),
    )


def _dropins(tools: Sequence[Tool]) -> Schema:
    switch = {"type": "boolean", "default": True}
    switches = {tool.name: {**switch, "description": f"Manage drop-ins for {tool.title}."} for tool in tools}
    return _table(
        {**switches, "bundles": {"type": "array", "items": _BUNDLE, "description": "Bundles besides kerfjs."}}
    )


def _new_names(compared: Sequence[str], what: str) -> Schema:
    return _table({name: _texts(f"{what} that driftgate does not know yet.") for name in compared})


def schema(tools: Sequence[Tool]) -> Schema:
    compared = [tool.name for tool in tools if tool.is_compared]
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "driftgate settings",
        **_table(
            {
                "exclude": _texts("Paths to leave alone, in gitignore syntax; adds to the defaults."),
                "platforms": {
                    "type": "array",
                    "items": {"enum": compared},
                    "description": "The tools in play. Default: detected.",
                },
                "regressions": {
                    "enum": ["fail", "warn"],
                    "default": "fail",
                    "description": "Whether what the pending change breaks becomes a FAIL.",
                },
                "levels": {
                    "type": "object",
                    "additionalProperties": {"enum": ["off", "info", "warn", "fail"]},
                    "description": "A level for each rule id.",
                },
                "allow": {"type": "array", "items": _ALLOW, "description": "Deliberate differences."},
                "tiers": _tiers(compared),
                "dropins": _dropins(tools),
                "budgets": _BUDGETS,
                "extra-events": _new_names(compared, "Hook events"),
                "extra-tools": _new_names(compared, "Tool names"),
            }
        ),
    }
