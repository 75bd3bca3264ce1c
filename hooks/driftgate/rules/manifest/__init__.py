"""manifest-sync: AGENTS.manifest against the shared tier."""

from driftgate.analysis.tiers import has_tiers

RULES = {
    "manifest-unlisted": "listing",
    "manifest-missing-target": "listing",
    "manifest-order": "lines",
    "manifest-duplicate": "lines",
    "manifest-oversize": "size",
}

applies = has_tiers
