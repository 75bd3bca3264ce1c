"""Cursor's plugins and marketplaces, by the schemas that its vendor publishes."""

from driftgate.base.pattern import lazy_regex
from driftgate.formats.shapes import TEXT
from driftgate.tools.cursor import TOOL
from driftgate.tools.reading.marketplaces import Market
from driftgate.tools.reading.plugins import Dialect, Part

DIALECT = Dialect(
    {
        "skills": Part("skill", "skills"),
        "agents": Part("agent", "agents"),
        "commands": Part("command", "commands"),
        "hooks": Part("hook", "hooks/hooks.json"),
        "mcpServers": Part("mcp", "mcp.json"),
        "rules": Part(),
    },
    TOOL.form_for("hook"),
    TOOL.form_for("mcp"),
    required=("name",),
    shapes={"name": TEXT},
    name=(lazy_regex(r"[a-z0-9.-]+"), "holds more than small letters, digits, `.` and `-`"),
    allows_bom=True,
)
MARKET = Market(allows_bom=True, plugin_root="for bare names")
