"""Subagents that one tool lacks, or has in another version."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.model.finding import WARN, Finding
from driftgate.project import Project
from driftgate.rules.parity.agreement.findings import drifted, missing
from driftgate.rules.rule import rule


@rule(WARN, regresses=True)
def agent_missing(project: Project) -> Iterator[Finding]:
    """A portable subagent is not defined for a tool in play.

    Each tool reads only its own folder of subagents. They are matched by `name`, across Markdown and TOML.

    Example: `.claude/agents/auditor.md` exists, and `.codex/agents/` has no agent named `auditor`.

    Remedy: `driftgate port agent auditor --write`, or an `[[allow]]` entry if the difference is deliberate.
    """
    return missing(project, "agent")


@rule(WARN, regresses=True)
def agent_drifted(project: Project) -> Iterator[Finding]:
    """Two definitions of a subagent differ in description, instructions, or whether it may write or run commands.

    Its powers are compared only where both tools can state them; Codex cannot. Models and colours are not compared.

    Example: `auditor` has `tools: Read, Grep` for Claude Code, and no `tools` for Gemini CLI, which gives it all.

    Remedy: `driftgate port agent auditor --from claude --write`.
    """
    return drifted(project, "agent")
