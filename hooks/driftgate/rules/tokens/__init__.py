"""token-check: tokens and literal tool paths in the shared tier."""

from driftgate.analysis.tiers import has_tiers

RULES = {
    "token-undefined": "names",
    "token-literal-home": "homes",
    "token-value": "names",
    "token-state-in-skills": "state",
}

applies = has_tiers
