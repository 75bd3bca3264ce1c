"""What only one tool has. Whatever Codex shares with Claude, such as `/compact` or `PreToolUse`, is not here."""

from __future__ import annotations

from driftgate.formats.pattern import lazy_regex

HOME = r"""(?:~|\$HOME|\$\{HOME\})["']?/"""

_CLAUDE = (
    r"\b(?:subagent_type|(?:Enter|Exit)(?:PlanMode|Worktree)|TodoWrite|AskUserQuestion|bypassPermissions)\b",
    r"\bclaude (?:-p|--print|mcp|plugin)\b",
    # Slash commands; those that could be a route or a folder need a verb.
    r"(?<![^\s`(])/(?:add-dir|install-github-app|output-style|pr-comments|rewind|security-review|terminal-setup)(?![\w/-])",
    r"(?:(?<=\b[Rr]un )|(?<=\b[Uu]se )|(?<=\b[Tt]ype ))"
    r"`?/(?:agents|config|context|cost|doctor|memory|plugin)(?![\w/-]|\.\w)`?",
    r"\bCLAUDE_(?:PROJECT_DIR|PLUGIN_ROOT|ENV_FILE)\b|\.claude/(?:hooks\b|settings(?:\.local)?\.json)",
    r"\b(?:PostToolUseFailure|PostToolBatch|InstructionsLoaded|TeammateIdle|Worktree(?:Create|Remove))\b",
    r"\bClaude(?: Code)?(?:'s)? (?:hook|extension|plugin|slash command)s?\b|(?i:claude[- ]in[- ]chrome)",
    r'\bpermissions\.(?:allow|deny|ask|defaultMode)\b|"permissions": *\{\s{0,40}"(?:allow|deny|ask)"',
    r"\bsettings(?:\.local)?\.json`? permissions\b|\bpermissions`? in `?settings(?:\.local)?\.json",
    HOME + r"\.claude/(?:agents|commands|plugins|plans|statusline|keybindings)\b",
    "(?:" + HOME + r"\.claude|\{\{TOOL_HOME\}\})/(?:projects|todos|output-styles|mods|settings\.json|CLAUDE\.md)\b",
)
_CODEX = (
    r"\bcodex (?:exec|mcp|resume)\b",
    r"\b(?:sandbox_mode|approval_policy|workspace-write|danger-full-access)\b|--sandbox[ =]read-only\b",
    HOME + r"\.agents/skills\b",
    r"\[mcp_servers[.\]]",
)
_GEMINI = (r"\b(?:run_shell_command|save_memory|google_web_search|GEMINI_PROJECT_DIR)\b|\bgemini (?:-p|extensions)\b",)

FEATURES = {
    tool: lazy_regex("|".join(patterns))
    for tool, patterns in (("claude", _CLAUDE), ("codex", _CODEX), ("gemini", _GEMINI))
}
