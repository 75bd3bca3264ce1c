"""Does the tool load it?"""

RULES: dict[str, str] = {
    "config-unreadable": "files",
    "skill-not-loaded": "skills",
    "agent-not-loaded": "agents",
    "agent-key-ignored": "agents",
    "agent-unknown-tool": "agents",
    "agent-skill-missing": "preloads",
    "file-ignored": "ignored",
    "hooks-disabled": "hooks",
    "hook-never-fires": "hooks",
    "hook-script-missing": "scripts",
    "hook-script-not-executable": "scripts",
    "hook-timeout-unit": "hooks",
    "mcp-invalid": "servers",
    "mcp-unsupported-transport": "servers",
    "mcp-command-missing": "scripts",
    "mcp-setting-ignored": "servers",
    "mcp-literal-secret": "servers",
    "trust-missing": "trust",
    "hook-needs-approval": "trust",
}
