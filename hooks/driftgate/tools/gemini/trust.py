"""Gemini CLI's records of trusted folders and of the hooks that it has warned about."""

from __future__ import annotations

import os
from collections.abc import Iterable

from driftgate.formats import shapes
from driftgate.model.items import Hook
from driftgate.project import Project
from driftgate.repo.disk import is_inside
from driftgate.tools.gemini import SETTINGS
from driftgate.tools.reading import home

RECORD = ".gemini/trustedFolders.json"
HOOKS_RECORD = ".gemini/trusted_hooks.json"


def is_trusted(project: Project) -> bool:
    """The longest rule that covers the project decides, unless the user has switched folder trust off."""
    if shapes.table(home.record(project, SETTINGS), "security", "folderTrust").get("enabled") is False:
        return True
    root = home.canonical(project.repository.root)
    rules = [(home.canonical(path), level) for path, level in home.record(project, RECORD).items()]
    covering = [
        (path, level)
        for path, level in rules
        if path and is_inside(root, os.path.dirname(path) if level == "TRUST_PARENT" else path)
    ]
    return bool(covering) and max(covering, key=lambda rule: len(rule[0]))[1] in ("TRUST_FOLDER", "TRUST_PARENT")


def fingerprint(hook: Hook) -> str:
    return f"{shapes.text(hook.fields.get('name'))}:{hook.command}"


def unapproved(project: Project, hooks: Iterable[Hook]) -> list[Hook]:
    root = home.canonical(project.repository.root)
    records = home.record(project, HOOKS_RECORD).items()
    seen = {key for path, keys in records if home.canonical(path) == root for key in shapes.texts(keys)}
    return [hook for hook in hooks if fingerprint(hook) not in seen]
