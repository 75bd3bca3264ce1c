"""`driftgate baseline`: record today's findings, so that only new ones are reported."""

from __future__ import annotations

import argparse
import os

from driftgate.cli.session import open_project
from driftgate.commands.baseline import plan_baseline
from driftgate.model.hiding import BASELINE_FILE
from driftgate.output.progress import progress
from driftgate.repo.writer import apply_or_raise


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--prune", action="store_true", help="only drop the entries that no longer match; add none")


def run(args: argparse.Namespace) -> int:
    with progress() as step, open_project(to_write=not args.check) as project:
        # An INFO, or a path that a document has newly named, is no reason to fail a job.
        changeset = plan_baseline(project, step, prune=args.prune, for_alarms_only=args.check)
        backups = apply_or_raise(project.snapshot, changeset) if changeset and not args.check else []
    if changeset is None:
        is_there = os.path.lexists(project.repository.on_disk(BASELINE_FILE))
        nothing = f"There is {'no FAIL or WARN' if args.check else 'nothing'} to record."
        print(f"{BASELINE_FILE} is up to date." if is_there else nothing)
    elif args.check:
        print(f"{BASELINE_FILE} would change: {changeset.title}.")
    else:
        print(f"Wrote {BASELINE_FILE}: {changeset.title}. Commit it.", *backups, sep="\n")
    return int(bool(changeset and args.check))
