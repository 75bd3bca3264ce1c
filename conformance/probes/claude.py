"""Claude Code, through the control requests of its stream-json protocol and `/context`."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from conformance.probes.loaded import Loaded, hook_name
from conformance.programs import installed_path
from conformance.sandbox import ConformanceError, Process, Sandbox, sandbox

_STREAM = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
_SETTINGS = {"projectSettings": ".claude/settings.json", "localSettings": ".claude/settings.local.json"}


def binary(programs: Path) -> Path:
    return installed_path(programs, "@anthropic-ai/claude-code-linux-*/claude")


def probe_each(programs: Path, projects: Sequence[Path], run: bool) -> Iterator[Loaded]:
    for project in projects:
        with sandbox() as box, box.start([binary(programs), *_STREAM], project) as process:
            loaded = _question(process, project, run)
        yield loaded


def _question(process: Process, project: Path, run: bool) -> Loaded:
    loaded = Loaded()
    session = _request(process, "initialize")
    skill_names = set(_start_of_turn(process).get("skills", ()))
    context = _request(process, "get_context_usage")
    _add_skills_and_commands(loaded, session["commands"], context, skill_names)
    own_agents = {agent["agentType"] for agent in context["agents"] if agent["source"] == "projectSettings"}
    loaded.agents = {agent["name"]: agent["description"] for agent in session["agents"] if agent["name"] in own_agents}
    loaded.instructions = [os.path.relpath(file["path"], project) for file in context["memoryFiles"]]
    loaded.hooks = _hooks(_request(process, "get_hooks_listing"))
    loaded.servers = _servers(process, wait=run)
    _add_settings(loaded, _request(process, "get_settings"), project)
    return loaded


def ask_about_plugins(box: Sandbox, program: Path, project: Path, run: bool) -> Loaded:
    """What comes from a plugin has the plugin's name and a colon before its own."""
    with box.start([program, *_STREAM], project) as process:
        session = _request(process, "initialize")
        start = _start_of_turn(process)
        commands = {one["name"]: one["description"] for one in session["commands"] if ":" in one["name"]}
        return Loaded(
            skills=commands,
            commands=list(commands),
            agents={one["name"]: one["description"] for one in session["agents"] if ":" in one["name"]},
            hooks=_hooks(_request(process, "get_hooks_listing")),
            servers=_servers(process, wait=run),
            messages=list(map(str, start.get("plugin_errors", ()))),
        )


def _request(process: Process, subtype: str) -> Any:
    process.send({"type": "control_request", "request_id": subtype, "request": {"subtype": subtype}})
    while (message := process.receive())["type"] != "control_response":
        pass
    if message["response"]["subtype"] != "success":
        raise ConformanceError(f"Claude Code refused the request {subtype}: {message['response']}")
    return message["response"]["response"]


def _start_of_turn(process: Process) -> Any:
    """Only the first line of a turn tells skills from commands; `/context` is a turn that needs no model."""
    process.send({"type": "user", "message": {"role": "user", "content": "/context"}})
    start = {}
    while (message := process.receive())["type"] != "result":
        if message.get("subtype") == "init":
            start = message
    return start


def _add_skills_and_commands(loaded: Loaded, commands: Any, context: Any, skill_names: set[str]) -> None:
    # A skill that users cannot invoke is only in the model's listing, which has no descriptions.
    for skill in context.get("skills", {}).get("skillFrontmatter", []):
        if skill["source"] == "projectSettings" and "/.claude/commands/" not in skill["path"]:
            loaded.skills[skill["name"]] = ""
    for command in commands:
        if command.get("source") != "project":
            continue
        if skill_names & {command["name"], *command.get("aliases", [])}:
            loaded.skills[command["name"]] = command["description"].removesuffix(command.get("descriptionEnding", ""))
        else:
            loaded.commands.append(command["name"])


def _hooks(listing: Any) -> list[str]:
    if listing["policy"]["allDisabled"] or listing["policy"]["managedOnly"]:
        return []
    return [hook_name(hook["event"], hook["matcher"], hook["commandText"]) for hook in listing["hooks"]]


def _servers(process: Process, wait: bool) -> list[str]:
    while True:
        servers = _request(process, "mcp_status")["mcpServers"]
        if not wait or all(server["status"] != "pending" for server in servers):
            return [server["name"] for server in servers if server["status"] != "disabled"]
        time.sleep(0.05)


def _add_settings(loaded: Loaded, settings: Any, project: Path) -> None:
    errors = settings.get("errors", [])
    faulty = {os.path.relpath(error["file"], project) for error in errors if error.get("file")}
    accepted = {source["source"] for source in settings["sources"]}
    loaded.refused = [path for source, path in _SETTINGS.items() if path in faulty and source not in accepted]
    loaded.messages = [f"{error['path']}: {error['message']}" for error in errors]
