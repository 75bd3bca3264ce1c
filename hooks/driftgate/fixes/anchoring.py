"""Commands that find their script only from one folder, or only where its path has no space."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from driftgate.commands.port.hook_commands import root_at
from driftgate.fixes.settings import Change, with_values_changed
from driftgate.formats.document import Keys
from driftgate.formats.shell_words import with_variables_quoted
from driftgate.model.finding import Finding
from driftgate.model.items import Hook, Server
from driftgate.project import Project
from driftgate.repo.changeset import Changeset
from driftgate.tools.reading.hooks import double_quoted

_CHANGES_FOLDER = r"(?<![\w-])(?:cd|pushd)\s"


def hook_path_relative(project: Project, finding: Finding, hooks: Sequence[Hook]) -> Changeset:
    tool = hooks[0].tool
    scripts = {tool.root.inner(run.path) for hook in hooks for run in hook.runs if run.is_relative}
    anchored = _anchoring(hooks[0], scripts, next(iter(tool.hooks.root_variables), ""))
    under = [(*hook.keys, key) for hook in hooks for key in ("command", "bash", "args")]
    splices = with_values_changed(project, finding.path, anchored, under)
    return Changeset("Started each script's path at the project's root.", splices, is_safe=False)


def plugin_root_variable(
    project: Project, finding: Finding, item: Hook | Server, variable: str, fault: str, word: str
) -> Changeset | None:
    """`word` is the script or the variable that the fault is about. One habit runs through a whole file."""

    def change(value: str, is_shell: bool) -> str:
        if fault == "relative":
            return _anchoring(item, {word}, variable)(value, is_shell)
        if fault == "unset":
            return re.sub(rf"\${word}\b|\$\{{{word}\}}", f"${{{variable}}}", value)
        return with_variables_quoted(double_quoted(value, [variable]), word) if is_shell else value

    # A plugin's file of servers may do without the table around them.
    under: list[Keys] = [("hooks",)] if isinstance(item, Hook) else [("mcpServers", item.name), (item.name,)]
    splices = with_values_changed(project, item.path, change, under)
    title = "Put the path in double quotes." if fault == "quotes" else f"Started the path with `${{{variable}}}`."
    return Changeset(title, splices, is_safe=False)


def _anchoring(item: Hook | Server, scripts: Collection[str], variable: str) -> Change:
    names = "|".join(map(re.escape, scripts))
    pattern = re.compile(rf"""(?<![^\s"';&|(])(?<![\w/]["'])(?:\./)?(?='?(?:\./)?(?:{names})(?![^\s"';&|)]))""")

    def change(value: str, is_shell: bool) -> str:
        def root(place: re.Match[str]) -> str:
            before = value[: place.start()]
            if re.search(_CHANGES_FOLDER, before) or (is_shell and before.count("'") % 2):
                return place[0]
            if not is_shell:
                return f"${{{variable}}}/" if variable else place[0]
            if item.tool.root.kind == "plugin":
                return f"${{{variable}}}/" if before.count('"') % 2 else f'"${{{variable}}}"/'
            return root_at(item.tool, f"{before}/", len(before), len(before)) + "/"

        return pattern.sub(root, value)

    return change
