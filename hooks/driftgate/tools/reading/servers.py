"""What the readers of MCP servers share."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from typing import Any

from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import shapes, shell
from driftgate.formats.document import Keys
from driftgate.formats.launchers import SHELLS, is_inline_flag, program_name
from driftgate.formats.shapes import TEXT, TEXTS, Fault
from driftgate.model.items import Server
from driftgate.model.problem import Effect, Problem
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import PLUGIN_VARIABLES, ROOT_VARIABLES, loaded
from driftgate.tools.reading.files import ConfigFile

NOTHING_TO_START = Fault("it has neither `command` nor `url`", "Add one, or remove the server.")
EDITOR_VARIABLE = lazy_regex(
    r"\$\{(?:(?:env|input|command|config):(?!-)[^{}]*|workspace\w+|userHome)\}|\{(?:env|file):[^{}]+\}"
)
"""The variables of VS Code, Cursor and OpenCode."""
EXPANDED = ("command", "args", "env", "url", "headers")
_BARE_VARIABLE = lazy_regex(r"\$([A-Za-z_]\w*)")
_SHELL_VARIABLE = lazy_regex(r"\$\{[A-Z][A-Z0-9_]*(?::-[^{}]*)?\}")


class Entry:
    """One server as it is written."""

    def __init__(self, file: ConfigFile, keys: Keys, value: Any) -> None:
        self.file = file
        self.keys = keys
        self.name = str(keys[-1])
        self.fields = shapes.table(value)

    def server(self, transport: str, roots: Collection[str] = (), folder: str = "", *, bare: bool = False) -> Server:
        """The server from the keys that most tools share. `roots`, `folder` and `bare` are for `shell`."""
        command, arguments = shapes.text(self.fields.get("command")), shapes.texts(self.fields.get("args"))
        # A command with a space in it may be a whole line or one path, so it is not judged.
        words = (command, *arguments) if transport == "stdio" and " " not in command else ()
        tool = self.file.tool
        setting = shell.Setting(tool.root.path, roots, ROOT_VARIABLES)
        if tool.root.is_shipped:
            setting, words = shipped_setting(tool, folder), tuple(word.replace("${/}", "/") for word in words)
        runs = shell.runs_of_arguments(words, setting, folder or ".", bare_variables=bare)
        return Server(
            self.file.tool,
            self.name,
            self.file.path,
            self.file.line(*self.keys),
            transport,
            command,
            arguments,
            shapes.text(self.fields.get("url")),
            shapes.text_table(self.fields.get("env")),
            shapes.text_table(self.fields.get("headers")),
            is_enabled=True,
            fields=self.fields,
            is_loaded=True,
            runs=tuple(run for run in runs if not run.unset_variable),
            keys=self.keys,
            is_borrowed=self.file.is_borrowed,
        )

    def problem(self, fault: Fault, effect: Effect) -> Problem:
        problem = Problem.of(fault, self.file.line(*self.keys, *fault.keys), effect)
        return problem._replace(surface=self.file.form.surface)

    def skipped(self, server: Server, fault: Fault, *, is_sure: bool = True) -> Server:
        return server._replace(is_loaded=False, problems=(self.problem(fault._replace(is_sure=is_sure), "dropped"),))

    def ignoring(self, server: Server, faults: Iterable[Fault]) -> Server:
        """Each fault's reason goes on from the tool's name."""
        return server._replace(problems=(*server.problems, *(self.problem(one, "key ignored") for one in faults)))

    def values(self, *keys: str) -> Iterator[tuple[Keys, str]]:
        """The strings at or directly under these keys."""
        for key in keys:
            value = self.fields.get(key)
            children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
            yield from (((key, child), text) for child, text in children if isinstance(text, str))
            if isinstance(value, str):
                yield (key,), value

    @property
    def has_shell(self) -> bool:
        """Also behind a program such as `direnv exec` or `docker run`."""
        words = (shapes.text(self.fields.get("command")), *shapes.texts(self.fields.get("args")))
        shell = next((index for index, word in enumerate(words) if program_name(word) in SHELLS), len(words))
        return program_name(words[0]) in ("cmd", "pwsh", "powershell") or any(map(is_inline_flag, words[shell:]))

    def variables(self, pattern: re.Pattern[str], *keys: str) -> Iterator[tuple[Keys, str]]:
        """The first match under each key, but not in arguments that a shell will read."""
        for key in keys:
            matches = ((place, pattern.search(text)) for place, text in self.values(key))
            found = next(((place, match[0]) for place, match in matches if match), None)
            if found and not (self.has_shell and key == "args"):
                yield found

    def editor_variables(self, *more_keys: str) -> Iterator[Fault]:
        """For a tool that has only `${NAME}`."""
        remedy = "Replace it with `${NAME}`, or a path from the project's root."
        for keys, variable in self.variables(EDITOR_VARIABLE, *EXPANDED, *more_keys):
            if not self.is_plugins(variable):
                yield Fault(f"does not expand {quote(variable)}", remedy, keys)

    def is_plugins(self, variable: str) -> bool:
        """Whether a tool fills in this `${NAME}` for a plugin alone."""
        tool, name = self.file.tool, variable.strip("${}")
        return tool.root.kind == "plugin" and (name in PLUGIN_VARIABLES or name in tool.hooks.own_variables)

    def idle_switches(self, remedy: str, switches: Mapping[str, bool]) -> Iterator[Fault]:
        for key, off in switches.items():
            if self.fields.get(key) is off:
                yield Fault(f"ignores `{key}`, so the server is still on", remedy, (key,))


def shipped_setting(tool: Tool, folder: str) -> shell.Setting:
    if tool.plugins.servers_lack_variables:
        return shell.Setting(tool.root.path, starts_elsewhere=not (folder and tool.root.kind == "plugin"))
    return shell.Setting(tool.root.path, tool.hooks.root_variables, starts_elsewhere=True)


def all_entries(project: Project, tool: Tool) -> Iterator[Entry]:
    """Under `mcpServers`, or else at the top, of each of its own files."""
    for file in loaded.config_files(project, tool, "mcp"):
        yield from entries(file, "mcpServers") if "mcpServers" in file.settings else flat_entries(file)


def entries(file: ConfigFile, key: str) -> Iterator[Entry]:
    return (Entry(file, (key, name), value) for name, value in shapes.table(file.settings, key).items())


def flat_entries(file: ConfigFile) -> Iterator[Entry]:
    """Servers that stand at the top of their file."""
    tables = ((name, shapes.table(value)) for name, value in file.settings.items())
    return (Entry(file, (name,), fields) for name, fields in tables if fields.keys() & {"command", "url"})


def respelled(server: Server, change: Callable[[str], str]) -> Server:
    """With `change` applied to each value that can hold a variable."""
    return server._replace(
        command=change(server.command),
        arguments=tuple(map(change, server.arguments)),
        url=change(server.url),
        environment={name: change(value) for name, value in server.environment.items()},
        headers={name: change(value) for name, value in server.headers.items()},
    )


def braced(text: str) -> str:
    return _BARE_VARIABLE.sub(r"${\1}", text) if "$" in text else text


def lenient(project: Project, tool: Tool) -> Iterator[Server]:
    """The servers of a tool that we know only from its documentation."""
    files = loaded.config_files(project, tool, "mcp")
    return (unproven(entry) for file in files for key in ("mcpServers", "servers") for entry in entries(file, key))


def unproven(entry: Entry) -> Server:
    """Only a server with nothing to start is sure to be skipped."""
    fields, tool = entry.fields, entry.file.tool
    remote = fields["type"] if fields.get("type") in ("http", "sse") else "http-or-sse"
    server = entry.server(
        "stdio" if "command" in fields else remote, ("workspaceFolder",), shapes.text(fields.get("cwd"))
    )
    server = server._replace(url=server.url or shapes.text(fields.get("serverUrl")))
    if fault := shapes.wrong_type(fields, {"command": TEXT, "url": TEXT, "args": TEXTS}, nullable=True):
        return entry.skipped(server, fault, is_sure=False)
    if not (server.command or server.url):
        is_sure = not (tool.is_hearsay or any("url" in key.lower() for key in fields))
        return entry.skipped(server, NOTHING_TO_START, is_sure=is_sure)
    return server._replace(is_enabled=fields.get("disabled") is not True)


def in_an_editor(entry: Entry) -> Server:
    """As VS Code and its forks read one, with `${env:NAME}` and `${workspaceFolder}`."""
    server = unproven(entry)
    # Through a link, the file is another tool's too.
    write = "Use" if entry.file.path == entry.file.place else f"Make {entry.file.place} a file of its own, and use"
    faults = (
        Fault(
            f"is not documented to fill in {quote(found)}",
            f"{write} {quote('${env:' + found[2:].partition(':')[0].rstrip('}') + '}')}.",
            keys,
        )
        for keys, found in entry.variables(_SHELL_VARIABLE, *EXPANDED)
        if entry.file.tool.root.kind != "plugin"  # a plugin declares variables of its own
    )
    server = entry.ignoring(server, faults) if server.is_loaded and server.is_enabled else server
    return respelled(server, lambda text: text.replace("${env:", "${").replace("${workspaceFolder}", "."))
