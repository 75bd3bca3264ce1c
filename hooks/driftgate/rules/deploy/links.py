"""The links from the home into the tiers."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from functools import partial

from driftgate.analysis.tiers import SHARED, TOOL_TITLES
from driftgate.analysis.tiers.deployment import REDEPLOY, each
from driftgate.analysis.tiers.home import SETTINGS, Home, home_of, shown
from driftgate.analysis.tiers.scripts import without_comments
from driftgate.analysis.tiers.wiring import Settings, read_settings
from driftgate.base.errors import NotApplicable, Skipped
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.model.finding import FAIL, Finding, Span
from driftgate.project import Project, per_project
from driftgate.repo import disk
from driftgate.rules.rule import rule

_SKILL_FOLDERS = {"claude": ".claude/skills", "codex": ".agents/skills", "gemini": ".gemini/skills"}
_VENDOR_MANIFEST = "scripts/vendor.manifest"
_WORD = lazy_regex(r"[\w.-]+")
_MODS, _PLUGIN_DIRS = ".claude/mods", "CLAUDE_CODE_PLUGIN_DIRS"
_HOME_PREFIX = lazy_regex(r"^(?:~|\$HOME|\$\{HOME\})/")


@rule(FAIL)
def deploy_skill_link(project: Project) -> Iterator[Finding]:
    """A link in `~/.claude/skills` or `~/.agents/skills` is broken or ends in the wrong place. Only with `--home`.

    A link must end in `ai/skills`, in that tool's own `skills`, or in the vendor root (`$AI_VENDOR_DIR`, else
    `~/.local/share/ai-vendor`). The vendor root counts for the skills that `ai/scripts/vendor.manifest` or its own
    `private.manifest` names. A real folder is no finding: something else installed it.

    Example: `~/.agents/skills/old` still links to `ai/skills/old`, which was deleted.

    Remedy: delete the link, and run the bootstrap script again.
    """
    home = home_of(project)
    return each(partial(_skill_links, project, home, tool) for tool in home.layout.tools)


@rule(FAIL)
def deploy_mods(project: Project) -> Iterator[Finding]:
    """The plugins in `claude/mods/` are not deployed as the settings expect. Only with `--home`.

    `~/.claude/mods` must be a link to that folder, and each path in `env.CLAUDE_CODE_PLUGIN_DIRS`, in the deployed
    settings or the tier's, must be a folder under it that has `.claude-plugin/plugin.json`. Otherwise Claude loads a
    stale copy, or nothing.

    Example: a mod was renamed, and `CLAUDE_CODE_PLUGIN_DIRS` has its old name.

    Remedy: run the bootstrap script again, or correct the path.
    """
    home = home_of(project)
    home.require(".claude")
    tier = home.layout.path("claude/mods")
    has_mods = project.snapshot.is_folder(tier)
    return each((partial(_mods_link, home, tier, has_mods), partial(_plugin_folders, project, home, tier, has_mods)))


def _skill_links(project: Project, home: Home, tool: str) -> Iterator[Finding]:
    folder = _SKILL_FOLDERS[tool]
    home.require(folder)
    if not os.path.exists(home.place(folder)):
        yield Finding(shown(folder), f"{TOOL_TITLES[tool]} gets no skills: this link leads nowhere", f"{REDEPLOY}.")
    allowed = _skill_sources(home, tool)
    for name in home.children(folder):
        link = f"{folder}/{name}"
        if not os.path.islink(home.place(link)):
            continue
        end, remedy = home.real(link), "Delete the link, and run the bootstrap script again."
        if not os.path.exists(end):
            message = f"{TOOL_TITLES[tool]} does not get this skill: {quote(home.describe(end))} does not exist"
        elif any(disk.is_inside(end, source) for source in allowed):
            continue
        elif not disk.is_inside(end, _vendor_root(home)):
            message = f"{TOOL_TITLES[tool]} gets this skill from {quote(home.describe(end))}, outside its tiers"
        elif name not in _vendored(project):
            message = f"{TOOL_TITLES[tool]} gets a vendored skill that no manifest names"
            remedy = f"List it as a `skill` in {home.layout.path(SHARED, _VENDOR_MANIFEST)}, or delete the link."
        else:
            continue
        yield Finding(shown(link), message, remedy, name=name)


def _skill_sources(home: Home, tool: str) -> list[str]:
    """The tiers' skills folders, and where the links that they hold themselves lead."""
    folders = [*home.sources(SHARED, "skills"), *home.sources(SHARED, "skills/private"), *home.sources(tool, "skills")]
    inner = (os.path.join(folder, name) for folder in folders for name in disk.children(folder))
    return [*folders, *map(os.path.realpath, filter(os.path.islink, inner))]


