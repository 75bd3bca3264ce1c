"""Claude Code's plugins and marketplaces."""

from __future__ import annotations

from driftgate.base.pattern import lazy_regex
from driftgate.formats import shapes
from driftgate.formats.document import Document
from driftgate.formats.shapes import TABLE, TEXT, Fault
from driftgate.model.tool import FileForm
from driftgate.project import Project
from driftgate.tools.claude import MCP_FILE
from driftgate.tools.reading import hooks
from driftgate.tools.reading.files import ConfigFile
from driftgate.tools.reading.marketplaces import OWNED, Market
from driftgate.tools.reading.plugins import Dialect, Part

DIALECT = Dialect(
    {
        "skills": Part("skill", "skills", adds=True),
        "agents": Part("agent", "agents", ending=".md"),
        "commands": Part("command", "commands", may_be_inline=True),
        "hooks": Part("hook", "hooks/hooks.json", adds=True, ending=".json", may_be_inline=True),
        "mcpServers": Part("mcp", MCP_FILE, adds=True, may_be_inline=True, archives=(".mcpb", ".dxt")),
        "outputStyles": Part(),
        "lspServers": Part(may_be_inline=True),
    },
    FileForm("", ("hook",), "every hook", ("stray bytes",), is_validated=True),
    FileForm("", ("mcp",), "every MCP server", ("bom", "stray bytes"), is_validated=True),
    required=("name",),
    shapes={"name": TEXT, "version": TEXT},
    name=(lazy_regex(r"[^ ]+"), "holds a space"),
    allows_bom=True,
    bare_paths="refused",
    expected={"version": "users cannot tell one release from the next", "description": "plugin lists show nothing"},
    optional=("keywords", "author", "repository"),
    skills={"depths": range(2), "reserved_folders": ()},
    ignored_agent_keys=("hooks", "mcpServers", "permissionMode"),
    reads_root_skill=True,
)
MARKET = Market(
    OWNED,
    {"version": TEXT, "author": TABLE},
    allows_bom=True,
    bare_sources="refused",
    plugin_root="for bare names",
    entries_list_parts=True,
)


def fault(project: Project, file: ConfigFile, document: Document) -> Fault | None:
    settings = document.value
    if "mcp" in file.form.kinds:
        misplaced = Fault("it has no `mcpServers`", 'Put the servers under `"mcpServers"`.', ("servers",))
        is_misplaced = "mcpServers" not in settings and any(
            map(shapes.table, shapes.table(settings, "servers").values())
        )
        return misplaced if is_misplaced else shapes.wrong_type(settings, {"mcpServers": TABLE})
    from driftgate.tools.claude.hooks import guard_fault

    return hooks.unwrapped(file.tool, settings) or guard_fault(settings)
