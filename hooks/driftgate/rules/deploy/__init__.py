"""deploy-check: the tiers' hook wiring, and the deployed copy."""

RULES: dict[str, str] = {}
