"""Gemini CLI."""

from driftgate.base.wording import words
from driftgate.model.hook_protocol import HookProtocol
from driftgate.model.tool import (
    SHARED_SKILLS,
    AgentFacts,
    CommandFacts,
    Event,
    Evidence,
    FileForm,
    HookFacts,
    InstructionFacts,
    Misplaced,
    NamedPath,
    NameFacts,
    PluginFacts,
    ServerFacts,
    SettingFacts,
    SkillFacts,
    Tool,
    TrustFacts,
)

SETTINGS = ".gemini/settings.json"

_EVENTS = {
    "BeforeTool": Event("PreToolUse", "action"),
    "AfterTool": Event("PostToolUse", "action"),
    "BeforeAgent": Event("UserPromptSubmit"),
    "AfterAgent": Event("Stop"),
    "SessionStart": Event("SessionStart", "value", words("startup resume clear")),
    "SessionEnd": Event("SessionEnd", "value", words("exit clear logout prompt_input_exit other")),
    "PreCompress": Event("PreCompact", "value", ("manual", "auto")),
    "Notification": Event("Notification", limit="notifies only when a tool needs permission"),
    "BeforeModel": Event("PreModelRequest"),
    "AfterModel": Event("PostModelRequest"),
    "BeforeToolSelection": Event("BeforeToolSelection"),
}
_ACTIONS = {
    "run_shell_command": ("Bash",),
    "replace": ("Edit",),
    "write_file": ("Write",),
    "read_file": ("Read",),
    "grep_search": ("Grep",),
    "search_file_content": ("Grep",),
    "glob": ("Glob",),
    "list_directory": ("LS",),
    "web_fetch": ("WebFetch",),
    "google_web_search": ("WebSearch",),
    "invoke_agent": ("Agent",),
    "write_todos": ("TodoWrite",),
    "activate_skill": ("Skill",),
    "ask_user": ("AskUserQuestion",),
    "enter_plan_mode": ("EnterPlanMode",),
    "exit_plan_mode": ("ExitPlanMode",),
    "read_mcp_resource": ("ReadMcpResourceTool",),
    "list_mcp_resources": ("ListMcpResourcesTool",),
    **dict.fromkeys(
        words("""
            read_many_files get_internal_docs update_topic complete_task tracker_create_task tracker_update_task
            tracker_get_task tracker_list_tasks tracker_add_dependency tracker_visualize
        """),
        (),
    ),
}

TOOL = Tool(
    name="gemini",
    title="Gemini CLI",
    aliases=("gemini cli", "gemini"),
    evidence=(
        Evidence("locations, file syntax, events, units, variables, transports", "0.72.0", "ran the program offline"),
        Evidence("tool names, subagent keys, what matchers select", "0.72.0", "read in the program's npm bundle"),
    ),
    is_measured=True,
    is_compared=True,
    is_original=True,
    instructions=InstructionFacts("GEMINI.md", settings=SETTINGS, import_hops=5, memory_folders=(".gemini",)),
    folders={".gemini": ("skills", "agents", "commands")},
    dropin_places=((".gemini",), ("GEMINI.md", ".gemini")),
    markers=(SETTINGS, *(f".gemini/{name}" for name in words("agents commands skills hooks hooks.json mcp.json"))),
    homes={"agent": ".gemini/agents", "command": ".gemini/commands", "hook": SETTINGS, "mcp": SETTINGS},
    files=(
        FileForm(
            SETTINGS,
            ("hook", "mcp"),
            "every hook, MCP server and setting",
            ("comments", "stray bytes"),
            ignored_keys=(("mcp_servers", "Move the servers to `mcpServers`."),),
        ),
    ),
    misplaced=(
        Misplaced(".gemini/commands/*.md", ".gemini/commands/*.toml"),
        Misplaced(".gemini/agents/*.toml", ".gemini/agents/*.md"),
        Misplaced(".gemini/agents/*/*.md", ".gemini/agents/*.md", ("name",)),
        Misplaced(".gemini/hooks.json", SETTINGS),
        Misplaced(".gemini/mcp.json", SETTINGS),
    ),
    actions=_ACTIONS,
    retired_actions={"save_memory": ""},
    similar_actions={"read_many_files": "Read"},
    skills=SkillFacts((SHARED_SKILLS, ".gemini/skills"), range(2), required=("name", "description")),
    agents=AgentFacts(
        words("name description kind display_name tools mcp_servers model temperature max_turns timeout_mins"),
        {"turns": "max_turns"},
        checks_actions=True,
    ),
    commands=CommandFacts("{{args}}", quotes_arguments=True),
    names=NameFacts(
        built_in={"agent": ("cli_help", "codebase_investigator", "generalist")},
        keys={"mcp.allowed": "mcp", "mcp.excluded": "mcp", "skills.disabled": "skill"},
        rule_keys=("matcher", "tools"),
    ),
    hooks=HookFacts(
        events=_EVENTS,
        timeout_per_second=1000,
        root_variables=("GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR", "GEMINI_CWD"),
        own_variables=("GEMINI_SESSION_ID", "GEMINI_PLANS_DIR"),
        variable_prefix="GEMINI_",
        has_own_payload=True,
        protocol=HookProtocol(
            refusals=(
                "exit 2",
                "exit 2, reason on output",
                "exit above 2",
                "decision block",
                "decision deny",
                "continue false",
            ),
            fills_in_defaults=True,
            quotes_root=True,
        ),
        can_be_sent_back=True,
        scripts=".gemini/hooks",
        registers_guards_in=SETTINGS,
    ),
    settings=SettingFacts(
        (SETTINGS,),
        paths=(
            NamedPath("context.fileName", "name"),
            *(NamedPath(key, "command") for key in words("tools.discoveryCommand tools.callCommand mcp.serverCommand")),
            NamedPath("context.includeDirectories", "optional"),
            NamedPath("context.fileFiltering.customIgnoreFilePaths", "optional"),
            NamedPath("policyPaths", "optional"),
        ),
        not_a_model=r"\S \S",
    ),
    servers=ServerFacts(action_prefix="mcp_", action_separator="_", withholds_secrets=True),
    plugins=PluginFacts(
        ("gemini-extension.json",),
        noun="extension",
        root_variables=("extensionPath",),
        other_variables=("workspacePath",),
        fills_in=True,
        is_run=True,
        ships_bridge=True,
    ),
    trust=TrustFacts("Start `gemini` in the project and trust the folder.", label="GEMINI_HOOKS_FINGERPRINT_RISK"),
)
