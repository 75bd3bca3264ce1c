"""Lets a commit through at once when no rule could have anything to say about it.

Most commits touch no agent configuration, and for those this module is all that runs. It works on bytes and
imports nothing, not even `re`. It may only err towards the full check: any doubt is a "no".
"""

from __future__ import annotations

import os

from driftgate.repo.early_git import INDEX, STAGED, answer

# The flags that cannot make a run without findings print something.
_QUIET_FLAGS = frozenset({"--changed", "--fix", "--check", "--strict"})
_LINK = b"120000 "
_REGULAR_MODES = (b"100644", b"100755")

_CONTEXT_NAMES = (b"AGENTS", b"CLAUDE", b"GEMINI", b"MEMORY")
_DEFINING_ENDINGS = (
    b"package.json",
    b"pyproject.toml",
    b"akefile",
    b"justfile",
    b"Justfile",
    b"JUSTFILE",
    b".manifest",
)
_INCLUDED_ENDINGS = (b".mk", b".mak", b".make", b".just", b"pnpm-workspace.yaml")
_UNRELATED_DOT_FOLDERS = (b"/.github/workflows/", b"/.changeset/", b"/.ci/", b"/.circleci/", b"/.devcontainer/")
_SETTINGS_FILES = (b".driftgate.toml", b"pyproject.toml")
_SCRIPT_HOLDERS = (
    *(b".claude/settings.json", b".claude/settings.local.json", b".mcp.json", b".codex/config.toml"),
    *(b".codex/hooks.json", b".gemini/settings.json", b".cursor/hooks.json", b".cursor/mcp.json"),
    *(b".github/mcp.json", b".github/copilot/settings.json", b".vscode/mcp.json"),
)
_COPILOT_HOOKS = b".github/hooks/"
_MOST_BYTES = 1 << 20


def is_unrelated_commit(flags: list[str]) -> bool:
    """Whether a check with these flags is sure to find nothing, going by git's early answers."""
    if "--changed" not in flags or not _QUIET_FLAGS.issuperset(flags) or "PRE_COMMIT_FROM_REF" in os.environ:
        return False
    fields = (answer(STAGED) or b"").split(b"\0")
    paths = fields[1::2]
    if not paths or not all(map(_is_plain_edit, fields[:-1:2])) or any(map(_is_configuration, paths)):
        return False
    index = answer(INDEX)
    if index is None:
        return False
    try:
        return not (_has_rules_for_any_path(index) or _is_linked(index, paths) or _is_named(index, paths))
    except (OSError, ValueError):  # left out by a sparse checkout, or too odd to read this way
        return False


def _is_plain_edit(header: bytes) -> bool:
    old_mode, new_mode, _, _, status = header[1:].split(b" ")
    return new_mode in _REGULAR_MODES and (status == b"A" or (status == b"M" and old_mode in _REGULAR_MODES))


def _is_configuration(path: bytes) -> bool:
    folder, _, name = path.rpartition(b"/")
    if b"/." in b"/" + path and not (b"/" + path).startswith(_UNRELATED_DOT_FOLDERS):
        return True
    if name.startswith((*_CONTEXT_NAMES, b"Makefile")) or name.endswith(_DEFINING_ENDINGS + _INCLUDED_ENDINGS):
        return True
    while folder and not os.path.lexists(folder + b"/SKILL.md"):
        folder = folder.rpartition(b"/")[0]
    return bool(folder) or name.lower() == b"skill.md"


def _has_rules_for_any_path(index: bytes) -> bool:
    """Tiers and drop-ins can be anywhere, and a drop-in that was never added stops every commit."""
    if b"AGENTS.manifest\0" in index:
        return True
    for settings in (_read(name) for name in _SETTINGS_FILES if os.path.isfile(name)):
        if b"bundles" in settings or b"tiers" in settings:
            return True
    folders = [path[: -len(b"package.json")] for path in _paths_with(index, b"package.json\0")]
    above = [b"../" * depth for depth in range(1, os.getcwd().count(os.sep) + 1)] if folders else []
    return any(os.path.exists(folder + b"node_modules/kerfjs") for folder in {b"", *folders, *above})


def _is_linked(index: bytes, paths: list[bytes]) -> bool:
    links = _paths_with(index, b"\0" + _LINK) + _paths_with(index[: index.find(b"\0") + 1], _LINK)
    links = [link for link in links if b"/." in b"/" + link or link.endswith(b".md") or b"skills/" in link]
    targets = tuple(_target(link) + b"/" for link in links)
    return b"./" in targets or any((path + b"/").startswith(targets) for path in paths)


def _target(link: bytes) -> bytes:
    os.readlink(link)  # raises where links are checked out as plain files
    return os.path.relpath(os.path.realpath(link)).replace(os.fsencode(os.sep), b"/")


def _is_named(index: bytes, paths: list[bytes]) -> bool:
    """Whether a hook or a server may run one of these files, or an instruction file may import it."""
    names = {path.rpartition(b"/")[2] for path in paths}
    holders = [*filter(os.path.lexists, _SCRIPT_HOLDERS)]
    if os.path.isdir(_COPILOT_HOOKS):
        holders += [_COPILOT_HOOKS + name for name in os.listdir(_COPILOT_HOOKS)]
    settings = b"\n".join(_read(path) for path in holders if not os.path.isdir(path))
    if any(name in settings for name in names):
        return True
    # Settings can name further instruction files.
    own_names = {word.rpartition(b"/")[2] for word in settings.replace(b"'", b'"').split(b'"') if word.endswith(b".md")}
    # One pass over a large index costs more than several over its Markdown files.
    markdown = b"".join(b"\t" + path + b"\0" for path in _paths_with(index, b".md\0"))
    needles = {*(name + b"." for name in _CONTEXT_NAMES[:3]), b".claude/rules/", *own_names}
    imports = _imports([path for needle in needles for path in _paths_with(markdown, needle)])
    return any(name in imports for name in names)


def _imports(waiting: list[bytes]) -> bytes:
    """Every word after an `@` in these files, and in whatever those words could import."""
    seen = set(waiting)
    found: list[bytes] = []
    while waiting:
        path = waiting.pop()
        if not os.path.isfile(path):
            if not os.path.lexists(path):
                raise FileNotFoundError(path)
            continue
        words = {_import_word(rest) for rest in _read(path).split(b"@")[1:]}
        found += words
        folders = {os.path.dirname(path), os.path.dirname(os.path.realpath(path))} if words else ()
        for target in {os.path.abspath(os.path.join(folder, word)) for folder in folders for word in words} - seen:
            seen.add(target)
            if target.startswith(os.getcwdb()) and os.path.isfile(target):
                waiting.append(target)
    return b"\n".join(found)


def _import_word(after_at: bytes) -> bytes:
    word = b"".join(after_at[:1024].replace(b"\\ ", b"\0").split(maxsplit=1)[:1]).replace(b"\0", b" ")
    for mark in (b"#", b"]", b"<", b"|"):
        word = word.partition(mark)[0]
    return word.rstrip(b".,:;!?)*_")


def _paths_with(index: bytes, needle: bytes) -> list[bytes]:
    """The paths of the index entries that hold this text."""
    paths, end = [], 0
    while (hit := index.find(needle, end)) >= 0:
        start, end = index.rfind(b"\0", 0, hit + 1) + 1, index.index(b"\0", hit + 1)
        paths.append(index[start:end].partition(b"\t")[2])
    return paths


def _read(path: bytes) -> bytes:
    if not os.path.isfile(path) or os.path.getsize(path) > _MOST_BYTES:
        raise ValueError(path)
    with open(path, "rb") as file:
        return file.read()
