"""The `{{TOKENS}}` that the bootstrap script expands for each tool."""

from __future__ import annotations

from collections.abc import Mapping

from driftgate.analysis.tiers import TOOL_TITLES
from driftgate.base.pattern import lazy_regex
from driftgate.project.settings import Tiers

TOKEN = lazy_regex(r"\{\{([A-Z_]+)\}\}")
FIXED_VALUES = {"PLAN_DIR": ".agents/plans", "STATE_DIR": ".agents/state"}
"""The same for every tool, so that one tool can take up the other's work."""

_BUILT_IN = {
    "TOOL_HOME": {tool: f"~/.{tool}" for tool in TOOL_TITLES},
    "TOOL_NAME": TOOL_TITLES,
    "TOOL_NAME_LC": {tool: tool for tool in TOOL_TITLES},
    "INSTRUCTIONS_FILE": {"claude": "CLAUDE.md", "codex": "AGENTS.md", "gemini": "GEMINI.md"},
    "CONFIG_FILE": {"claude": "settings.json", "codex": "config.toml", "gemini": "settings.json"},
    **{name: dict.fromkeys(TOOL_TITLES, value) for name, value in FIXED_VALUES.items()},
}


def known_tokens(settings: Tiers) -> dict[str, Mapping[str, str]]:
    """Each token's value by tool."""
    return {
        name: {**_BUILT_IN.get(name, {}), **settings.tokens.get(name, {})} for name in (*_BUILT_IN, *settings.tokens)
    }


def expand(text: str, settings: Tiers, tool: str) -> str:
    tokens = known_tokens(settings)
    return TOKEN.sub(lambda token: tokens.get(token[1], {}).get(tool, token[0]), text) if "{{" in text else text
