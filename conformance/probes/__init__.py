"""One probe for each program: what did it load from this folder?"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from conformance.probes import claude, codex, copilot, gemini, opencode
from conformance.probes.loaded import Loaded

__all__ = ["Loaded", "probe", "probe_each"]

_PROBES = {"claude": claude, "codex": codex, "gemini": gemini, "copilot": copilot, "opencode": opencode}


def probe_each(tool: str, programs: Path, projects: Sequence[Path], *, run: bool = False) -> Iterator[Loaded]:
    """Ask the copy of `tool` in `programs` about each git repository, as a user who trusts it.

    The programs start a project's servers and hooks, so pass only repositories that you wrote. With `run`,
    SessionStart hooks (for Gemini CLI and Copilot, tool hooks too) are sure to have run by the time of the answer.
    Copilot and OpenCode tell their instruction files only then.
    """
    yield from (_PROBES[tool].probe_each(programs, [project.resolve() for project in projects], run))


def probe(tool: str, programs: Path, project: Path, *, run: bool = False) -> Loaded:
    """`probe_each` for one repository."""
    (loaded,) = probe_each(tool, programs, [project], run=run)
    return loaded
