"""The shapes for which Claude Code drops a whole settings file or `.mcp.json`."""

from __future__ import annotations

from driftgate.base.errors import ParseError, Refused
from driftgate.base.wording import words
from driftgate.formats import shapes
from driftgate.formats.document import Document
from driftgate.formats.shapes import BOOLEAN, LIST, POSITIVE, TABLE, TEXT, Fault, Shape
from driftgate.model.root import Root
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.project.documents import glance
from driftgate.tools import codex, loaded
from driftgate.tools.claude import GUARD_EVENTS, TOOL
from driftgate.tools.reading import files

_TEXTS = """
    $schema apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper model advisorModel
    outputStyle language agent minimumVersion plansDirectory autoMemoryDirectory
"""
_SWITCHES = """
    respectGitignore includeCoAuthoredBy includeGitInstructions disableAllHooks spinnerTipsEnabled fastMode verbose
    syntaxHighlightingDisabled alwaysThinkingEnabled autoMemoryEnabled showThinkingSummaries autoCompactEnabled
    prefersReducedMotion showTurnDuration
"""
_TABLES = "env permissions modelOverrides worktree enabledPlugins pluginConfigs sandbox skillOverrides autoMode"
_LISTS = """
    permissions.allow permissions.deny permissions.ask permissions.additionalDirectories availableModels
    allowedHttpHookUrls httpHookAllowedEnvVars companyAnnouncements claudeMdExcludes
"""
_SHAPES = {
    **dict.fromkeys(words(_TEXTS), TEXT),
    **dict.fromkeys(words(_SWITCHES), BOOLEAN),
    **dict.fromkeys(words(_TABLES), TABLE),
    **dict.fromkeys(words(_LISTS), LIST),
    "permissions.defaultMode": shapes.one_of(*words("default manual acceptEdits auto dontAsk bypassPermissions plan")),
    "cleanupPeriodDays": POSITIVE,
    "attribution": Shape("a table, true or false", lambda value: isinstance(value, (dict, bool))),
    "statusLine": Shape('a table with `"type": "command"`', lambda value: shapes.table(value).get("type") == "command"),
}
_NULLABLE = dict.fromkeys(
    words("enableAllProjectMcpServers allowManagedHooksOnly skipWebFetchPreflight skipDangerousModePermissionPrompt"),
    BOOLEAN,
)
_OTHER_SIGNS = ("CLAUDE.md", ".claude")


def fault(project: Project, file: files.ConfigFile, document: Document) -> Fault | None:
    settings = document.value
    if "mcp" in file.form.kinds:
        found = shapes.wrong_type(settings, {"mcpServers": TABLE})
        if "mcpServers" not in settings and not _is_a_plugins(project, file.tool.root):
            others = tuple((key, "mcpServers") for key in ("servers", "mcp_servers") if key in settings)
            found = Fault("it has no `mcpServers`", 'Put the servers under `"mcpServers"`.', corrections=others)
        return found and found._replace(is_sure=not is_for_another_tool(project, file.tool))
    if any(map(settings.get, GUARD_EVENTS)):
        from driftgate.tools.reading.hooks import events_at_top, outside_hooks

        return outside_hooks(events_at_top(TOOL, settings))
    found = shapes.wrong_type(settings, _SHAPES) or shapes.wrong_type(settings, _NULLABLE, nullable=True)
    if found is None and settings.get("hooks"):
        from driftgate.tools.claude.hooks import guard_fault

        return guard_fault(settings)
    return found


def _is_a_plugins(project: Project, root: Root) -> bool:
    """Whether `.mcp.json` is part of a plugin, where the servers may stand at its top."""
    return any(project.snapshot.is_file(root.place(tool.plugins.manifest)) for tool in (TOOL, codex.TOOL))


def is_in_use(project: Project, tool: Tool) -> bool:
    """For a project that has only `.mcp.json`: not if it is there for another tool that reads it."""
    readers = (other for other in loaded.tools_at(tool.root) if other.borrows(tool.homes["mcp"]))
    if not _has_other_signs(project, tool) and any(loaded.is_configured(project, other) for other in readers):
        return False
    return not is_for_another_tool(project, tool)


def _has_other_signs(project: Project, tool: Tool) -> bool:
    is_named = tool.name in (project.config.platforms or ())
    return is_named or tool.root.is_shipped or any(map(project.snapshot.exists, map(tool.root.place, _OTHER_SIGNS)))


@per_project
def is_for_another_tool(project: Project, tool: Tool) -> bool:
    """Whether `.mcp.json` has a form that only Copilot reads, in a project with no other sign of Claude Code."""
    if _has_other_signs(project, tool):
        return False
    try:
        settings = shapes.table(files.parse(glance(project, tool.homes["mcp"]), tool.files[-1]).value)
    except (ParseError, Refused):
        return False
    if "mcpServers" in settings:
        return any(
            shapes.table(entry).get("type") == "local" for entry in shapes.table(settings, "mcpServers").values()
        )
    return "servers" in settings or any(shapes.table(entry).keys() & {"command", "url"} for entry in settings.values())
