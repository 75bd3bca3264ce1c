"""Gemini CLI's extensions. Only the instructions can be moved; all else has a fixed place."""

from __future__ import annotations

from driftgate.base.pattern import lazy_regex
from driftgate.formats import shapes
from driftgate.formats.document import Document
from driftgate.formats.shapes import TABLE, TEXT, Fault
from driftgate.model.tool import FileForm
from driftgate.project import Project
from driftgate.tools.reading import hooks
from driftgate.tools.reading.files import ConfigFile
from driftgate.tools.reading.plugins import Dialect, Part

DIALECT = Dialect(
    {
        "skills": Part("skill", "skills", is_fixed=True),
        "agents": Part("agent", "agents", is_fixed=True),
        "commands": Part("command", "commands", is_fixed=True),
        "hooks": Part("hook", "hooks/hooks.json", is_fixed=True),
        "mcpServers": Part("mcp", may_be_inline=True, is_fixed=True),
        "contextFileName": Part(),
    },
    FileForm("", ("hook",), "every hook", ("stray bytes",), is_validated=True),
    FileForm("", ("mcp",), "every MCP server", ("stray bytes",)),
    required=("name", "version"),
    shapes={"name": TEXT},
    name=(lazy_regex(r"[A-Za-z0-9-]+"), "holds more than letters, digits and `-`"),
)


def fault(project: Project, file: ConfigFile, document: Document) -> Fault | None:
    return hooks.unwrapped(file.tool, document.value) or shapes.wrong_type(document.value, {"hooks": TABLE})
