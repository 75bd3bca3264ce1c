"""A tool as it reads one plugin: its places are those that the manifest and the marketplaces give."""

from __future__ import annotations

from collections.abc import Sequence

from driftgate.base.paths import join
from driftgate.formats import shapes
from driftgate.model.root import Root
from driftgate.model.tool import SKILL_FILE, Kind, Tool
from driftgate.project import Project, per_project
from driftgate.tools.reading import marketplaces, plugins
from driftgate.tools.reading.plugins import Declaration, Dialect, Unparsed


def declarations(project: Project, tool: Tool, root: Root) -> list[Declaration]:
    """The manifest, and the entries that can stand in for one."""
    manifest = plugins.manifest(project, tool, root)
    entries = marketplaces.entries_by_root(project, tool).get(root, ())
    has_say = entries and tool.codec("plugins").MARKET.entries_list_parts
    return [*([manifest] if isinstance(manifest, Declaration) else []), *(one.declared for one in entries if has_say)]


def is_declared(project: Project, tool: Tool, key: str) -> bool:
    """Whether the tool's plugin names this part, and does not just have it in the usual place."""
    return any(key in one.fields for one in declarations(project, tool, tool.root))


def plugin_name(project: Project, tool: Tool, root: Root) -> str:
    """Empty where nothing declares one."""
    return next(filter(None, (shapes.text(one.fields.get("name")) for one in declarations(project, tool, root))), "")


@per_project
def placed(project: Project, tool: Tool, root: Root) -> Tool | None:
    """None where the manifest does not parse, so that nothing is known of its places."""
    manifest = plugins.manifest(project, tool, root)
    if isinstance(manifest, Unparsed) or (manifest is None and plugins.manifest_place(project, tool, root)):
        return None
    dialect: Dialect = manifest.dialect if manifest else tool.codec("plugins").DIALECT
    declared = declarations(project, tool, root)
    places = {part.kind: _places(root, dialect, declared, key) for key, part in dialect.parts.items() if part.kind}
    skills = _skill_homes(project, root, dialect, places.get("skill", []))
    folders: dict[Kind, list[str]] = {kind: places[kind] for kind in ("agent", "command") if places.get(kind)}
    files = [dialect.hooks._replace(path=path) for path in places.get("hook", ())]
    files += (dialect.servers._replace(path=path) for path in places.get("mcp", ()))
    if manifest and (inline := _inline_kinds(manifest)):
        files.append(dialect.servers._replace(path=manifest.path, kinds=inline, leniency=("bom",), is_validated=False))
    agent_keys = tuple(key for key in tool.agents.keys if key not in dialect.ignored_agent_keys)
    return tool.apart(root)._replace(
        markers=(*skills, *(path for paths in folders.values() for path in paths), *(form.path for form in files)),
        homes={kind: paths[0] for kind, paths in folders.items()},
        other_homes={kind: tuple(paths[1:]) for kind, paths in folders.items()},
        files=tuple(files),
        skills=tool.skills._replace(homes=skills, **dialect.skills),
        agents=tool.agents._replace(keys=agent_keys, declared_ending="", preloads_skills=False),
    )


def _places(root: Root, dialect: Dialect, declared: Sequence[Declaration], key: str) -> list[str]:
    part = dialect.parts[key]
    named = [one.path for each in declared for one in plugins.listed(each, root, key) if one.path is not None]
    is_inline = part.may_be_inline and any(isinstance(each.fields.get(key), dict) for each in declared)
    # Several plugins can share the marketplace's own folder, so each has only the skills that it lists.
    is_selection = part.kind == "skill" and any(_selects_skills(each) for each in declared)
    takes_default = (part.adds and not is_selection) or not (named or is_inline)
    places = [*([root.place(part.default)] if part.default and takes_default else []), *named]
    return [place for place in dict.fromkeys(places) if not place.endswith(part.archives)]


def _selects_skills(declared: Declaration) -> bool:
    return bool(declared.keys and declared.fields.get("skills")) and declared.fields.get("source") in (".", "./")


def _skill_homes(project: Project, root: Root, dialect: Dialect, places: list[str]) -> tuple[str, ...]:
    """A place is a folder of skills, or one skill. What lies in it beside a place of its own was left out by choice."""
    snapshot, homes = project.snapshot, list[str]()
    for place in places:
        if place == root.path or any(other.startswith(f"{place}/") for other in places):
            children = (join(place, name) for name in snapshot.children(place))
            homes += (child for child in children if snapshot.is_file(f"{child}/{SKILL_FILE}"))
        else:
            homes.append(place)
    if dialect.reads_root_skill and root.path and snapshot.is_file(root.place(SKILL_FILE)):
        homes.append(root.path)
    return tuple(dict.fromkeys(homes))


def _inline_kinds(manifest: Declaration) -> tuple[Kind, ...]:
    """What stands in the manifest in the form that it has in the tool's settings."""
    forms = {"hook": manifest.dialect.hooks, "mcp": manifest.dialect.servers}
    return tuple(
        part.kind
        for key, part in manifest.dialect.parts.items()
        if part.kind in forms and part.may_be_inline and shapes.table(manifest.fields, key)
        if not (part.kind == "hook" and manifest.dialect.wraps_inline_hooks)
    )
