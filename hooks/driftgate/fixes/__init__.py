"""What `driftgate fix` does about a finding. A module is imported only when there is such a finding.

A *fixer* is a function with the name of its rule. It is given the project, the finding and the finding's `evidence`,
and returns a changeset, or None where it knows no repair. It raises Unwritable where it knows one and must not make it.
"""

FIXERS = {
    "path-stale": "references",
    "link-broken": "references",
    "import-broken": "references",
    "rule-scope-orphan": "globs",
    "rule-scope-ignored": "globs",
    "symlink-broken": "symlinks",
    "symlink-flattened": "symlinks",
    "bridge-missing-reference": "bridges",
    "config-unreadable": "files",
    "file-ignored": "misplaced",
    "skill-not-loaded": "skills",
    "agent-not-loaded": "agents",
    "agent-key-ignored": "agents",
    "hook-never-fires": "hooks",
    "hook-timeout-unit": "hooks",
    "hook-script-missing": "scripts",
    "hook-script-not-executable": "scripts",
    "mcp-command-missing": "scripts",
    **dict.fromkeys((f"{kind}-drifted" for kind in ("skill", "agent", "hook", "command", "mcp")), "copies"),
}
