"""The manifests of plugins, and the marketplaces that list them."""

from __future__ import annotations

from typing import Any

from driftgate.analysis.parity.meaning import slug
from driftgate.base.paths import file_name, join
from driftgate.base.wording import counted, quote
from driftgate.fixes import edits
from driftgate.fixes.files import with_plain_syntax
from driftgate.fixes.relocation import moves
from driftgate.fixes.renames import relative, successor
from driftgate.formats import jsonc, shapes
from driftgate.formats.document import Keys
from driftgate.formats.editor import editor_for
from driftgate.formats.shapes import Fault
from driftgate.formats.text import decode
from driftgate.model.finding import Finding
from driftgate.model.root import Root
from driftgate.project import Project
from driftgate.repo.changeset import Changeset
from driftgate.tools.reading import marketplaces
from driftgate.tools.reading.markdown import is_readme
from driftgate.tools.reading.plugins import Declaration, Unparsed


def plugin_manifest(
    project: Project, finding: Finding, declared: Declaration | Unparsed, fault: Fault | None = None, folder: str = ""
) -> Changeset | None:
    """The path that is at fault starts in `folder`."""
    if isinstance(declared, Unparsed) or fault is None:
        text, titles = with_plain_syntax(edits.text(project, declared.path), allows_bom=False)
        if not jsonc.parse(text).value:
            return None  # all that it should say would have to be invented
        return Changeset(" ".join(titles), edits.rewritten(project, declared.path, text), is_safe=False)
    keys = (*declared.keys, *fault.keys)
    value = editor_for(declared.path, declared.document.text).get(keys)
    if isinstance(value, dict) and fault.keys == ("source",):
        keys, value = (*keys, "path"), value.get("path")
    if not fault.keys:  # a part lies in the wrong place
        return next((_moved(project, old, new) for old, new in fault.corrections if new), None)
    if keys == ("name",) and not value:
        name = _name(project, declared, folder)
        return _with_value(project, declared.path, keys, name, f"Named it `{name}`.") if name else None
    if not isinstance(value, str):
        return None
    if fault.missing and (fix := _followed(project, declared.path, keys, value, fault.missing, folder)):
        return fix
    if meant := dict(fault.corrections).get(value):
        return _with_value(project, declared.path, keys, meant)
    return _file_by_file(project, declared, fault.keys, value, folder)


marketplace_invalid = plugin_manifest


def _with_value(
    project: Project, path: str, keys: Keys, value: Any, title: str = "", *, is_safe: bool = False
) -> Changeset:
    text = edits.edited(project, path, lambda editor: editor.assign(keys, value))
    change = edits.rewritten if title else edits.values_changed
    return Changeset(title or f"Wrote {quote(value)}.", change(project, path, text), is_safe)


def _moved(project: Project, old: str, new: str) -> Changeset:
    return Changeset(f"Moved it to {new}.", moves(project, old, new), is_safe=False)


def _name(project: Project, manifest: Declaration, folder: str) -> str:
    """That under which it is installed, or else its folder's."""
    entries = marketplaces.entries_by_root(project, manifest.tool).get(Root(folder, "plugin"), ())
    return next((entry.name for entry in entries if entry.name), slug(file_name(folder)))


def _followed(project: Project, path: str, keys: Keys, written: str, former: str, folder: str) -> Changeset | None:
    moved = None if project.snapshot.exists(former) else successor(project, former)
    if moved is None:
        return None
    old = relative(former, folder, written)
    # A source may start in the marketplace's `pluginRoot`.
    base = folder if old == written else former.removesuffix(written.removeprefix("./").rstrip("/")).rstrip("/")
    if not f"{moved.path}/".startswith(join(base, "")):
        return None
    new = relative(moved.path, base, written)
    return _with_value(project, path, keys, "./" if moved.path == base else new, is_safe=moved.is_sure)


def _file_by_file(project: Project, declared: Declaration, keys: Keys, written: str, folder: str) -> Changeset | None:
    """For a folder that stands where its tool takes only files."""
    part, inner = declared.dialect.parts.get(str(keys[0])), written.rstrip("/")
    names = project.snapshot.children(join(folder, inner)) if part and part.ending else []
    files = [f"{inner}/{name}" for name in names if part and name.endswith(part.ending) and not is_readme(name)]
    if not files:
        return None
    old = declared.fields[str(keys[0])]
    listed = [new for one in (old if isinstance(old, list) else [old]) for new in (files if one == written else [one])]
    title = f"Listed the {counted(len(files), 'file')} of {quote(written)}."
    return _with_value(project, declared.path, (*declared.keys, keys[0]), listed, title)


def marketplace_version(project: Project, finding: Finding, keys: Keys, listed: str, own: Declaration) -> Changeset:
    """The manifest wins, as it does in the tool, unless that would take back a version which is just being raised."""
    version, commit = own.fields["version"], (*project.change.parents, "HEAD")[0]
    old_manifest, old_market = (_as_committed(project, commit, path) for path in (own.path, finding.path))
    entries = old_market.get("plugins") if keys[0] == "plugins" else None
    named = (one for one in entries or () if shapes.table(one).get("name") == finding.name)
    old_entry = next(named, {}) if isinstance(entries, list) else shapes.table(old_market, "metadata")
    if old_manifest.get("version") == version and old_entry.get("version") not in (None, listed):
        fix = _with_value(project, own.path, ("version",), listed)
        return fix._replace(title=f"Wrote {quote(listed)} in {own.path} too.")
    return _with_value(project, finding.path, keys, version)


def _as_committed(project: Project, commit: str, path: str) -> dict[str, Any]:
    content = project.repository.blob(f"{commit}:{path}")
    return dict(shapes.table(jsonc.parse(decode(content or b"{}"), bom=True).value))
