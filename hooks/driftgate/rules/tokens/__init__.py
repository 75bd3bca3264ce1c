"""token-check: tokens and literal tool paths in the shared tier."""

RULES: dict[str, str] = {}
