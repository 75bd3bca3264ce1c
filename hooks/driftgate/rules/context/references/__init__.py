"""Paths, links, commands and globs that instruction files name."""

RULES: dict[str, str] = {}
