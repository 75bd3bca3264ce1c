"""Claude's deployed memory files against their index."""

from __future__ import annotations

import os
import posixpath
from collections.abc import Iterator

from driftgate.analysis.tiers import SHARED
from driftgate.analysis.tiers.deployment import REDEPLOY
from driftgate.analysis.tiers.files import tier_files
from driftgate.analysis.tiers.home import Home, home_of, shown
from driftgate.base.errors import NotApplicable
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.model.finding import FAIL, WARN, Finding, Span
from driftgate.project import Project
from driftgate.repo import disk
from driftgate.rules.rule import rule

_INDEX = ".claude/MEMORY.md"
_FOLDERS = ("memory", "memory/private")
_ENTRY = lazy_regex(r"[ \t]*[-*+] +\**\[[^\]]*\]\(<?(?:\./)?(memory/(?:[^()<>#\"]|\([^()]*\))+)")


@rule(FAIL)
def deploy_memory_missing(project: Project) -> Iterator[Finding]:
    """An entry of `~/.claude/MEMORY.md` has no file. Only with `--home`.

    Claude is pointed to a memory that it cannot open. An entry is a line such as `- [name](memory/name.md)`;
    `memory/private/` counts too, and so does a link that leads nowhere.

    Example: `memory/editor.md` was renamed, and the home still links to the old name.

    Remedy: run the bootstrap script again.
    """
    home = home_of(project)
    for name, line in _entries(home).items():
        if not os.path.isfile(home.place(f".claude/{name}")):
            state = "is a broken link" if home.has(f".claude/{name}") else "does not exist"
            message = f"Claude is pointed to {quote(name)}, which {state}"
            related = (Span(shown(f".claude/{name}")),)
            yield Finding(shown(_INDEX), message, f"{REDEPLOY}.", line, related=related, subject=name)


@rule(WARN)
def deploy_memory_unindexed(project: Project) -> Iterator[Finding]:
    """A file in `~/.claude/memory/` has no entry in `~/.claude/MEMORY.md`. Only with `--home`.

    Claude does not find it. The finding says when it is a plain file that exists nowhere in the tiers: then this is
    the only copy, and no other machine or tool has it.

    Example: an agent saved `~/.claude/memory/note.md` directly.

    Remedy: move the file into a tier, or delete it; then run the bootstrap script again.
    """
    home = home_of(project)
    entries = _entries(home)
    tiers = (SHARED, *home.layout.tools)
    known = {posixpath.basename(file.name) for tier in tiers for file in tier_files(project, home.layout, tier)}
    for folder in _FOLDERS:
        for name in home.children(f".claude/{folder}"):
            path = f".claude/{folder}/{name}"
            if name.startswith(".") or f"{folder}/{name}" in entries or os.path.isdir(home.place(path)):
                continue
            message, remedy = "Claude does not find this memory: MEMORY.md has no entry for it", f"{REDEPLOY}."
            if not os.path.exists(home.place(path)):
                message, remedy = "this link leads nowhere, and MEMORY.md has no entry for it", "Delete the link."
            elif name not in known and _is_plain(project, home, path):
                message += ", and it is a plain file that exists nowhere in the tiers"
                remedy = f"Move it to {home.layout.path(SHARED, folder)}/ to keep it, then run the bootstrap script."
            yield Finding(shown(path), message, remedy, related=(Span(shown(_INDEX)),), subject="file")


def _is_plain(project: Project, home: Home, path: str) -> bool:
    return not (os.path.islink(home.place(path)) or disk.is_inside(home.real(path), project.repository.root))


def _entries(home: Home) -> dict[str, int]:
    """Each file that the index names, from `.claude/`, with its line."""
    from urllib.parse import unquote

    text = home.text(_INDEX)
    if text is None:
        raise NotApplicable
    for folder in _FOLDERS:
        home.children(f".claude/{folder}")  # raises where its files would merely look missing
    entries: dict[str, int] = {}
    for number, line in enumerate(text.split("\n"), 1):
        if found := _ENTRY.match(line):
            name = posixpath.normpath(found[1].strip())
            entries.setdefault(name if home.has(f".claude/{name}") else unquote(name), number)
    return entries
