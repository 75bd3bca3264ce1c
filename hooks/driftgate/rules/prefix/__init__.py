"""prefix-check: names and placement across the tiers."""

RULES: dict[str, str] = {}
