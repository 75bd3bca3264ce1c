"""The report for people."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from driftgate.base.wording import counted
from driftgate.engine import Report
from driftgate.model.finding import FAIL, WARN, Result
from driftgate.output.terminal import Palette, inert

_SHOWN_OF_ONE_RULE = 10
_SHOWN_RELATED = 5


def render(report: Report, palette: Palette, *, verbose: bool, fix_command: str = "") -> Iterator[str]:
    shown = [result for result in report.results if verbose or result.needs_attention]
    for hook in dict.fromkeys(outcome.hook for outcome in report.outcomes.values()):
        results = [result for result in shown if result.hook == hook]
        if results or verbose:
            yield palette.paint("bold", hook)
            yield from _findings(results, palette, fold=not verbose)
            if verbose:
                yield from _outcomes(report, hook, palette)
            yield ""
    if report.is_whole and not verbose:
        yield from skipped(report)
    if fix_command:
        yield from _fixable(shown, fix_command)
    yield totals(report)


def _fixable(results: list[Result], command: str) -> Iterator[str]:
    fixes = [result.finding.fix for result in results if result.finding.fix and not result.fixed]
    safe = sum(fix.is_safe for fix in fixes)
    if safe:
        more = f", and with --unsafe {len(fixes) - safe:,} more" * (safe < len(fixes))
        yield inert(f"`{command}` can fix {counted(safe, 'finding')}{more}.")
    elif fixes:
        yield inert(f"`{command} --unsafe` can fix {counted(len(fixes), 'finding')}.")


def skipped(report: Report) -> list[str]:
    """One line, if any rule was."""
    by_reason: dict[str, list[str]] = {}
    for rule, outcome in report.outcomes.items():
        if outcome.reason:
            by_reason.setdefault(outcome.reason, []).append(rule)
    causes = "; ".join(f"{', '.join(rules)} ({reason})" for reason, rules in by_reason.items())
    return [inert(f"Skipped: {causes}")] if causes else []


def totals(report: Report) -> str:
    return f"{report.count(FAIL)} FAIL, {report.count(WARN)} WARN, {report.passed} PASS"


def location(path: str, line: int | None = None, column: int | None = None) -> str:
    return inert(":".join(str(part) for part in (path, line, line and column) if part))


def _findings(results: list[Result], palette: Palette, *, fold: bool) -> Iterator[str]:
    for (level, rule), group in groupby(results, lambda result: (result.level, result.rule)):
        run = list(group)
        # A fix is never folded away: its line says what was written, and where the backup is.
        folds = fold and len(run) > _SHOWN_OF_ONE_RULE + 1
        kept = [one for index, one in enumerate(run) if not folds or index < _SHOWN_OF_ONE_RULE or one.fixed]
        for result in kept:
            yield from _finding(result, palette)
        if len(kept) < len(run):
            yield palette.paint("dim", f"... and {len(run) - len(kept)} more {level} {rule}; -v lists them all")


def _finding(result: Result, palette: Palette) -> Iterator[str]:
    finding = result.finding
    place = location(finding.path, finding.line or 1, finding.column or 1)
    cause = " (caused by this change)" if result.regression else ""
    yield f"{place}: {palette.paint(result.level, result.level)} {result.rule} {inert(finding.message)}{cause}"
    yield f"  {palette.paint('PASS', 'fixed:') if result.fixed else 'fix:'} {inert(finding.remedy)}"
    if finding.related:
        places = [location(*place) for place in finding.related[:_SHOWN_RELATED]]
        more = len(finding.related) - len(places)
        yield palette.paint("dim", f"  see: {', '.join(places)}{f' and {more} more' if more else ''}")


def _outcomes(report: Report, hook: str, palette: Palette) -> Iterator[str]:
    for rule, outcome in report.outcomes.items():
        if outcome.hook == hook:
            reason = f" ({inert(outcome.reason)})" if outcome.reason else ""
            yield f"  {palette.paint(outcome.state, outcome.state.ljust(7))} {rule}{reason}"
