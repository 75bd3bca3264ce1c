"""What only one tool has. Whatever Codex shares with Claude, such as `/compact` or `PreToolUse`, is not here."""

from __future__ import annotations

import re

HOME = r"""(?:~|\$HOME|\$\{HOME\})["']?/"""

_WORD = (r"\b", r"\b")
_SLASH_COMMAND = (r"(?<![^\s`(])", r"(?![\w/-]|\.\w)")
_AFTER_A_VERB = (r"(?:(?<=\b[Rr]un )|(?<=\b[Uu]se )|(?<=\b[Tt]ype ))`?", r"(?![\w/-]|\.\w)")
_IN_HOME = (HOME, r"\b")

# Literal texts, split at `|`, each row with the patterns that must come before and after them.
_FEATURES = {
    "claude": (
        (_WORD, "subagent_type|EnterPlanMode|ExitPlanMode|EnterWorktree|ExitWorktree|TodoWrite|AskUserQuestion"),
        (_WORD, "claude -p|claude --print|claude mcp|claude plugin|claude-in-chrome|Claude in Chrome"),
        (_WORD, "CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|CLAUDE_ENV_FILE|PostToolUseFailure|PostToolBatch"),
        (_WORD, "InstructionsLoaded|TeammateIdle|WorktreeCreate|WorktreeRemove|StopFailure"),
        (_WORD, "permissions.allow|permissions.deny|permissions.ask|permissions.defaultMode|bypassPermissions"),
        (("", r': *\{\s{0,40}"(?:allow|deny|ask)"'), '"permissions"'),
        (("", r"`? permissions\b"), "settings.json|settings.local.json"),
        ((r"\bpermissions`? in `?", ""), "settings.json|settings.local.json"),
        ((r"\bClaude(?: Code)?(?:'s)?(?: `?[A-Z]\w{0,30}`?)?", r"s?\b"), " hook| extension| plugin| slash command"),
        (_SLASH_COMMAND, "/add-dir|/install-github-app|/output-style|/pr-comments|/rewind|/security-review"),
        (_SLASH_COMMAND, "/terminal-setup|/reload-plugins|/simplify"),
        (
            _AFTER_A_VERB,
            "/agents|/config|/context|/cost|/doctor|/loop|/memory|/plugin",
        ),  # each could be a route or folder
        (("", r"\b"), ".claude/hooks|.claude/settings.json|.claude/settings.local.json"),
        (_IN_HOME, ".claude/agents|.claude/commands|.claude/plugins|.claude/plans|.claude/statusline"),
        (
            (rf"(?:{HOME}\.claude|\{{\{{TOOL_HOME\}}\}})", r"\b"),
            "/projects|/todos|/output-styles|/mods|/keybindings|/settings.json|/CLAUDE.md",
        ),
    ),
    "codex": (
        (_WORD, "codex exec|codex mcp|codex resume|sandbox_mode|approval_policy|workspace-write|danger-full-access"),
        (_WORD, "spawn_agent|multi_agent_v1"),
        (
            ("", ""),
            "--sandbox read-only|--sandbox=read-only|read-only sandbox|`read-only` sandbox|[mcp_servers.|[mcp_servers]",
        ),
        (_IN_HOME, ".agents/skills"),
    ),
    "gemini": ((_WORD, "run_shell_command|save_memory|google_web_search|GEMINI_PROJECT_DIR|gemini -p"),),
}


def find_feature(tool: str, text: str, commands: str = "") -> re.Match[str] | None:
    """The first thing in the text that only this tool has; `commands` are further slash commands, split at `|`.

    Most texts need no pattern to be compiled.
    """
    matches = (
        re.search(before + re.escape(literal) + after, text)
        for (before, after), literals in (*_FEATURES[tool], (_SLASH_COMMAND, commands))
        for literal in literals.split("|")
        if literal and literal in text
    )
    return min(filter(None, matches), key=re.Match.start, default=None)
