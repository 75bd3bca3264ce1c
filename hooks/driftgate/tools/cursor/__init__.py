"""Cursor. It was not run, so its files get the benefit of every doubt."""

from driftgate.model.tool import Evidence, Facts, FileForm, SkillFacts, same_events

_LENIENCY = ("comments", "bom", "empty", "stray bytes", "utf-16")

FACTS = Facts(
    name="cursor",
    title="Cursor",
    evidence=(Evidence("locations, events, variables", "undated", "the vendor's documentation"),),
    markers=(".cursor",),
    homes={"hook": ".cursor/hooks.json", "mcp": ".cursor/mcp.json"},
    files=(
        FileForm(".cursor/hooks.json", ("hook",), "every hook", _LENIENCY),
        FileForm(".cursor/mcp.json", ("mcp",), "every MCP server", _LENIENCY),
    ),
    skills=SkillFacts((".cursor/skills",), "CURSOR", range(99), required=("description",), enters_dot_folders=True),
    ignored={".cursor/rules/*.md": ".cursor/rules/*.mdc"},
    events=same_events("""
        sessionStart sessionEnd preToolUse postToolUse postToolUseFailure subagentStart subagentStop
        beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit
        beforeSubmitPrompt preCompact stop afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit
        workspaceOpen
    """),
    root_variables=("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
)
