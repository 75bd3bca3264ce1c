"""One cause in a report for people: once, with a count and a few places."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from driftgate.base.paths import file_name
from driftgate.base.secrets import redact
from driftgate.base.wording import counted, listed, quote
from driftgate.model.finding import FAIL, NOT_FIXED, Result, severity
from driftgate.output.terminal import Palette, inert

Group = list[Result]
"""The findings of one cause, the gravest first."""
_SHOWN_PLACES, _SHOWN_RELATED = 4, 5


def by_cause(results: Iterable[Result]) -> list[Group]:
    """What was fixed stands alone: its line says what was written, and where the backup is."""
    groups: dict[object, Group] = {}
    for index, result in enumerate(results):
        groups.setdefault(index if result.fixed else result.cause.id, []).append(result)
    return [sorted(group, key=lambda one: -severity(one.level)) for group in groups.values()]


def location(path: str, line: int | None = None, column: int | None = None) -> str:
    return inert(":".join(str(part) for part in (path, line, line and column) if part))


def words_for(group: Group) -> tuple[str, str]:
    """The message and the remedy: the cause's where the findings' own differ."""
    first, cause = group[0].finding, group[0].cause
    if (
        not cause.summary
        or first.remedy.startswith(NOT_FIXED)
        or all(one.finding.message == first.message for one in group)
    ):
        return first.message, first.remedy
    summaries = Counter(one.cause for one in group)
    [(cause, count)] = summaries.most_common(1)
    # The remedy is only for these, and whoever follows it should expect the others to stay.
    share = f" ({count} of {len(group)} findings; -v shows the others)" * (len(summaries) > 1)
    return redact(cause.summary) + share, redact(cause.remedy or first.remedy)


def block(group: Group, palette: Palette) -> Iterator[str]:
    result = group[0]
    finding, (message, remedy) = result.finding, words_for(group)
    place = location(finding.path, finding.line or 1, finding.column or 1)
    blame = " (caused by this change)" if result.regression else ""
    yield f"{place}: {palette.paint(result.level, result.level)} {result.rule} {inert(message)}{blame}"
    if message == finding.message:
        yield from (f"    {inert(line)}" for line in finding.details)
    yield f"  {palette.paint('PASS', 'fixed:') if result.fixed else 'fix:'} {inert(remedy)}"
    if len(group) > 1:
        yield palette.paint("dim", f"  {members(group)}")
    elif others := [one for one in finding.related if one.line or file_name(one.path) not in f"{message} {remedy}"]:
        yield palette.paint("dim", f"  see: {_some([location(*one) for one in others], _SHOWN_RELATED)}")


def members(group: Group) -> str:
    """A count, with the names of the resources or else the places."""
    findings = [result.finding for result in group]
    names = list(dict.fromkeys(finding.name or "" for finding in findings))
    if group[0].cause.summary and len(names) > 1 and all(names):
        return f"{counted(len(group), 'finding')}: {_some([inert(quote(name)) for name in names], _SHOWN_PLACES)}"
    lines: dict[str, list[str]] = {}
    for finding in findings:
        lines.setdefault(finding.path, []).extend([str(finding.line)] if finding.line else [])
    places = [inert(f"{path}:{_first(at)}".rstrip(":")) for path, at in lines.items()]
    # FAILs that are only alike each need an edit of their own.
    most = len(places) if group[0].level == FAIL and not group[0].cause.summary else _SHOWN_PLACES
    files = f" in {counted(len(places), 'file')}" * (1 < len(places) < len(group))
    return f"{counted(len(group), 'finding')}{files}: {_some(places, most)}"


def _first(lines: Sequence[str]) -> str:
    distinct = list(dict.fromkeys(lines))
    return ",".join(distinct[:_SHOWN_PLACES]) + ",..." * (len(distinct) > _SHOWN_PLACES)


def _some(items: Sequence[str], most: int) -> str:
    if len(items) <= most:
        return ", ".join(items)
    return listed([", ".join(items[:most]), f"{len(items) - most} more"])
