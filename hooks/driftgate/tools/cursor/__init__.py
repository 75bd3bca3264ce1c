"""Cursor. It was not run, so its files get the benefit of every doubt."""

from driftgate.model.tool import (
    Evidence,
    FileForm,
    HookFacts,
    InstructionFacts,
    Misplaced,
    PluginFacts,
    SkillFacts,
    Tool,
    same_events,
)

_LENIENCY = ("comments", "bom", "empty", "stray bytes", "utf-16")

TOOL = Tool(
    name="cursor",
    title="Cursor",
    evidence=(Evidence("locations, events, variables", "undated", "the vendor's documentation"),),
    instructions=InstructionFacts(
        bridge=".cursorrules",
        start_names=("AGENTS.md", "CLAUDE.md", ".cursorrules"),
        rule_folders={".cursor/rules": (".mdc",)},
        drops_copies=True,
        bridge_successor=".cursor/rules/agents.mdc",
    ),
    folders={".cursor": ("skills", "agents", "commands")},
    dropin_places=((".cursorrules", ".cursor"),),
    markers=(".cursor",),
    homes={"hook": ".cursor/hooks.json", "mcp": ".cursor/mcp.json"},
    files=(
        FileForm(".cursor/hooks.json", ("hook",), "every hook", _LENIENCY),
        FileForm(".cursor/mcp.json", ("mcp",), "every MCP server", _LENIENCY),
    ),
    misplaced=(Misplaced(".cursor/rules/*.md", ".cursor/rules/*.mdc", ("alwaysApply", "globs", "description")),),
    skills=SkillFacts((".cursor/skills",), required=("description",), enters_dot_folders=True),
    hooks=HookFacts(
        events=same_events("""
            sessionStart sessionEnd preToolUse postToolUse postToolUseFailure subagentStart subagentStop
            beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit
            beforeSubmitPrompt preCompact stop afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit
            workspaceOpen
        """),
        root_variables=("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
        variable_prefix="CURSOR_",
        scripts=".cursor/hooks",
        registers_guards_in=".cursor/hooks.json",
    ),
    plugins=PluginFacts(".cursor-plugin/plugin.json"),
)
