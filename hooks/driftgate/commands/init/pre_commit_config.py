"""The configuration of pre-commit and prek."""

from __future__ import annotations

import json
import os
from shutil import which
from typing import Any

from driftgate.base.errors import Unwritable, UsageError
from driftgate.base.wording import listed
from driftgate.commands.init.draft import AnyEditor
from driftgate.commands.init.origin import installed_from
from driftgate.commands.init.request import STRICT, Advice, Request, not_on_path
from driftgate.commands.init.site import STAGES, Site
from driftgate.formats.document import Keys
from driftgate.rules import ALL_IN_ONE, HOOKS

PREK_CONFIG, USUAL_CONFIG = "prek.toml", ".pre-commit-config.yaml"
CONFIGS = (PREK_CONFIG, USUAL_CONFIG, ".pre-commit-config.yml")
"""In the order in which prek looks for them. pre-commit finds only the usual one, and reads no TOML."""
_HOOK_TYPES = ("default_install_hook_types",)


def set_up(site: Site, request: Request) -> Advice:
    draft = site.work_tree
    path = next(filter(draft.has, CONFIGS if request.runner == "prek" else CONFIGS[1:]), USUAL_CONFIG)
    with draft.editing(path, f"Added {STRICT} to the hook in {path}.") as editor:
        ours = _our_hooks(editor)
        for keys in ours if request.is_strict else ():
            _include(editor, (*keys, "args"), STRICT)
    notes = () if ours else _add_entry(site, path, request)
    with draft.editing(path, f"Added {STAGES[1]} to {path}, so that merges are checked too.") as editor:
        _include(editor, _HOOK_TYPES, *STAGES)
    advice = _installation(site, request.runner or "", path)
    return advice._replace(notes=(*notes, *advice.notes))


def usual_runner() -> str:
    """Either reads the file, so it is the one that the user has."""
    return "prek" if which("prek") and not which("pre-commit") else "pre-commit"


def _our_hooks(editor: AnyEditor) -> list[Keys]:
    repos = editor.get(("repos",))
    if not _is_table_list(repos):
        raise Unwritable(f"{editor.path} must be a mapping with a list of `repos`")
    if not all(_is_table_list(repo.get("hooks")) for repo in repos or ()):
        raise Unwritable(f"{editor.path}: each of its `repos` must have a list of `hooks`")
    return [
        ("repos", outer, "hooks", inner)
        for outer, repo in enumerate(repos or ())
        for inner, hook in enumerate(repo.get("hooks") or ())
        if hook.get("id") in (ALL_IN_ONE, *HOOKS)
    ]


def _is_table_list(value: Any) -> bool:
    return value is None or (isinstance(value, list) and all(isinstance(item, dict) for item in value))


def _include(editor: AnyEditor, keys: Keys, *words: str) -> None:
    old = editor.get(keys)
    try:
        if old is None:
            editor.assign(keys, list(words))
        for word in words:
            if not isinstance(now := editor.get(keys), list) or word not in now:
                editor.append(keys, word)
    except Unwritable as error:
        raise Unwritable(f"{error}; make `{keys[-1]}` a list that has {listed(words)}") from None


def _add_entry(site: Site, path: str, request: Request) -> tuple[str, ...]:
    origin = installed_from()
    url, revision = request.url or origin.url, request.revision or origin.revision
    if not url or not revision:
        missing = listed(flag for flag, value in (("--repo URL", url), ("--rev REV", revision)) if not value)
        raise UsageError(f"this copy was not installed from a git repository, so give {missing}")
    hook = {"id": ALL_IN_ONE, **({"args": [STRICT]} if request.is_strict else {})}
    entry = {"repo": url, "rev": revision, "hooks": [hook]}
    with site.work_tree.editing(path, f"Added the hook to {path}, from {url} at {revision}.") as editor:
        if not editor.text:
            _include(editor, _HOOK_TYPES, *STAGES)
        try:
            editor.append(("repos",), entry)
        except Unwritable as error:
            raise Unwritable(f"{error}; add this entry to it: {json.dumps(entry)}") from None
    if url.startswith("file:") or os.path.isabs(url):
        return ("`repo` is a path on this machine; before others use the file, put driftgate's URL there.",)
    return ()


def _installation(site: Site, runner: str, path: str) -> Advice:
    if all(site.installer(stage) == runner for stage in STAGES):
        return Advice()
    config = f" --config {path}" if runner == "pre-commit" and path != USUAL_CONFIG else ""
    notes = not_on_path(runner)
    # prek follows a setting of the repository's own, but would replace what husky keeps there.
    if site.hooks_path and not (runner == "prek" and site.has_own_hooks_path and not site.husky_folder):
        return Advice(notes=(*notes, site.by_hand(runner, f"{runner} run{config}")))
    return Advice(f"{runner} install{config}", notes)
