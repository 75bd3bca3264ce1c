"""Commands that one tool lacks, or has in another version."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.parity.row import MISSING
from driftgate.model.finding import WARN, Finding
from driftgate.project import Project
from driftgate.rules.parity.agreement.findings import compared, described, drifted, lacking
from driftgate.rules.rule import rule


@rule(WARN)
def command_needs_skill(project: Project) -> Iterator[Finding]:
    """Codex has no commands, and no skill that it sees covers this Claude Code command.

    A skill covers a command when it has the command's name, or is a short file that points to it.

    Example: `.claude/commands/explain.md` exists, and there is no `.agents/skills/explain/`.

    Remedy: `driftgate port command explain --to codex --write` writes the skill.
    """
    for row in compared(project, "command"):
        if "codex" in row.tools(MISSING):
            message = f"Codex has no commands, and none of its skills covers {described(row)}"
            yield lacking(row, ["codex"])._replace(message=message, label="NEEDS_SKILL_PORT", was_sound=None)


@rule(WARN, regresses=True)
def command_missing(project: Project) -> Iterator[Finding]:
    """Claude Code or Gemini CLI has a command, and the other has neither a command nor a skill of that name.

    A command in a subfolder has its namespace in its name: `git/ci.md` and `git/ci.toml` are both `git:ci`.

    Example: `.gemini/commands/explain.toml` exists, and `.claude/commands/explain.md` does not.

    Remedy: `driftgate port command explain --write`, or an `[[allow]]` entry.
    """
    for row in compared(project, "command"):
        if tools := [tool for tool in row.tools(MISSING) if tool != "codex"]:
            finding = lacking(row, tools)
            yield finding._replace(label="GEMINI_COMMAND_NO_CLAUDE") if tools == ["claude"] else finding


@rule(WARN, regresses=True)
def command_drifted(project: Project) -> Iterator[Finding]:
    """The two prompts of a command differ.

    `$ARGUMENTS` against `{{args}}`, and each tool's way to inline a file or a command's output, are no difference.

    Example: a sentence was added to `.claude/commands/explain.md` and not to `.gemini/commands/explain.toml`.

    Remedy: `driftgate port command explain --from claude --write`.
    """
    return drifted(project, "command")
