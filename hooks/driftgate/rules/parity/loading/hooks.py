"""Hooks that never run, or not as their author meant."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from driftgate.analysis.loading.borrowed import dropped_items, sparing
from driftgate.analysis.loading.selection import touched, touched_hooks
from driftgate.analysis.tiers import ADAPTER
from driftgate.base.wording import quote
from driftgate.model.finding import FAIL, WARN, Cause, Finding
from driftgate.model.items import Hook, having_effect
from driftgate.model.problem import Effect
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.rules.rule import rule
from driftgate.tools import loaded

_FEWEST_MILLISECONDS = 1000
_TOO_MANY_SECONDS = 5000
_FATES: dict[Effect, str] = {
    "dropped": "drops this `{event}` hook: {reason}",
    "all dropped": "runs none of these hooks: {reason}",
    "part lost": "runs this `{event}` hook wrongly: {reason}",
    "never selected": "never runs this `{event}` hook: {reason}",
    "partly selected": "does not run this `{event}` hook for {reason}",
    "foreign event": "never runs this hook: {reason}",
    "unknown event": "is not known to have the event {quoted}, so this hook may never run",
}


def _hooks(project: Project) -> Iterator[Hook]:
    return (hook for tool in touched(project, "hook") for hook in loaded.hooks(project, tool))


@rule(FAIL)
def hooks_disabled(project: Project) -> Iterator[Finding]:
    """Hooks are defined, and the same project switches them off.

    The switches are Claude Code's `disableAllHooks`, Codex's `features.hooks` (or `codex_hooks`) and Gemini CLI's
    `hooksConfig.enabled`. All three tools have hooks on by default, so no flag is needed to use them.

    Example: `.codex/hooks.json` beside a `.codex/config.toml` with `hooks = false` under `[features]`.

    Remedy: remove the switch, or the hooks.
    """
    for hook in _hooks(project):
        for problem in having_effect(hook, "switched off"):
            message = f"{hook.tool.speaker} runs none of this project's hooks: {problem.reason}"
            yield problem.finding(hook.path, message, hook.tool.name)


@rule(FAIL)
def hook_never_fires(project: Project) -> Iterator[Finding]:
    """A hook is dropped, or its event or matcher can never select anything.

    That covers another tool's event or tool name, a permission rule used as a matcher, and a handler of a shape or type
    that the tool drops. A matcher passes if any of its alternatives can match, but an alternative that is a near miss,
    such as `WriteFile` for `write_file`, is a WARN. An event or tool that no table knows is a WARN, as it may be new:
    add it to `extra-events` or `extra-tools` in the settings.

    Example: the matcher `Bash(git *)` for Claude Code, or `Bash` for Gemini CLI.

    Remedy: use the tool's own name, which the finding gives.
    """
    for hook in (*touched_hooks(project), *dropped_items(project, "hook")):
        for problem in having_effect(hook, *_FATES):
            fate = _FATES[problem.effect].format(event=hook.event, quoted=quote(hook.event), reason=problem.reason)
            subject = " ".join(filter(None, (hook.tool.name, hook.event, hook.matcher)))
            subject = hook.tool.name if problem.effect == "all dropped" else subject
            finding = problem.finding(hook.path, f"{hook.tool.speaker} {fate}", subject)
            yield sparing(project, hook, finding._replace(evidence=(hook, problem)))


@rule(WARN, regresses=True)
def hook_timeout_unit(project: Project) -> Iterator[Finding]:
    """A hook's timeout looks as if it were in another tool's unit.

    Gemini CLI counts milliseconds, so a value under 1000 kills most hooks before they finish. Claude Code and Codex
    count seconds, so 5000 or more lets a stuck hook hold up the session for over an hour.

    Example: `"timeout": 30` in `.gemini/settings.json`.

    Remedy: multiply or divide it by 1000.
    """
    for hook in touched_hooks(project):
        if hook.is_loaded and (meant := _meant_timeout(hook)):
            tool = hook.tool
            key = _timeout_key(hook)
            written = f"{hook.fields[key]:.10g}"
            unit, effect = (
                ("seconds", "may run for")
                if tool.hooks.timeout_per_second == 1
                else ("milliseconds", "is killed after")
            )
            length = f"{written} ms" if tool.hooks.timeout_per_second > 1 else f"{hook.fields[key] / 3600:,.1f} hours"
            yield Finding(
                hook.path,
                f"{tool.title} counts `{key}` in {unit}, so this `{hook.event}` hook {effect} {length}",
                f"Replace {written} with {meant:.10g}.",
                _timeout_line(project, hook),
                subject=f"{hook.tool.name} {hook.event} {hook.script or hook.keys}",
                evidence=(hook, meant),
                cause=Cause(
                    f"timeouts:{tool.name}",
                    f"{tool.title} counts `{key}` in {unit}, and several hooks give it in another unit",
                    f"{'Divide' if tool.hooks.timeout_per_second == 1 else 'Multiply'} each by 1000.",
                ),
                was_sound=partial(_had_sound_timeout, project, hook) if hook.path in project.change.paths else None,
            )


def _timeout_key(hook: Hook) -> str:
    return hook.tool.hooks.timeout_key(hook.fields)


def _meant_timeout(hook: Hook) -> float | None:
    is_deploy_checks = hook.tool.root.kind == "tier" and ADAPTER in hook.command
    if hook.timeout_seconds is None or not hook.tool.is_measured or is_deploy_checks:
        return None
    written: float = hook.fields[_timeout_key(hook)]
    if hook.tool.hooks.timeout_per_second > 1:
        return written * 1000 if 0 < written < _FEWEST_MILLISECONDS else None
    is_hours = written % 3600 == 0 and written % 1000 != 0  # as for a hook that waits for a person
    return written / 1000 if written >= _TOO_MANY_SECONDS and not is_hours else None


def _timeout_line(project: Project, hook: Hook) -> int | None:
    files = (file for file in loaded.config_files(project, hook.tool, "hook") if file.path == hook.path)
    return next((file.line(*hook.keys, _timeout_key(hook)) for file in files), hook.line)


def _identity(hook: Hook) -> tuple[str, str]:
    return hook.event, hook.script or hook.command or str(hook.fields.get("url") or hook.fields.get("prompt"))


@per_project
def _timeouts(project: Project, tool: Tool) -> dict[tuple[str, str], list[bool]]:
    """For each hook, whether the timeout of each of its handlers is sound."""
    timeouts: dict[tuple[str, str], list[bool]] = {}
    for hook in loaded.hooks(project, tool):
        timeouts.setdefault(_identity(hook), []).append(not _meant_timeout(hook))
    return timeouts


def _had_sound_timeout(project: Project, hook: Hook, before: Project) -> bool:
    old = _timeouts(before, hook.tool).get(_identity(hook), [])
    now = _timeouts(project, hook.tool).get(_identity(hook), [])
    return sum(now) < sum(old) and len(now) - sum(now) > len(old) - sum(old)
