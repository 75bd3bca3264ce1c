"""Drop-ins that are not there, on disk or in git."""

from __future__ import annotations

import os
from collections.abc import Iterator

from driftgate.analysis.dropins.copies import Dropin, is_absent
from driftgate.analysis.dropins.selection import dropins_in_scope, every_dropin, finding_in
from driftgate.base.errors import NotApplicable, Skipped
from driftgate.base.wording import shell_word
from driftgate.model.finding import FAIL, WARN, Finding
from driftgate.project import Project
from driftgate.repo.changeset import Changeset, Create
from driftgate.rules.rule import rule


@rule(WARN)
def dropin_missing(project: Project) -> Iterator[Finding]:
    """A dependency ships a rule or skill file for a tool that the project uses, and the project has no copy.

    The agent then works without the dependency's instructions. The fix copies the bundled file; it never writes
    over anything, nor through a link that leaves the repository. Files for tools that are not in use are left out.

    Example: `package.json` lists `kerfjs` and `.claude/` exists, but `.claude/skills/kerf-app/SKILL.md` does not.

    Remedy: run `dropin-fix` and add the new file, or switch the tool off under `[dropins]`.
    """
    for dropin in dropins_in_scope(project):
        if is_absent(project, dropin.copy):
            message = f"{dropin.source.title} ships this file ({dropin.shipped.section.version}), and it is not here"
            if dropin.copy.obstacle:
                yield finding_in(dropin, message, f"Copy it from the bundle yourself: {dropin.copy.obstacle}.")
            else:
                yield finding_in(dropin, message, "Run `dropin-fix` to copy it in.", fix=_copy_in(project, dropin))


def _copy_in(project: Project, dropin: Dropin) -> Changeset:
    path, repository = dropin.copy.path, project.repository
    next_step = f"; now run `git add {shell_word(path)}`" if repository.git and not repository.is_ignored(path) else ""
    return Changeset(f"Copied it from the bundle{next_step}.", (Create(path, dropin.shipped.content),), is_safe=True)


@rule(FAIL)
def dropin_untracked(project: Project) -> Iterator[Finding]:
    """A drop-in is on disk, but neither added nor ignored, so the commit would go without it.

    A hook runner does not notice a file that a hook creates, and the second attempt would pass. This rule keeps
    failing until the file is in the index. It runs only under `--changed`, and whatever the commit touches.

    Example: the hook created `.cursorrules`, and you commit again without `git add`.

    Remedy: `git add` the file, or ignore it if each clone is to make its own.
    """
    repository = project.repository
    if not project.options.changed:
        raise NotApplicable
    if repository.git is None:
        raise Skipped("not a git repository")
    for dropin in every_dropin(project):
        kind, name = project.snapshot.resolve(dropin.copy.dest)
        if kind == "missing" and os.path.isfile(repository.on_disk(name)) and not repository.is_ignored(name):
            names = " ".join(map(shell_word, _unadded(project, name, dropin.copy.path)))
            message = "this drop-in is not in the index, so the commit would go without it"
            yield finding_in(dropin, message, f"Run `git add {names}`, or ignore the file.")


def _unadded(project: Project, name: str, real: str) -> list[str]:
    """What `git add` must be given: it refuses a path behind a link, and takes the link itself."""
    parts = name.split("/")
    steps = ("/".join(parts[:count]) for count in range(1, len(parts) + 1))
    link = next((step for step in steps if os.path.islink(project.repository.on_disk(step))), None)
    if link is None:
        return [name]
    return [link] if real == name or project.snapshot.is_tracked(real) else [link, real]
