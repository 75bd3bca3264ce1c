"""Holds driftgate to a program's answer: its findings, and its model of what the tool loads."""

from __future__ import annotations

import contextlib
import io
import json
import os
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from conformance.answers import RUN_KINDS, Answer
from conformance.fixture import Fixture
from conformance.sandbox import ConformanceError
from driftgate import platforms
from driftgate.cli.main import main
from driftgate.cli.session import open_project
from driftgate.context.load import loads
from driftgate.project import Project

Finding = dict[str, Any]

# The rules that say "the tool drops this", even as a WARN. The others say so only as a FAIL.
_DROPPING_WARNINGS = {"file-ignored", "hook-never-fires", "skill-not-loaded", "agent-not-loaded", "mcp-invalid"}
# These explain why an item did not run, and are no contradiction where it did.
_EXPLAINING_WARNINGS = {"hook-timeout-unit", "mcp-setting-ignored"}
# This one is about a key in a subagent that does load.
_FAILS_ON_LOADED_ITEMS = {"agent-key-ignored"}


def disagreements(fixture: Fixture, answer: Answer) -> list[str]:
    """Each way in which driftgate differs from the program on this fixture."""
    with tempfile.TemporaryDirectory(prefix="conformance-") as folder:
        fixture.build(Path(folder))
        with _working_directory(folder):
            findings = _findings("context-check" if fixture.kind == "instructions" else "parity-check")
            with open_project() as project:
                modelled = _is_in_model(fixture, project)
    differences = list(_compare_findings(fixture, answer, findings))
    if modelled is not None and not _declines(findings) and modelled != answer.loaded:
        differences.append(f"the model has it as {'loaded' if modelled else 'dropped'}")
    return [f"{fixture.id}: {answer}, but {difference}" for difference in differences]


def _compare_findings(fixture: Fixture, answer: Answer, findings: Sequence[Finding]) -> Iterator[str]:
    fails = [finding for finding in findings if finding["level"] == "FAIL"]
    yield from (
        f"a FAIL on an accepted file: {_quote(fail)}"
        for fail in fails
        if fail["rule"] == "config-unreadable" and fail["path"] not in (*answer.refused, *_unobserved(answer))
    )
    dropping = [finding for finding in findings if _says_dropped(fixture, finding)]
    if answer.loaded and fixture.kind != "settings":
        yield from (f"driftgate reports {_quote(finding)}" for finding in dropping)
    if answer.loaded or fixture.silent or _declines(findings):
        return
    if answer.refused:
        yield from (f"no FAIL on {path}" for path in answer.refused if all(fail["path"] != path for fail in fails))
    elif not dropping and fixture.kind != "instructions":
        explained = fixture.kind in RUN_KINDS and any(finding["rule"] in _EXPLAINING_WARNINGS for finding in findings)
        if not explained:
            yield "no finding says so"


def _declines(findings: Sequence[Finding]) -> bool:
    """driftgate names a file that is not UTF-8 and gives no verdict on it."""
    return any(finding["rule"] == "input-refused" for finding in findings)


def _unobserved(answer: Answer) -> tuple[str, ...]:
    """Claude Code does not say that it refused `.mcp.json`; only the loss of the server shows."""
    return () if answer.loaded else (".mcp.json",)


def _says_dropped(fixture: Fixture, finding: Finding) -> bool:
    if finding["level"] == "FAIL":
        return finding["rule"] not in _FAILS_ON_LOADED_ITEMS
    if finding["level"] != "WARN":
        return False
    if finding["rule"] == "skill-not-loaded" and fixture.tool == "claude":
        # Claude Code loading a skill without its metadata is this WARN.
        return fixture.kind == "skill-description"
    return finding["rule"] in _DROPPING_WARNINGS


def _is_in_model(fixture: Fixture, project: Project) -> bool | None:
    """None where the model has nothing to say: it knows what is registered, not what runs."""
    if fixture.kind in (*RUN_KINDS, "settings"):
        return None
    return any(fixture.item in name for name in _modelled_names(fixture.tool, fixture.kind, project))


def _modelled_names(tool: str, kind: str, project: Project) -> list[str]:
    match kind:
        case "instructions":
            return [file.path for load in loads(project) if load.tool == tool for file in load.files]
        case "hook":
            return [f"{hook.event} {hook.command}" for hook in platforms.hooks(project, tool) if hook.is_loaded]
        case "server":
            return [item.name for item in platforms.servers(project, tool) if item.is_loaded and item.is_enabled]
        case "agent":
            return [agent.name for agent in platforms.agents(project, tool) if agent.is_loaded]
        case "command":
            return [command.name for command in platforms.commands(project, tool) if command.is_loaded]
    skills = [skill for skill in platforms.skills(project, tool) if skill.is_loaded]
    return [skill.description if kind == "skill-description" else skill.name for skill in skills]


def _findings(hook: str) -> list[Finding]:
    output = io.StringIO()
    with contextlib.redirect_stdout(output):
        status = main(hook, ["--format", "json"])
    if status not in (0, 1):
        raise ConformanceError(f"{hook} exited with {status}")
    return list(json.loads(output.getvalue())["findings"])


def _quote(finding: Finding) -> str:
    return f"{finding['level']} {finding['rule']} ({finding['message']})"


@contextlib.contextmanager
def _working_directory(folder: str) -> Iterator[None]:
    before = os.getcwd()
    os.chdir(folder)
    try:
        yield
    finally:
        os.chdir(before)
