"""`driftgate init`: add the hook to the repository's pre-commit config."""

from __future__ import annotations

import argparse
import os

from driftgate import engine
from driftgate.analysis.instructions.sources import sources, tools_in_use
from driftgate.base.errors import Refused, UsageError
from driftgate.base.wording import listed
from driftgate.cli.session import open_project
from driftgate.commands.init.origin import installed_from
from driftgate.commands.init.pre_commit_config import PRE_COMMIT_CONFIG, has_hook, with_hook
from driftgate.formats.text import decode
from driftgate.model.finding import FAIL, WARN
from driftgate.model.root import TOP
from driftgate.output.progress import progress
from driftgate.output.terminal import inert
from driftgate.project import Project
from driftgate.project.settings.load import read_own_file
from driftgate.repo.changeset import Changeset, rewrite
from driftgate.repo.writer import apply_or_raise
from driftgate.rules import entries
from driftgate.tools import TOOLS, loaded


def configure(parser: argparse.ArgumentParser) -> None:
    default = "default: as driftgate was installed"
    parser.add_argument("--repo", metavar="URL", help=f"where pre-commit clones driftgate from; {default}")
    parser.add_argument("--rev", metavar="REV", help=f"the tag or commit to pin; {default}")


def run(args: argparse.Namespace) -> int:
    with progress() as step, open_project() as project:
        if project.repository.git is None:
            raise UsageError("pre-commit needs a git repository; run `git init` first")
        tools = _tools(project)
        report = engine.run(project, entries(), on_start=step)
        seen, text = _read_config(project)
    print(f"Found configuration for {listed(tools)}." if tools else "Found no agent configuration yet.")
    is_needed = not has_hook(text)
    if is_needed:
        _add_hook(project, seen, text, args)
    else:
        print(f"{PRE_COMMIT_CONFIG} has the hook already.")
    if report.count(FAIL) or report.count(WARN):
        print(f"Today: {report.count(FAIL)} FAIL, {report.count(WARN)} WARN. `driftgate check` lists them;", end=" ")
        print("`driftgate baseline` records them, so that only new ones are reported.")
    return int(is_needed and args.check)


def _tools(project: Project) -> list[str]:
    used = {*tools_in_use(project), *loaded.in_play(project, TOP, "skill")}
    titles = [tool.title for tool in TOOLS if tool in used or loaded.is_configured(project, tool)]
    return titles or (["any tool that reads AGENTS.md"] if sources(project) else [])


def _read_config(project: Project) -> tuple[bytes | None, str]:
    try:
        seen = read_own_file(project.snapshot, PRE_COMMIT_CONFIG)
        return seen, decode(seen or b"")
    except Refused as error:
        raise UsageError(f"{PRE_COMMIT_CONFIG} {error.reason}") from None


def _add_hook(project: Project, seen: bytes | None, text: str, args: argparse.Namespace) -> None:
    origin = installed_from()
    url, revision = args.repo or origin.url, args.rev or origin.revision
    if not url or not revision:
        missing = listed(flag for flag, value in (("--repo URL", url), ("--rev REV", revision)) if not value)
        raise UsageError(f"this copy was not installed from a git repository, so give {missing}")
    content = with_hook(text, url, revision).encode()
    source = inert(f"{url} at {revision}")
    if args.check:
        print(f"Would add the hook to {PRE_COMMIT_CONFIG}, from {source}.")
        return
    title = f"Added the hook to {PRE_COMMIT_CONFIG}, from {source}."
    apply_or_raise(project.snapshot, Changeset(title, (rewrite(PRE_COMMIT_CONFIG, seen, content),), is_safe=True))
    print(title)
    if url.startswith("file:") or os.path.isabs(url):
        print("That is a path on this machine; before others use the file, put driftgate's URL in `repo:`.")
    print(f"Next: pre-commit install && git add {PRE_COMMIT_CONFIG}")
