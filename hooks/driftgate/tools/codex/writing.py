"""How Codex's files are written."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from driftgate.base.errors import Unwritable
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import names, quote, words
from driftgate.formats.page_editor import TomlForm
from driftgate.model.items import Agent, Server
from driftgate.project import Project
from driftgate.tools import loaded
from driftgate.tools.codex import CONFIG
from driftgate.tools.writing import Noted
from driftgate.tools.writing.agents import AgentWriter
from driftgate.tools.writing.hooks import HookWriter
from driftgate.tools.writing.servers import VARIABLE, ServerWriter

_ALWAYS_PASSED = words("HOME LOGNAME PATH SHELL USER __CF_USER_TEXT_ENCODING LANG LC_ALL TERM TMPDIR TZ")
_BEARER = "Bearer "


class Agents(AgentWriter):
    form = TomlForm("developer_instructions")

    def check_copy(self, project: Project, copy: Agent) -> None:
        if copy.path == project.snapshot.real(config := copy.tool.root.place(CONFIG)):
            raise Unwritable(f"it is declared in {config} without a file of its own; give it a `config_file`")


class Hooks(HookWriter):
    def home(self, project: Project) -> str:
        """Codex warns when hooks are in both of its files, so those in config.toml are joined there."""
        usual = super().home(project)
        has_inline_hooks = loaded.hooks(project, self.tool) and not project.snapshot.exists(usual)
        return self.tool.root.place(CONFIG) if has_inline_hooks else usual

    def action_names(self, meaning: str) -> list[str]:
        if meaning == "Agent":
            return ["spawn_agent", "collaborationspawn_agent"]  # the name depends on the model
        return super().action_names(meaning)


class Servers(ServerWriter):
    table = "mcp_servers"
    names = lazy_regex(r"[A-Za-z0-9_-]+")
    local_keys = ("command", "args", "env", "env_vars")
    header_keys = ("headers", "http_headers", "env_http_headers", "bearer_token_env_var")
    timeout_key, timeout_per_second = "tool_timeout_sec", 1
    filter_keys = ("enabled_tools", "disabled_tools")

    def losses(self, server: Server, inherited: Sequence[str]) -> Iterator[str]:
        if lost := [name for name in inherited if name not in _ALWAYS_PASSED]:
            yield f"Codex does not pass on {names(lost)}, unless `env_vars` lists it; name it in each tool's entry"
        elif not server.environment:
            yield "Codex passes on only basic variables such as `PATH`, and those in `env_vars`"

    def entry(self, server: Server, copy: Server | None = None) -> Noted[dict[str, Any]]:
        return _local(server) if server.transport == "stdio" else _remote(server)


def _local(server: Server) -> Noted[dict[str, Any]]:
    written, passed = {}, []
    for name, value in server.environment.items():
        variable = VARIABLE.fullmatch(value)
        if variable and variable[1] == name:
            passed.append(name)
            if variable[2] not in (None, ":-"):
                yield f"{quote(name)} has no default there"
        else:
            written[name] = _literal(value, f"the value of {quote(name)}", "pass a variable only under its own name")
    # This proxy fills in, by itself, the variables that it is given.
    is_proxy = any(word.startswith("mcp-remote") for word in server.arguments)
    for word in (server.command, *server.arguments):
        if not (is_proxy and all(name in server.environment and not rest for name, rest in VARIABLE.findall(word))):
            _literal(word, "its command", "fill in no variable there; start it from a script")
    return {"command": server.command, "args": list(server.arguments), "env": written, "env_vars": passed}


def _remote(server: Server) -> Noted[dict[str, Any]]:
    url = _literal(server.url, "its URL", "fill in no variable there")
    token, written, passed = None, {}, {}
    for name, value in server.headers.items():
        is_bearer = name.lower() == "authorization" and value.startswith(_BEARER)
        variable = VARIABLE.fullmatch(value.removeprefix(_BEARER) if is_bearer else value)
        if variable is None:
            written[name] = _literal(value, f"the header {quote(name)}", "take only a whole header from a variable")
            continue
        if variable[2] not in (None, ":-"):
            yield f"{quote(variable[1])} has no default there"
        if is_bearer:
            token = variable[1]
        else:
            passed[name] = variable[1]
    return {"url": url, "bearer_token_env_var": token, "http_headers": written, "env_http_headers": passed}


def _literal(value: str, where: str, limit: str) -> str:
    if variable := VARIABLE.search(value):
        raise Unwritable(f"{where} uses `${{{variable[1]}}}`, and Codex can {limit}")
    return value
