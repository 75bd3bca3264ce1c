"""GitHub Copilot. It was not run, so its files get the benefit of every doubt."""

from driftgate.model.tool import Evidence, Facts, FileForm, SkillFacts, same_events

_LENIENCY = ("comments", "bom", "empty", "stray bytes", "utf-16")

FACTS = Facts(
    name="copilot",
    title="Copilot",
    evidence=(Evidence("locations, events", "undated", "the vendor's documentation"),),
    markers=(".github/hooks", ".github/skills", ".github/mcp.json", ".vscode/mcp.json"),
    homes={"hook": ".github/hooks", "mcp": ".github/mcp.json"},
    files=(
        FileForm(".github/hooks/*.json", ("hook",), "every hook", _LENIENCY),
        FileForm(".github/mcp.json", ("mcp",), "every MCP server", _LENIENCY),
        FileForm(".vscode/mcp.json", ("mcp",), "every MCP server", (*_LENIENCY, "trailing commas")),
    ),
    skills=SkillFacts((".github/skills",), "CURSOR", range(99), required=("description",), enters_dot_folders=True),
    events=same_events("""
        sessionStart sessionEnd userPromptSubmitted userPromptTransformed preToolUse postToolUse postToolUseFailure
        permissionRequest agentStop subagentStart subagentStop preCompact notification errorOccurred
    """),
    # It also runs Claude Code's hooks, so that variable cannot be shown to be unset.
    root_variables=("CLAUDE_PROJECT_DIR",),
)
