"""prefix-check: names and placement across the tiers."""

from driftgate.analysis.tiers import has_tiers

RULES = {
    "prefix-missing": "names",
    "prefix-in-shared": "names",
    "skill-name-duplicate": "skills",
    "tier-tool-only": "placement",
    "tier-portable": "placement",
}

applies = has_tiers
