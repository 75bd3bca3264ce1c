"""A marketplace: the file that lists plugins. The tools differ in the `MARKET` of their `plugins` codec."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator, Mapping
from typing import Any, Literal

from driftgate.base.paths import join
from driftgate.base.record import NamedTuple
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.formats.shapes import LIST, TABLE, TEXT, Fault, Shape
from driftgate.model.root import Root
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.project.roots import hosts
from driftgate.tools.reading import plugins
from driftgate.tools.reading.plugins import Declaration, Unparsed

OWNED = {"name": TEXT, "owner": TABLE, "owner.name": TEXT, "plugins": LIST}


class Market(NamedTuple):
    required: Mapping[str, Shape] = {"name": TEXT, "plugins": LIST}
    entry_shapes: Mapping[str, Shape] = {}
    is_all_or_nothing: bool = False
    """One malformed entry costs all the others."""
    refuses_twins: bool = False
    allows_bom: bool = False
    bare_sources: Literal["read", "refused"] = "read"
    """Those that do not start with `./`."""
    plugin_root: Literal["", "for bare names", "for all"] = ""
    """For which sources `metadata.pluginRoot` counts."""
    has_local_tables: bool = False
    """A source may be `{"source": "local", "path": ...}`."""
    manifests: tuple[str, ...] = ()
    """A plugin needs one of these, unless its entry says more than where it is."""
    needs_same_name: bool = False
    entries_list_parts: bool = False


class Entry(NamedTuple):
    declared: Declaration
    name: str
    written: str
    """Its source, where that is a path."""
    root: Root | None
    """None for a plugin that lies elsewhere, and for a source that leads out of the marketplace."""
    fault: Fault | None
    """Why the tool cannot follow the source as it is written."""


class Marketplace(NamedTuple):
    tool: Tool
    folder: str
    """Sources start here."""
    declared: Declaration | Unparsed
    entries: tuple[Entry, ...]

    @property
    def rules(self) -> Market:
        market: Market = self.tool.codec("plugins").MARKET
        return market


@per_project
def of(project: Project, tool: Tool) -> tuple[Marketplace, ...]:
    found = []
    for name in tool.plugins.marketplaces:
        for folder in hosts(project, name):
            codec = tool.codec("plugins")
            dialect = codec.DIALECT._replace(required=("name",), allows_bom=codec.MARKET.allows_bom)
            if declared := plugins.declaration(project, tool, dialect, join(folder, name)):
                market = Marketplace(tool, folder, declared, ())
                found.append(market._replace(entries=tuple(_entries(market))))
    return tuple(found)


@per_project
def entries_by_root(project: Project, tool: Tool) -> dict[Root, list[Entry]]:
    found: dict[Root, list[Entry]] = {}
    for entry in (entry for market in of(project, tool) for entry in market.entries):
        if entry.root:
            found.setdefault(entry.root, []).append(entry)
    return found


def _entries(market: Marketplace) -> Iterator[Entry]:
    whole = market.declared
    if isinstance(whole, Unparsed) or not isinstance(whole.fields.get("plugins"), list):
        return
    base = shapes.text(shapes.table(whole.fields, "metadata").get("pluginRoot"))
    for index, value in enumerate(whole.fields["plugins"]):
        declared = whole._replace(keys=("plugins", index), fields=shapes.table(value))
        written, fault = _source(market.rules, declared.fields.get("source"), base)
        is_based = {"for all": True, "for bare names": not written.startswith(".")}.get(market.rules.plugin_root)
        inner = posixpath.normpath(posixpath.join(base, written) if is_based else written)
        if not written or inner.partition("/")[0] in ("..", ""):
            root = None
        else:
            root = Root(market.folder if inner == "." else join(market.folder, inner), "plugin")
        yield Entry(declared, shapes.text(declared.fields.get("name")), written, root, fault)


def _source(rules: Market, source: Any, base: str) -> tuple[str, Fault | None]:
    is_local_table = shapes.table(source).get("source") == "local"
    written = shapes.text(source.get("path") if is_local_table else source)
    if is_local_table and not rules.has_local_tables:
        return written, Fault("it has no source of the type `local`", 'Use `"source": "./PATH"`.', ("source",))
    if not written or rules.bare_sources == "read":
        return written, None
    if ".." in written.split("/"):
        return written, Fault(f"its source {quote(written)} holds `..`", "Give a path below this folder.", ("source",))
    if written.startswith("./") or written == "." or (base and rules.plugin_root and "/" not in written):
        return written, None
    if "://" in written or written.startswith("git@"):
        remedy = 'Replace it with `"source": {"source": "url", "url": ...}`.'
        return "", Fault("its source is an address, where a path or a table belongs", remedy, ("source",))
    reason = f"its source {quote(written)} does not start with `./`"
    return written, Fault(reason, "", ("source",)).rewriting(written, f"./{written}")


def refusal(market: Marketplace) -> Fault | None:
    """Why the tool cannot add the marketplace at all."""
    assert isinstance(market.declared, Declaration)
    fields = market.declared.fields
    for name, shape in market.rules.required.items():
        *outer, key = name.split(".")
        if key not in shapes.table(fields, *outer):
            remedy = 'Add `"owner": {"name": "..."}`.' if key == "owner" else f'Add "{key}".'
            return Fault(f"it has no `{name}`", remedy, (*outer, key))
        if fault := shapes.wrong_type(fields, {name: shape}):
            return fault
    names: set[str] = set()
    for entry in market.entries if market.rules.is_all_or_nothing else ():
        if fault := malformed(market, entry):
            return fault.under(*entry.declared.keys)
        if entry.name in names and market.rules.refuses_twins:
            return Fault(f"it lists {quote(entry.name)} twice", "Remove one entry.", entry.declared.keys)
        names.add(entry.name)
    return None


def malformed(market: Marketplace, entry: Entry) -> Fault | None:
    fields = entry.declared.fields
    if absent := next((key for key in ("name", "source") if not fields.get(key)), None):
        return Fault(f"an entry has no `{absent}`", f'Add a "{absent}".')
    return shapes.wrong_type(fields, {"name": TEXT, **market.rules.entry_shapes})
