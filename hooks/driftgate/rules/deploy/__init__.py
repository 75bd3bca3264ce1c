"""deploy-check: the tiers' hook wiring, and with --home the deployed copy."""

from driftgate.analysis.tiers import has_tiers

RULES = {
    "deploy-hook-dangling": "wiring",
    "deploy-inject-hook": "wiring",
    "deploy-adapter-contract": "contract",
    "deploy-adapter-payload": "payload",
    "deploy-header": "generated",
    "deploy-addendum": "generated",
    "deploy-oversize": "generated",
    "deploy-config-invalid": "syntax",
    "deploy-mcp-incomplete": "codex",
    "deploy-memory-missing": "memory",
    "deploy-memory-unindexed": "memory",
    "deploy-skill-link": "links",
    "deploy-mods": "links",
    "deploy-legacy-state": "codex",
}

applies = has_tiers
