"""`driftgate baseline`: record today's findings, so that only new ones are reported."""

from __future__ import annotations

import argparse
import os
from collections import Counter

from driftgate import engine
from driftgate.base.errors import MAX_BYTES, UsageError
from driftgate.base.wording import counted
from driftgate.cli.session import open_project
from driftgate.engine.baseline import Baseline, read_baseline, render
from driftgate.model.hiding import BASELINE_FILE, BaselineEntry
from driftgate.output.progress import progress
from driftgate.project import Project
from driftgate.project.settings.load import read_own_file
from driftgate.repo.changeset import Changeset, rewrite
from driftgate.repo.writer import apply_or_raise
from driftgate.rules import entries


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--prune", action="store_true", help="only drop the entries that no longer match; add none")


def run(args: argparse.Namespace) -> int:
    with progress() as step, open_project() as project:
        old = read_baseline(project)
        report = engine.run(project, entries(), use_baseline=False, on_start=step)
        seen = read_own_file(project.snapshot, BASELINE_FILE)
    # A file that was deleted by hand is still read from git, but has to be created anew.
    is_deleted = seen is not None and not os.path.lexists(project.repository.on_disk(BASELINE_FILE))
    new = [BaselineEntry.of(result) for result in report.results if not old.hide(result)]
    added = [] if args.prune else new
    # The entries of a rule that could not run here, or that this version lacks, are not ours to drop.
    stale = old.unmatched(report.completed)
    if not (added or stale or is_deleted):
        print(f"{BASELINE_FILE} is up to date." if seen else "There is nothing to record.")
        return 0
    updated = Baseline([*(Counter(old.entries) - Counter(stale)).elements(), *added])
    change = f"{counted(len(added), 'finding')} added, {len(stale)} dropped, {len(updated.entries)} in all"
    if args.check:
        print(f"{BASELINE_FILE} would change: {change}.")
        return 1
    _write(project, None if is_deleted else seen, render(updated.entries))
    print(f"Wrote {BASELINE_FILE}: {change}. Commit it.")
    return 0


def _write(project: Project, seen: bytes | None, content: bytes) -> None:
    if len(content) > MAX_BYTES:
        raise UsageError("the baseline would pass the size limit; switch the commonest rules off under [levels]")
    edit = rewrite(BASELINE_FILE, seen, content)
    apply_or_raise(project.snapshot, Changeset(f"Wrote {BASELINE_FILE}.", (edit,), is_safe=True))
