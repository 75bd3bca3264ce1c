"""Imports, bridges, budgets and layout of instruction files."""

RULES = {
    "import-broken": "imports",
    "import-inert": "imports",
    "listed-file-missing": "listings",
    "symlink-broken": "symlinks",
    "symlink-flattened": "symlinks",
    "agents-md-truncated": "budgets",
    "bridge-missing-reference": "delivery",
    "bridge-duplicates": "bridges",
    "bridge-contradicts": "bridges",
    "copilot-bridge-redundant": "bridges",
    "line-budget": "budgets",
    "context-load": "budgets",
    "discoverable-content": "budgets",
    "memory-unpromoted": "memory",
    "memory-tracked": "memory",
    "guard-unregistered": "layout",
    "legacy-cursorrules": "layout",
    "legacy-clinerules": "layout",
}
