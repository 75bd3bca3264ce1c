"""Lets a commit through at once when the last full check shows that no rule could have anything to say about it.

A silent check of an unrelated commit leaves its footprint: every question that the readers and rules asked. While no
change since touches that, the same check would take the same way to the same silence. So this module knows nothing
of any tool. For most commits it is all that runs, and it imports next to nothing.
"""

from __future__ import annotations

import os

from driftgate.repo import cache
from driftgate.repo.early_git import DIFF, STAGED, WHEREABOUTS, answer, ask, take
from driftgate.repo.footprint import Footprint

# The flags that cannot make a run without findings print something.
_QUIET_FLAGS = frozenset({"--changed", "--fix", "--check", "--strict"})
_REGULAR_MODES = ("100644", "100755")
_MOST_PATHS = 500  # with more, a new footprint costs less than testing the old one each time


def is_open_to(flags: list[str]) -> bool:
    """Whether this is the plain check of a commit, and no more."""
    is_range_or_merge = any(name == "PRE_COMMIT_FROM_REF" or name.startswith("GITHEAD_") for name in os.environ)
    return "--changed" in flags and _QUIET_FLAGS.issuperset(flags) and not is_range_or_merge


def is_unrelated_commit(program: str) -> bool:
    """Whether the check is sure to find nothing. Any doubt is a "no"."""
    whereabouts = os.fsdecode(answer(WHEREABOUTS) or b"").split("\n")
    if len(whereabouts) != 4 or os.path.lexists(os.path.join(whereabouts[1], "MERGE_HEAD")):
        return False
    _, git_dir, top, _ = whereabouts
    stamp, _, rest = _text(cache.load(git_dir, cache_name(program))).partition("\0")
    commit, _, dump = rest.partition("\0")
    if stamp != _stamp(top) or not commit.isalnum():
        return False
    ask(since := (*DIFF, "--no-renames", "--cached", commit, "--"))
    try:
        footprint = Footprint.load(dump)
    except ValueError:
        return False
    staged = answer(STAGED)
    return (
        is_plain(staged)
        and is_clear_of(footprint, staged)
        and footprint.is_disk_unchanged()
        and is_clear_of(footprint, take(since))
    )


def is_plain(diff: bytes | None) -> bool:
    """Whether a change only adds regular files, or edits their content."""
    headers = [header[1:].split(" ") for header in _text(diff).split("\0")[:-1:2]]
    return bool(headers) and all(
        header[-1] in ("A", "M") and header[1] in _REGULAR_MODES and header[0] in ("000000", header[1])
        for header in headers
    )


def is_clear_of(footprint: Footprint, diff: bytes | None) -> bool:
    """For a diff without renames."""
    fields = _text(diff).split("\0")
    if diff is None or len(fields) > 2 * _MOST_PATHS:
        return False
    edited, others = list[str](), list[str]()
    for header, path in zip(fields[::2], fields[1::2], strict=False):
        (edited if header[1:7] == header[8:14] else others).append(path)
    return not footprint.is_touched_by(edited, others)


def cache_name(program: str) -> str:
    return f"footprint-{program}"


def record(top: str, commit: str, footprint: Footprint) -> bytes:
    return "\0".join((_stamp(top), commit, footprint.dump())).encode("utf-8", "surrogateescape")


def _stamp(top: str) -> str:
    """Another install may have other readers under the same version number."""
    return f"{top} {__file__} {os.stat(__file__).st_ctime_ns}"


def _text(raw: bytes | None) -> str:
    return (raw or b"").decode("utf-8", "surrogateescape")
