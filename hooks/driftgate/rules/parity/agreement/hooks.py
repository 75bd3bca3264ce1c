"""Hooks that one tool lacks, or runs in another way."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.model.finding import WARN, Finding
from driftgate.project import Project
from driftgate.rules.parity.agreement.findings import drifted, missing
from driftgate.rules.rule import rule


@rule(WARN, regresses=True)
def hook_missing(project: Project) -> Iterator[Finding]:
    """A hook is not registered for a tool in play that has the same event.

    A guard that one tool lacks guards nothing for those who use that tool. The same event concept and the same
    script, wherever it lives, are one hook. Another event is never taken or suggested as a stand-in.

    Example: Claude Code runs `tools/protect.sh` on `PreToolUse`, and Gemini CLI has nothing on `BeforeTool`.

    Remedy: `driftgate port hook PreToolUse:protect.sh --write`, or an `[[allow]]` entry.
    """
    return missing(project, "hook")


@rule(WARN, regresses=True)
def hook_drifted(project: Project) -> Iterator[Finding]:
    """Two tools run one hook with another matcher or other arguments.

    Equivalent event and tool names, project-directory variables and timeouts are no difference. A tool name that
    only one side has is left out of the comparison.

    Example: `protect.sh` runs before `Bash` in Claude Code, and before `write_file` in Gemini CLI.

    Remedy: `driftgate port hook PreToolUse:protect.sh --from claude --write`.
    """
    return drifted(project, "hook")
