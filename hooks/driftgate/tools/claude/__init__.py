"""Claude Code."""

from driftgate.base.wording import words
from driftgate.model.tool import Event, Evidence, Facts, FileForm, SkillFacts, same_events

SETTINGS = (".claude/settings.json", ".claude/settings.local.json")
MCP_FILE = ".mcp.json"
GUARD_EVENTS = ("PreToolUse", "PermissionRequest")

_SETTINGS_LENIENCY = ("bom", "empty", "stray bytes", "utf-16")
_TOOLS = words("""
    Agent Artifact AskUserQuestion Bash CronCreate CronDelete CronList Edit EndConversation EnterPlanMode
    EnterWorktree ExitPlanMode ExitWorktree Glob Grep ListAgents ListMcpResourcesTool LSP Monitor NotebookEdit
    PowerShell PushNotification Read ReadMcpResourceTool RemoteTrigger ReportFindings ScheduleWakeup SendMessage
    SendUserFile ShareOnboardingGuide Skill TaskCreate TaskGet TaskList TaskOutput TaskStop TaskUpdate TodoWrite
    ToolSearch WaitForMcpServers WebFetch WebSearch Workflow Write
""")

FACTS = Facts(
    name="claude",
    title="Claude Code",
    evidence=(
        Evidence("locations, file syntax, events, subagent keys, transports", "2.1.358", "ran the program offline"),
        Evidence("tool names, what matchers select", "2.1.240", "the vendor's documentation"),
    ),
    markers=(
        *SETTINGS,
        *(f".claude/{name}" for name in words("skills agents commands rules hooks hooks.json mcp.json .mcp.json")),
        MCP_FILE,
    ),
    homes={"agent": ".claude/agents", "command": ".claude/commands", "hook": SETTINGS[0], "mcp": MCP_FILE},
    files=(
        *(
            FileForm(path, ("hook",), "every hook, permission and setting", _SETTINGS_LENIENCY, is_validated=True)
            for path in SETTINGS
        ),
        FileForm(MCP_FILE, ("mcp",), "every MCP server", ("bom", "stray bytes"), is_validated=True),
    ),
    skills=SkillFacts((".claude/skills",), "CLAUDE", range(1, 2), enters_dot_folders=True),
    plugin_manifest=".claude-plugin/plugin.json",
    ignored={
        ".claude/commands/*.toml": ".claude/commands/*.md",
        ".claude/mcp.json": MCP_FILE,
        ".claude/.mcp.json": MCP_FILE,
        ".claude/hooks.json": SETTINGS[0],
        ".claude/hooks/hooks.json": SETTINGS[0],
    },
    events={
        **same_events("PreToolUse PostToolUse PostToolUseFailure PermissionRequest PermissionDenied", "tool"),
        **same_events("UserPromptSubmit Stop"),
        "SessionStart": Event("SessionStart", "value", words("startup resume clear compact fork")),
        "PreCompact": Event("PreCompact", "value", ("manual", "auto")),
        "PostCompact": Event("PostCompact", "value", ("manual", "auto")),
        **same_events(
            """SessionEnd SubagentStart SubagentStop Notification Interrupt StopFailure UserPromptExpansion Setup
            PreModelSwitch PostModelSwitch Elicitation ElicitationResult ConfigChange InstructionsLoaded FileChanged
            DirectoryAdded PreSkillShellCommand""",
            "value",
        ),
        **same_events(
            """PostToolBatch TeammateIdle TaskCreated TaskCompleted WorktreeCreate WorktreeRemove MessageDisplay
            CwdChanged"""
        ),
    },
    handlers=words("command http mcp_tool prompt agent"),
    root_variables=("CLAUDE_PROJECT_DIR",),
    tools={**{name: (name,) for name in _TOOLS}, "Task": ("Agent",)},
    retired_tools=words("MultiEdit LS NotebookRead BashOutput SlashCommand"),
    transports=words("stdio http sse ws"),
    agent_keys=words("""
        name description tools disallowedTools model permissionMode maxTurns skills mcpServers hooks memory
        background effort isolation color initialPrompt omitClaudeMd experimental autoCompactWindow
    """),
    arguments_placeholder="$ARGUMENTS",
)
