"""The parts of a plugin that its tool does not find."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from driftgate.analysis.loading.roots import plugins
from driftgate.base.paths import file_name, join, parent
from driftgate.base.record import NamedTuple
from driftgate.base.wording import quote, shell_word
from driftgate.formats import shapes
from driftgate.formats.shapes import Fault
from driftgate.model.root import Root
from driftgate.model.tool import SKILL_FILE, Tool
from driftgate.project import Project
from driftgate.tools import loaded
from driftgate.tools.reading.markdown import is_readme
from driftgate.tools.reading.plugin_places import declarations, placed
from driftgate.tools.reading.plugins import Declaration, Listed, Part, listed, manifest_place


class Lost(NamedTuple):
    key: str
    fault: Fault
    subject: str


def lost_paths(project: Project, declared: Declaration, root: Root) -> Iterator[Lost]:
    """The listed paths that give the tool nothing."""
    for key, part in declared.dialect.parts.items():
        for one in listed(declared, root, key):
            if fault := _path_fault(project, declared, root, part, one):
                yield Lost(key, fault._replace(keys=one.keys), one.written)
        if fault := _shape_fault(declared, key, part):
            yield Lost(key, fault, key)


def _path_fault(project: Project, declared: Declaration, root: Root, part: Part, one: Listed) -> Fault | None:
    snapshot, written, inner = project.snapshot, quote(one.written), posixpath.normpath(one.written)
    if one.path is None:
        if inner == part.default or (part.is_fixed and inner.startswith(f"{part.default}/")):
            return None
        if part.is_fixed:
            return Fault("it takes no path there", "Remove the key, or write its content out.", is_sure=False)
        if inner.partition("/")[0] in ("..", ""):
            return Fault(f"{written} is outside the plugin", "Move it into the plugin, which is installed as a copy.")
        fault = Fault(
            f"it ignores {written}, which is no plain path below `./`", "Put them in a folder, and name that."
        )
        return fault if inner == "." else fault.rewriting(one.written, f"./{inner}")
    if snapshot.is_missing(one.path):
        if not declared.tool.is_measured and any(sign in one.written for sign in "*$"):
            return None
        target = snapshot.real(one.path)
        # Most tools pass over a default folder that is not there, whether or not the manifest names it.
        is_idle = inner == part.default and declared.dialect.bare_paths != "refused"
        is_sure = not is_idle or project.change.paths.holds(target) or target in project.change.paths
        remedy = remedy_for_missing(project, root.path, target)
        return Fault(f"{written} does not exist", remedy, is_sure=is_sure, missing=target)
    if part.kind == "skill" and snapshot.is_file(one.path):
        return Fault(f"{written} is a file, and a skill is a folder", "Name the folder.")
    return None


def remedy_for_missing(project: Project, folder: str, target: str) -> str:
    """For a path that is written from `folder`."""
    if project.snapshot.is_unadded(target):
        return f"Run `git add {shell_word(target)}`."
    new_name = project.change.removed.get(target)
    if new_name and new_name.startswith(join(folder, "")):
        return f"Replace the path with {quote('./' + new_name.removeprefix(join(folder, '')))}."
    return "Correct or remove it."


def _shape_fault(declared: Declaration, key: str, part: Part) -> Fault | None:
    value = declared.fields.get(key)
    if declared.dialect.bare_paths == "refused" or part.is_fixed or not part.kind:
        return None
    if isinstance(value, list) and value and not shapes.texts(value) and not part.may_be_inline:
        return Fault("its list holds no paths", 'Write each as "./PATH".', (key,), is_sure=False)
    if part.kind == "hook" and declared.dialect.wraps_inline_hooks and set(shapes.table(value)) - {"hooks"}:
        return Fault("the events stand outside a `hooks` of their own", 'Nest them: `"hooks": {"hooks": {}}`.', (key,))
    return None


def misplaced(project: Project, declared: Declaration, root: Root) -> Iterator[Lost]:
    """Parts that lie beside the manifest, or under the name that another tool gives them."""
    tool, snapshot = placed(project, declared.tool, root), project.snapshot
    folder = parent(manifest_place(project, declared.tool, root) or "")
    for key, part in declared.dialect.parts.items():
        if not (tool and part.kind and part.default) or snapshot.exists(home := root.place(part.default)):
            continue
        name = file_name(part.default)
        beside = [join(folder, part.default), join(folder, name)] if folder != root.path else []
        is_unclaimed = _is_alone(project, root) and part.kind in ("hook", "mcp") and key not in declared.fields
        others = [root.place(name.lstrip("."))] if is_unclaimed else []
        for place in filter(snapshot.exists, dict.fromkeys((*beside, *others))):
            sources = (*tool.sources(part.kind), *(one.place(part.default) for one in plugins(project)))
            if not any(f"{source}/".startswith(f"{place}/") for source in sources):
                remedy = f"Run `git mv {shell_word(place)} {shell_word(home)}`."
                if key in declared.fields:  # a move would load it beside those that the manifest names
                    remedy = f"Add what you need from it to what `{key}` names in the manifest."
                is_sure = place in beside and key not in declared.fields
                reason = f"it looks in {quote(part.default)}, not in {quote(root.inner(place))}"
                yield Lost(
                    key, Fault(reason, remedy, is_sure=is_sure, corrections=((place, home),), missing=place), place
                )


def left_out(project: Project, tool: Tool, root: Root) -> Iterator[tuple[Declaration, str, str]]:
    """What lies beside the listed skills, subagents or commands and is not loaded, with its list's place and key."""
    reader, snapshot = placed(project, tool, root), project.snapshot
    is_alone, seen = _is_alone(project, root), set[str]()
    for declared in declarations(project, tool, root) if reader else ():
        for key, part in declared.dialect.parts.items():
            if not reader or part.kind not in ("skill", "agent", "command"):
                continue
            is_item = _is_skill if part.kind == "skill" else _is_page
            paths = [one.path for one in listed(declared, root, key) if one.path]
            folders = {parent(path) for path in paths if is_item(project, path)}
            if is_alone and any(map(snapshot.exists, paths)):  # else the default folder may be another tool's
                folders.add(root.place(part.default))
            taken = {*reader.sources(part.kind), *loaded.skill_folders(project, reader)} if folders else set()
            for folder in sorted(folders - taken - seen):
                seen.add(folder)
                siblings = (join(folder, name) for name in snapshot.children(folder) if name[0] not in "._")
                yield from ((declared, key, path) for path in siblings if path not in taken and is_item(project, path))


def _is_alone(project: Project, root: Root) -> bool:
    return len(plugins(project).get(root, ())) == 1


def _is_skill(project: Project, path: str) -> bool:
    return project.snapshot.is_file(f"{path}/{SKILL_FILE}")


def _is_page(project: Project, path: str) -> bool:
    return path.endswith(".md") and not is_readme(path) and project.snapshot.is_file(path)
