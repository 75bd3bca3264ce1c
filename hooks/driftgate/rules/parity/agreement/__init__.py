"""Do the tools agree?"""

RULES: dict[str, str] = {}
