"""The scripts of a package.json, the targets of a Makefile and the recipes of a justfile."""

from __future__ import annotations

from typing import Any

from driftgate.analysis.references.runners import SCRIPT, TARGET
from driftgate.analysis.references.targets import placed
from driftgate.base.errors import ParseError, Refused
from driftgate.base.paths import join, parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.project import Project, per_project

_MAX_VALUE = 2000
_MAKE_RULE = lazy_regex(
    r"(?m)^(?![\t#]| *(?:ifn?eq|\$[({](?:info|warning|error))\b)((?:[^:=#\n]|(?<=\\):)+)(?<!\\):(?!:*=).*((?:\n\t.*)*)"
)
_MAKE_INCLUDE = lazy_regex(r"(?m)^ *[-s]?include[ \t]+([^#\n]+)")
_MAKE_ASSIGNMENT = lazy_regex(r"(?m)^(?:export +)?(\w+)[ \t]*[:?+]*=[ \t]*([^#\n]*)")
_MAKE_VARIABLE = lazy_regex(r"\$[({](\w+)[)}]")
_MAKE_GENERATES = lazy_regex(r"(?m)\$[({]eval\b|^\.DEFAULT *:")
_JUST_RECIPE = lazy_regex(r"(?m)^@?([A-Za-z_][\w-]*)(?:[ \t](?:[^:\n]|:(?=\S)(?!=))*)?:(?!=).*((?:\n[ \t].*)*)")
_JUST_NAME = lazy_regex(r"(?m)^(?:alias|mod\??)[ \t]+([\w-]+)")
_JUST_IMPORT = lazy_regex(r"""(?m)^import\??[ \t]+["']([^"'\n]+)""")


class Definitions(NamedTuple):
    bodies: dict[str, str]
    """What each name runs."""
    files: tuple[str, ...]
    """The file itself, and those that it includes."""
    patterns: tuple[tuple[str, str], ...] = ()
    """The start and end of names that are computed. With both empty, nothing can be ruled out."""
    package: str | None = None
    dependencies: frozenset[str] = frozenset()
    has_workspaces: bool = False

    def may_define(self, name: str) -> bool:
        return name in self.bodies or any(name.startswith(start) and name.endswith(end) for start, end in self.patterns)


_ANYTHING = (("", ""),)


@per_project
def definitions(project: Project, kind: str, path: str) -> Definitions:
    return _package(project, path) if kind == SCRIPT else _with_includes(project, kind, path)


def _text(project: Project, path: str) -> str | None:
    """These files are not agent configuration, so one that cannot be read is no finding."""
    try:
        content = project.snapshot.read(path)
    except Refused:
        return None
    if content is None or b"\0" in content:
        return None
    return content.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _package(project: Project, path: str) -> Definitions:
    from driftgate.formats import jsonc

    try:
        manifest = jsonc.parse(_text(project, path) or "").value
    except (ParseError, Refused):
        manifest = None
    if not isinstance(manifest, dict):
        return Definitions({}, (path,), _ANYTHING)
    folder = parent(path)
    bodies = {name: str(body) for name, body in _table(manifest, "scripts").items()}
    if project.snapshot.is_file(join(folder, "server.js")):
        bodies.setdefault("start", "node server.js")  # npm's default
    needed = (name for key in ("dependencies", "devDependencies", "bin") for name in _table(manifest, key))
    return Definitions(
        bodies,
        (path,),
        package=str(manifest.get("name", "")),
        dependencies=frozenset(part for name in needed for part in name.lstrip("@").split("/")),
        has_workspaces="workspaces" in manifest or project.snapshot.is_file(join(folder, "pnpm-workspace.yaml")),
    )


def _table(manifest: dict[str, Any], key: str) -> dict[str, Any]:
    return table if isinstance(table := manifest.get(key), dict) else {}


def _with_includes(project: Project, kind: str, path: str) -> Definitions:
    bodies: dict[str, str] = {}
    patterns: list[tuple[str, str]] = []
    files = [path]
    for file in files:
        text = _text(project, file)
        if text is None:
            patterns += _ANYTHING
            continue
        text = text.replace("\\\n", " ")
        if kind == TARGET:
            patterns += _read_makefile(text, bodies)
            included = [placed(parent(path), name) for line in _MAKE_INCLUDE.findall(text) for name in line.split()]
        else:
            bodies.update({**dict.fromkeys(_JUST_NAME.findall(text), ""), **dict(_JUST_RECIPE.findall(text))})
            included = [placed(parent(file), name) for name in _JUST_IMPORT.findall(text)]
        files += [name for name in dict.fromkeys(included) if name not in files and not name.endswith(".env")]
    return Definitions(bodies, tuple(files), tuple(set(patterns)))


def _read_makefile(text: str, bodies: dict[str, str]) -> list[tuple[str, str]]:
    """Adds the plain targets to `bodies`, and returns the patterns of the others."""
    patterns = list(_ANYTHING) if _MAKE_GENERATES.search(text) else []
    values: dict[str, str] = {}
    for name, value in _MAKE_ASSIGNMENT.findall(text):
        known = f"{values[name]} " if name in values else ""
        whole = known + _expanded(value.strip(), values)
        values[name] = whole if len(whole) <= _MAX_VALUE else "%"
    for targets, body in _MAKE_RULE.findall(text):
        for target in _expanded(targets, values).replace("\\:", ":").split():
            if "%" in target:
                patterns.append((target.partition("%")[0], target.rpartition("%")[2]))
            else:
                bodies[target] = body or bodies.get(target, "")
    return patterns


def _expanded(text: str, values: dict[str, str]) -> str:
    """With `%` for what only Make can work out."""
    if "$" not in text:
        return text
    plain = _MAKE_VARIABLE.sub(lambda variable: values.get(variable[1], "%"), text) if len(text) <= _MAX_VALUE else "%"
    return "%" if "$" in plain else plain
