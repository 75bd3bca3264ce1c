"""`driftgate score`."""

from __future__ import annotations

import argparse

from driftgate.cli.session import add_color_flag, open_project
from driftgate.commands.score import measure
from driftgate.output import score as report
from driftgate.output.progress import progress
from driftgate.output.terminal import Palette, notify

_CI_MINIMUM = 70


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--min-score", metavar="N", type=_points, help="exit 1 below this score")
    add("--ci", action="store_true", help=f"print JSON, with a minimum of {_CI_MINIMUM} unless one is given")
    add("--format", choices=("text", "json"), help="default: text, or json with --ci")
    add_color_flag(parser)
    add("-v", "--verbose", action="store_true", help="list every deduction and every loaded file")


def _points(text: str) -> int:
    if not (text.isdecimal() and int(text) <= 100):
        raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from 0 to 100")
    return int(text)


def run(args: argparse.Namespace) -> int:
    minimum = _CI_MINIMUM if args.ci and args.min_score is None else args.min_score
    with progress() as step, open_project() as project:
        score = measure(project, step)
    if args.format == "json" or (args.ci and args.format is None):
        print(report.as_json(score, minimum))
    else:
        print(*report.as_text(score, Palette(args.color), verbose=args.verbose), sep="\n")
    if minimum is not None and score.points < minimum:
        notify(f"the score of {score.points} is below the minimum of {minimum}")
        return 1
    return 0
