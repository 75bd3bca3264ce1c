"""Gemini CLI."""

from driftgate.base.wording import words
from driftgate.model.tool import Event, Evidence, Facts, FileForm, SkillFacts

SETTINGS = ".gemini/settings.json"

FACTS = Facts(
    name="gemini",
    title="Gemini CLI",
    evidence=(
        Evidence("locations, file syntax, events, units, variables, transports", "0.72.0", "ran the program offline"),
        Evidence("tool names, subagent keys, what matchers select", "0.72.0", "read in the program's npm bundle"),
    ),
    markers=(SETTINGS, *(f".gemini/{name}" for name in words("agents commands skills hooks hooks.json mcp.json"))),
    homes={"agent": ".gemini/agents", "command": ".gemini/commands", "hook": SETTINGS, "mcp": SETTINGS},
    files=(FileForm(SETTINGS, ("hook", "mcp"), "every hook, MCP server and setting", ("comments", "stray bytes")),),
    skills=SkillFacts((".agents/skills", ".gemini/skills"), "GEMINI_SKILL", range(2), required=("name", "description")),
    plugin_manifest="gemini-extension.json",
    ignored={
        ".gemini/commands/*.md": ".gemini/commands/*.toml",
        ".gemini/agents/*.toml": ".gemini/agents/*.md",
        ".gemini/agents/*/*.md": ".gemini/agents/*.md",
        ".gemini/hooks.json": SETTINGS,
        ".gemini/mcp.json": SETTINGS,
    },
    events={
        "BeforeTool": Event("PreToolUse", "tool"),
        "AfterTool": Event("PostToolUse", "tool"),
        "BeforeAgent": Event("UserPromptSubmit"),
        "AfterAgent": Event("Stop"),
        "SessionStart": Event("SessionStart", "value", words("startup resume clear")),
        "SessionEnd": Event("SessionEnd", "value", words("exit clear logout prompt_input_exit other")),
        "PreCompress": Event("PreCompact", "value", ("manual", "auto")),
        "Notification": Event("Notification"),
        "BeforeModel": Event("PreModelRequest"),
        "AfterModel": Event("PostModelRequest"),
        "BeforeToolSelection": Event("BeforeToolSelection"),
    },
    timeout_per_second=1000,
    root_variables=("GEMINI_PROJECT_DIR", "CLAUDE_PROJECT_DIR", "GEMINI_CWD"),
    tools={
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
    },
    retired_tools=("save_memory",),
    mcp_tool_prefix="mcp_",
    agent_keys=words("name description kind display_name tools mcp_servers model temperature max_turns timeout_mins"),
    arguments_placeholder="{{args}}",
)

BLOCKED_VARIABLES = words("""
    NODE_OPTIONS NODE_CLI_FLAGS _FORCE_NODE_OPTIONS NODE_PATH ELECTRON_RUN_AS_NODE PYTHONPATH PYTHONSTARTUP RUBYOPT
    RUBYLIB PERL5OPT PERL5LIB PERL5DB LD_PRELOAD LD_AUDIT LD_DEBUG LD_PROFILE LD_LIBRARY_PATH DYLD_INSERT_LIBRARIES
    DYLD_FORCE_FLAT_NAMESPACE DYLD_LIBRARY_PATH DYLD_FRAMEWORK_PATH DYLD_FALLBACK_LIBRARY_PATH
    DYLD_FALLBACK_FRAMEWORK_PATH BASH_ENV ENV JAVA_TOOL_OPTIONS _JAVA_OPTIONS CLASSPATH DOTNET_STARTUP_HOOKS
    CORECLR_PROFILER_PATH CORECLR_ENABLE_PROFILING
""")
"""Gemini CLI removes these from a server's `env`."""
