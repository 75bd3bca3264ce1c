"""The registry of tools.

A tool is a package here: its facts are `TOOL` in its `__init__`, and its other modules are its codecs. `reading` and
`writing` hold what those share, and `loaded` is the way to what a tool loads.
"""

from importlib import import_module

from driftgate.model.tool import SHARED_FOLDER, Tool

# Reports list the tools in this order.
_PACKAGES = (
    "claude",
    "codex",
    "gemini",
    "cursor",
    "copilot",
    "opencode",
    "antigravity",
    "cline",
    "windsurf",
)
_ROOT_NAMES = ("PROJECT_DIR", "PROJECT_ROOT", "CWD")

TOOLS: tuple[Tool, ...] = tuple(import_module(f"{__name__}.{name}").TOOL for name in _PACKAGES)
BY_NAME = {tool.name: tool for tool in TOOLS}
COMPARED = tuple(tool for tool in TOOLS if tool.is_compared)
ORIGINAL = tuple(tool for tool in TOOLS if tool.is_original)
TOOL_FOLDERS = {SHARED_FOLDER: ("skills",), **{name: kinds for tool in TOOLS for name, kinds in tool.folders.items()}}
"""Each tool's folder, with those in it that hold skills, subagents and commands."""
COMMON_FOLDERS = (".github", ".vscode")
"""These also hold much that is not for any agent."""

_PREFIXES = tuple(filter(None, (tool.hooks.variable_prefix for tool in TOOLS)))
PLUGIN_VARIABLES = frozenset(
    {*(name for tool in TOOLS for name in tool.plugins.root_variables), *(f"{one}PLUGIN_ROOT" for one in _PREFIXES)}
)
"""Through these, people expect some tool to give a command its plugin's folder."""
ROOT_VARIABLES = frozenset(
    {
        *(prefix + name for tool in TOOLS if (prefix := tool.hooks.variable_prefix) for name in _ROOT_NAMES),
        *(name for tool in TOOLS for name in tool.plugins.root_variables if name.startswith(_PREFIXES)),
    }
)
"""Through these, people expect some tool to give a command its root."""


ANY_ROOT_VARIABLE = "|".join(name for tool in COMPARED for name in tool.hooks.root_variables)
"""A pattern for those that a compared tool does set."""
