"""From the command line to a project."""

from __future__ import annotations

import argparse
import os
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager

from driftgate.base.errors import UsageError
from driftgate.base.paths import ancestors
from driftgate.base.wording import names, nearest, quote
from driftgate.cli.entrances import as_committed, scope_of, with_named_instructions
from driftgate.engine.baseline import read_baseline
from driftgate.model.root import TOP, Root
from driftgate.output.terminal import COLOR_CHOICES, notify
from driftgate.project import Options, Project
from driftgate.project.scope import Scope
from driftgate.project.settings import Config
from driftgate.project.settings.load import load_config
from driftgate.repo import disk
from driftgate.repo.change import Change, pending_change
from driftgate.repo.git import decode_path
from driftgate.repo.listing import untracked, work_tree_snapshot
from driftgate.repo.repository import Repository, discover
from driftgate.rules import catalogue
from driftgate.tools import TOOLS


def add_color_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--color", choices=COLOR_CHOICES, default="auto", help="auto follows the terminal and NO_COLOR")


def add_base_and_home_flags(parser: argparse.ArgumentParser, effect: str) -> None:
    parser.add_argument("--base", metavar="REF", help=f"{effect} the changes since the merge base with REF")
    parser.add_argument("--home", metavar="DIR", help="also check what is deployed and trusted in this home directory")


def add_root_flag(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--root", metavar="DIR", help="a package with configuration of its own; default: the top")


def named_root(project: Project, name: str | None) -> Root:
    """From the working directory or, as a remedy gives it, from the top."""
    from driftgate.analysis.loading.roots import workspaces

    roots = {root.path: root for root in workspaces(project)}
    if name is None:
        here = _from_root(project.repository, ".")
        if package := next((path for path in (here, *ancestors(here)) if path and path in roots), None):
            notify(f"this is about the repository's top; for the package that you are in, add{roots[package].flag}")
        return TOP
    path = project.snapshot.real(_from_root(project.repository, name) if os.path.isdir(name) else name)
    if path not in roots:
        known = f"those that have are {names(list(roots)[1:])}" if len(roots) > 1 else "only the top has"
        raise UsageError(f"--root: {quote(name)} has no tool's folder of its own to compare; {known}")
    return roots[path]


@contextmanager
def open_project(
    files: Sequence[str] = (),
    *,
    changed: bool = False,
    base: str | None = None,
    home: str | None = None,
    run_adapters: bool = False,
    whole: bool = False,
    strict: bool = False,
    with_new_files: bool = False,
    to_write: bool = False,
) -> Iterator[Project]:
    """The project around the working directory; by default all of it, with its untracked files.

    With `whole`, everything is in scope even though there is a pending change. With `with_new_files`,
    untracked files are part of the change since `base`. With `to_write`, no other run writes meanwhile.
    """
    options = Options(changed or base is not None, _home(home), run_adapters, strict, has_base=base is not None)
    with closing(discover(_working_directory())) as repository, ExitStack() as stack:
        if to_write:
            from driftgate.repo.lock import locked

            stack.enter_context(locked(repository))
        new_files = untracked(repository) if with_new_files else []
        change = pending_change(repository, base, new_files) if options.changed else Change()
        paths = {name: _from_root(repository, name) for name in files}
        if options.changed and base is None and repository.git:
            snapshot, is_all = as_committed(repository, change, set(paths.values()))
        else:
            # Under --base, a file may be deleted on disk and not yet in the index.
            with_untracked = with_new_files or not options.changed
            snapshot, is_all = (
                work_tree_snapshot(repository, with_untracked=with_untracked, without=change.removed),
                False,
            )
        config = load_config(snapshot, TOOLS)
        notice_unknown_rules(_rule_ids(config), config.source or "")
        if config.tiers.root and snapshot.is_missing(config.tiers.root):
            notify(f"{config.source}: `tiers.root` names no folder, so the tiers are not checked")
        options = options._replace(is_all_files=is_all)
        if repository.is_shallow:
            options = options._replace(once_tracked=read_baseline(snapshot).paths)
        scope = Scope(snapshot, None) if whole or is_all else scope_of(snapshot, change, paths, options)
        project = Project(snapshot, config, change, scope, options)
        yield with_named_instructions(project, paths.values()) if files and not scope.is_everything else project


def notice_unknown_rules(rule_ids: Sequence[str], source: str) -> None:
    """Only a notice, so that versions can differ within a team."""
    known = catalogue() if rule_ids else {}
    for rule_id in dict.fromkeys(rule_ids):
        if rule_id not in known:
            guess = nearest(rule_id, known)
            notify(f"{source}: this version has no rule `{rule_id}`" + (f"; did you mean `{guess}`?" if guess else ""))


def _working_directory() -> str:
    try:
        return os.getcwd()
    except OSError as error:
        raise UsageError(f"the working directory cannot be read: {error.strerror}") from error


def _rule_ids(config: Config) -> list[str]:
    return [*config.levels, *(allow.rule for allow in config.allow)]


def _home(name: str | None) -> str | None:
    if name is None:
        return None
    home = os.path.abspath(os.path.expanduser(name))
    if not name or not os.path.isdir(home):
        raise UsageError(f"--home: {name!r} is not a folder")
    return home


def _from_root(repository: Repository, name: str) -> str:
    absolute = os.path.abspath(name)
    if not disk.is_inside(absolute, repository.root):
        # The way to the repository may pass through a link; the last part keeps its own name.
        absolute = os.path.join(os.path.realpath(os.path.dirname(absolute)), os.path.basename(absolute))
    if not disk.is_inside(absolute, repository.root):
        raise UsageError(f"{name} is outside the repository at {repository.root}")
    return decode_path(os.fsencode(absolute[len(repository.root) :].lstrip(os.sep))).replace(os.sep, "/")
