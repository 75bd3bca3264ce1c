"""Mentions of a skill, command, subagent or server that has another name now."""

from __future__ import annotations

from driftgate.analysis.references.stale_names import Stale, in_setting
from driftgate.base.wording import quote
from driftgate.fixes import edits
from driftgate.formats.document import dotted, texts_in
from driftgate.formats.editor import Editor
from driftgate.model.finding import Finding
from driftgate.project import Project
from driftgate.repo.changeset import Changeset


def name_stale(project: Project, finding: Finding, stale: Stale, name: str) -> Changeset | None:
    """Unsafe, as a name in prose may mean something else, and a rule that applies again changes what is allowed."""
    old = stale.written
    if not old.endswith(stale.gone.name):
        return None
    new = old.removesuffix(stale.gone.name) + name

    def change(editor: Editor) -> None:
        for keys, value in texts_in(editor.document.value):
            if stale.tool and dotted(keys) == stale.setting:
                starts = {one.start for one in in_setting(stale.tool, stale.setting, value) if one.name == old}
                for start in sorted(starts, reverse=True):
                    value = value[:start] + new + value[start + len(old) :]
                editor.assign(keys, value)

    if stale.setting:
        splices = edits.values_changed(project, stale.path, edits.edited(project, stale.path, change))
    else:
        lines = edits.lines(project, stale.path)
        found = ((line, column - 1) for line, column in stale.places if lines[line - 1].startswith(old, column - 1))
        splices = tuple(edits.in_line(project, stale.path, *place, old, new) for place in found)
    return Changeset(f"Wrote {quote(new)}.", splices, is_safe=False)
