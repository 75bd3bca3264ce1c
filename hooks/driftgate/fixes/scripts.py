"""The commands by which hooks and servers run their scripts, and those scripts' modes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from posixpath import relpath

from driftgate.base.errors import Unwritable
from driftgate.base.paths import ancestors, join, parent
from driftgate.base.wording import quote
from driftgate.commands.port.hook_commands import root_at
from driftgate.fixes import edits
from driftgate.fixes.renames import Successor, for_shell, successor
from driftgate.fixes.settings import following, with_path_changed, with_values_changed
from driftgate.formats.shell import Run
from driftgate.formats.text import shared_end
from driftgate.model.finding import Finding
from driftgate.model.items import Hook, Server
from driftgate.project import Project
from driftgate.repo.changeset import Changeset, Chmod, Plan, Splice
from driftgate.tools import loaded


def hook_script_not_executable(project: Project, finding: Finding, hook: Hook, run: Run) -> Changeset:
    path = project.snapshot.real(run.path)
    return Changeset(f"Made {path} executable.", (Chmod(path, is_executable=True),), is_safe=True)


def script_crlf(project: Project, finding: Finding) -> Changeset:
    old = edits.content(project, finding.path)
    splice = Splice(finding.path, old, 0, len(old), old.replace(b"\r\n", b"\n"))
    return Changeset(
        f"Saved it with LF line ends; {quote(f'{finding.path} text eol=lf')} in `.gitattributes` keeps them.",
        (splice,),
        is_safe=False,
    )


def setting_path_missing(project: Project, finding: Finding, base: str, former: str) -> Changeset | None:
    return following(project, finding.path, base, former)


def hook_script_missing(project: Project, finding: Finding, item: Hook | Server, run: Run) -> Changeset | None:
    if run.unset_variable:
        return _with_own_root(project, item, run) if isinstance(item, Hook) else None
    target = _meant(project, item, run.path)
    if target is None:
        return None
    if item.tool.root.is_shipped and not target.path.startswith(item.tool.root.place("")):
        raise Unwritable(f"{target.path} lies outside {item.tool.root.path}, which is installed without it")
    for old, new in _exchanges(item, run.path, target.path):
        splices = with_path_changed(project, item.path, old, new, _running_a_namesake(project, item, old))
        fix = Changeset(f"Wrote {quote(new)}.", splices, target.is_sure)
        if fix.edits and _then_runs(project, item, fix, target.path):
            return fix
    return None


mcp_command_missing = hook_script_missing


def _meant(project: Project, item: Hook | Server, path: str) -> Successor | None:
    snapshot = project.snapshot
    if (found := successor(project, path) or successor(project, snapshot.real(path))) and snapshot.is_file(found.path):
        return found
    if isinstance(item, Hook) and item.tool.hooks.starts_beside_file:
        return None
    beside = join(parent(item.path), item.tool.root.inner(path))
    return Successor(beside, is_sure=False) if snapshot.is_file(beside) else None


def _exchanges(item: Hook | Server, old: str, new: str) -> Iterator[tuple[str, str]]:
    """What may stand for the script in the command, with its replacement. After a `cd` that is not the whole path."""
    ours, theirs = old.split("/"), new.split("/")
    same = shared_end(ours, theirs)
    bases = list(dict.fromkeys((item.tool.root.path, *reversed(list(ancestors(old))))))
    yield relpath(f"/{old}", f"/{bases[0]}"), relpath(f"/{new}", f"/{bases[0]}")
    for kept in range(1, min(same, len(ours) - 1, len(theirs) - 1) + 1):
        yield item.tool.root.inner("/".join(ours[:-kept])), item.tool.root.inner("/".join(theirs[:-kept]))
    yield from ((relpath(f"/{old}", f"/{base}"), relpath(f"/{new}", f"/{base}")) for base in bases[1:])


def _running_a_namesake(project: Project, item: Hook | Server, written: str) -> set[str]:
    """The commands in which these words, read from another folder, lead to a script that is still there."""
    items: list[Hook | Server] = [*loaded.hooks(project, item.tool), *loaded.servers(project, item.tool)]
    runs = ((one, run.path) for one in items for run in one.runs if f"/{written}/" in f"/{run.path}/")
    sound = (one for one, path in runs if project.snapshot.is_file(path) and one != item)
    return {word for one in sound for word in (one.command, *one.arguments)}


def _then_runs(project: Project, item: Hook | Server, fix: Changeset, path: str) -> bool:
    if item.path.endswith(".md"):
        return for_shell("", path) == path  # quotes within YAML are left to the user
    after = project.seeing(Plan(project.snapshot, [fix]).snapshot)
    items = loaded.hooks(after, item.tool) if isinstance(item, Hook) else loaded.servers(after, item.tool)
    return any(run.path == path for one in items for run in one.runs)


def _with_own_root(project: Project, hook: Hook, run: Run) -> Changeset | None:
    tool, name = hook.tool, run.unset_variable
    if hook.is_borrowed or not (tool.is_compared and project.snapshot.is_file(run.path)) or hook.path.endswith(".md"):
        return None

    def change(value: str, is_shell: bool) -> str:
        if not is_shell:
            return re.sub(rf"\${name}\b", f"${{{name}}}", value) if name in tool.hooks.root_variables else value
        pattern = rf"\${name}\b|\$\{{{name}\}}"
        is_set = name in tool.hooks.root_variables
        return value if is_set else re.sub(pattern, lambda one: root_at(tool, value, *one.span()), value)

    splices = with_values_changed(project, hook.path, change, [("hooks",)])
    return Changeset(f"Started the path at the root that {tool.title} gives.", splices, is_safe=False)
