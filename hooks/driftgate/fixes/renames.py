"""Where a path has gone, and how to write that in the style of the old one."""

from __future__ import annotations

import re
import shlex
from collections.abc import Iterator
from posixpath import relpath

from driftgate.analysis.references.removals import new_name
from driftgate.analysis.references.targets import in_other_case
from driftgate.base.paths import file_name
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.project import Project
from driftgate.project.documents import glance

_ANY_SEPARATOR = "${/}"
_AFTER_A_ROOT = lazy_regex(r"""(?:[)}`(]|\$\w+|%\w+%|\$env:\w+)(?:\\?["'])?[/\\]$""")
_AFTER_A_HOME = lazy_regex(r"""(?:HOME|USERPROFILE|CONFIG_DIR)\W{0,4}$""")
_INSIDE_A_NAME = lazy_regex(r"[\w./\\~-]$")
_FIXED_START = lazy_regex(r"(?:\./|/)?((?:[^*?[{(/]+(?:/|$))+)")
_PLAIN = lazy_regex(r"[\w./\\@+,=-]*")


class Successor(NamedTuple):
    path: str
    is_sure: bool = True


def successor(project: Project, path: str) -> Successor | None:
    """What is meant by a path that leads nowhere: its new name by git's word, or itself in other capitals."""
    snapshot = project.snapshot
    if snapshot.exists(path):
        return Successor(path)  # what names it has moved
    if snapshot.is_unadded(path):
        return None
    if new := new_name(project, path):
        # Git takes any empty file that goes and any that comes for a rename.
        is_by_chance = snapshot.is_file(new) and file_name(new) != file_name(path) and not glance(project, new).strip()
        return Successor(new, not is_by_chance)
    respelled = in_other_case(project, [""], path)
    return Successor(respelled) if respelled else None


def fixed_start(glob: str) -> str:
    """The path before its first wildcard."""
    start = _FIXED_START.match(glob)
    return start[1].rstrip("/") if start else ""


def relative(target: str, base: str, like: str) -> str:
    """The way from a folder to the target, with the `./` and the final `/` of the old one."""
    way = relpath(f"/{target}", f"/{base}")
    has_dot = like.startswith("./") and not way.startswith("..") and way != "."
    return "./" * has_dot + way + "/" * like.endswith("/")


def starts_path(text: str, offset: int) -> bool:
    """Whether a path in the project can start here: on its own, after `./`, or after a variable for the root."""
    before = text[max(offset - 60, 0) : offset].replace(_ANY_SEPARATOR, "/")
    before = before[:-2] if before.endswith(("./", ".\\")) else before
    return not _INSIDE_A_NAME.search(before) or bool(_AFTER_A_ROOT.search(before) and not _AFTER_A_HOME.search(before))


def _mentions(text: str, path: str) -> Iterator[re.Match[str]]:
    """A plain word such as `docs` is a path only beside a slash, after `cd`, or as a whole value."""
    for one in re.finditer(rf"{re.escape(path)}(?![\w-]|\.\w)", text):
        is_path = text == path or re.search(r"[./\\]", text[max(one.start() - 1, 0) : one.end() + 1])
        if (is_path or text.endswith(("cd ", "=", _ANY_SEPARATOR), 0, one.start())) and starts_path(text, one.start()):
            yield one


def followed(text: str, old: str, new: str, *, is_shell: bool = False) -> str:
    """A command or a setting with each mention of one path changed to the other."""
    for ours, theirs in ((old.replace("/", mark), new.replace("/", mark)) for mark in ("/", "\\", _ANY_SEPARATOR)):
        for mention in reversed(list(_mentions(text, ours))):
            before = text[: mention.start()]
            text = before + (for_shell(before, theirs) if is_shell else theirs) + text[mention.end() :]
        if "/" not in old:
            break
    return text


def for_shell(before: str, path: str) -> str:
    """The path as it must be written after this part of a command."""
    if _PLAIN.fullmatch(path.replace(_ANY_SEPARATOR, "/")):
        return path
    if before.count('"') % 2:
        return re.sub(r'([$`"])', r"\\\1", path)
    return path.replace("'", "'\\''") if before.count("'") % 2 else shlex.quote(path)
