"""GitHub Copilot. Its CLI was run; VS Code and the cloud agent read many of the same files, and are laxer."""

from driftgate.base.wording import words
from driftgate.model.tool import (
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

BRIDGE = ".github/copilot-instructions.md"
SETTINGS = (".github/copilot/settings.json", ".github/copilot/settings.local.json")
HOOK_FILES, MCP_FILE, EDITOR_MCP_FILE = ".github/hooks/*.json", ".github/mcp.json", ".vscode/mcp.json"
VS_CODE, CLOUD = "Copilot in VS Code", "Copilot's cloud agent"
SETUP = ".github/workflows/copilot-setup-steps.yml"
_RULES, _PROMPTS = ".github/instructions/*.instructions.md", ".github/prompts/*.prompt.md"
_AGENTS, AGENT_FILES = ".github/agents/*.agent.md", ".github/agents/*.md"
_LAX = ("comments", "bom", "trailing commas", "empty", "utf-16")
_SERVERS = FileForm("", ("mcp",), "every MCP server", ("empty", "stray bytes"), is_validated=True, doubts=_LAX)
_EVENTS = {
    "preToolUse": Event("PreToolUse", "action"),
    "postToolUse": Event("PostToolUse", "action"),
    "postToolUseFailure": Event("PostToolUseFailure"),
    "permissionRequest": Event("PermissionRequest", "action"),
    "userPromptSubmitted": Event("UserPromptSubmit"),
    "agentStop": Event("Stop"),
    "sessionStart": Event("SessionStart"),
    "sessionEnd": Event("SessionEnd"),
    "preCompact": Event("PreCompact", "value", ("manual", "auto")),
    "subagentStart": Event("SubagentStart", "value"),
    "subagentStop": Event("SubagentStop"),
    "notification": Event("Notification", "value"),
    "errorOccurred": Event("ErrorOccurred"),
    "preMcpToolCall": Event("PreMcpToolCall"),
    **same_events("userPromptTransformed"),
}
_ACTIONS = {
    "bash": ("Bash",),
    "powershell": ("PowerShell",),
    "view": ("Read",),
    "create": ("Write",),
    "edit": ("Edit",),
    "apply_patch": ("Edit",),
    "grep": ("Grep",),
    "rg": ("Grep",),
    "glob": ("Glob",),
    "task": ("Agent",),
    "skill": ("Skill",),
    "web_fetch": ("WebFetch",),
    "web_search": ("WebSearch",),
    "ask_user": ("AskUserQuestion",),
    **dict.fromkeys(words("read_bash stop_bash list_bash read_agent list_agents write_agent sql"), ()),
}
_MISNAMED_BRIDGES = words("""
    .github/copilot_instructions.md .github/copilot-instruction.md .github/COPILOT_INSTRUCTIONS.md
    .vscode/copilot-instructions.md copilot-instructions.md
""")
_MISPLACED = (
    Misplaced(".github/hooks.json", ".github/hooks/hooks.json"),
    Misplaced(".github/copilot/mcp.json", MCP_FILE),
    *(Misplaced(f".github/{folder}/copilot-instructions.md", BRIDGE) for folder in ("instructions", "copilot")),
    *(Misplaced(path, BRIDGE, without=BRIDGE) for path in _MISNAMED_BRIDGES),
    Misplaced(".github/instructions/*.md", _RULES, ("applyTo",), without=_RULES),
    *(
        Misplaced(f".github/{name}/*.md", _RULES, ("applyTo",))
        for name in words("copilot-instructions copilot instruction")
    ),
    Misplaced(".github/*.instructions.md", _RULES, is_flat=True),
    Misplaced(".github/prompts/*.instructions.md", _RULES),
    *(Misplaced(f".github/{folder}/*.agent.md", _AGENTS) for folder in words("agent copilot prompts")),
    Misplaced(".github/*.agent.md", _AGENTS, is_flat=True),
    *(Misplaced(f".github/agents/*.agent.{ending}", _AGENTS) for ending in ("yml", "yaml")),
    *(Misplaced(f".github/{folder}/*.prompt.md", _PROMPTS) for folder in ("prompt", "copilot")),
    Misplaced(".github/prompts/*.md", _PROMPTS, ("mode", "agent")),
    Misplaced(".github/copilot-setup-steps.yml", SETUP),
    *(
        Misplaced(f".github/workflows/copilot{name}.yml", SETUP, without=SETUP)
        for name in ("-setup-step", "_setup_steps")
    ),
)

TOOL = Tool(
    name="copilot",
    title="Copilot",
    surface="Copilot CLI",
    aliases=("github copilot", "copilot cli", "copilot"),
    evidence=(
        Evidence("locations, file syntax, keys, events, matchers, variables", "CLI 1.0.102", "ran the program offline"),
        Evidence("VS Code's files, globs and leniency; the cloud agent", "undated", "the vendor's documentation"),
    ),
    is_measured=True,
    is_compared=True,
    is_always_judged=True,
    instructions=InstructionFacts(
        bridge=BRIDGE,
        rule_folders={".github/instructions": (".instructions.md",)},
        borrowed_rules=(".claude/rules",),
        import_hops=8,
        owns_imports=False,
        drops_copies=True,
        bridge_only_readers="Copilot's chat on github.com, code review, Visual Studio, JetBrains, Eclipse and Xcode",
    ),
    folders={".github": ("skills", "agents", "prompts")},
    dropin_places=((BRIDGE, *(f".github/{name}" for name in words("instructions prompts agents skills"))),),
    markers=(
        *(".github/skills", AGENT_FILES, _PROMPTS),
        *(HOOK_FILES, *SETTINGS, MCP_FILE, EDITOR_MCP_FILE),
    ),
    doubtful_markers=(AGENT_FILES, HOOK_FILES),
    signs=(SETUP, ".github/copilot", *dict.fromkeys(place.pattern for place in _MISPLACED)),
    homes={"agent": ".github/agents", "hook": ".github/hooks", "mcp": MCP_FILE},
    other_homes={"command": (".github/prompts",)},
    borrowed={
        "skill": (SHARED_SKILLS, ".claude/skills"),
        "agent": (".claude/agents",),
        "command": (".claude/commands",),
        "hook": claude.SETTINGS,
        "mcp": (claude.MCP_FILE,),
    },
    files=(
        FileForm(HOOK_FILES, ("hook",), "every hook", ("empty", "stray bytes"), is_validated=True, doubts=_LAX),
        *(
            FileForm(path, ("hook",), "every hook", ("empty", "stray bytes"), is_validated=True, doubts=_LAX)
            for path in (*SETTINGS, *claude.SETTINGS)
        ),
        _SERVERS._replace(path=MCP_FILE, ignored_keys=(("servers", "Move the servers to `mcpServers`."),)),
        _SERVERS._replace(
            path=EDITOR_MCP_FILE,
            leniency=(*_LAX, "stray bytes"),
            is_validated=False,
            ignored_keys=(("mcpServers", "Move the servers to `servers`."),),
            surface=VS_CODE,
        ),
        _SERVERS._replace(path=claude.MCP_FILE),
        FileForm(SETUP, (), "every setup step", ("stray bytes", "utf-16"), True, surface=CLOUD),
    ),
    misplaced=_MISPLACED,
    relocating_files=(".vscode/settings.json",),
    actions=_ACTIONS,
    skills=SkillFacts((".github/skills",)),
    agents=AgentFacts(
        words(
            "name description tools model target user-invocable disable-model-invocation mcp-servers skills metadata"
        ),
        action_separator="/",
    ),
    hooks=HookFacts(
        events=_EVENTS,
        timeout_keys=("timeoutSec", "timeout"),
        root_variables=("COPILOT_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
        sets_mode=True,
        variable_prefix="COPILOT_",
        starts_at_root=True,
        has_own_payload=True,
        scripts=".github/hooks",
        registers_guards_in=".github/hooks/hooks.json",
    ),
    servers=ServerFacts(action_prefix="", action_separator="-"),
    plugins=PluginFacts(
        (".github/plugin/plugin.json", ".plugin/plugin.json", "plugin.json"),
        common_names=("plugin.json",),
        marketplaces=(".github/plugin/marketplace.json",),
        root_variables=("PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"),
    ),
)
