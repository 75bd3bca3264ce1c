"""What the readers of MCP servers share."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from typing import Any

from driftgate import tools as registry
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import shapes, shell
from driftgate.formats.document import Keys
from driftgate.formats.launchers import SHELLS, is_inline_flag, program_name
from driftgate.formats.shapes import TEXT, TEXTS, Fault
from driftgate.model.finding import WARN, Finding, Level
from driftgate.model.items import Defect, Server
from driftgate.project import Project
from driftgate.tools.reading.files import ConfigFile

NOTHING_TO_START = Fault("it has neither `command` nor `url`", "Add one, or remove the server.")
EDITOR_VARIABLE = lazy_regex(r"\$\{(?:(?:env|input|command|config):(?!-)[^{}]*|workspace\w+|userHome)\}|\{env:\w+\}")
"""The variables of VS Code, Cursor and OpenCode."""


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
        runs = shell.runs_of_arguments(words, roots, folder or ".", bare_variables=bare)
        return Server(
            self.file.platform,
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
        )

    def defect(self, rule: str, message: str, fault: Fault, *, is_sure: bool = True) -> Defect:
        line = self.file.line(*self.keys, *fault.keys)
        subject = " ".join(map(str, (self.file.platform, *fault.keys)))
        level: Level | None = None if is_sure else WARN
        return Defect(
            rule, Finding(self.file.path, message, fault.remedy, line, level=level, name=self.name, subject=subject)
        )

    def skipped(self, server: Server, fault: Fault, *, is_sure: bool = True) -> Server:
        message = f"{registry.facts(server.platform).title} skips the server {quote(self.name)}: {fault.reason}"
        return server._replace(is_loaded=False, defects=(self.defect("mcp-invalid", message, fault, is_sure=is_sure),))

    def ignoring(self, server: Server, faults: Iterable[Fault]) -> Server:
        """Each fault's reason goes on from the tool's name."""
        start = f"in the server {quote(self.name)}, {registry.facts(server.platform).title}"
        defects = (self.defect("mcp-setting-ignored", f"{start} {fault.reason}", fault) for fault in faults)
        return server._replace(defects=(*server.defects, *defects))

    def values(self, *keys: str) -> Iterator[tuple[Keys, str]]:
        """The strings at or directly under these keys."""
        for key in keys:
            value = self.fields.get(key)
            children = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
            yield from (((key, child), text) for child, text in children if isinstance(text, str))
            if isinstance(value, str):
                yield (key,), value

    def variables(self, pattern: re.Pattern[str], *keys: str) -> Iterator[tuple[Keys, str]]:
        """The first match under each key, but not in arguments that a shell will read."""
        name = program_name(shapes.text(self.fields.get("command")))
        is_inline = any(map(is_inline_flag, shapes.texts(self.fields.get("args"))))
        has_shell = name in ("cmd", "pwsh", "powershell") or (name in SHELLS and is_inline)
        for key in keys:
            matches = ((place, pattern.search(text)) for place, text in self.values(key))
            found = next(((place, match[0]) for place, match in matches if match), None)
            if found and not (has_shell and key == "args"):
                yield found

    def idle_switches(self, remedy: str, switches: Mapping[str, bool]) -> Iterator[Fault]:
        for key, off in switches.items():
            if self.fields.get(key) is off:
                yield Fault(f"ignores `{key}`, so the server is still on", remedy, (key,))


def entries(file: ConfigFile, key: str) -> Iterator[Entry]:
    return (Entry(file, (key, name), value) for name, value in shapes.table(file.settings, key).items())


def lenient(project: Project, platform: str) -> Iterator[Server]:
    """The servers of a tool that we know only from its documentation."""
    for file in registry.config_files(project, platform, "mcp"):
        for entry in (*entries(file, "mcpServers"), *entries(file, "servers")):
            fields = entry.fields
            transport = "stdio" if "command" in fields else "http-or-sse"
            server = entry.server(transport, ("workspaceFolder",), shapes.text(fields.get("cwd")))
            if fault := shapes.wrong_type(fields, {"command": TEXT, "url": TEXT, "args": TEXTS}, nullable=True):
                yield entry.skipped(server, fault, is_sure=False)
            elif not (server.command or server.url):
                yield entry.skipped(server, NOTHING_TO_START, is_sure=not any("url" in key.lower() for key in fields))
            else:
                yield server._replace(is_enabled=fields.get("disabled") is not True)
