"""`driftgate parity`: the matrix, the verdict and the action list."""

from __future__ import annotations

import argparse

from driftgate import engine
from driftgate.cli.session import add_base_and_home_flags, add_color_flag, add_root_flag, named_root, open_project
from driftgate.commands.advice import with_tried_remedies
from driftgate.commands.parity import matrix
from driftgate.output import parity as output
from driftgate.output.progress import progress
from driftgate.output.terminal import Palette
from driftgate.rules import entries


def configure(parser: argparse.ArgumentParser) -> None:
    add_base_and_home_flags(parser, "still show everything, but FAIL what is broken by")
    add_root_flag(parser)
    parser.add_argument("--format", choices=("text", "json"), default="text")
    add_color_flag(parser)
    parser.add_argument("-v", "--verbose", action="store_true", help="list every action, however many")


def run(args: argparse.Namespace) -> int:
    with progress() as step, open_project(base=args.base, home=args.home, whole=True) as project:
        root = named_root(project, args.root)
        report = engine.run(project, entries(["parity-check"]), on_start=step)
        result = matrix(
            project, with_tried_remedies(project, report, is_full=args.verbose or args.format == "json"), root
        )
    if args.format == "json":
        print(output.as_json(result))
    else:
        print(*output.as_text(result, Palette(args.color), verbose=args.verbose), sep="\n")
    return int(result.verdict == "FAIL")
