"""GitHub Copilot. It was not run, so its files get the benefit of every doubt."""

from driftgate.base.wording import words
from driftgate.model.tool import Evidence, FileForm, HookFacts, InstructionFacts, SkillFacts, Tool, same_events

_BRIDGE = ".github/copilot-instructions.md"
_LENIENCY = ("comments", "bom", "empty", "stray bytes", "utf-16")

TOOL = Tool(
    name="copilot",
    title="Copilot",
    aliases=("github copilot", "copilot"),
    evidence=(Evidence("locations, events", "undated", "the vendor's documentation"),),
    instructions=InstructionFacts(
        bridge=_BRIDGE,
        start_names=(_BRIDGE, "AGENTS.md", "CLAUDE.md", ".claude/CLAUDE.md"),
        rule_folders={".github/instructions": (".instructions.md",)},
        drops_copies=True,
        bridge_only_readers="Copilot's chat on github.com, code review, Visual Studio, JetBrains, Eclipse and Xcode",
    ),
    folders={".github": ("skills", "agents", "prompts")},
    dropin_places=((_BRIDGE, *(f".github/{name}" for name in words("instructions prompts agents skills"))),),
    markers=(".github/hooks", ".github/skills", ".github/mcp.json", ".vscode/mcp.json"),
    homes={"hook": ".github/hooks", "mcp": ".github/mcp.json"},
    files=(
        FileForm(".github/hooks/*.json", ("hook",), "every hook", _LENIENCY),
        FileForm(".github/mcp.json", ("mcp",), "every MCP server", _LENIENCY),
        FileForm(".vscode/mcp.json", ("mcp",), "every MCP server", (*_LENIENCY, "trailing commas")),
    ),
    skills=SkillFacts((".github/skills",), required=("description",), enters_dot_folders=True),
    hooks=HookFacts(
        events=same_events("""
            sessionStart sessionEnd userPromptSubmitted userPromptTransformed preToolUse postToolUse postToolUseFailure
            permissionRequest agentStop subagentStart subagentStop preCompact notification errorOccurred
        """),
        borrowed_variables=("CLAUDE_PROJECT_DIR",),  # it also runs Claude Code's hooks
        scripts=".github/hooks",
        registers_guards_in=".github/hooks/hooks.json",
        unread_files=(".github/copilot/settings.json",),
    ),
)
