"""Codex's plugins and marketplaces."""

from __future__ import annotations

from driftgate.base.pattern import lazy_regex
from driftgate.formats import shapes
from driftgate.formats.document import Document
from driftgate.formats.shapes import TEXT, TEXTS, Fault
from driftgate.model.tool import FileForm
from driftgate.project import Project
from driftgate.tools import claude, cursor
from driftgate.tools.codex import TOOL, settings
from driftgate.tools.reading.files import ConfigFile
from driftgate.tools.reading.marketplaces import Market
from driftgate.tools.reading.plugins import PORTABLE_MANIFEST, Dialect, Part

DIALECT = Dialect(
    {
        "skills": Part("skill", "skills"),
        "hooks": Part("hook", "hooks/hooks.json", may_be_inline=True),
        "mcpServers": Part("mcp", claude.MCP_FILE, may_be_inline=True),
        "apps": Part(),
    },
    FileForm("", ("hook",), "every hook", is_validated=True),
    FileForm("", ("mcp",), "every MCP server", ignored_keys=(("servers", "Move the servers to `mcpServers`."),)),
    shapes={"name": TEXT, "version": TEXT, "description": TEXT, "keywords": TEXTS},
    name=(lazy_regex(r"[A-Za-z0-9._-]+"), "holds more than letters, digits, `.`, `_` and `-`"),
    bare_paths="ignored",
    wraps_inline_hooks=True,
    skills={"follows_folder_links": False},
)
MARKET = Market(
    entry_shapes={
        "policy.installation": shapes.one_of("AVAILABLE", "NOT_AVAILABLE", "INSTALLED_BY_DEFAULT"),
        "policy.authentication": shapes.one_of("ON_INSTALL", "ON_USE"),
    },
    is_all_or_nothing=True,
    bare_sources="refused",
    has_local_tables=True,
    manifests=(*(tool.plugins.manifest for tool in (TOOL, claude.TOOL, cursor.TOOL)), PORTABLE_MANIFEST),
    needs_same_name=True,
)


def fault(project: Project, file: ConfigFile, document: Document) -> Fault | None:
    return settings.fault(project, file, document)
