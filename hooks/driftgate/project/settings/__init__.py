"""driftgate's settings, with their defaults. `schema` says what a file may hold, and `load` reads it."""

from __future__ import annotations

from collections.abc import Mapping

from driftgate.base.record import NamedTuple
from driftgate.model.hiding import Allow

CONFIG_FILE = ".driftgate.toml"
PYPROJECT = "pyproject.toml"


class Tiers(NamedTuple):
    root: str | None = None
    first_memory: str = "feedback_ai_config_structure.md"
    tokens: Mapping[str, Mapping[str, str]] = {}
    exempt: tuple[str, ...] = ()
    guard: str | None = None


class Bundle(NamedTuple):
    marker: str
    version_key: str
    manifest: str | None = None
    package: str | None = None


class Dropins(NamedTuple):
    switched_off: tuple[str, ...] = ()
    """The names of tools."""
    bundles: tuple[Bundle, ...] = ()


class Budgets(NamedTuple):
    canonical_lines: int = 160
    canonical_lines_info: int = 120
    claude_bridge_lines: int = 80
    bridge_lines: int = 60
    bridge_lines_info: int = 20
    load_tokens: int = 10_000
    load_tokens_info: int = 5_000
    token_estimate: str = "characters"
    characters_per_token: float = 4
    stale_days: int = 90


class Config(NamedTuple):
    source: str | None = None
    """The file that the settings came from."""
    exclude: tuple[str, ...] = ()
    platforms: tuple[str, ...] | None = None
    regressions: str = "fail"
    levels: Mapping[str, str] = {}
    allow: tuple[Allow, ...] = ()
    tiers: Tiers = Tiers()
    dropins: Dropins = Dropins()
    budgets: Budgets = Budgets()
    extra_events: Mapping[str, tuple[str, ...]] = {}
    """By platform: hook events that are newer than our tables."""
    extra_tools: Mapping[str, tuple[str, ...]] = {}
