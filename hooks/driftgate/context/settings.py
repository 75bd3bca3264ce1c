"""The settings of Codex and Gemini CLI that decide which instruction files they read."""

from __future__ import annotations

from typing import Any

from driftgate.context.documents import text
from driftgate.errors import ParseError
from driftgate.project import Project, per_project
from driftgate.repo.snapshot import ancestors, join

GEMINI_SETTINGS = ".gemini/settings.json"
CODEX_CONFIG = ".codex/config.toml"
CODEX_DEFAULT_BYTES = 32768


@per_project
def gemini_names(project: Project) -> tuple[str, ...] | None:
    """`context.fileName` adds to GEMINI.md. None where the settings do not parse, so that nobody can tell."""
    content = text(project, GEMINI_SETTINGS)
    if content is None:
        return None if project.snapshot.is_file(GEMINI_SETTINGS) else ("GEMINI.md",)
    from driftgate.formats import jsonc

    with project.reading(GEMINI_SETTINGS):
        try:
            settings = jsonc.parse(content, comments=True).value
        except ParseError:
            return None
        context = settings.get("context") if isinstance(settings, dict) else None
        names = context.get("fileName") if isinstance(context, dict) else None
        return tuple(dict.fromkeys([*_names([names] if isinstance(names, str) else names), "GEMINI.md"]))
    return None


def codex_names(project: Project, folder: str = "") -> tuple[str, ...]:
    """Codex reads the first of these that a folder has."""
    fallbacks = _names(_codex_setting(project, folder, "project_doc_fallback_filenames"))
    return ("AGENTS.override.md", "AGENTS.md", *fallbacks)


def codex_byte_cap(project: Project, folder: str = "") -> int | None:
    """What the chain down to this folder may hold. None where a config that sets it cannot be read."""
    cap = _codex_setting(project, folder, "project_doc_max_bytes")
    if cap is None:
        return CODEX_DEFAULT_BYTES
    return cap if isinstance(cap, int) and cap >= 0 else None


def _codex_setting(project: Project, folder: str, key: str) -> Any:
    """Config files stack from the root down, so the nearest wins. One that does not parse gives its error."""
    for owner in (folder, *ancestors(folder)):
        if key in (text(project, path := join(owner, CODEX_CONFIG)) or ""):
            config = _codex_config(project, path)
            if isinstance(config, ParseError):
                return config
            if key in config:
                return config[key]
    return None


@per_project
def _codex_config(project: Project, path: str) -> dict[str, Any] | ParseError:
    from driftgate.formats import toml

    with project.reading(path):
        try:
            return dict(toml.parse(text(project, path) or "").value)
        except ParseError as error:
            return error
    return ParseError("it is past a limit")


def _names(value: object) -> list[str]:
    written = [name.strip() for name in value if isinstance(name, str)] if isinstance(value, list) else []
    return [name.removeprefix("./") for name in written if name and "\0" not in name]
