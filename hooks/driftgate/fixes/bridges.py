"""Gives a tool the AGENTS.md that it does not get, or not to its end."""

from __future__ import annotations

from collections.abc import Sequence

from driftgate.analysis.instructions.imports import import_folder, import_path, with_imports
from driftgate.analysis.instructions.lines import shared_lines, substantial_lines
from driftgate.base.errors import Unwritable
from driftgate.base.paths import file_name, parent
from driftgate.fixes import edits
from driftgate.formats import frontmatter
from driftgate.formats.editor import Editor, editor_for, line_end
from driftgate.formats.text import BOM
from driftgate.model.finding import Finding
from driftgate.model.items import Source
from driftgate.model.tool import SHARED_FILE, Tool
from driftgate.project import Project
from driftgate.repo.changeset import Changeset, Delete
from driftgate.tools.reading.instructions import instructions

_FEWEST_REPEATED = 10


def bridge_missing_reference(project: Project, finding: Finding, tool: Tool, shared: Source) -> Changeset | None:
    reader = instructions(project, tool)
    own = reader.files_in(shared.folder)
    if tool.instructions.override:
        removal = Delete(finding.path, edits.content(project, finding.path))
        return Changeset("Deleted the empty file.", (removal,), is_safe=False) if finding.path == own[0] else None
    if shared.name in own:
        return None  # a setting keeps it from the tool
    if own:
        return _with_import(project, tool, shared, own[0])
    _, _, place, keys = reader.absence(shared.folder)
    if keys:
        text = edits.edited(project, place, lambda editor: _name_it(editor, keys))
        return Changeset(f"Named {SHARED_FILE} in {place}.", edits.rewritten(project, place, text), is_safe=False)
    return _with_import(project, tool, shared, shared.name.removesuffix(SHARED_FILE) + tool.instructions.bridge)


def agents_md_truncated(
    project: Project, finding: Finding, tool: Tool, configs: Sequence[str], chain: Sequence[str]
) -> Changeset:
    """In the nearest file that sets the limit, or else the first that can."""
    key, needed = tool.instructions.cap_key, sum(len(edits.content(project, name)) for name in chain)
    setting = [name for name in reversed(configs) if editor_for(name, edits.text(project, name)).get((key,))]
    place = project.snapshot.real(next(name for name in (*setting, *configs) if project.snapshot.exists(parent(name))))
    cap = 1 << needed.bit_length()
    text = edits.edited(project, place, lambda editor: editor.assign((key,), cap))
    return Changeset(f"Raised `{key}` to {cap} in {place}.", edits.rewritten(project, place, text), is_safe=False)


def _name_it(editor: Editor, keys: tuple[str, ...]) -> None:
    names = editor.get(keys)
    if isinstance(names, str):
        editor.assign(keys, [names, SHARED_FILE])
    else:
        editor.append(keys, SHARED_FILE, must_be_last=True)


def _with_import(project: Project, tool: Tool, shared: Source, bridge: str) -> Changeset:
    snapshot = project.snapshot
    if snapshot.is_link(bridge):
        raise Unwritable(f"{bridge} is a link, and other tools may read what it leads to")
    if snapshot.real(bridge) in with_imports(project, tool, (shared.name,)):
        raise Unwritable(f"{shared.name} imports {file_name(bridge)}, so the two would import each other")
    ours = substantial_lines(project, shared.path)
    repeated = shared_lines(project, shared.path, snapshot.real(bridge)) if snapshot.is_file(bridge) else ()
    if len(repeated) >= max(_FEWEST_REPEATED, len(ours) / 2):
        raise Unwritable(f"{bridge} repeats most of {shared.name}, which would load twice; delete those lines first")
    text = edits.text(project, bridge)
    line, newline = f"@{import_path(import_folder(project, tool, bridge), shared.name)}", line_end(text)
    body = frontmatter.split(text).body
    head = text[: len(text) - len(body)]
    opening = newline if head.strip(BOM) and not head.endswith("\n") else ""
    new = head + opening + line + newline + newline * bool(body.partition("\n")[0].strip()) + body
    return Changeset(f"Put `{line}` in {bridge}.", edits.rewritten(project, bridge, new), is_safe=False)
