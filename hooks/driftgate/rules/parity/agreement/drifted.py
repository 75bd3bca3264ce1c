"""Copies of one resource that differ."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from driftgate.analysis import parity
from driftgate.analysis.parity.row import Pair, Row, is_edited
from driftgate.analysis.parity.selection import about, compared, is_recent, port_command
from driftgate.base.paths import parent
from driftgate.base.wording import listed
from driftgate.model.finding import WARN, Finding
from driftgate.model.items import Item, Skill
from driftgate.model.tool import Kind
from driftgate.project import Project
from driftgate.rules.rule import rule


@rule(WARN, regresses=True)
def skill_drifted(project: Project) -> Iterator[Finding]:
    """Two copies of a skill differ in name, description, body, bundled files or their modes.

    The tools then follow different instructions for one job. White space, swapped tool names and directories, and
    keys that only one tool has are no difference; nor is a short file that points to the other copy.

    Example: a step was added to `.claude/skills/deploy/SKILL.md` and not to `.agents/skills/deploy/SKILL.md`.

    Remedy: `driftgate port skill deploy --from claude --write`, or replace one copy with a link to the other.
    """
    return _drifted(project, "skill")


@rule(WARN, regresses=True)
def agent_drifted(project: Project) -> Iterator[Finding]:
    """Two definitions of a subagent differ in description, instructions, or whether it may write or run commands.

    Its powers are compared only where both tools can state them; Codex cannot. Models and colours are not compared.

    Example: `auditor` has `tools: Read, Grep` for Claude Code, and no `tools` for Gemini CLI, which gives it all.

    Remedy: `driftgate port agent auditor --from claude --write`.
    """
    return _drifted(project, "agent")


@rule(WARN, regresses=True)
def hook_drifted(project: Project) -> Iterator[Finding]:
    """Two tools run one hook with another matcher or other arguments.

    Equivalent event and tool names, project-directory variables and timeouts are no difference. A tool name that
    only one side has is left out of the comparison.

    Example: `protect.sh` runs before `Bash` in Claude Code, and before `write_file` in Gemini CLI.

    Remedy: `driftgate port hook PreToolUse:protect.sh --from claude --write`.
    """
    return _drifted(project, "hook")


@rule(WARN, regresses=True)
def command_drifted(project: Project) -> Iterator[Finding]:
    """The two prompts of a command differ.

    `$ARGUMENTS` against `{{args}}`, and each tool's way to inline a file or a command's output, are no difference.

    Example: a sentence was added to `.claude/commands/explain.md` and not to `.gemini/commands/explain.toml`.

    Remedy: `driftgate port command explain --from claude --write`.
    """
    return _drifted(project, "command")


@rule(WARN, regresses=True)
def mcp_drifted(project: Project) -> Iterator[Finding]:
    """Two definitions of a server differ in name, transport, command, arguments, URL or the variables they pass.

    Paths, timeouts, the values of variables and each tool's way to pass one are no difference.

    Example: the URL of `stock` was changed in `.mcp.json` and not in `.gemini/settings.json`.

    Remedy: `driftgate port mcp stock --from claude --write`.
    """
    return _drifted(project, "mcp")


def _drifted(project: Project, kind: Kind) -> Iterator[Finding]:
    return (_drift(project, row) for row in compared(project, kind) if row.drifted)


def _drift(project: Project, row: Row) -> Finding:
    edited = [item for item in row.items if is_edited(project, item)]
    pair = next((pair for pair in row.drifted if (pair.one in edited) != (pair.other in edited)), row.drifted[0])
    assert pair.difference
    is_one_sided = (pair.one in edited) != (pair.other in edited)
    sides = (_side(item) + " (edited)" * (is_one_sided and item in edited) for item in (pair.one, pair.other))
    message = f"{row.title} differs between {listed(sides)} in {pair.difference.what}"
    if is_one_sided:
        source = pair.one if pair.one in edited else pair.other
        remedy = f"Bring the others along: `{port_command(row, f'--from {source.tool.name}')}`."
    else:
        remedy = f"Copy the right one over the others: `{port_command(row, f'--from {pair.one.tool.name}')}`"
        remedy += f" (or `--from {pair.other.tool.name}`)."
    finding = about(row, pair.difference.other, message, remedy, pair.difference.one)
    spares_old = all(is_recent(project, [one.tool], [other.tool]) for one, other, _ in row.drifted)
    return finding._replace(
        label="DRIFTED", spares_old=spares_old, was_sound=lambda old: _agreed(old, row), evidence=(row, edited)
    )


def _agreed(old: Project, row: Row) -> bool:
    """Whether two copies that differ now agreed then."""
    pairs: Iterable[Pair] = (pair for before in parity.earlier_rows(old, row) for pair in before.pairs)
    agreeing = {pair.identity for pair in pairs if pair.difference is None}
    known = (
        pair for pair in row.drifted if row.kind not in (*pair.one.tool.hearsay_kinds, *pair.other.tool.hearsay_kinds)
    )
    return any(pair.identity in agreeing for pair in known)


def _side(item: Item) -> str:
    # A folder of skills can serve several tools, and one tool can read several folders.
    return parent(item.folder) if isinstance(item, Skill) else item.tool.title
