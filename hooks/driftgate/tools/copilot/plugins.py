"""Copilot's plugins and marketplaces. Of a plugin, only the skills were seen to load in the program."""

from __future__ import annotations

from driftgate.formats.shapes import TABLE, TEXT
from driftgate.tools import claude
from driftgate.tools.copilot import TOOL
from driftgate.tools.reading.marketplaces import OWNED, Market
from driftgate.tools.reading.plugins import Dialect, Part

_SERVERS = TOOL.form_for("mcp")._replace(is_validated=False, ignored_keys=())
DIALECT = Dialect(
    {
        "skills": Part("skill", "skills"),
        "agents": Part("agent", "agents"),
        "commands": Part(),
        "hooks": Part("hook", "hooks/hooks.json", may_be_inline=True),
        "mcpServers": Part("mcp", claude.MCP_FILE, may_be_inline=True),
    },
    TOOL.form_for("hook")._replace(is_validated=False),
    _SERVERS,
    allows_bom=True,
    survives_syntax=True,
    reads_root_skill=True,
)
PORTABLE = DIALECT._replace(
    parts={
        "skills": Part("skill", "skills", is_fixed=True),
        "agents": Part("agent", "com.github.copilot/agents", is_fixed=True),
        "mcpServers": Part("mcp", "mcp.json", is_fixed=True),
    }
)
MARKET = Market(
    OWNED,
    {"version": TEXT, "author": TABLE},
    is_all_or_nothing=True,
    refuses_twins=True,
    plugin_root="for all",
)