def _vendor_root(home: Home) -> str:
    return home.real(_HOME_PREFIX.sub("", os.environ.get("AI_VENDOR_DIR") or ".local/share/ai-vendor"))


@per_project
def _vendored(project: Project) -> frozenset[str]:
    """The words on those lines of the two manifests that are of the kind `skill`."""
    home = home_of(project)
    private = disk.relative(os.path.join(_vendor_root(home), "private.manifest"), home.real(""))
    texts = (project.text(home.layout.path(SHARED, _VENDOR_MANIFEST)), home.text(private))
    lines = (_WORD.findall(line) for text in texts for line in without_comments(text or "").split("\n"))
    return frozenset(word for words in lines if "skill" in words for word in words)


def _mods_link(home: Home, tier: str, has_mods: bool) -> Iterator[Finding]:
    if not has_mods:
        raise NotApplicable
    if home.real(_MODS) not in home.sources("claude/mods"):
        is_own = home.has(_MODS) and not os.path.islink(home.place(_MODS))
        remedy = "Move it aside, then run the bootstrap script again." if is_own else f"{REDEPLOY}."
        message = f"Claude does not get the mods of {tier}: this is not a link to that folder"
        yield Finding(shown(_MODS), message, remedy, related=(Span(tier),))


def _plugin_folders(project: Project, home: Home, tier: str, has_mods: bool) -> Iterator[Finding]:
    document = home.settings("claude")
    deployed = Settings(shown(SETTINGS["claude"]), "claude", document) if document else None
    source = None
    with suppress(Skipped):  # the deployed settings are still judged
        source = read_settings(project, home.layout, "claude", home.layout.path("claude/settings.json"))
    # The tier's other paths may be placeholders, or meant for another machine.
    from_home = (entry for entry in _plugin_paths(source) if _HOME_PREFIX.match(entry[0]))
    places: dict[str, tuple[str, Settings]] = {}
    for written, settings in (*_plugin_paths(deployed), *from_home):
        places.setdefault(os.path.normpath(home.place(_HOME_PREFIX.sub("", written))), (written, settings))
    if not places:
        raise NotApplicable
    for place, (written, settings) in places.items():
        is_meant_as_mod = disk.is_inside(place, home.place(_MODS))
        if (has_mods or is_meant_as_mod) and (fault := _plugin_fault(home, tier, place, is_meant_as_mod)):
            message = f"`{_PLUGIN_DIRS}` names {quote(home.describe(place))}, which {fault}"
            line = settings.document.line("env", _PLUGIN_DIRS)
            yield Finding(
                settings.path, message, "Correct or remove that path.", line, subject=written, always_in_scope=True
            )


def _plugin_paths(settings: Settings | None) -> list[tuple[str, Settings]]:
    value = settings and settings.document.value
    for key in ("env", _PLUGIN_DIRS):
        value = value.get(key) if isinstance(value, dict) else None
    if settings is None or not isinstance(value, str):
        return []
    return [(path, settings) for path in map(str.strip, value.split(os.pathsep)) if path]


def _plugin_fault(home: Home, tier: str, place: str, is_meant_as_mod: bool) -> str | None:
    sources = home.sources("claude/mods")
    if is_meant_as_mod:  # judged in the tier, since a wrong link has its own finding
        folders = [os.path.join(source, os.path.relpath(place, home.place(_MODS))) for source in sources]
    elif "\0" not in place and any(disk.is_inside(os.path.realpath(place), source) for source in sources):
        folders = [place]
    else:
        return f"is not under {tier}"
    if not any(map(os.path.isdir, folders)):
        return f"is no folder in {tier}"
    is_plugin = any(os.path.isfile(os.path.join(folder, ".claude-plugin", "plugin.json")) for folder in folders)
    return None if is_plugin else "has no .claude-plugin/plugin.json"
