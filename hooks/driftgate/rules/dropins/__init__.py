"""dropin-fix: rule and skill files that a dependency ships."""

RULES: dict[str, str] = {}
