"""What has no effect in Gemini CLI's settings."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from driftgate.base.wording import nearest, quote, words
from driftgate.formats.shapes import Fault
from driftgate.tools.gemini import TOOL
from driftgate.tools.reading.effects import misplaced, value_at

# Most are of its first format, which it no longer migrates.
_BELONGS = {
    "contextFileName": "context.fileName",
    "fileFiltering": "context.fileFiltering",
    "includeDirectories": "context.includeDirectories",
    "coreTools": "tools.core",
    "allowedTools": "tools.allowed",
    "excludeTools": "tools.exclude",
    "sandbox": "tools.sandbox",
    "allowMCPServers": "mcp.allowed",
    "excludeMCPServers": "mcp.excluded",
    "maxSessionTurns": "model.maxSessionTurns",
    **{event: f"hooks.{event}" for event in TOOL.hooks.events},
}
_CHOICES = {
    "general.preferredEditor": """
        vscode vscodium windsurf cursor zed antigravity sublimetext lapce nova bbedit vim neovim emacs hx
        emacsclient micro
    """,
    "general.defaultApprovalMode": "default auto_edit plan",
    "general.notificationMethod": "auto osc9 osc777 bell",
    "output.format": "text json",
    "ui.inlineThinkingMode": "off full",
    "ui.loadingPhrases": "tips witty all off",
    "ui.errorVerbosity": "low full",
}


def idle(settings: dict[str, Any]) -> Iterator[Fault]:
    yield from misplaced(settings, _BELONGS)
    for key, choices in _CHOICES.items():
        value = value_at(settings, key)
        if isinstance(value, str) and "$" not in value and value not in words(choices):
            meant = nearest(value, words(choices))
            remedy = f"Replace it with `{meant}`." if meant else f"Use one of {', '.join(words(choices))}."
            yield Fault(f"does not take {quote(value)} for `{key}`", remedy, tuple(key.split(".")))
