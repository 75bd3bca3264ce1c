"""`driftgate explain`: one rule's page, or the list."""

from __future__ import annotations

import argparse
from itertools import groupby

from driftgate.base.errors import UsageError
from driftgate.commands.rule_ids import no_such_rule
from driftgate.rules import catalogue
from driftgate.rules.pages import Page, page


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("rule", nargs="?", metavar="RULE", help="a rule id; without one, all are listed")


def run(args: argparse.Namespace) -> int:
    known = catalogue()
    if args.rule is None:
        _print_list([page(entry) for entry in known.values()])
    elif args.rule in known:
        one = page(known[args.rule])
        print(f"{one.id} ({one.hook}): {one.standing}", one.summary, one.details, sep="\n\n")
    else:
        raise UsageError(no_such_rule(args.rule))
    return 0


def _print_list(pages: list[Page]) -> None:
    width = max(len(one.id) for one in pages)
    for hook, group in groupby(pages, lambda one: one.hook):
        print(hook)
        for one in group:
            marks = "+" * one.regresses + "~" * bool(one.other_levels)
            print(f"  {one.id:{width}}  {one.level}{marks:2} {one.summary}")
    print("\n+ FAIL when your change causes it. ~ The level varies; `driftgate explain RULE` says how.")
