"""Cursor. It was not run, so its files get the benefit of every doubt."""

from driftgate.base.wording import words
from driftgate.model.tool import (
    SHARED_FILE,
    SHARED_SKILLS,
    AgentFacts,
    Event,
    Evidence,
    FileForm,
    HookFacts,
    InstructionFacts,
    Misplaced,
    PluginFacts,
    ServerFacts,
    SkillFacts,
    Tool,
    same_events,
)
from driftgate.tools import claude

HOOKS_FILE, _MCP_FILE = ".cursor/hooks.json", ".cursor/mcp.json"
_FORM = FileForm("", ("hook",), "every hook", ("comments", "bom", "empty", "stray bytes", "utf-16"))
_FORM = _FORM._replace(doubts=("trailing commas",))
_EVENTS = {
    "preToolUse": Event("PreToolUse", "action"),
    "postToolUse": Event("PostToolUse", "action"),
    "postToolUseFailure": Event("PostToolUseFailure", "action"),
    "beforeSubmitPrompt": Event("UserPromptSubmit"),
    "stop": Event("Stop"),
    "sessionStart": Event("SessionStart"),
    "sessionEnd": Event("SessionEnd"),
    "preCompact": Event("PreCompact"),
    "subagentStart": Event("SubagentStart", "value"),
    "subagentStop": Event("SubagentStop", "value"),
    "beforeShellExecution": Event("PreToolUse", implies=("Bash",)),
    "afterShellExecution": Event("PostToolUse", implies=("Bash",)),
    "beforeReadFile": Event("PreToolUse", implies=("Read",)),
    "afterFileEdit": Event("PostToolUse", implies=("Edit", "Write")),
    **same_events("""
        beforeMCPExecution afterMCPExecution afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit
        workspaceOpen
    """),
}

TOOL = Tool(
    name="cursor",
    title="Cursor",
    evidence=(
        Evidence("rules, events, tool names, servers and their variables", "undated", "the vendor's documentation"),
        Evidence("which of Claude Code's skills and hooks it reads", "undated", "the vendor's documentation"),
        Evidence("skills' keys, subagents, commands", "undated", "second hand: others quoting the documentation"),
        Evidence("`version` in the hooks file, handlers' keys, units, variables", "2026.09.10", "second hand: reports"),
    ),
    hearsay_kinds=("agent", "command"),
    is_compared=True,
    is_always_judged=True,
    instructions=InstructionFacts(
        bridge=".cursorrules",
        start_names=("AGENTS.md", "CLAUDE.md", ".cursorrules"),
        rule_folders={".cursor/rules": (".mdc",)},
        drops_copies=True,
        bridge_successor=".cursor/rules/agents.mdc",
    ),
    folders={".cursor": ("skills", "agents", "commands")},
    dropin_places=((".cursorrules", ".cursor"),),
    markers=(HOOKS_FILE, _MCP_FILE, ".cursor/skills", ".cursor/agents", ".cursor/commands"),
    signs=(".cursor",),
    homes={"agent": ".cursor/agents", "command": ".cursor/commands", "hook": HOOKS_FILE, "mcp": _MCP_FILE},
    borrowed={
        "skill": (SHARED_SKILLS, ".claude/skills", ".codex/skills"),
        "agent": (".claude/agents",),
        "hook": claude.SETTINGS,
    },
    files=(
        *(_FORM._replace(path=path) for path in (HOOKS_FILE, *claude.SETTINGS)),
        _FORM._replace(
            path=_MCP_FILE,
            kinds=("mcp",),
            holds="every MCP server",
            ignored_keys=(("servers", "Move the servers to `mcpServers`."),),
        ),
    ),
    misplaced=(
        Misplaced(".cursor/rules/*.md", ".cursor/rules/*.mdc", ("alwaysApply", "globs", "description")),
        Misplaced(".cursor/hooks/hooks.json", HOOKS_FILE),
        *(Misplaced(f".cursor/{name}", SHARED_FILE, without=SHARED_FILE) for name in ("rules", "rules.md")),
    ),
    actions={
        "Shell": ("Bash",),
        "Write": ("Edit", "Write"),
        "Read": ("Read",),
        "Grep": ("Grep",),
        "Task": ("Agent",),
        "Delete": (),
    },
    skills=SkillFacts((".cursor/skills",), required=("description",), enters_dot_folders=True),
    agents=AgentFacts(words("name description model readonly is_background"), limits_actions=False),
    hooks=HookFacts(
        events=_EVENTS,
        root_variables=("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
        variable_prefix="CURSOR_",
        starts_at_root=True,
        has_own_payload=True,
        scripts=".cursor/hooks",
        registers_guards_in=HOOKS_FILE,
    ),
    servers=ServerFacts(takes_secrets_through="`${env:NAME}`", action_prefix="MCP:", is_matchable=False),
    plugins=PluginFacts(
        (".cursor-plugin/plugin.json",),
        marketplaces=(".cursor-plugin/marketplace.json",),
        root_variables=("CURSOR_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"),
    ),
)
