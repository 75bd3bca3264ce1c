"""A whole turn of Claude Code, Codex or Gemini CLI, in which a stand-in for the model makes the given calls."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from conformance.programs import installed_path, on_path
from conformance.sandbox import ConformanceError, Sandbox, sandbox

Call = tuple[str, object]
_NO_KEY = "stand-in"  # the programs want one, and the model reads none


class Turn(NamedTuple):
    requests: list[str]
    """What the model was sent, as JSON."""
    output: str


class _Program(NamedTuple):
    start: Callable[[Sandbox, Path, Path], tuple[list[str | Path], dict[str, str]]]
    shell: Callable[[str], Call]
    write: Callable[[Path], Call]


def _claude(box: Sandbox, programs: Path, project: Path) -> tuple[list[str | Path], dict[str, str]]:
    binary = installed_path(programs, "@anthropic-ai/claude-code-linux-*/claude")
    box.write(".claude.json", json.dumps({"projects": {str(project): {"hasTrustDialogAccepted": True}}}))
    variables = {"ANTHROPIC_BASE_URL": "@MODEL@", "ANTHROPIC_API_KEY": _NO_KEY}
    return [binary, "-p", "hello", "--permission-mode", "default", "--allowedTools", "Bash,Write"], variables


def _codex(box: Sandbox, programs: Path, project: Path) -> tuple[list[str | Path], dict[str, str]]:
    binary = installed_path(programs, "@openai/codex-linux-*/vendor/*/bin/codex")
    box.write(".codex/config.toml", f'[projects.{json.dumps(str(project))}]\ntrust_level = "trusted"\n')
    settings = ("model=gpt-5.5", "model_provider=mock", 'model_providers.mock={name="mock",base_url="@MODEL@/v1"}')
    # The scratch home has approved no hook, and the flag stands for that approval.
    flags = ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"]
    return [binary, "exec", *flags, *(f"--config={setting}" for setting in settings), "hello"], {}


def _gemini(box: Sandbox, programs: Path, project: Path) -> tuple[list[str | Path], dict[str, str]]:
    script = installed_path(programs, "@google/gemini-cli/bundle/gemini.js")
    settings = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    box.write(".gemini/settings.json", json.dumps(settings))
    box.write(".gemini/trustedFolders.json", json.dumps({str(project): "TRUST_FOLDER"}))
    variables = {"GOOGLE_GEMINI_BASE_URL": "@MODEL@", "GEMINI_API_KEY": _NO_KEY, "GEMINI_CLI_NO_RELAUNCH": "true"}
    return [on_path("node"), script, "--yolo", "--model", "gemini-2.5-flash", "--prompt", "hello"], variables


PROGRAMS = {
    "claude": _Program(
        _claude,
        lambda line: ("Bash", {"command": line}),
        lambda path: ("Write", {"file_path": str(path), "content": "a\n"}),
    ),
    "codex": _Program(
        _codex,
        lambda line: ("exec_command", {"cmd": line}),
        lambda path: ("apply_patch", f"*** Begin Patch\n*** Add File: {path}\n+a\n*** End Patch\n"),
    ),
    "gemini": _Program(
        _gemini,
        lambda line: ("run_shell_command", {"command": line}),
        lambda path: ("write_file", {"file_path": str(path), "content": "a\n"}),
    ),
}


def take_turn(
    tool: str,
    programs: Path,
    project: Path,
    calls: Sequence[Call],
    *,
    folder: str = "",
    variables: Mapping[str, str] | None = None,
) -> Turn:
    """The session starts in `folder` of the project."""
    with sandbox() as box:
        command, own = PROGRAMS[tool].start(box, programs, project)
        driver: list[str | Path] = [on_path("node"), Path(__file__).with_name("turn.mjs"), on_path("ip")]
        with box.start(driver, project / folder) as process:
            process.send({"command": list(map(str, command)), "env": {**own, **(variables or {})}, "calls": calls})
            done = process.finish()
    answer: Any = json.loads(done.stdout or "{}")
    if not answer.get("requests"):
        raise ConformanceError(f"{tool} asked the model nothing: {answer.get('output') or done.stderr}")
    return Turn([json.dumps(request) for request in answer["requests"] if request.get("tools")], answer["output"])
