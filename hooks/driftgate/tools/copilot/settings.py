"""Whether a project uses Copilot, and the shapes for which it drops a whole file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import names
from driftgate.formats import shapes
from driftgate.formats.document import Document
from driftgate.formats.shapes import LIST, TABLE, Fault
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.project.documents import glance
from driftgate.tools.copilot import HOOK_FILES

if TYPE_CHECKING:
    from driftgate.tools.reading.files import ConfigFile

_AGENT_KEY = lazy_regex(r"(?m)^(?:name|description|tools):")
_JOB = "copilot-setup-steps"


def is_in_use(project: Project, tool: Tool) -> bool:
    """These folders also hold notes for people, and git's hooks with their data."""
    pages = (path for path in project.snapshot.walk(tool.homes["agent"]) if path.endswith(".md"))
    files = (path for path in project.snapshot.walk(tool.homes["hook"]) if path.endswith(".json"))
    has_agent = any(path.endswith(".agent.md") or _AGENT_KEY.search(glance(project, path)) for path in pages)
    return has_agent or any('"hooks"' in glance(project, path) for path in files)


def fault(project: Project, file: ConfigFile, document: Document) -> Fault | None:
    settings = document.value
    if "mcp" in file.form.kinds:
        return shapes.wrong_type(settings, {"mcpServers": TABLE})
    if "hook" in file.form.kinds:
        return _hooks_fault(settings, is_settings=not file.form.path.endswith(HOOK_FILES))
    jobs = list(shapes.table(settings, "jobs"))
    if _JOB in jobs:
        return None
    reason = f"it has no job named `{_JOB}`" + (f", only {names(jobs)}" if jobs else "")
    return Fault(reason, f"Name the job `{_JOB}`.", ("jobs",), is_sure=False)


def _hooks_fault(settings: dict[str, Any], *, is_settings: bool) -> Fault | None:
    from driftgate.tools.copilot.hooks import DIALECT, handler_fault
    from driftgate.tools.reading.hooks import entries

    if "hooks" not in settings:  # data that lies beside the hook files, unless it has events
        event = next((key for key in settings if key in DIALECT.events and not is_settings), None)
        return Fault(f"`{event}` stands outside `hooks`", 'Move it under `"hooks"`.', (event,)) if event else None
    if found := shapes.wrong_type(settings, {"hooks": TABLE}, nullable=is_settings):
        return found
    if found := shapes.wrong_type(shapes.table(settings, "hooks"), dict.fromkeys(DIALECT.events, LIST)):
        return found.under("hooks")._replace(is_sure=False)
    if not is_settings:
        is_known = settings.get("version", 1) == 1
        return None if is_known else Fault("`version` is not 1", "Set it to 1.", ("version",), is_sure=False)
    for entry in entries(settings, DIALECT):
        if entry.event in DIALECT.events and (found := entry.fault or handler_fault(entry)):
            keys = entry.keys[:3] if found.keys == ("matcher",) else entry.keys
            return found._replace(reason=f"under `{entry.event}`, {found.reason}").under(*keys)
    return None
