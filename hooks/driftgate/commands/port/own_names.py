"""The names of a tool's own files in a text, which another tool's copy has its own names for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from driftgate.analysis.parity.meaning import neutral
from driftgate.base.paths import parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import names
from driftgate.model.items import Prompt, Skill
from driftgate.model.tool import KINDS, SHARED_FILE, SHARED_FOLDER, Tool
from driftgate.project import Project

_PATH = lazy_regex(
    r"(?<![\w.-])(?<!~/)(?:\.[a-z][\w-]*(?:/[\w.-]{0,200}[\w-]){0,20}|[A-Z]+)(?:\.(?:md|json))?(?![\w-])"
)


def as_in_copy(project: Project, source: Prompt, copy: Prompt, old: str, new: str) -> str:
    """The source's `new` text, with the file names that the copy has in `old`, or has a file for."""
    known: dict[str, list[str]] = {}
    for path in _paths(old):
        known.setdefault(neutral(path), []).append(path)
    # A text that names the files of both tools is about both.
    spellings = set(_paths(new))

    def respelled(found: re.Match[str]) -> str:
        path, meaning = found[0], neutral(found[0])
        if meaning == path or path in known.get(meaning, ()) or not _is_own(source, path):
            return path
        own = next(iter(known.get(meaning, ())), None) or _counterpart(project, source, copy, path)
        return own if own and own not in spellings and neutral(own) == meaning else path

    return _PATH.sub(respelled, new)


def left_in(source: Prompt, target: Tool, text: str) -> Iterator[str]:
    """A note on the names that were not changed."""
    shared = (SHARED_FILE, SHARED_FOLDER, *target.folders, target.instructions.bridge)
    paths = (path for path in _paths(text) if _is_own(source, path) and path.partition("/")[0] not in shared)
    if found := list(dict.fromkeys(paths)):
        yield f"its text names {source.tool.title}'s {names(found)}"


def _paths(text: str) -> Iterator[str]:
    return (path for path in _PATH.findall(text) if "." in path and neutral(path) != path)


def _is_own(source: Prompt, path: str) -> bool:
    tool = source.tool
    places = (*tool.folders, *map(tool.root.inner, (*tool.sources(*KINDS), parent(source.path))))
    return path == _main_file(tool) or f"{path}/".startswith(tuple(f"{place}/" for place in places))


def _main_file(tool: Tool) -> str:
    return tool.instructions.bridge or SHARED_FILE


def _counterpart(project: Project, source: Prompt, copy: Prompt, path: str) -> str | None:
    ours, theirs, root = source.tool, copy.tool, source.tool.root
    if isinstance(source, Skill) and isinstance(copy, Skill) and f"{root.place(path)}/".startswith(f"{source.folder}/"):
        return root.inner(copy.folder) + path.removeprefix(root.inner(source.folder))  # what is bundled comes along
    if path == _main_file(ours):
        candidates = [_main_file(theirs), SHARED_FILE]
    else:
        rest = path.partition("/")[2]
        folders = (*(root.inner(home).partition("/")[0] for home in theirs.skills.homes), *theirs.folders)
        candidates = [f"{folder}/{rest}" for folder in folders if rest]
    return next((name for name in candidates if project.snapshot.exists(root.place(name))), None)
