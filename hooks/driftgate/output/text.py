"""The report for people."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from driftgate.base.wording import counted
from driftgate.engine import Report
from driftgate.model.finding import FAIL, INFO, WARN, Result, severity
from driftgate.output.causes import Group, block, by_cause
from driftgate.output.terminal import Palette, inert

_MOST_LINES = 60
"""Of a report, apart from its FAILs and what was fixed."""


def render(report: Report, palette: Palette, *, verbose: bool, fix_command: str = "") -> Iterator[str]:
    shown = [result for result in report.results if verbose or result.needs_attention]
    closing = [*(skipped(report) if report.is_whole and not verbose else ())]
    closing += _next_steps(shown, fix_command, report.is_whole) if fix_command else ()
    if verbose:
        yield from _with_headings([[result] for result in shown], palette)
        yield from _outcomes(report, palette)
    else:
        groups = by_cause(shown)
        urgent = [group for group in groups if group[0].level == FAIL or group[0].fixed]
        others = [group for group in groups if not (group[0].level == FAIL or group[0].fixed)]
        kept, left = _what_fits(others, _MOST_LINES - len(closing) - 1, palette)
        yield from _with_headings([*urgent, *kept], palette)
        if left:
            yield palette.paint("dim", _left_out(left))
    yield from closing
    yield totals(report)


def _what_fits(groups: list[Group], room: int, palette: Palette) -> tuple[list[Group], list[Group]]:
    """The rules take turns, so that the commonest does not push the others out."""
    turns: Counter[str] = Counter()
    ranks = []
    for index, group in enumerate(groups):
        turns[group[0].rule] += 1
        ranks.append((turns[group[0].rule], index))
    room -= 2 * len({group[0].hook for group in groups}) + 1  # the headings, and the line on what is left out
    chosen = set()
    for _, index in sorted(ranks):
        room -= len(list(block(groups[index], palette)))
        if room < 0:
            break
        chosen.add(index)
    return [groups[index] for index in sorted(chosen)], [one for index, one in enumerate(groups) if index not in chosen]


def _left_out(groups: list[Group]) -> str:
    counts = Counter(result.rule for group in groups for result in group)
    rules = ", ".join(f"{count} {rule}" for rule, count in counts.most_common())
    return f"... and {counts.total()} more WARN ({rules}); -v lists them all"


def _with_headings(groups: list[Group], palette: Palette) -> Iterator[str]:
    gravest_first = sorted(groups, key=lambda group: -severity(group[0].level))
    seen = set()
    for hook, run in groupby(gravest_first, lambda group: group[0].hook):
        yield palette.paint("bold", f"{hook}, continued" if hook in seen else hook)
        seen.add(hook)
        for group in run:
            yield from block(group, palette)
        yield ""


def _next_steps(results: list[Result], command: str, is_whole: bool) -> Iterator[str]:
    left = [result for result in results if not result.fixed and result.level != INFO]
    fixes = [result.finding.fix for result in left if result.finding.fix]
    safe = sum(fix.is_safe for fix in fixes)
    if safe:
        more = f", and with --unsafe {len(fixes) - safe:,} more" * (safe < len(fixes))
        yield inert(f"`{command}` can fix {counted(safe, 'finding')}{more}.")
    elif fixes:
        yield inert(f"`{command} --unsafe` can fix {counted(len(fixes), 'finding')}; --diff shows how.")
    # Only the rules that compare the tools give a label, and `--warned-only` goes by those.
    if is_whole and sum(result.can_be_ported for result in left if result.finding.label) > 1:
        yield "`driftgate port --all --warned-only` shows how it would close these gaps between the tools."
    if is_whole and not all(result.finding.fix for result in left):
        yield "`driftgate baseline` accepts what is left, so that only new findings are reported."


def skipped(report: Report) -> list[str]:
    """One line, if any rule was."""
    by_reason: dict[str, list[str]] = {}
    for rule, outcome in report.outcomes.items():
        if outcome.reason:
            by_reason.setdefault(outcome.reason, []).append(rule)
    causes = "; ".join(f"{', '.join(rules)} ({reason})" for reason, rules in by_reason.items())
    return [inert(f"Skipped: {causes}")] if causes else []


def totals(report: Report) -> str:
    return f"{alarms(report)}, {report.passed} PASS"


def alarms(report: Report) -> str:
    return f"{report.count(FAIL)} FAIL, {report.count(WARN)} WARN"


def _outcomes(report: Report, palette: Palette) -> Iterator[str]:
    for hook, outcomes in groupby(report.outcomes.items(), lambda entry: entry[1].hook):
        yield palette.paint("bold", f"Rules of {hook}")
        for rule, outcome in outcomes:
            reason = f" ({inert(outcome.reason)})" if outcome.reason else ""
            yield f"  {palette.paint(outcome.state, outcome.state.ljust(7))} {rule}{reason}"
        yield ""
