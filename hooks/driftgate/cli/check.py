"""`driftgate check`, and the seven hooks, which are that command with fewer rules."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager

from driftgate import engine
from driftgate.base.wording import shell_word
from driftgate.cli.session import add_base_and_home_flags, add_color_flag, notice_unknown_rules, open_project
from driftgate.cli.shortcut import is_open_to
from driftgate.commands.advice import with_deletion_hints, with_tried_remedies
from driftgate.model.finding import FAIL, WARN
from driftgate.output.progress import progress
from driftgate.output.terminal import Palette
from driftgate.project import Project
from driftgate.rules import ALL_IN_ONE, HOOKS, Entry, entries

# So that a user's own `args:` cannot switch fixing off by accident.
_FIX_BY_DEFAULT = ("manifest-sync", "dropin-fix")


def configure(parser: argparse.ArgumentParser) -> None:
    add_shared_flags(parser, "report")
    add = parser.add_argument
    add("--fix", action="store_true", help="update manifests and drop-ins; `driftgate fix` repairs the rest")
    add("--run-adapters", action="store_true", help="RUN the tiers' inject-context.sh scripts and check their answers")


def add_shared_flags(parser: argparse.ArgumentParser, action: str) -> None:
    """Those for scope, selection and output, which `fix` has too."""
    parser.set_defaults(run_adapters=False)
    add = parser.add_argument
    add("files", nargs="*", metavar="FILE", help=f"{action} only the findings that concern these files or folders")
    add("--changed", action="store_true", help=f"check the staged content; {action} only what concerns it, or a FILE")
    add_base_and_home_flags(parser, f"{action} only what concerns")
    add("--strict", action="store_true", help="exit 1 on a WARN too")
    for flag, verb in (("--select", "run only"), ("--ignore", "leave out")):
        add(flag, metavar="RULES", type=_rule_ids, action="extend", default=[], help=f"{verb} these rules: a,b")
    add("--diff", action="store_true", help="print what a fix would write, and write nothing")
    add("--format", choices=("text", "json", "sarif", "github"), default="text", help="default: text")
    add_color_flag(parser)
    add("-v", "--verbose", action="store_true", help="list every finding, INFO too, and each rule's state")


def _rule_ids(text: str) -> list[str]:
    return text.replace(",", " ").split()


def open_asked(args: argparse.Namespace, *, to_write: bool = False) -> AbstractContextManager[Project]:
    notice_unknown_rules(args.select, "--select")
    notice_unknown_rules(args.ignore, "--ignore")
    return open_project(
        args.files,
        changed=args.changed,
        base=args.base,
        home=args.home,
        run_adapters=args.run_adapters,
        strict=args.strict,
        to_write=to_write,
    )


def selection(args: argparse.Namespace) -> Callable[[str], bool]:
    return lambda rule: (not args.select or rule in args.select) and rule not in args.ignore


def fix_command(args: argparse.Namespace) -> str:
    """The one that judges what this run has judged."""
    scope = f" --base {shell_word(args.base)}" if args.base else " --changed" * args.changed
    return f"{ALL_IN_ONE} fix{scope}"


def run(args: argparse.Namespace) -> int:
    palette, must_stop, opening = Palette(args.color), False, open_asked(args)
    rules = entries(HOOKS if args.program == ALL_IN_ONE else [args.program])
    if not (args.changed or args.base):
        _load_while_git_works(rules)
    with progress() as step, opening as project:
        if project.scope.is_everything and not args.select and any(entry.id == "path-stale" for entry in rules):
            from driftgate.analysis.references.removals import start_reading_history

            start_reading_history(project)
        report = engine.run(project, rules, wanted=selection(args), on_start=step)
        if any(result.finding.fix for result in report.results):
            from driftgate.engine.fixing import apply_fixes

            if args.diff:
                _print_diffs(project, report, palette, args.format)
            elif (
                (args.fix or args.program in _FIX_BY_DEFAULT) and not args.check and project.snapshot.origin != "commit"
            ):
                results, must_stop = apply_fixes(project, report.results)
                report = report._replace(results=results)
        elif not (report.results or project.scope.paths.has_said_yes or project.change.displaced) and is_open_to(
            args.words
        ):
            from driftgate.cli.tracing import leave_footprint

            leave_footprint(project, args.program, rules)
        if _shows_fixes(report, args) and project.snapshot.origin != "commit":
            from driftgate.fixes.offers import with_offers

            report = report._replace(results=with_offers(project, report.results))
        report = with_deletion_hints(project, with_tried_remedies(project, report, is_full=shows_each(args)))
    for line in render(report, args, palette, quiet_when_clean=project.options.changed):
        print(line)
    return int(bool(must_stop or report.count(FAIL) or (args.strict and report.count(WARN))))


def shows_each(args: argparse.Namespace) -> bool:
    return bool(args.verbose or args.format in ("json", "sarif"))


def _shows_fixes(report: engine.Report, args: argparse.Namespace) -> bool:
    """Working out a fix takes time, which a commit with nothing to report does not spend."""
    is_shown = args.format == "json" or (args.format == "text" and (args.verbose or report.needs_attention))
    return is_shown and any(one.finding.evidence is not None or one.finding.fix for one in report.results)


def _load_while_git_works(rules: list[Entry]) -> None:
    """Git is still looking for untracked files, and nearly every repository needs these rules."""
    for entry in rules:
        if entry.hook == "context-check" or entry.package.endswith(".loading"):
            entry.load()


def _print_diffs(project: Project, report: engine.Report, palette: Palette, format_name: str) -> None:
    from driftgate.engine.fixing import plan_fixes
    from driftgate.output import diff

    for line in diff.render(plan_fixes(project, report.results).plan, palette):
        print(line, file=sys.stdout if format_name == "text" else sys.stderr)


def render(
    report: engine.Report, args: argparse.Namespace, palette: Palette, quiet_when_clean: bool = False
) -> Iterable[str]:
    if args.format == "json":
        from driftgate.output import json_report

        return [json_report.render(report)]
    if args.format == "sarif":
        from driftgate.output import sarif

        return [sarif.render(report)]
    if quiet_when_clean and not args.verbose and not report.needs_attention:
        return []
    if args.format == "github":
        from driftgate.output import github

        return github.render(report, verbose=args.verbose)
    from driftgate.output import text

    return text.render(report, palette, verbose=args.verbose, fix_command=fix_command(args))
