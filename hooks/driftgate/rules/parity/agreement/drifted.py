"""Copies of one resource that differ."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from driftgate.analysis import parity
from driftgate.analysis.parity.precedent import is_written_apart, newer_first
from driftgate.analysis.parity.row import NOUNS, Difference, Pair, Row, is_edited
from driftgate.analysis.parity.selection import (
    FEWEST_OF_A_KIND,
    about,
    allow_cause_hint,
    allow_hint,
    cause_id,
    compared,
    is_recent,
    overwrite_all_command,
    overwrite_command,
)
from driftgate.analysis.provenance import generator
from driftgate.base.paths import parent
from driftgate.base.wording import counted, listed
from driftgate.model.finding import INFO, WARN, Cause, Finding, Porting
from driftgate.model.items import Item, Skill
from driftgate.model.tool import Kind, Tool
from driftgate.project import Project
from driftgate.rules.rule import rule

_SHOWN_DIFFERENCES = 5


@rule(WARN, regresses=True)
def skill_drifted(project: Project) -> Iterator[Finding]:
    """Two copies of a skill differ in name, description, body, bundled files or their modes.

    The tools then follow different instructions for one job. White space, swapped tool names and directories, and keys
    that only one tool has are no difference; nor is a short file that points to the other copy. Long texts that share
    only their name are an INFO. So are copies worded for each tool: three or more that one commit added for both, or
    settled ones that are both generated, or that already differed when the older was last edited. That holds for
    subagents and commands too.

    Example: a step was added to `.claude/skills/deploy/SKILL.md` and not to `.agents/skills/deploy/SKILL.md`.

    Remedy: `driftgate port skill deploy --from claude --write`, or replace one copy with a link to the other.
    """
    return _drifted(project, "skill")


@rule(WARN, regresses=True)
def agent_drifted(project: Project) -> Iterator[Finding]:
    """Two definitions of a subagent differ in description, instructions, or whether it may write or run commands.

    Its powers are compared only where both tools can state them; Codex cannot. Models and colours are not compared.
    Long texts that share only their name are an INFO.

    Example: `auditor` has `tools: Read, Grep` for Claude Code, and no `tools` for Gemini CLI, which gives it all.

    Remedy: `driftgate port agent auditor --from claude --write`.
    """
    return _drifted(project, "agent")


@rule(WARN, regresses=True)
def hook_drifted(project: Project) -> Iterator[Finding]:
    """Two tools run one hook with another matcher or other arguments.

    Equivalent event and tool names, project-directory variables and timeouts are no difference. A tool name that only
    one side has is left out of the comparison. Once settled it is an INFO, if each tool has a script of its own or is
    named in an argument, if one has no matcher, or if they agreed in none of the last eight commits to their files. It
    is one at once if each command names its own tool and one has no matcher.

    Example: `protect.sh` runs before `Bash` in Claude Code, and before `write_file` in Gemini CLI.

    Remedy: `driftgate port hook PreToolUse:protect.sh --from claude --write`.
    """
    return _drifted(project, "hook")


@rule(WARN, regresses=True)
def command_drifted(project: Project) -> Iterator[Finding]:
    """The two prompts of a command differ.

    `$ARGUMENTS` against `{{args}}`, Claude Code's `$0` against OpenCode's `$1`, and each tool's way to inline a file or
    a command's output, are no difference. Long texts that share only their name are an INFO.

    Example: a sentence was added to `.claude/commands/explain.md` and not to `.gemini/commands/explain.toml`.

    Remedy: `driftgate port command explain --from claude --write`.
    """
    return _drifted(project, "command")


@rule(WARN, regresses=True)
def mcp_drifted(project: Project) -> Iterator[Finding]:
    """Two definitions of a server differ in name, transport, command, arguments, URL or the variables they pass.

    Paths, timeouts, the values of variables, each tool's way to pass one and an argument that names the tool are no
    difference. Once settled it is an INFO, if each tool starts the server with another program, such as a local build.

    Example: the URL of `stock` was changed in `.mcp.json` and not in `.gemini/settings.json`.

    Remedy: `driftgate port mcp stock --from claude --write`.
    """
    return _drifted(project, "mcp")


def _drifted(project: Project, kind: Kind) -> Iterator[Finding]:
    return (_drift(project, row) for row in compared(project, kind) if row.drifted)


def _drift(project: Project, row: Row) -> Finding:
    from driftgate.analysis.parity import excerpts

    edited = [item for item in row.items if is_edited(project, item)]
    pair = next((pair for pair in row.drifted if (pair.one in edited) != (pair.other in edited)), row.drifted[0])
    assert pair.difference
    both, differences = (pair.one, pair.other), list(pair.differences()) or [pair.difference]
    source = next((item for item in both if item in edited), None) if not all(one in edited for one in both) else None
    details = excerpts.shown(differences)
    sides = listed(
        _side(item) + _aside("edited" * (item is source), sign * bool(details))
        for item, sign in zip(both, "-+", strict=True)
    )
    message = f"{row.title} differs between {sides} in {_in_words(differences)}"
    (remedy, sources), allow = _remedy(project, row, pair, source), allow_hint(row, f"{row.kind}-drifted")
    finding = about(row, pair.difference.other, message, f"{remedy} {allow}", pair.difference.one)
    related = [one for one in row.drifted if not any(map(excerpts.are_unrelated, islice(one.differences(), 3)))]
    return finding._replace(
        label="DRIFTED",
        level=None if related else INFO,
        is_settled=lambda: all(is_written_apart(project, row, one) for one in related),
        details=details,
        cause=_cause(row, pair),
        spares_old=all(is_recent(project, [one.one.tool], [one.other.tool]) for one in row.drifted),
        was_sound=lambda old: _agreed(old, row),
        evidence=(row, edited),
        porting=Porting(row.root, row.kind, row.name, sources=sources, closing=allow) if sources else None,
    )


def _aside(*notes: str) -> str:
    return f" ({', '.join(filter(None, notes))})" if any(notes) else ""


def _in_words(differences: list[Difference]) -> str:
    """All that `port` would overwrite."""
    parts = [one.what for one in differences[:_SHOWN_DIFFERENCES]]
    if more := len(differences) - len(parts):
        parts.append(counted(more, "more way"))
    return "; and in ".join(parts) if any(": " in part for part in parts) else listed(parts)


def _remedy(project: Project, row: Row, pair: Pair, source: Item | None) -> tuple[str, tuple[Tool, ...]]:
    """With the tools that it offers to copy from."""
    stale = [item for item in (pair.one, pair.other) if item is not source]
    if any(generator(project, item.path) for item in stale):
        return "Make the change in the generator's source, and run the generator again.", ()
    if source:
        return f"Update the other copies: `{overwrite_command(row, source.tool)}`.", (source.tool,)
    first, second = (item.tool for item in newer_first(project, row, pair))
    remedy = f"Copy the right one over the others: `{overwrite_command(row, first)}` (or `--from {second.name}`)."
    return remedy, (first, second)


def _cause(row: Row, pair: Pair) -> Cause:
    name = cause_id(row, f"{row.kind}-drifts")
    summary = f"several {NOUNS[row.kind]}s differ between {_side(pair.one)} and {_side(pair.other)}"
    command = f"`{overwrite_all_command(row, pair.one.tool)}` (or `--from {pair.other.tool.name}`)"
    remedy = f"See how with -v. {command} previews copying one side over the other. {allow_cause_hint(name)}"
    return Cause(name, summary, remedy, FEWEST_OF_A_KIND)


def _agreed(old: Project, row: Row) -> bool:
    """Whether two copies that differ now agreed then."""
    agreeing = parity.agreeing_pairs(old, row)
    known = (
        pair for pair in row.drifted if row.kind not in (*pair.one.tool.hearsay_kinds, *pair.other.tool.hearsay_kinds)
    )
    return any(pair.identity in agreeing for pair in known)


def _side(item: Item) -> str:
    # A folder of skills can serve several tools, and one tool can read several folders.
    return parent(item.folder) if isinstance(item, Skill) else item.tool.title
