"""Hooks that run, and cannot do their job."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from driftgate.analysis.loading.launches import launch_of
from driftgate.analysis.loading.scripts import hooks_at_stake
from driftgate.analysis.loading.selection import touched_hooks
from driftgate.base.wording import quote
from driftgate.model.finding import WARN, Cause, Finding, Span
from driftgate.model.items import Hook
from driftgate.project import Project
from driftgate.project.documents import glance
from driftgate.rules.rule import rule
from driftgate.tools import loaded

if TYPE_CHECKING:
    from driftgate.analysis.hooks.code import Flaw

_OF_INPUT = ("variable", "rewritten", "field", "path")


@rule(WARN)
def hook_input_missing(project: Project) -> Iterator[Finding]:
    """A hook reads a variable that its tool never sets, or a field that the tool never sends.

    It runs without an error, and guards or formats nothing. Claude Code, Codex and Gemini CLI give the event as JSON on
    standard input, and set no `$TOOL_INPUT` or the like. Codex sends an edit as a patch, without `file_path`, and each
    has its own values for `tool_name`. The command and its scripts are read, never run. A hook that has a fallback, or
    sets the variable itself, is left alone.

    It also reports a guard that waits for `$1`, a field such as `.content` that is looked for at the top of the event,
    and a test of Claude Code's `file_path`, which is always absolute, against `src/*` or the like. It is an INFO where
    a plugin's hooks are written for one tool, and fail only in another that finds them without being asked to.

    Example: `prettier --write "$CLAUDE_FILE_PATH"` as a `PostToolUse` hook.

    Remedy: read standard input, as with `jq -r .tool_input.file_path`.
    """
    return _findings(project, *_OF_INPUT)


@rule(WARN)
def hook_answer_ignored(project: Project) -> Iterator[Finding]:
    """A guard refuses only in ways that its tool ignores, or a hook prints what its tool cannot use.

    Exit status 1 stops nothing. Gemini CLI does not read `permissionDecision`, Codex blocks on status 2 only with a
    reason on standard error, and nothing comes of an `async` guard or of a status behind `|| true`. A guard with one
    refusal that counts is left alone, and so is an `exit 1` after a failure of the script's own or after a warning.

    It also reports text that never reaches the model: a reason on standard output before `exit 2`, `additionalContext`
    outside `hookSpecificOutput` or without `hookEventName`, and a warning or a linter's results from a hook that always
    exits 0, which Claude Code puts only in its debug log. Progress, the script's own troubles, and hooks that format or
    commit are left alone.

    Example: a `PreToolUse` script that prints "Blocked" and ends with `exit 1`.

    Remedy: print the reason to standard error and exit 2, which blocks in all three tools.
    """
    return _findings(project, "answer", "context", "message")


@rule(WARN)
def hook_context_cut(project: Project) -> Iterator[Finding]:
    """A hook hands Claude Code a file of more than 10,000 characters, and the model gets only the first 2,000.

    With them comes the path of the rest, which the model need not read. It counts where a shell script prints the file
    with `cat`, or puts it unchanged into `additionalContext`. A commit that only lengthens the file is not checked.

    Example: a `SessionStart` hook runs `cat docs/lessons.md`, and that file has grown to 12,000 characters.

    Remedy: shorten the file, or import it from `CLAUDE.md`.
    """
    found: dict[str, Finding] = {}
    for hook in hooks_at_stake(project):
        protocol = hook.tool.hooks.protocol
        if protocol and protocol.longest_context and hook.concept in protocol.text_is_context:
            from driftgate.analysis.hooks.injection import whole_files

            for path, place in whole_files(project, hook):
                if (size := len(glance(project, path))) > protocol.longest_context:
                    found.setdefault(path, _too_long(hook, path, place, size, protocol.longest_context))
    return iter(found.values())


def _too_long(hook: Hook, path: str, place: Span, size: int, limit: int) -> Finding:
    message = f"{hook.tool.title} gives the model only the start of {quote(path)}: "
    message += f"it has {size:,} characters, and a hook may pass on {limit:,}"
    other_way = (
        "split it between hooks" if hook.tool.root.is_shipped else f"import it from {hook.tool.instructions.bridge}"
    )
    related = (Span(path), Span(hook.path, hook.line))
    return Finding(place.path, message, f"Shorten it, or {other_way}.", place.line, related=related, subject=path)


@rule(WARN)
def hook_makes_no_worktree(project: Project) -> Iterator[Finding]:
    """A `WorktreeCreate` hook is `async`, so Claude Code cannot make any worktree.

    On this event a hook takes over the work, and must print the new path while Claude Code waits. One that only logs
    or rings a bell is left alone where another hook of the event is waited for.

    Example: a plugin sends a note of every event to a log, `WorktreeCreate` among them.

    Remedy: remove the hook from that event.
    """
    hooks = [hook for hook in touched_hooks(project) if hook.is_loaded and hook.concept == "WorktreeCreate"]
    for tool, hook in {hook.tool: hook for hook in hooks if hook.tool.is_measured and not hook.is_borrowed}.items():
        if all(other.fields.get("async") is True for other in hooks if other.tool == tool):
            message = f"{tool.title} fails to make any worktree: it leaves that to this `async` hook, and does not wait"
            remedy = f"Remove the hook from `{hook.event}`, unless it makes the worktree; then remove `async`."
            yield Finding(hook.path, message, remedy, hook.line, subject=hook.event)


def _findings(project: Project, *kinds: str) -> Iterator[Finding]:
    """One for each cause, however many events and tools the script serves."""
    causes: dict[tuple[str, str], list[tuple[Hook, Flaw]]] = {}
    for hook in hooks_at_stake(project):
        from driftgate.analysis.hooks import flaws_in

        for flaw in flaws_in(project, hook, hook.tool):
            if flaw.kind in kinds and (flaw.kind != "context" or _is_context_elsewhere(project, hook)):
                causes.setdefault((flaw.place.path, flaw.subject), []).append((hook, flaw))
    for (path, subject), members in causes.items():
        hook, flaw = max(members, key=lambda member: member[1].is_sure)
        places = (place for one, other in members for place in (Span(one.path, one.line), other.place))
        hooks = [one for one, _ in members]
        yield Finding(
            path,
            f"{hook.tool.title} {flaw.reason}",
            flaw.remedy,
            flaw.place.line,
            related=tuple(place for place in dict.fromkeys(places) if place != flaw.place),
            covers=tuple(run.path for one in hooks for run in one.runs),
            subject=subject,
            breaks=tuple(map(launch_of, hooks)),
            cause=_habit(hook, flaw),
            is_settled=partial(_are_guests, project, hooks) if flaw.kind in _OF_INPUT else None,
        )


def _habit(hook: Hook, flaw: Flaw) -> Cause | None:
    habit = flaw.habit
    return habit and habit._replace(id=f"{habit.id}:{hook.tool.name}", summary=f"{hook.tool.title} {habit.summary}")


def _are_guests(project: Project, hooks: list[Hook]) -> bool:
    return all(_is_guest(project, hook) for hook in hooks)


def _is_guest(project: Project, hook: Hook) -> bool:
    """Whether a plugin's hook is written for another of its tools, and this one merely finds it in the usual place."""
    tool = hook.tool
    if tool.root.kind != "plugin":
        return False
    from driftgate.analysis.loading.shipped import other_readers, serves_another
    from driftgate.tools.reading.plugin_places import is_declared

    is_asked_for = is_declared(project, tool, "hooks")
    prefixes = filter(None, (other.hooks.variable_prefix for other in other_readers(project, tool)))
    is_foreign = any(prefix in hook.command for prefix in prefixes)
    return is_foreign and not is_asked_for and serves_another(project, tool, hook.path)


def _is_context_elsewhere(project: Project, hook: Hook) -> bool:
    """Whether another tool gives the same output to its model, which shows what it is for."""
    tools = loaded.in_play(project, hook.tool.root)
    readers = (tool for tool in tools if tool.hooks.protocol and hook.concept in tool.hooks.protocol.text_is_context)
    twins = (twin for tool in readers for twin in loaded.hooks(project, tool) if twin.concept == hook.concept)
    return any(
        (twin.script or twin.command, twin.arguments) == (hook.script or hook.command, hook.arguments) for twin in twins
    )
