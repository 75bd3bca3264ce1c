"""Works out the baseline for today's findings."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable

from driftgate import engine
from driftgate.analysis.references.missing_paths import known_paths
from driftgate.base.errors import MAX_BYTES, UsageError
from driftgate.base.wording import counted
from driftgate.engine.baseline import Baseline, is_partial, read_baseline, render
from driftgate.formats.editor import line_end
from driftgate.model.finding import INFO
from driftgate.model.hiding import BASELINE_FILE, BaselineEntry
from driftgate.project import Project, read_log
from driftgate.project.settings.load import read_own_file
from driftgate.repo.changeset import Changeset, rewrite
from driftgate.rules import entries


def plan_baseline(
    project: Project, on_start: Callable[[str], None], *, prune: bool = False, for_alarms_only: bool = False
) -> Changeset | None:
    """None where there is nothing to change, or with `for_alarms_only` no FAIL or WARN. The title says what does."""
    old, seen = read_baseline(project.snapshot), read_own_file(project.snapshot, BASELINE_FILE)
    report = engine.run(project, entries(), use_baseline=False, each_copy=True, on_start=on_start)
    # What this clone lacks is no fault of the repository's.
    refusals = read_log(project).refusals
    results = (one for one in report.results if not (is_partial(project) and one.finding.path in refusals))
    new = [BaselineEntry.of(result) for result in results if not old.hide(result)]
    added = [] if prune else new
    # The entries of a rule that could not run here, or that this version lacks, are not ours to drop.
    stale = old.stale(project, report.completed)
    kept = (Counter(old.entries) - Counter(stale)).elements()
    updated = Baseline([*kept, *added], old.paths if prune else _paths(project, old))
    # A file that was deleted by hand is still read from git, but has to be created anew.
    is_deleted = seen is not None and not os.path.lexists(project.repository.on_disk(BASELINE_FILE))
    is_outdated = any(entry.level != INFO or not for_alarms_only for entry in (*added, *stale))
    if not (is_outdated or is_deleted or (updated.paths != old.paths and not for_alarms_only)):
        return None
    content = render(updated).replace(b"\n", line_end((seen or b"").decode(errors="replace")).encode())
    if len(content) > MAX_BYTES:
        raise UsageError("the baseline would pass the size limit; switch the commonest rules off under [levels]")
    notes = sum(entry.level == INFO for entry in added)
    title = f"{counted(len(added), 'finding')} added{f' ({notes} INFO, which only -v shows)' * bool(notes)}"
    title += f", {len(stale)} dropped, {len(updated.entries)} in all"
    if updated.paths:
        title += f"; {counted(len(updated.paths), 'path')} that your instructions name"
    return Changeset(title, (rewrite(BASELINE_FILE, None if is_deleted else seen, content),), is_safe=True)


def _paths(project: Project, old: Baseline) -> set[str] | None:
    paths = known_paths(project) | set(old.paths or () if is_partial(project) else ())
    return paths if paths or old.paths is not None else None
