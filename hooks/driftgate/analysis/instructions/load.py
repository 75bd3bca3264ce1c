"""What each tool loads, and what that costs at the start of every conversation."""

from __future__ import annotations

from driftgate.analysis.instructions.imports import Reached, with_imports
from driftgate.analysis.instructions.sources import IMPORTERS, rule_files, tools_in_use
from driftgate.base.record import NamedTuple
from driftgate.model.items import Source
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.project.documents import count_lines, document
from driftgate.tools import TOOLS
from driftgate.tools.reading.instructions import instructions

_TOKENS_PER_LINE = 4
_PLAIN_READERS = [tool for tool in TOOLS if not tool.instructions.bridge]


class LoadedFile(NamedTuple):
    path: str
    tokens: int
    via: tuple[str, ...]
    """The links and importers that bring it in."""


class Load(NamedTuple):
    tool: Tool
    files: tuple[LoadedFile, ...]
    """The largest first."""

    @property
    def tokens(self) -> int:
        return sum(file.tokens for file in self.files)


@per_project
def loads(project: Project) -> tuple[Load, ...]:
    """For each tool in use that loads anything. Without any, one that has no bridge stands for AGENTS.md's readers."""
    measured = (_load(project, tool) for tool in tools_in_use(project) or _PLAIN_READERS[:1])
    return tuple(load for load in measured if load.files)


def _load(project: Project, tool: Tool) -> Load:
    files, seen = [], set()
    for file in _start_files(project, tool):
        markdown = document(project, file.name)
        content = instructions(project, tool).sent_text(markdown, file.name) if markdown else ""
        identity = content if tool.instructions.drops_copies else file.path
        if content and identity not in seen:
            seen.add(identity)
            link = (file.name,) if file.name != file.path else ()
            files.append(LoadedFile(file.path, _estimate(project, content), (*link, *file.via)))
    return Load(tool, tuple(sorted(files, key=lambda file: (-file.tokens, file.path))))


def _start_files(project: Project, tool: Tool) -> list[Reached]:
    reader, borrowed = instructions(project, tool), tuple(f"{name}/" for name in tool.instructions.borrowed_rules)
    ours = (rule for rule in rule_files(project) if rule.tool == tool or rule.name.startswith(borrowed))
    rules, names = [rule._replace(tool=tool) for rule in ours if not rule.folder], reader.files_in("")
    if tool in IMPORTERS:
        # What a scoped rule imports loads at start anyway.
        reached = with_imports(project, tool, (*names, *(rule.name for rule in rules)))
        waiting = {rule.path for rule in rules if not is_always(project, rule)}
        return [file for file in reached.values() if file.path not in waiting]
    always = (rule.name for rule in rules if is_always(project, rule))
    real, expanded = project.snapshot.real, tuple(filter(reader.expands, names))
    return [
        *(Reached(name, real(name), ()) for name in (*names, *always)),
        *(with_imports(project, tool, expanded).values() if tool.instructions.import_hops else ()),
        *(Reached(name, real(name), (one.settings,)) for one in reader.listed() for name in one.files),
    ]


def is_always(project: Project, rule: Source) -> bool:
    from driftgate.tools.reading.rules import rule_scope

    scope = rule_scope(project, rule)
    return scope is not None and scope.is_always


def _estimate(project: Project, content: str) -> int:
    budgets = project.config.budgets
    if budgets.token_estimate == "lines":
        return count_lines(content) * _TOKENS_PER_LINE
    return max(round(len(content) / budgets.characters_per_token), 1)
