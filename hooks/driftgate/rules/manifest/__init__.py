"""manifest-sync: AGENTS.manifest against the shared tier."""

RULES: dict[str, str] = {}
