"""The version by which a tool tells whether its users have the latest plugin."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import partial

from driftgate.analysis.loading.roots import plugins_at_stake
from driftgate.analysis.plugins import listings
from driftgate.base.errors import NotApplicable
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.formats.document import Keys
from driftgate.model.finding import INFO, WARN, Finding, Span
from driftgate.model.root import Root
from driftgate.model.tool import KINDS, Tool
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools.reading import marketplaces
from driftgate.tools.reading.marketplaces import Entry, Marketplace
from driftgate.tools.reading.plugin_places import declarations, placed
from driftgate.tools.reading.plugins import Declaration


@rule(WARN, regresses=True)
def marketplace_version(project: Project) -> Iterator[Finding]:
    """A marketplace gives a plugin another version than the plugin's own manifest does.

    The manifest wins. If only the marketplace was raised, users are told that they have the latest version and get no
    update. The marketplace's own version counts only if it lists a single plugin and is ahead of it.

    Example: `"version": "1.1.0"` in the entry, and `"version": "1.0.0"` in `plugin.json`.

    Remedy: make them equal, or keep the version in the manifest alone.
    """
    for market in listings.all_marketplaces(project):
        for entry in listings.at_stake(project, market):
            manifest = listings.manifest_of(project, market, entry) if _version(entry.declared) else None
            if manifest and _version(manifest) not in ("", _version(entry.declared)):
                finding = _differing(entry, manifest, _version(entry.declared), (*entry.declared.keys, "version"))
                yield finding._replace(was_sound=partial(_agreed, market, entry.name))
        yield from _ahead_of_its_only_plugin(project, market)


def _version(declared: Declaration) -> str:
    return shapes.text(declared.fields.get("version"))


def _differing(entry: Entry, manifest: Declaration, listed: str, keys: Keys) -> Finding:
    own, speaker = quote(_version(manifest)), entry.declared.tool.speaker
    return Finding(
        entry.declared.path,
        f"{speaker} installs {quote(entry.name)} as {own}, as its manifest says, and ignores {quote(listed)}",
        "Give it the same version in both.",
        entry.declared.document.line(*keys),
        related=(Span(manifest.path, manifest.line("version")),),
        name=entry.name,
        evidence=(keys, listed, manifest),
    )


def _agreed(market: Marketplace, name: str, before: Project) -> bool:
    for old in marketplaces.of(before, market.tool):
        for entry in old.entries if old.folder == market.folder else ():
            if entry.name == name and (manifest := listings.manifest_of(before, old, entry)):
                return _version(manifest) == _version(entry.declared)
    return False


def _ahead_of_its_only_plugin(project: Project, market: Marketplace) -> Iterator[Finding]:
    whole = market.declared
    if not isinstance(whole, Declaration) or len(market.entries) != 1 or _version(market.entries[0].declared):
        return
    listed = shapes.text(shapes.table(whole.fields, "metadata").get("version"))
    manifest = listings.manifest_of(project, market, market.entries[0]) if listed else None
    # A marketplace that was given 1.0.0 once has not been raised.
    if manifest and _version(manifest) and _numbers(listed) > max(_numbers(_version(manifest)), (1, 0, 0)):
        yield _differing(market.entries[0], manifest, listed, ("metadata", "version"))


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d{1,9}", version)[:3]))


@rule(INFO)
def plugin_version_unchanged(project: Project) -> Iterator[Finding]:
    """Under `--base`: the skills, subagents, commands, hooks or servers of a plugin changed, and its version did not.

    Whoever has installed a plugin with a version gets an update only when that changes. Many teams raise it at a
    release, so this is only a note.

    Example: a pull request edits `skills/tag/SKILL.md` and leaves `"version": "1.0.0"`.

    Remedy: raise the version when the change is to reach users.
    """
    if not project.options.has_base:
        raise NotApplicable
    for root, tools in plugins_at_stake(project).items():
        stale = (_unchanged_version(project, tool, root) for tool in tools)
        if declared := next(filter(None, stale), None):
            message = f"the plugin has changed and is still {quote(_version(declared))}, so its users get no update"
            finding = Finding(declared.path, message, "Raise the version.", declared.line("version"), subject=root.path)
            yield finding._replace(always_in_scope=True)


def _unchanged_version(project: Project, tool: Tool, root: Root) -> Declaration | None:
    reader, changed = placed(project, tool, root), project.change.paths
    parts = [path for path in reader.sources(*KINDS) if path in changed or changed.holds(path)] if reader else []
    now = next(filter(_version, declarations(project, tool, root)), None)
    if not (parts and now and project.parents):
        return None
    before = next(filter(_version, declarations(project.parents[0], tool, root)), None)
    return now if before and _version(before) == _version(now) else None
