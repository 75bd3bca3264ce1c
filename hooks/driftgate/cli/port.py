"""`driftgate port`: one tool's resource in another tool's form."""

from __future__ import annotations

import argparse
from collections.abc import Iterator, Sequence
from typing import Any

from driftgate import tools as registry
from driftgate.analysis.instructions.load import folder_names
from driftgate.base.errors import UsageError
from driftgate.base.wording import quote
from driftgate.cli.session import add_color_flag, open_project
from driftgate.commands.port.draft import File, commit, original
from driftgate.commands.port.plan import plan
from driftgate.commands.port.request import Request
from driftgate.commands.port.step import REFUSED, Step, files_of
from driftgate.model.items import KINDS
from driftgate.output import port as report
from driftgate.output.progress import progress
from driftgate.output.terminal import Palette, inert, notify
from driftgate.project import Project
from driftgate.repo.writer import WriteRefused
from driftgate.rules.parity.agreement.findings import titles


def configure(parser: argparse.ArgumentParser) -> None:
    tools: dict[str, Any] = {"choices": registry.NAMES, "metavar": "TOOL"}
    parser.add_argument("kind", nargs="?", metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("name", nargs="?", metavar="NAME", help="as `driftgate parity` shows it")
    parser.add_argument("--all", action="store_true", help="add all that is missing; replace nothing")
    parser.add_argument("--from", dest="source", help="the tool whose copy is right; it replaces drifted ones", **tools)
    parser.add_argument("--to", action="append", help="claude, codex or gemini; repeats; default: all in play", **tools)
    parser.add_argument("--write", action="store_true", help="write the files, instead of showing a diff")
    add_color_flag(parser)


def run(args: argparse.Namespace) -> int:
    request, palette = _request(args), Palette(args.color)
    is_writing = args.write and not args.check
    with open_project() as project:
        with progress() as show:
            show("translating, and checking the result")
            steps = plan(project, request)
        changes = {path: (original(project, path), file) for path, file in files_of(steps).items()}
        if is_writing and not _write(project, changes):
            return 1
        if not is_writing:
            _print(report.diff(changes, palette))
        _print(report.summary(steps, len(changes), palette, is_written=is_writing))
        if changes and (new := [tool for tool in request.targets if not registry.is_configured(project, tool)]):
            print(inert(_next_step(project, new)))
        if not steps and len({*registry.in_play(project, "skill"), *request.targets}) < 2:
            print("No second tool is in play; name one with --to.")
    return int(request.name is not None and _is_refused(request, steps))


def _next_step(project: Project, new_tools: Sequence[str]) -> str:
    """Instructions are not ported, and without an AGENTS.md no rule says that a tool gets none."""
    names = {tool: folder_names(project, tool, "") for tool in registry.NAMES}
    without = [tool for tool in new_tools if not names[tool]]
    present = [name for read in names.values() for name in read]
    if without and present and not project.snapshot.is_file("AGENTS.md"):
        advice = "Move its text to AGENTS.md; `driftgate check` then says how each tool gets that."
        return f"{titles(without)} will not read {quote(present[0])}. {advice}"
    return f"`driftgate check` then says what else {titles(new_tools)} will need."


def _request(args: argparse.Namespace) -> Request:
    if args.all == (args.kind is not None) or (args.name is None and not args.all):
        raise UsageError("give either --all, or a KIND and a NAME; see `driftgate port --help`")
    if args.kind not in (None, *KINDS):
        raise UsageError(f"KIND is one of {', '.join(KINDS)}")
    targets = tuple(dict.fromkeys(args.to or ()))
    # One tool can read two copies of a skill.
    if targets == (args.source,) and args.kind != "skill":
        raise UsageError("--from and --to name the same tool")
    return Request(args.kind, args.name, args.source, targets)


def _write(project: Project, changes: dict[str, tuple[File | None, File | None]]) -> bool:
    for done, (path, (old, new)) in enumerate(changes.items()):
        try:
            commit(project, path, old, new)
        except WriteRefused as error:
            notify(f"{error}; stopped after {done} of {len(changes)} files, which `git status` shows")
            return False
    return True


def _is_refused(request: Request, steps: Sequence[Step]) -> bool:
    """A tool that was not named, and that cannot have the resource, does not spoil a port to the others."""
    is_lenient = not request.targets and any(step.outcome != REFUSED for step in steps)
    return any(step.outcome == REFUSED and not (is_lenient and step.is_unsupported) for step in steps)


def _print(lines: Iterator[str]) -> None:
    for line in lines:
        print(line)
