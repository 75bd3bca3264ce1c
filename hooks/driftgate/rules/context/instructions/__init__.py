"""Imports, bridges, budgets and layout of instruction files."""

RULES: dict[str, str] = {}
