"""`driftgate port`: one tool's resource in another tool's form."""

from __future__ import annotations

import argparse
from collections.abc import Sequence
from typing import Any

from driftgate.base.errors import UsageError
from driftgate.base.wording import listed, quote
from driftgate.cli.session import add_color_flag, add_root_flag, named_root, open_project
from driftgate.commands.port.findings import warned_drifts
from driftgate.commands.port.plan import plan
from driftgate.commands.port.request import Request
from driftgate.commands.port.step import REFUSED, Step, plan_of
from driftgate.model.tool import KINDS, Tool, titles
from driftgate.output import diff
from driftgate.output import port as report
from driftgate.output.fix import further_step
from driftgate.output.progress import progress
from driftgate.output.terminal import Palette, inert, notify
from driftgate.project import Project
from driftgate.repo import writer
from driftgate.repo.changeset import Plan
from driftgate.repo.modes import mode_command
from driftgate.tools import BY_NAME, COMPARED, loaded
from driftgate.tools.reading.instructions import instructions


def configure(parser: argparse.ArgumentParser) -> None:
    names = [tool.name for tool in COMPARED]
    tools: dict[str, Any] = {"choices": names, "metavar": "TOOL"}
    parser.add_argument("kind", nargs="?", metavar="KIND", help=", ".join(KINDS))
    parser.add_argument("name", nargs="?", metavar="NAME", help="as `driftgate parity` shows it")
    parser.add_argument(
        "--all", action="store_true", help="add all that is missing, or all of one KIND; replace nothing"
    )
    parser.add_argument(
        "--drifted", action="store_true", help="with --from: replace each copy that `check` warns of; add nothing"
    )
    parser.add_argument("--warned-only", action="store_true", help="with --all: only the gaps that `check` warns of")
    parser.add_argument("--from", dest="source", help="the tool whose copy is right; it replaces drifted ones", **tools)
    parser.add_argument(
        "--to", action="append", help=f"{listed(names, 'or')}; repeats; default: all configured", **tools
    )
    parser.add_argument("--write", action="store_true", help="write the files, instead of showing a diff")
    add_root_flag(parser)
    add_color_flag(parser)


def run(args: argparse.Namespace) -> int:
    request, palette = _request(args), Palette(args.color)
    is_writing = args.write and not args.check
    with open_project(to_write=is_writing) as project:
        request = request.at(named_root(project, args.root))
        with progress() as show:
            show("translating, and checking the result")
            steps = plan(project, request)
        planned = plan_of(project, steps)
        changes = planned.writes
        if is_writing and not _write(planned):
            return 1
        if changes and not is_writing:
            print(*diff.render(planned, palette), "", sep="\n")
        print(*report.summary(steps, len(changes), palette, is_written=is_writing), sep="\n")
        if is_writing and (command := mode_command(planned)):
            print(inert(further_step(command)))
        if changes and (new := [tool for tool in request.targets if not loaded.is_configured(project, tool)]):
            print(inert(_next_step(project, new)))
        if args.all and any(request.kind in (None, kind) for _, kind, _ in warned_drifts(project)):
            print("--all replaces no copy that differs; `--drifted --from TOOL` in its place does.")
        if not (steps or args.drifted) and (sharing := [tool for tool in request.targets if tool.borrowed]):
            print(f"What {titles(sharing)} can read in other tools' folders needs no copy.")
        if not steps and len({*loaded.in_play(project, request.root, "skill"), *request.targets}) < 2:
            print("No second tool is configured; name one with --to.")
    return int(request.name is not None and _is_refused(request, steps))


def _next_step(project: Project, new_tools: Sequence[Tool]) -> str:
    """Instructions are not ported, and without an AGENTS.md no rule says that a tool gets none."""
    names = {tool: instructions(project, tool).files_in("") for tool in COMPARED}
    without = [tool for tool in new_tools if not names[tool]]
    present = [name for read in names.values() for name in read]
    if without and present and not project.snapshot.is_file("AGENTS.md"):
        advice = "Move its text to AGENTS.md; `driftgate check` then says how each tool gets that."
        return f"{titles(without)} will not read {quote(present[0])}. {advice}"
    return f"`driftgate check` then says what else {titles(new_tools)} will need."


def _request(args: argparse.Namespace) -> Request:
    if args.all + args.drifted + (args.name is not None) != 1:
        raise UsageError("give either --all, --drifted, or a KIND and a NAME; see `driftgate port --help`")
    if args.drifted and not args.source:
        raise UsageError("--drifted needs --from, to say whose copies are right")
    if args.warned_only and not args.all:
        raise UsageError("--warned-only goes with --all")
    if args.kind not in (None, *KINDS):
        raise UsageError(f"KIND is one of {', '.join(KINDS)}")
    targets = tuple(BY_NAME[name] for name in dict.fromkeys(args.to or ()))
    source = BY_NAME.get(args.source)
    # One tool can read two copies of a skill.
    if targets == (source,) and args.kind != "skill":
        raise UsageError("--from and --to name the same tool")
    return Request(args.kind, args.name, source, targets, is_warned_only=args.warned_only, replaces_all=args.drifted)


def _write(planned: Plan) -> bool:
    for done, (path, outcome) in enumerate(writer.apply(planned.base.repository, planned)):
        for note in writer.backup_notes([(path, outcome)]):
            print(inert(note))
        if isinstance(outcome, writer.WriteRefused):
            notify(f"{outcome}; stopped after {done} of {len(planned.writes)} files, which `git status` shows")
            return False
    return True


def _is_refused(request: Request, steps: Sequence[Step]) -> bool:
    """A tool that was not named, and that cannot have the resource, does not spoil a port to the others."""
    is_lenient = not request.targets and any(step.outcome != REFUSED for step in steps)
    return any(step.outcome == REFUSED and not (is_lenient and step.is_unsupported) for step in steps)
