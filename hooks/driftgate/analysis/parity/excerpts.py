"""The lines in which two copies differ, as a report shows them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import chain

from driftgate.analysis.parity.meaning import meaningful_lines
from driftgate.analysis.parity.row import Difference
from driftgate.base.secrets import redact
from driftgate.base.wording import counted
from driftgate.formats.text import shared_start

_SHOWN_LINES, _OF_ONE_SIDE, _WIDTH, _LEAD = 6, 2, 110, 30
_MOST_COMPARED = 2000
_FEWEST_TO_TELL, _LEAST_SHARE = 12, 0.2
_Hunk = tuple[list[str], list[str]]


def shown(differences: Sequence[Difference]) -> tuple[str, ...]:
    """`-` marks the first copy's lines, and `+` the other's."""
    lines: list[str] = []
    left = 0
    for ours, theirs in (hunk for one in differences if one.texts for hunk in _hunks(*one.texts)):
        left += len(ours) + len(theirs)
        if len(lines) + 2 <= _SHOWN_LINES:
            # Hidden before it is cut, as a cut could part a credential from the label that gives it away.
            ours, theirs = ([redact(" ".join(line.split())) for line in side[:_OF_ONE_SIDE]] for side in (ours, theirs))
            start = max(shared_start(ours[0], theirs[0]) - _LEAD, 0) if ours and theirs else 0
            for sign, side in (("-", ours), ("+", theirs)):
                lines += (f"{sign} {_cut(line, start * (index == 0))}" for index, line in enumerate(side))
    left -= len(lines)
    return (*lines, f"... and {counted(left, 'more line')}") if left else tuple(lines)


def are_unrelated(difference: Difference) -> bool:
    """Whether two long texts share next to no line, so that neither is a copy of the other."""
    ours, theirs = ({line for _, line in meaningful_lines(text) if line[2:]} for text in difference.texts or ("", ""))
    fewer = min(len(ours), len(theirs))
    return max(len(ours), len(theirs)) >= _FEWEST_TO_TELL and len(ours & theirs) < _LEAST_SHARE * fewer


def _hunks(one: str, other: str) -> Iterator[_Hunk]:
    written = one.split("\n"), other.split("\n")
    ours, theirs = list(meaningful_lines(one)), list(meaningful_lines(other))
    keys = [line for _, line in ours], [line for _, line in theirs]
    same = shared_start(*keys)
    matcher = SequenceMatcher(None, keys[0][same : same + _MOST_COMPARED], keys[1][same : same + _MOST_COMPARED])
    for tag, *ends in matcher.get_opcodes():
        start, end, other_start, other_end = (same + one for one in ends)
        is_rewrapped = [*chain(*keys[0][start:end])] == [*chain(*keys[1][other_start:other_end])]
        if tag != "equal" and not is_rewrapped:
            yield (
                [written[0][number] for number, _ in ours[start:end]],
                [written[1][number] for number, _ in theirs[other_start:other_end]],
            )


def _cut(line: str, start: int) -> str:
    line = f"... {line[start:].partition(' ')[2]}" if start and len(line) > _WIDTH else line
    return line if len(line) <= _WIDTH else f"{line[: _WIDTH - 3]}..."
