"""OpenCode, through its HTTP server, and a turn with a stand-in for the model. It writes to the project."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from conformance.probes.driver import answers
from conformance.probes.loaded import Loaded
from conformance.programs import installed_path, on_path
from conformance.sandbox import ConformanceError

_INSTRUCTIONS = re.compile(r"(?m)^Instructions from: (.+)$")


def probe_each(programs: Path, projects: Sequence[Path], run: bool) -> Iterator[Loaded]:
    binary = installed_path(programs, "opencode-linux-*/bin/opencode")
    for project, answer in answers("opencode.mjs", [binary, on_path("ip")], projects, run):
        yield _refusal(project, answer["error"]) if "error" in answer else _loaded(project, answer)


def _refusal(project: Path, error: Any) -> Loaded:
    """One wrong file stops the program."""
    if not error.get("name", "").startswith("Config"):
        raise ConformanceError(f"OpenCode fails on {project}: {error}")
    details = error["data"]
    return Loaded(refused=[os.path.relpath(details["path"], project)], messages=[json.dumps(details)])


def _loaded(project: Path, answer: Any) -> Loaded:
    config = answer["config"]
    skills = (skill for skill in answer["skills"] if skill["location"] != "<built-in>")
    agents, servers = config.get("agent", {}).items(), config.get("mcp", {}).items()
    return Loaded(
        skills={skill["name"]: skill.get("description", "") for skill in skills},
        agents={name: agent.get("description", "") for name, agent in agents if not agent.get("disable")},
        commands=list(config.get("command", ())),
        # Of a malformed server, only `enabled` is left.
        servers=[name for name, server in servers if "type" in server and server.get("enabled", True)],
        instructions=[os.path.relpath(path, project) for path in _INSTRUCTIONS.findall(answer["prompt"])],
    )
