"""Codex, through its app server, `mcp list` and `debug prompt-input`."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from conformance.probes.loaded import Loaded, hook_name
from conformance.programs import installed_path
from conformance.sandbox import ConformanceError, Process, Sandbox, sandbox

# A provider whose key is unset ends a turn at once: after the hooks, and before any request.
_USER_CONFIG = """\
model_provider = "keyless"
[model_providers.keyless]
name = "keyless"
env_key = "UNSET_KEY"
[projects.{project}]
trust_level = "trusted"
"""
_BUILT_IN_ROLES = {"default", "explorer", "worker"}
_ROLE = re.compile(r"^([^\n]+): (?:\{\n(.*?)\n\}|no description)$", re.MULTILINE | re.DOTALL)


def binary(programs: Path) -> Path:
    return installed_path(programs, "@openai/codex-linux-*/vendor/*/bin/codex")


def trust(box: Sandbox, project: Path) -> None:
    box.write(".codex/config.toml", _USER_CONFIG.format(project=json.dumps(str(project))))


def probe_each(programs: Path, projects: Sequence[Path], run: bool) -> Iterator[Loaded]:
    for project in projects:
        with sandbox() as box:
            trust(box, project)
            loaded = question(box, binary(programs), project, run)
        yield loaded


def question(box: Sandbox, binary: Path, project: Path, run: bool) -> Loaded:
    servers = box.run([binary, "mcp", "list", "--json"], project)
    if servers.returncode:
        if not (project / ".codex/config.toml").exists():
            raise ConformanceError(f"Codex does not start: {servers.stderr}")
        return Loaded(refused=[".codex/config.toml"], messages=[servers.stderr.partition("Error: ")[2]])
    loaded = Loaded(servers=[server["name"] for server in json.loads(servers.stdout) if server["enabled"]])
    with box.start([binary, "app-server"], project) as process:
        server = _AppServer(process)
        _ask_app_server(server, loaded, project)
        if run:
            server.wait_for_servers(loaded.servers)
    if (project / ".codex").exists():
        loaded.agents = _roles(box.run([binary, "debug", "prompt-input"], project).stdout)
    if run and loaded.hooks:
        # The scratch home has approved no hook, and the flag stands for that approval.
        box.run([binary, "exec", "--dangerously-bypass-hook-trust", "hello"], project)
    return loaded


class _AppServer:
    """A JSON-RPC client that keeps what the server volunteers between its answers."""

    def __init__(self, process: Process) -> None:
        self._process = process
        self._settled_servers: set[str] = set()
        self.warnings: list[str] = []
        self.request("initialize", clientInfo={"name": "conformance", "version": "0"})
        process.send({"method": "initialized"})

    def request(self, method: str, **params: object) -> Any:
        self._process.send({"id": method, "method": method, "params": params})
        while (message := self._receive()).get("id") != method:
            pass
        if "error" in message:
            raise ConformanceError(f"Codex refused the request {method}: {message['error']}")
        return message["result"]

    def wait_for_servers(self, names: list[str]) -> None:
        while not self._settled_servers.issuperset(names):
            self._receive()

    def _receive(self) -> Any:
        message = self._process.receive()
        method, params = message.get("method"), message.get("params")
        if method == "configWarning" and "bubblewrap" not in params["summary"]:
            self.warnings.append(params["summary"])
        if method == "mcpServer/startupStatus/updated" and params["status"] != "starting":
            self._settled_servers.add(params["name"])
        return message


def _ask_app_server(server: _AppServer, loaded: Loaded, project: Path) -> None:
    (skills,) = server.request("skills/list")["data"]
    loaded.skills = {s["name"]: s["description"] for s in skills["skills"] if s["scope"] != "system" and s["enabled"]}
    (hooks,) = server.request("hooks/list")["data"]
    loaded.hooks = [_hook(hook) for hook in hooks["hooks"] if hook["enabled"]]
    if any(warning.startswith("failed to") and "hooks config" in warning for warning in hooks["warnings"]):
        loaded.refused.append(".codex/hooks.json")
    loaded.messages += [error["message"] for error in skills["errors"] + hooks["errors"]] + hooks["warnings"]
    thread = server.request("thread/start", ephemeral=True)
    loaded.instructions = [os.path.relpath(path, project) for path in thread["instructionSources"]]
    loaded.messages += server.warnings


def _hook(hook: Any) -> str:
    event = hook["eventName"]
    return hook_name(event[0].upper() + event[1:], hook["matcher"], hook.get("command") or hook.get("tool"))


def _roles(prompt_input: str) -> dict[str, str]:
    """The subagents, as the description of the tool that spawns them lists them for the model."""
    for text in _strings(json.loads(prompt_input)):
        _, heading, roles = text.partition("Available roles:\n")
        if heading:
            return {name: description for name, description in _ROLE.findall(roles) if name not in _BUILT_IN_ROLES}
    return {}


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, (list, dict)):
        for child in value.values() if isinstance(value, dict) else value:
            yield from _strings(child)
