"""Context files that git has not seen change for a long time."""

from __future__ import annotations

from driftgate.analysis.instructions.inventory import context_files
from driftgate.project import Project
from driftgate.repo.git import decode_path, encode_path

_DAY = 24 * 60 * 60
# Named in full, so that the user's log settings change nothing.
_LOG = ("log", "--format=", "--name-only", "-z", "-c", "--root", "--no-renames", "--no-follow", "--no-show-signature")


def stale_files(project: Project) -> list[str]:
    """Measured against HEAD's date and never the clock, so that one commit always has one score."""
    git, head = project.repository.git, project.repository.head
    paths = [file.path for file in context_files(project) if "\n" not in file.path]
    if not (git and head and paths):
        return []
    now = int(git.run("rev-list", "--max-count=1", "--timestamp", head).split()[0])
    since = max(now - project.config.budgets.stale_days * _DAY + 1, 0)
    question = encode_path("\n".join([head, "--", *paths, ""]))
    answer = git.run("--literal-pathspecs", *_LOG, f"--max-age={since}", "--stdin", stdin=question)
    recent = {name.lstrip("\n") for name in decode_path(answer).split("\0")}
    old = [path for path in paths if path not in recent]
    objects = encode_path("".join(f"{head}:{path}\n" for path in old))
    kinds = git.run("cat-file", "--batch-check=%(objecttype)", stdin=objects)
    # A file that HEAD does not have is new.
    return [path for path, kind in zip(old, kinds.split(b"\n"), strict=False) if kind == b"blob"]
