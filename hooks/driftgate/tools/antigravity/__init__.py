"""Antigravity, whose rules, hooks and servers are checked. It was not run, and is not compared."""

from driftgate.base.wording import words
from driftgate.model.tool import (
    SHARED_FOLDER,
    Event,
    Evidence,
    FileForm,
    HookFacts,
    InstructionFacts,
    ServerFacts,
    Tool,
    same_events,
)

FOLDERS = (SHARED_FOLDER, ".agent")
_MARKERS = tuple(f"{folder}/{name}" for folder in FOLDERS for name in ("hooks.json", "mcp_config.json", "rules"))
_LENIENCY = ("empty", "stray bytes", "utf-16")

TOOL = Tool(
    name="antigravity",
    title="Antigravity",
    aliases=("antigravity",),
    evidence=(
        Evidence("instruction files, their size limit, rules", "undated", "the vendor's documentation"),
        Evidence(
            "locations, hooks, servers, tool names", "1.1.26", "second hand: skillsaw's measurements, and reports"
        ),
    ),
    is_hearsay=True,
    instructions=InstructionFacts(
        rule_folders={f"{folder}/rules": (".md",) for folder in FOLDERS},
        rules_are_shared=True,
        file_cap=24_000,
    ),
    folders={},
    markers=_MARKERS,
    doubtful_markers=_MARKERS,
    files=(
        *(FileForm(f"{folder}/hooks.json", ("hook",), "every hook", _LENIENCY, True) for folder in FOLDERS),
        *(FileForm(f"{folder}/mcp_config.json", ("mcp",), "every MCP server", _LENIENCY) for folder in FOLDERS),
    ),
    actions={
        "run_command": ("Bash",),
        "view_file": ("Read",),
        "write_to_file": ("Write",),
        "replace_file_content": ("Edit",),
        "multi_replace_file_content": ("Edit",),
        "grep_search": ("Grep",),
        "find_by_name": ("Glob",),
        "invoke_subagent": ("Agent",),
        **dict.fromkeys(words("list_dir read_url_content search_web"), ()),
    },
    hooks=HookFacts(
        events={
            **same_events("PreToolUse PostToolUse", "action"),
            **same_events("Stop SessionStart"),
            "PreInvocation": Event("PreModelRequest"),
            "PostInvocation": Event("PostModelRequest"),
        },
        handlers=("command", "prompt"),
        starts_beside_file=True,
    ),
    servers=ServerFacts(action_prefix="mcp_", action_separator="_"),
)
