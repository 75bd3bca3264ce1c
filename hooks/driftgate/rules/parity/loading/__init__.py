"""Does the tool load it?"""

RULES: dict[str, str] = {}
