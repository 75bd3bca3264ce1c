"""The score, for people and for programs."""

from __future__ import annotations

import sys
from collections.abc import Iterator, Sequence
from typing import Any

from driftgate.analysis.instructions.load import Load
from driftgate.base.wording import counted
from driftgate.commands.score import WINDOW_TOKENS, Score
from driftgate.commands.score.deductions import Deduction
from driftgate.output.json_report import FORMAT_VERSION, dumps
from driftgate.output.terminal import Palette, inert

_BAR_WIDTH = 20
_SHOWN = 5
_GRADE_STYLES = {"A": "PASS", "B": "PASS", "C": "WARN"}


def as_json(score: Score, minimum: int | None) -> str:
    return dumps(
        {
            "version": FORMAT_VERSION,
            "score": score.points,
            "grade": score.grade,
            "min_score": minimum,
            "dimensions": {one.name: {"score": one.score, "max": one.maximum} for one in score.dimensions},
            "deductions": [_deduction(one) for dimension in score.dimensions for one in dimension.deductions],
            "load": {load.tool.name: _load(load) for load in score.loads},
            "guards": {guard.tool.name: {"status": guard.status, "scripts": guard.scripts} for guard in score.guards},
            "actions": [
                {"points": action.points, "mend": [_deduction(one) for one in action.deductions]}
                for action in score.actions
            ],
            "skipped": score.skipped,
        }
    )


def _deduction(one: Deduction) -> dict[str, Any]:
    finding = one.finding
    return {
        "dimension": one.cost.dimension,
        "points": one.points,
        "rule": one.rule,
        "path": finding.path,
        "line": finding.line,
        "message": finding.message,
        "remedy": finding.remedy,
    }


def _load(load: Load) -> dict[str, Any]:
    return {
        "tokens": load.tokens,
        "window_percent": round(100 * load.tokens / WINDOW_TOKENS, 2),
        "top": load.files[0].path,
        "files": [{"path": file.path, "tokens": file.tokens} for file in load.files],
    }


def as_text(score: Score, palette: Palette, *, verbose: bool) -> Iterator[str]:
    shown = None if verbose else _SHOWN
    grade = palette.paint(_GRADE_STYLES.get(score.grade, "FAIL"), f"{score.points}/100, grade {score.grade}")
    yield f"Context health: {grade}{_largest_loss(score)}"
    yield ""
    for dimension in score.dimensions:
        title = dimension.name.replace("_", " ").capitalize()
        kinds = ", ".join(f"-{points} for {kind}" for kind, points in dimension.losses.items())
        bar = _bar(dimension.score / dimension.maximum)
        yield f"  {title:15} {bar} {dimension.score:2}/{dimension.maximum}  {kinds}".rstrip()
        if verbose:
            yield from (f"      -{one.points} {_describe(one)}" for one in dimension.deductions)
    yield from _section(palette, "Loaded at every start", [line for one in score.loads for line in _bars(one, shown)])
    guards = [
        inert(f"  {guard.tool.title:15} {guard.status}  {', '.join(guard.scripts)}".rstrip()) for guard in score.guards
    ]
    yield from _section(palette, "Context guards", guards)
    yield from _section(palette, "To reach an A", list(_actions(score, shown)))
    yield from _section(palette, "Not checked", [inert(f"  {what}: {why}") for what, why in score.skipped.items()])
    if not score.loads:
        yield "\nNo tool loads any instructions at the root of this repository."


def _largest_loss(score: Score) -> str:
    losses = {kind: points for one in score.dimensions for kind, points in one.losses.items()}
    kind = max(losses, key=losses.__getitem__, default=None)
    return f" (largest loss: {counted(losses[kind], 'point')} for {kind})" if kind else ""


def _section(palette: Palette, title: str, lines: Sequence[str]) -> Sequence[str]:
    return ["", palette.paint("bold", title), *lines] if lines else []


def _bar(share: float) -> str:
    full, empty = "\u2588\u2591"
    try:
        (full + empty).encode(sys.stdout.encoding or "utf-8")
    except UnicodeEncodeError:
        full, empty = "#."
    filled = max(round(share * _BAR_WIDTH), share > 0)
    return full * filled + empty * (_BAR_WIDTH - filled)


def _bars(load: Load, shown: int | None) -> Iterator[str]:
    top = load.files[0]
    yield inert(
        f"  {load.tool.title}: about {counted(load.tokens, 'token')}, {load.tokens / WINDOW_TOKENS:.1%} of a "
        f"{WINDOW_TOKENS // 1000}K window; top: {top.path} ({top.tokens / load.tokens:.0%})"
    )
    for file in load.files[:shown]:
        yield f"    {_bar(file.tokens / load.tokens)} {file.tokens:7,}  {inert(file.path)}"
    if rest := load.files[len(load.files[:shown]) :]:
        tokens = sum(file.tokens for file in rest)
        yield f"    {_bar(tokens / load.tokens)} {tokens:7,}  {counted(len(rest), 'more file')}"


def _actions(score: Score, shown: int | None) -> Iterator[str]:
    for action in score.actions:
        listed = action.deductions[:shown]
        for index, one in enumerate(listed):
            yield f"  {'' if index else f'+{action.points}':>3}  {_describe(one)}"
            if index + 1 == len(listed) or listed[index + 1].finding.remedy != one.finding.remedy:
                yield f"       {inert(one.finding.remedy)}"
        if len(listed) < len(action.deductions):
            yield f"       and {len(action.deductions) - len(listed):,} more of this kind; -v lists them"


def _describe(one: Deduction) -> str:
    finding = one.finding
    return inert(f"{finding.path}{f':{finding.line}' if finding.line else ''}: {finding.message}")
