"""Writes a repair to the work tree, and says what became of each finding."""

from __future__ import annotations

from driftgate.base.record import NamedTuple
from driftgate.engine.fixing import concluded, not_staged, unstaged_edits
from driftgate.fixes.rounds import Repair
from driftgate.model.finding import Result
from driftgate.project import Project
from driftgate.repo import writer
from driftgate.repo.changeset import Write, paths_of


class Written(NamedTuple):
    mended: list[Result]
    """By this run, or by an earlier one whose files are not added yet."""
    failed: list[Result]
    files: list[str]


def obstacle(project: Project, path: str, write: Write) -> str | None:
    """Why a planned write cannot be made."""
    if writer.is_written(project.repository, path, write):
        return None
    if project.snapshot.origin == "commit":
        return "the commit that is judged is not checked out"
    try:
        writer.check_write(project.repository, path, write)
    except writer.Outdated as refusal:
        return unstaged_edits(path) if project.snapshot.origin == "index" else str(refusal)
    except writer.WriteRefused as refusal:
        return str(refusal)
    return None


def write(project: Project, repair: Repair) -> Written:
    repository, plan = project.repository, repair.plan
    done = {path for path, one in plan.writes.items() if writer.is_written(repository, path, one)}
    outcomes = dict(writer.apply(repository, plan, leaving=done))
    written = Written([], [], [path for path, outcome in outcomes.items() if isinstance(outcome, str)])
    for result in repair.fixed:
        paths = paths_of(result.finding.fix) if result.finding.fix else []
        if not paths:
            is_fixed = bool(written.files) and len(written.files) == len(outcomes)
            written.mended.append(result.with_remedy("It went with another fix.")._replace(fixed=is_fixed))
        elif not any(path in outcomes for path in paths):
            written.mended.append(result.with_remedy(not_staged(*paths)))
        else:
            result = concluded(result, outcomes)
            (written.mended if result.fixed else written.failed).append(result)
            outcomes |= {path: "" for path in paths if isinstance(outcomes.get(path), str)}  # a backup is named once
    return written
