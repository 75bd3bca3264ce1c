"""Gives the findings that one action resolves one cause."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Sequence

from driftgate.base.paths import parent
from driftgate.base.pattern import lazy_regex
from driftgate.model.finding import FAIL, Cause, Result

_PARTICULAR = lazy_regex(r"[`\d]")
"""A remedy with a name or a number in it is one edit, wherever it is made."""
_LIKENESSES: tuple[tuple[int, Callable[[Result], Hashable]], ...] = (
    # One mistake, made again and again by a habit, a template or a generator.
    (3, lambda one: one.finding.message),
    (3, lambda one: _PARTICULAR.search(one.finding.remedy) and (one.finding.path, one.finding.remedy)),
    (2, lambda one: (one.finding.message, one.finding.remedy, parent(one.finding.path))),
    # One file in mirrored folders, or one sentence in a file's copies.
    (2, lambda one: (one.finding.message, *one.finding.path.split("/")[-2:])),
    (2, lambda one: one.finding.related and (one.finding.message, one.finding.related[0])),
    # One place that several tools read.
    (2, lambda one: one.finding.line and (one.finding.path, one.finding.line, one.finding.column, one.finding.remedy)),
)
"""How many findings of a rule must be alike, and in what. The first that holds decides."""


def with_causes(results: Sequence[Result]) -> list[Result]:
    """Each with a cause: the rule's, else one that it shares with findings like it, else one of its own."""
    causes = _named_by_rules(results)
    taken = Counter(cause.id for cause in causes.values())

    def new_cause(first: Result) -> Cause:
        name = first._replace(finding=first.finding._replace(cause=None)).cause.id
        taken[name] += 1
        return Cause(name if taken[name] == 1 else f"{name}+{taken[name]}")

    for fewest, likeness in (*_LIKENESSES, (1, id)):
        alike: dict[Hashable, list[int]] = {}
        for index, result in enumerate(results):
            if index not in causes and (key := likeness(result)):
                alike.setdefault((result.rule, result.level, key), []).append(index)
        for members in alike.values():
            if len(members) >= fewest:
                causes.update(dict.fromkeys(members, new_cause(results[members[0]])))
    # A fault in a generator's source is found once more in each copy.
    first: dict[Hashable, Cause] = {}
    for index, one in enumerate(results):
        place = (one.rule, one.finding.path, one.finding.line, one.finding.column, one.finding.message)
        causes[index] = first.setdefault(place, causes[index])
    return [one._replace(finding=one.finding._replace(cause=causes[index])) for index, one in enumerate(results)]


def _named_by_rules(results: Sequence[Result]) -> dict[int, Cause]:
    named = {
        index: cause
        for index, result in enumerate(results)
        # What stops a commit is not told as one more of a kind.
        if (cause := result.finding.cause) and not (result.level == FAIL and (cause.is_choice or cause.fewest > 2))
    }
    sizes = Counter(cause.id for cause in named.values())
    return {index: cause for index, cause in named.items() if cause.is_choice or sizes[cause.id] >= cause.fewest}
