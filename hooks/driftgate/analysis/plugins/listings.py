"""A marketplace's entries, held against the plugins that they name."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.loading.roots import is_at_stake, plugins
from driftgate.analysis.plugins.parts import remedy_for_missing
from driftgate.base.errors import NotApplicable
from driftgate.base.paths import file_name, join, parent
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.formats.shapes import Fault
from driftgate.model.root import Root
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.project.roots import hosts
from driftgate.tools import TOOLS
from driftgate.tools.reading import marketplaces
from driftgate.tools.reading import plugins as manifests
from driftgate.tools.reading.marketplaces import Entry, Marketplace
from driftgate.tools.reading.plugins import Declaration

_SPECIMEN_WORDS = frozenset({"example", "sample", "template"})
_WHEREABOUTS = {"name", "source", "policy", "category"}


def all_marketplaces(project: Project) -> list[Marketplace]:
    """Raises NotApplicable for none."""
    found = [market for tool in TOOLS for market in marketplaces.of(project, tool)]
    if not found:
        raise NotApplicable
    return found


def at_stake(project: Project, market: Marketplace) -> list[Entry]:
    """The entries that the scope can concern: all with their file, else those of the plugins in it."""
    if project.scope.has(market.declared.path):
        return list(market.entries)
    return [entry for entry in market.entries if entry.root and is_at_stake(project, entry.root)]


def manifest_of(project: Project, market: Marketplace, entry: Entry) -> Declaration | None:
    """The one that the marketplace's tool reads, if it parses."""
    for tool in (market.tool, *(tool for tool in TOOLS if tool.plugins.manifest in market.rules.manifests)):
        if entry.root and manifests.manifest_place(project, tool, entry.root):
            found = manifests.manifest(project, tool, entry.root)
            return found if isinstance(found, Declaration) else None
    return None


def refusal(project: Project, market: Marketplace, entry: Entry) -> Fault | None:
    """Why this one plugin cannot be installed."""
    if fault := marketplaces.malformed(market, entry) or entry.fault:
        return fault
    if entry.root is None:
        return None
    if project.snapshot.is_missing(entry.root.path):
        reason, target = f"its source {quote(entry.written)} does not exist", project.snapshot.real(entry.root.path)
        fault = Fault(reason, remedy_for_missing(project, market.folder, target), ("source",), missing=target)
        meant = _namesake(project, market, entry, target)
        return fault.rewriting(entry.written, meant) if meant else fault
    if not project.snapshot.is_folder(entry.root.path):  # ignored, or a submodule
        return None
    return _manifest_fault(project, market, entry, entry.root)


def _namesake(project: Project, market: Marketplace, entry: Entry, target: str) -> str | None:
    below, names = join(market.folder, ""), (entry.name, file_name(target))
    meant = [root.path for root in plugins(project) if file_name(root.path) in names and root.path.startswith(below)]
    if len(meant) == 1 and not project.snapshot.is_unadded(target):
        return "./" + meant[0].removeprefix(below)
    return None


def _manifest_fault(project: Project, market: Marketplace, entry: Entry, root: Root) -> Fault | None:
    rules, fields = market.rules, entry.declared.fields
    places = list(map(root.place, rules.manifests))
    if places and all(map(project.snapshot.is_missing, places)) and fields.keys() <= _WHEREABOUTS:
        return Fault("it has no manifest", f"Add {quote(places[0])}.", ("source",), missing=places[0])
    manifest = manifest_of(project, market, entry)
    own_name = shapes.text(manifest and manifest.fields.get("name"))
    if manifest and rules.needs_same_name and own_name not in ("", entry.name):
        reason = f"its manifest calls it {quote(own_name)}"
        return Fault(reason, "Give it one name in both.", ("name",), missing=manifest.path)
    if not rules.entries_list_parts:
        return None
    keys = [key for key in entry.declared.dialect.parts if fields.get(key)]
    if manifest and keys and fields.get("strict") is False:
        reason = f"with `strict` false, `{keys[0]}` in the entry conflicts with the plugin's own manifest"
        return Fault(reason, "Remove `strict`, or the manifest.", ("strict",), missing=manifest.path)
    return next(manifests.refused_parts(entry.declared), None)


def unlisted(project: Project, market: Marketplace) -> Iterator[Root]:
    """The tool's plugins that lie beside the listed ones, and that none of its marketplaces has."""
    folders = {parent(entry.root.path) for entry in market.entries if entry.root and entry.root.path != market.folder}
    listed, names = _listed(project, market.tool), {file_name(entry.written.rstrip("/")) for entry in market.entries}
    names |= {entry.name for entry in market.entries}
    listed = listed | {folder for name in market.tool.plugins.marketplaces for folder in hosts(project, name)}
    for root, tools in plugins(project).items():
        is_specimen = not _SPECIMEN_WORDS.isdisjoint(file_name(root.path).strip("_.").split("-"))
        is_beside = parent(root.path) in folders and market.tool in tools and not is_specimen
        if is_beside and root.path not in listed and file_name(root.path) not in names:
            yield root


@per_project
def _listed(project: Project, tool: Tool) -> set[str]:
    return {project.snapshot.real(root.path) for root in marketplaces.entries_by_root(project, tool)}
