"""The parity matrix, for people and for programs."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any

from driftgate.analysis.parity import row as rows
from driftgate.base.wording import counted
from driftgate.commands.parity import CONFIGURED, NOT_CONFIGURED, SKILLS_ONLY, Line, Matrix
from driftgate.model.finding import FAIL, Result
from driftgate.output.causes import by_cause, location, members, words_for
from driftgate.output.json_report import FORMAT_VERSION, dumps
from driftgate.output.terminal import Palette, inert
from driftgate.tools import BY_NAME

_STANDINGS = {CONFIGURED: "configured", SKILLS_ONLY: "skills only, from .agents/skills"}
_CELLS = {
    rows.OK: ("PASS", "yes"),
    rows.MISSING: ("WARN", "missing"),
    rows.UNSUPPORTED: ("dim", "cannot"),
    rows.GENERATED: ("dim", "generated"),
    rows.NOT_LOADED: ("FAIL", "not loaded"),
    rows.NOT_APPLICABLE: ("dim", "-"),
    rows.OFF: ("dim", "off"),
}
_TITLE_WIDTH, _WIDEST_NAME, _ACTIONS_OF_ONE_RULE = 14, 48, 10


def as_text(matrix: Matrix, palette: Palette, *, verbose: bool) -> Iterator[str]:
    yield palette.paint("bold", "Platforms")
    for tool, standing in matrix.platforms.items():
        if standing != NOT_CONFIGURED:
            yield f"  {tool.title:{_TITLE_WIDTH}}{_STANDINGS[standing]}"
    if absent := [tool.title for tool, standing in matrix.platforms.items() if standing == NOT_CONFIGURED]:
        yield palette.paint("dim", f"  {NOT_CONFIGURED}: {', '.join(absent)}")
    for _, lines in groupby(matrix.lines, lambda line: line.row.kind):
        yield ""
        yield from _table(list(lines), palette)
    for heading, results in (("Notes", matrix.notes), ("Actions", matrix.actions)):
        if results:
            yield from ("", palette.paint("bold", heading), *_steps(results, palette, verbose))
    style = {"WARNINGS": "WARN"}.get(matrix.verdict, matrix.verdict)
    yield from ("", f"Verdict: {palette.paint(style, matrix.verdict)}")


def _table(lines: Sequence[Line], palette: Palette) -> Iterator[str]:
    noun = rows.NOUNS[lines[0].row.kind]
    heading = f"{noun[0].upper()}{noun[1:]}s"
    tools = sorted({tool for line in lines for tool in line.row.cells}, key=lambda tool: list(BY_NAME).index(tool.name))
    width = min(max(len(heading), *(len(inert(line.row.name)) for line in lines)), _WIDEST_NAME)
    widths = {
        tool: 2 + max(len(tool.title), *(len(_cell(line.row.cells.get(tool))[1]) for line in lines)) for tool in tools
    }
    titles = "".join(tool.title.ljust(widths[tool]) for tool in tools)
    yield palette.paint("bold", f"{heading:{width + 4}}{titles}".rstrip())
    for row, labels in lines:
        words = ((*_cell(row.cells.get(tool)), widths[tool]) for tool in tools)
        cells = "".join(palette.paint(style, word.ljust(room)) for style, word, room in words)
        yield f"  {inert(row.name):{width}}  {cells}{', '.join(labels) or palette.paint('PASS', 'OK')}"
    counts = Counter(_tally(line) for line in lines)
    parts = ", ".join(f"{count} {what}" for what, count in sorted(counts.items(), key=lambda one: one[0] != "OK"))
    yield palette.paint("dim", f"  {counted(len(lines), noun)}: {parts}")


def _cell(cell: rows.Cell | None) -> tuple[str, str]:
    """Its style and its words."""
    state, reason, lent, _ = cell or rows.Cell(rows.NOT_APPLICABLE)
    if state == rows.OK and lent:
        return "PASS", "shared"
    return ("PASS", f"as {reason}") if state == rows.COVERED else _CELLS[state]


def _tally(line: Line) -> str:
    row = line.row
    reasons = {
        "not loaded": row.tools(rows.NOT_LOADED),
        "missing (portable)" if row.kind == "hook" else "missing": row.tools(rows.MISSING),
        "drifted": row.drifted,
        "platform-specific": row.tools(rows.UNSUPPORTED),
    }
    return next((what for what, cases in reasons.items() if cases), "OK")


def _steps(results: Sequence[Result], palette: Palette, verbose: bool) -> Iterator[str]:
    number = 0
    groups = [[result] for result in results] if verbose else by_cause(results)
    for (level, rule), of_rule in groupby(groups, lambda group: (group[0].level, group[0].rule)):
        run = list(of_rule)
        shown = run if verbose or level == FAIL or len(run) <= _ACTIONS_OF_ONE_RULE + 1 else run[:_ACTIONS_OF_ONE_RULE]
        for group in shown:
            number += 1
            finding, (message, remedy) = group[0].finding, words_for(group)
            label = f" [{finding.label}]" if finding.label else ""
            place = location(finding.path, finding.line)
            yield f"{number:4}. {palette.paint(level, level)} {place}: {inert(message)}{label}"
            yield from (f"        {inert(line)}" for line in finding.details if message == finding.message)
            yield f"      {inert(remedy)}"
            if len(group) > 1:
                yield palette.paint("dim", f"      {members(group)}")
        if len(shown) < len(run):
            yield palette.paint("dim", f"      ... and {len(run) - len(shown)} more {rule}; -v lists them all")
    if sum(result.can_be_ported for result in results) > 1:
        yield "      `driftgate port --all` shows how it would add all that is missing."


def as_json(matrix: Matrix) -> str:
    return dumps(
        {
            "version": FORMAT_VERSION,
            "platforms": {tool.name: standing for tool, standing in matrix.platforms.items()},
            "rows": [_row(line) for line in matrix.lines],
            "actions": [_action(result) for result in matrix.actions],
            "notes": [_action(result) for result in matrix.notes],
            "verdict": matrix.verdict,
        }
    )


def _row(line: Line) -> dict[str, Any]:
    row = line.row
    paths = {item.tool: item.path for item in reversed(row.items)}
    cells = {
        tool.name: {
            "state": cell.state,
            "path": cell.lent or paths.get(tool),
            "reason": cell.reason or None,
            "shared": bool(cell.lent),
        }
        for tool, cell in row.cells.items()
    }
    status = line.labels[0] if line.labels else "OK"
    return {"kind": row.kind, "name": row.name, "status": status, "labels": line.labels, "platforms": cells}


def _action(result: Result) -> dict[str, Any]:
    details = {key: getattr(result.finding, key) for key in ("label", "path", "line", "message", "remedy")}
    return {"level": result.level, "rule": result.rule, **details, "cause": result.cause.id}
