"""The settings of Codex and Gemini CLI that decide which instruction files they read."""

from __future__ import annotations

from typing import Any

from driftgate.base.paths import ancestors, join
from driftgate.project import Project, per_project
from driftgate.project.documents import text

GEMINI_SETTINGS = ".gemini/settings.json"
CODEX_CONFIG = ".codex/config.toml"
CODEX_DEFAULT_BYTES = 32768
_UNREADABLE = object()


@per_project
def gemini_names(project: Project) -> tuple[str, ...]:
    """`context.fileName` adds to GEMINI.md."""
    is_set = "fileName" in (text(project, GEMINI_SETTINGS) or "")
    context = (_parsed(project, "gemini", GEMINI_SETTINGS) or {}).get("context") if is_set else None
    names = context.get("fileName") if isinstance(context, dict) else None
    return tuple(dict.fromkeys([*_names([names] if isinstance(names, str) else names), "GEMINI.md"]))


def is_gemini_readable(project: Project) -> bool:
    """False where the settings do not parse, so that nobody can tell which names they were to add."""
    return not project.snapshot.is_file(GEMINI_SETTINGS) or _parsed(project, "gemini", GEMINI_SETTINGS) is not None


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
    """Config files stack from the root down, so the nearest wins."""
    for owner in (folder, *ancestors(folder)):
        if key in (text(project, join(owner, CODEX_CONFIG)) or ""):
            config = _parsed(project, "codex", CODEX_CONFIG, owner)
            if config is None:
                return _UNREADABLE
            if key in config:
                return config[key]
    return None


def _parsed(project: Project, platform: str, place: str, folder: str = "") -> dict[str, Any] | None:
    """The readers are costly to import, so callers first look for their key in the text."""
    from driftgate import tools as registry
    from driftgate.tools.reading import files

    form = next(form for form in registry.facts(platform).files if form.path == place)
    document = files.read(project, platform, join(folder, place), form).document
    return document.value if document and isinstance(document.value, dict) else None


def _names(value: object) -> list[str]:
    written = [name.strip() for name in value if isinstance(name, str)] if isinstance(value, list) else []
    return [name.removeprefix("./") for name in written if name and "\0" not in name]
