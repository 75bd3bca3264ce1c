"""`driftgate init`: have the repository's hook runner, or a coding agent, run driftgate."""

from __future__ import annotations

import argparse
import os

from driftgate import engine
from driftgate.analysis.instructions.sources import sources, tools_in_use
from driftgate.analysis.loading.roots import catalogues
from driftgate.analysis.loading.selection import judged
from driftgate.base.errors import Unwritable, UsageError
from driftgate.base.wording import listed, shell_word
from driftgate.cli import baseline
from driftgate.cli.session import open_project
from driftgate.commands.init import agents, shell_line
from driftgate.commands.init.request import Advice, Request
from driftgate.commands.init.runners import RUNNERS, detect
from driftgate.commands.init.site import Site
from driftgate.model.finding import FAIL, WARN
from driftgate.model.hiding import BASELINE_FILE
from driftgate.model.root import TOP
from driftgate.output.progress import progress
from driftgate.output.terminal import inert
from driftgate.project import Project
from driftgate.rules import entries
from driftgate.tools import TOOLS, loaded

_UNDER_CHECK = {"Added": "Would add", "Dropped": "Would drop"}


def configure(parser: argparse.ArgumentParser) -> None:
    add, default = parser.add_argument, "default: as driftgate was installed"
    add("--runner", choices=RUNNERS, help="what runs the hook, `git` for a plain hook; default: the one in use")
    add("--ci", action="store_true", help="let new warnings block too: add --strict, and record a baseline")
    help_text = "have this tool told what its edits broke, before it ends a turn; alone, it sets up no runner"
    add("--agent", choices=agents.AGENTS, action="append", default=[], help=help_text)
    add("--repo", metavar="URL", help=f"where pre-commit clones driftgate from; {default}")
    add("--rev", metavar="REV", help=f"the tag or commit to pin; {default}")


def run(args: argparse.Namespace) -> int:
    with progress() as step, open_project() as project:
        site = Site(project.snapshot)
        try:
            is_for_commits = not args.agent or args.runner or args.ci or args.repo or args.rev
            done, advice = _draft(site, args) if is_for_commits else ([], Advice())
            is_runner_new = is_for_commits and not done
            for name in dict.fromkeys(args.agent):
                done += agents.set_up(project, site.work_tree, agents.AGENTS[name])
        except Unwritable as error:
            raise UsageError(str(error)) from None
        tools = _tools(project)
        report = engine.run(project, entries(), on_start=step)
    if not args.check:
        done += (*site.work_tree.apply(), *site.private_hooks.apply())
    print(f"Found configuration for {listed(tools)}." if tools else "Found no agent configuration yet.")
    titles = [one.title for draft in (site.work_tree, site.private_hooks) for one in draft.changesets]
    for title in titles:
        verb, _, rest = title.partition(" ")
        print(inert(f"{_UNDER_CHECK[verb]} {rest}" if args.check else title))
    for line in dict.fromkeys((*done, *advice.notes, *(shell_line.notes() if args.agent else ()))):
        print(inert(line))
    paths, is_due = list(site.work_tree.plan.writes), bool(titles)
    # A second run must not put newer findings on record.
    if args.ci and (is_runner_new or not site.work_tree.has(BASELINE_FILE)):
        is_due |= bool(_record_baseline(args))
        paths += filter(site.work_tree.has, [BASELINE_FILE])
    elif report.count(FAIL) or report.count(WARN):
        print(f"Today: {report.count(FAIL)} FAIL, {report.count(WARN)} WARN. `driftgate check` lists them;", end=" ")
        print("`driftgate fix` repairs what it can, and `driftgate baseline` accepts the rest.")
    if not args.check:
        _print_next(project, advice.command, paths)
    return int(is_due and args.check)


def _draft(site: Site, args: argparse.Namespace) -> tuple[list[str], Advice]:
    """Work out the edits. Gives a line if none is needed, and what is left to do."""
    runner = args.runner or detect(site)
    advice = RUNNERS[runner](site, Request(runner, args.ci, args.repo, args.rev))
    is_due = site.work_tree.changesets or site.private_hooks.changesets
    return [] if is_due else [f"The hook is set up already, for {runner}."], advice


def _tools(project: Project) -> list[str]:
    used = {*tools_in_use(project), *loaded.in_play(project, TOP, "skill")}
    names = {tool.name for tool in (*used, *judged(project)) if tool.root.kind != "catalogue"}
    titles = [tool.title for tool in TOOLS if tool.name in names or loaded.is_configured(project, tool)]
    if not titles and catalogues(project):
        return ["any tool that reads skills"]
    return titles or (["any tool that reads AGENTS.md"] if sources(project) else [])


def _record_baseline(args: argparse.Namespace) -> int:
    parser = argparse.ArgumentParser()
    baseline.configure(parser)
    return baseline.run(parser.parse_args([], argparse.Namespace(check=args.check)))


def _print_next(project: Project, command: str, paths: list[str]) -> None:
    repository = project.repository
    addable = [path for path in paths if project.snapshot.is_tracked(path) or _is_addable(project, path)]
    repository.close()
    steps = [command, f"git add {' '.join(map(shell_word, addable))}" if addable else ""]
    if any(steps):
        where = "" if os.path.samefile(os.getcwd(), repository.root) else ", at the top of the repository"
        print(inert(f"Next{where}: {' && '.join(filter(None, steps))}"))


def _is_addable(project: Project, path: str) -> bool:
    return os.path.lexists(project.repository.on_disk(path)) and not project.repository.is_ignored(path)
