"""Copilot CLI, through the `discover` methods of its headless server, and a turn with a stand-in for the model."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from conformance.probes.driver import answers
from conformance.probes.loaded import Loaded, hook_name
from conformance.programs import installed_path, on_path

_REFUSAL = re.compile(r"Invalid hook configuration in (.+?\.json): ")


def probe_each(programs: Path, projects: Sequence[Path], run: bool) -> Iterator[Loaded]:
    binary = installed_path(programs, "@github/copilot-linux-*/copilot")
    for project, answer in answers("copilot.mjs", [binary, on_path("ip")], projects, run, home=_trusting):
        yield _loaded(project, answer)


def _trusting(projects: Sequence[Path]) -> dict[str, str]:
    return {".copilot/config.json": json.dumps({"trustedFolders": list(map(str, projects))})}


def _loaded(project: Path, answer: Any) -> Loaded:
    skills = [skill for skill in answer["skills"]["skills"] if skill["source"] == "project" and skill["enabled"]]
    commands = [skill for skill in skills if not skill["path"].endswith("/SKILL.md")]
    hooks = answer["hooks"]
    messages = [*answer["skills"]["errors"], *hooks["errors"], *hooks["warnings"]]
    return Loaded(
        skills={skill["name"]: skill["description"] for skill in skills if skill not in commands},
        agents={one["id"]: one["description"] for one in answer["agents"]["agents"] if one["source"] == "project"},
        commands=[command["name"] for command in commands],
        hooks=[hook_name(hook["hookType"], "", hook["source"]) for hook in hooks["hooks"] if hook["enabled"]],
        servers=[server["name"] for server in answer["mcp"]["servers"] if server["enabled"]],
        instructions=_sent_files(project, answer["prompt"]),
        refused=[os.path.relpath(found[1], project) for found in map(_REFUSAL.match, messages) if found],
        messages=messages,
    )


def _sent_files(project: Path, prompt: str) -> list[str]:
    """The prompt does not name every file that it holds, so a file is known by its last line."""
    files = (path for path in sorted(project.rglob("*")) if path.is_file() and ".git" not in path.parts)
    endings = {path: path.read_text(errors="replace").strip().rpartition("\n")[2] for path in files}
    return [os.path.relpath(path, project) for path, line in endings.items() if " " in line and line in prompt]
