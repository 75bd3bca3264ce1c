"""How a plugin's hooks and servers find its files. They start in the user's project, so only a variable leads there."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from posixpath import relpath

from driftgate.formats import shapes, shell
from driftgate.formats.shell import Run, Setting
from driftgate.model.items import Hook, Server
from driftgate.project import Project
from driftgate.tools import PLUGIN_VARIABLES, ROOT_VARIABLES
from driftgate.tools.reading.hooks import as_the_shell_gets_it, double_quoted

_INSTALLED = "/".join("*" * 8)


def variables_for(item: Hook | Server) -> tuple[str, ...]:
    facts = item.tool.plugins
    return () if isinstance(item, Server) and facts.servers_lack_variables else facts.root_variables


def through_unset_variables(item: Hook | Server) -> Iterator[Run]:
    setting = Setting(item.tool.root.path, variables_for(item), PLUGIN_VARIABLES, starts_elsewhere=True)
    if isinstance(item, Hook):  # as its author meant it, for the tool that has the variable
        item = item._replace(command=double_quoted(item.command.replace("${/}", "/"), PLUGIN_VARIABLES))
    runs = (run for run in _runs(item, setting) if run.unset_variable and not run.is_guarded)
    return (run for run in runs if run.unset_variable not in item.environment)


def from_the_project(project: Project, item: Hook | Server) -> Iterator[Run]:
    """The plugin's own files that it looks for in the user's project."""
    if isinstance(item, Server) and shapes.text(item.fields.get("cwd")) and item.runs:
        return
    found = {run.path for run in item.runs}
    for run in _runs(item, Setting(item.tool.root.path, ROOT_VARIABLES - PLUGIN_VARIABLES)):
        if not run.is_guarded and run.path not in found and project.snapshot.is_file(run.path):
            yield run


def outside(item: Hook | Server) -> Iterator[Run]:
    """What it runs from above the plugin's folder, each with its path from there."""
    if not any(".." in word for word in (item.command, *_words(item))):
        return
    # As once it is installed: in a folder of another name, with room above it.
    for run in _runs(item, Setting(_INSTALLED, variables_for(item), starts_elsewhere=True)):
        if not run.is_guarded and run.path.startswith(_INSTALLED[0]) and not run.path.startswith(f"{_INSTALLED}/"):
            yield run._replace(path=relpath(f"/{run.path}", f"/{_INSTALLED}"))


def _words(item: Hook | Server) -> Sequence[str]:
    return item.arguments if isinstance(item, Server) else item.words or ()


def in_single_quotes(hook: Hook) -> Iterator[Run]:
    """What it would run with double quotes, and does not."""
    if hook.words is None:
        variables = variables_for(hook)
        line = double_quoted(as_the_shell_gets_it(hook.tool, hook.command), variables)
        meant = shell.runs_of_line(line, Setting(hook.tool.root.path, variables, starts_elsewhere=True))
        yield from (run for run in meant if all(run.path != one.path for one in hook.runs))


def _runs(item: Hook | Server, setting: Setting) -> tuple[Run, ...]:
    if isinstance(item, Server):
        is_judged = item.transport == "stdio" and " " not in item.command
        return shell.runs_of_arguments((item.command, *item.arguments), setting) if is_judged else ()
    if item.words is not None:
        return shell.runs_of_arguments(item.words, setting)
    return shell.runs_of_line(as_the_shell_gets_it(item.tool, item.command), setting)
