"""Hooks that are written as for another tool: its event, matcher, shape or unit."""

from __future__ import annotations

import math

from driftgate.analysis.loading.shipped import other_readers
from driftgate.base.errors import Unwritable
from driftgate.base.wording import quote
from driftgate.fixes import edits, hook_shapes, pages
from driftgate.fixes.matchers import own_matcher
from driftgate.formats.document import Keys
from driftgate.formats.editor import Editor
from driftgate.model.finding import Finding
from driftgate.model.items import Hook
from driftgate.model.problem import Problem
from driftgate.project import Project
from driftgate.repo.changeset import Changeset
from driftgate.tools import loaded


def hook_timeout_unit(project: Project, finding: Finding, hook: Hook, meant: float) -> Changeset | None:
    whole = math.ceil(meant)  # one tool drops the file for a fraction
    key = hook.tool.hooks.timeout_key(hook.fields)
    for file in loaded.config_files(project, hook.tool, "hook"):
        if file.path == hook.path and file.document and (span := file.document.span(*hook.keys, key)):
            text = f"{file.document.text[: span[0]]}{whole}{file.document.text[span[1] :]}"
            return Changeset(f"Wrote {whole}.", edits.values_changed(project, hook.path, text), is_safe=False)
    return None


def hook_never_fires(project: Project, finding: Finding, hook: Hook, problem: Problem) -> Changeset | None:
    if hook.is_borrowed:
        return None  # as it is, it serves its own tool
    if hook.path.endswith(".md"):
        return _in_frontmatter(project, hook, problem)
    if problem.effect == "never selected":
        return _with_own_matcher(project, hook)
    if event := dict(problem.corrections).get(hook.event):
        readers = (one for one in other_readers(project, hook.tool) if hook.path in one.sources("hook"))
        if other := next((one for one in readers if hook.event in one.hooks.events), None):
            raise Unwritable(f"{other.title} reads this file too, and needs `{hook.event}`")
        title = f"Renamed the event to `{event}`."
        text = edits.edited(
            project,
            hook.path,
            lambda editor: _rename_event(editor, hook.keys[: hook.keys.index(hook.event) + 1], event),
        )
    elif problem.effect == "dropped":
        title = hook_shapes.title(hook.tool)
        text = edits.edited(project, hook.path, lambda editor: hook_shapes.mend(editor, hook.tool, hook.keys))
    else:
        return None
    return Changeset(title, edits.rewritten(project, hook.path, text), is_safe=False)


def _rename_event(editor: Editor, keys: Keys, event: str) -> None:
    groups, theirs = editor.get(keys), (*keys[:-1], event)
    if editor.get(theirs) is None:
        editor.rename(keys, event)
        return
    if not isinstance(editor.get(theirs), list):
        return
    for group in groups if isinstance(groups, list) else [groups]:
        if group not in editor.get(theirs):
            editor.append(theirs, group, must_be_last=True)
    editor.remove(keys)


def _with_own_matcher(project: Project, hook: Hook) -> Changeset | None:
    found = own_matcher(hook)
    if found is None:
        return None
    matcher, condition = found
    group = hook.keys[:-2] if "hooks" in hook.keys[2:] else hook.keys

    def change(editor: Editor) -> None:
        editor.assign((*group, "matcher"), matcher)
        for index, handler in enumerate(editor.get((*group, "hooks")) if condition else ()):
            if isinstance(handler, dict) and hook.tool.hooks.condition_key not in handler:
                editor.assign((*group, "hooks", index, hook.tool.hooks.condition_key), condition)

    text = edits.edited(project, hook.path, change)
    splices = (edits.rewritten if condition else edits.values_changed)(project, hook.path, text)
    return Changeset(f"Matched {quote(matcher)}{f', if {quote(condition)}' * bool(condition)}.", splices, is_safe=False)


def _in_frontmatter(project: Project, hook: Hook, problem: Problem) -> Changeset | None:
    """Only what one word mends."""
    old, new = hook.event, dict(problem.corrections).get(hook.event)
    if problem.effect == "never selected" and hook.matcher and (found := own_matcher(hook)) and not found[1]:
        old, new = hook.matcher, found[0]

    def change(value: str) -> str:
        return value.replace(old, new) if new and value.count(old) == 1 and f" {new}:" not in value else value

    text = pages.with_value_changed(edits.text(project, hook.path), "hooks", change)
    return Changeset(f"Wrote {quote(new or '')}.", edits.values_changed(project, hook.path, text), is_safe=False)
