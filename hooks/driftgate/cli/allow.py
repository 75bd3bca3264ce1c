"""`driftgate allow`: record a deliberate difference, with its reason."""

from __future__ import annotations

import argparse

from driftgate.base.errors import UsageError
from driftgate.cli.session import open_project
from driftgate.commands.allow import Request, plan_allow
from driftgate.output.progress import progress
from driftgate.output.terminal import inert
from driftgate.repo.writer import apply_or_raise


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("rule", nargs="?", metavar="RULE", help="the finding's rule id")
    add("name", nargs="?", metavar="NAME", help="the skill, subagent, hook, command or server")
    add("--path", metavar="PATTERN", help="the files meant, from the root, in gitignore syntax")
    add("--cause", metavar="ID", help="all findings of this cause, which a remedy or the JSON names")
    add("--reason", metavar="TEXT", required=True, help="why it is intended, for whoever reads the settings later")


def run(args: argparse.Namespace) -> int:
    if bool(args.cause) == bool(args.name or args.path) or not (args.cause or args.rule):
        raise UsageError("give a RULE with a NAME or --path, or else --cause; see `driftgate allow --help`")
    if not args.reason.strip():
        raise UsageError("--reason is empty; say why it is intended")
    request = Request(args.reason, args.rule, args.name, args.path, args.cause)
    with progress() as step, open_project(to_write=not args.check) as project:
        changeset = plan_allow(project, request, step)
        backups = apply_or_raise(project.snapshot, changeset) if changeset and not args.check else []
    if changeset is None:
        print("The settings allow this already.")
    elif args.check:
        print(inert(f"Would write {changeset.title}."))
    else:
        print(inert(f"Wrote {changeset.title}. Add it to your commit."), *backups, sep="\n")
    return int(bool(changeset and args.check))
