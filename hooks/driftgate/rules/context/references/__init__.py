"""Paths, links, commands and globs that instruction files name."""

RULES = {
    "path-stale": "paths",
    "path-unknown": "paths",
    "link-broken": "links",
    "command-stale": "commands",
    "rule-scope-orphan": "scopes",
    "rule-scope-ignored": "scope_keys",
}
