"""The committed contents of one file, through its renames."""

from __future__ import annotations

from driftgate.base.record import NamedTuple
from driftgate.repo.change import Change, parse_diff
from driftgate.repo.early_git import STAGED
from driftgate.repo.git import Git, decode_path

# Named in full, so that the user's log settings change nothing. A merge can bring in content of its own.
_LOG = ("-c", "log.diffMerges=separate", "log", "--follow", "--topo-order", "--root", "-m", "--raw", "--no-abbrev")
_PLAIN = ("-z", "--no-color", "--no-show-signature", "--no-notes", "--format=%x01%H %P")


class Revision(NamedTuple):
    commit: str
    blob: str
    has_parent: bool
    """False for the first commit, and where a shallow clone cuts history off."""


def revisions(git: Git, path: str, merging: tuple[str, ...] = ()) -> list[Revision]:
    """Oldest first, up to HEAD and the commits being merged. A rename that is only staged is followed too."""
    name = Change(tuple(parse_diff(git.run(*STAGED)))).old_name(path)
    found, commits = [], [""]
    log = git.run(*_LOG, *_PLAIN, "--ignore-missing", "HEAD", "MERGE_HEAD", *merging, "--", f":(literal){name}")
    for field in decode_path(log).split("\0"):
        if field.startswith("\x01"):
            commits = field[1:].split()
        elif field.lstrip("\n").startswith(":") and len(words := field.split()) == 5 and words[3].strip("0"):
            found.append(Revision(commits[0], words[3], len(commits) > 1))
    return found[::-1]
