"""Hooks that never run, or not as their author meant."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial

from driftgate import tools as registry
from driftgate.analysis.loading.selection import (
    agents_have,
    displaced,
    is_touched,
    judged,
    may_name_scripts,
    reported,
    touched,
    touched_skills,
)
from driftgate.base.errors import NotApplicable
from driftgate.model.finding import FAIL, WARN, Finding
from driftgate.model.items import Agent, Hook, Skill
from driftgate.project import Project, per_project
from driftgate.rules.parity.loading import scripts
from driftgate.rules.rule import rule

_FEWEST_MILLISECONDS = 1000
_TOO_MANY_SECONDS = 5000


def _hooks(project: Project, *, or_scripts: bool = False) -> Iterator[Hook]:
    for platform in touched(project, "hook", or_scripts=or_scripts):
        yield from registry.hooks(project, platform)


def _all_hooks(project: Project, *, or_scripts: bool = False) -> Iterator[Hook]:
    in_frontmatter = _frontmatter_hooks(project)
    yield from in_frontmatter
    try:
        yield from _hooks(project, or_scripts=or_scripts)
    except NotApplicable:
        if not in_frontmatter:
            raise


@per_project
def _frontmatter_hooks(project: Project) -> tuple[Hook, ...]:
    if "claude" not in judged(project):
        return ()
    folder = registry.facts("claude").homes["agent"]
    is_in_scope = is_touched(project, folder) or may_name_scripts(project, project.snapshot.walk(folder))
    agents = registry.agents(project, "claude") if is_in_scope and agents_have(project, "hooks") else ()
    owners: list[Agent | Skill] = [*agents, *_skills(project)]
    hooked = (owner for owner in owners if owner.fields.get("hooks"))
    return tuple(hook for one in hooked for hook in registry.reader("claude", "hooks").in_frontmatter(project, one))


def _skills(project: Project) -> Iterator[Skill]:
    """Those in scope; when the change takes a script or its mode away, any that has hooks."""
    folders = touched_skills(project, "claude")
    if displaced(project) and _holds_a_script(displaced(project)):
        everywhere = registry.skill_folders(project, "claude")
        folders = [folder for folder in everywhere if "\nhooks:" in registry.glance(project, f"{folder}/SKILL.md")]
    return (registry.skill_at(project, "claude", folder) for folder in folders)


def _holds_a_script(paths: list[str]) -> bool:
    from driftgate.formats.launchers import SCRIPT_SUFFIXES

    return any(path.endswith(SCRIPT_SUFFIXES) for path in paths)


def _once_a_script(project: Project, check: Callable[[Project, Hook], Iterator[Finding]]) -> Iterator[Finding]:
    """One script often serves many events."""
    first: dict[tuple[str, str], Finding] = {}
    for hook in _all_hooks(project, or_scripts=True):
        for finding in check(project, hook):
            first.setdefault((finding.path, finding.subject), finding)
    return iter(first.values())


@rule(FAIL)
def hooks_disabled(project: Project) -> Iterator[Finding]:
    """Hooks are defined, and the same project switches them off.

    The switches are Claude Code's `disableAllHooks`, Codex's `features.hooks` (or `codex_hooks`) and Gemini CLI's
    `hooksConfig.enabled`. All three tools have hooks on by default, so no flag is needed to use them.

    Example: `.codex/hooks.json` beside a `.codex/config.toml` with `hooks = false` under `[features]`.

    Remedy: remove the switch, or the hooks.
    """
    return reported("hooks-disabled", _hooks(project))


@rule(FAIL)
def hook_never_fires(project: Project) -> Iterator[Finding]:
    """A hook is dropped, or its event or matcher can never select anything.

    That covers another platform's event or tool name, a permission rule used as a matcher, and a handler of a shape or
    type that the tool drops. A matcher passes if any of its alternatives can match. An event or tool that no table
    knows is a WARN, as it may be new: add it to `extra-events` or `extra-tools` in the settings.

    Example: the matcher `Bash(git *)` for Claude Code, or `Bash` for Gemini CLI.

    Remedy: use the tool's own name, which the finding gives.
    """
    return reported("hook-never-fires", _all_hooks(project))


@rule(FAIL)
def hook_script_missing(project: Project) -> Iterator[Finding]:
    """A hook runs a script that is not in the repository, or finds it through a variable that its tool does not set.

    The script may be run directly or through an interpreter. A command that first tests for the file is left alone, and
    so is a path that git ignores or that cannot be known from the command's text. Cursor's and Copilot's hooks count,
    and so do those in the frontmatter of Claude Code's subagents and skills.

    Example: `"$CLAUDE_PROJECT_DIR"/scripts/guard.sh` in `.codex/hooks.json`; Codex has no such variable.

    Remedy: add the script or correct the path. For Codex, start it with `$(git rev-parse --show-toplevel)`.
    """
    return _once_a_script(project, scripts.missing)


@rule(FAIL)
def hook_script_not_executable(project: Project) -> Iterator[Finding]:
    """A hook runs a script directly, and git's mode for it is 644.

    The hook fails with "permission denied" in every fresh clone, even if it works where it was written. A script that
    is run through an interpreter needs no such mode.

    Example: the command `.claude/hooks/greet.sh`, with the file added before `chmod +x`.

    Remedy: `chmod +x FILE && git add --chmod=+x FILE`.
    """
    return _once_a_script(project, scripts.not_executable)


@rule(WARN, regresses=True)
def hook_timeout_unit(project: Project) -> Iterator[Finding]:
    """A hook's timeout looks as if it were in another tool's unit.

    Gemini CLI counts milliseconds, so a value under 1000 kills most hooks before they finish. Claude Code and Codex
    count seconds, so 5000 or more lets a stuck hook hold up the session for over an hour.

    Example: `"timeout": 30` in `.gemini/settings.json`.

    Remedy: multiply or divide it by 1000.
    """
    for hook in _hooks(project):
        if hook.is_loaded and (meant := _meant_timeout(hook)):
            facts = registry.facts(hook.platform)
            written = f"{hook.fields['timeout']:.10g}"
            unit, effect = (
                ("seconds", "may run for") if facts.timeout_per_second == 1 else ("milliseconds", "is killed after")
            )
            length = f"{written} ms" if facts.timeout_per_second > 1 else f"{hook.fields['timeout'] / 3600:,.1f} hours"
            yield Finding(
                hook.path,
                f"{facts.title} counts `timeout` in {unit}, so this `{hook.event}` hook {effect} {length}",
                f"Write {meant:.10g} instead of {written}.",
                _timeout_line(project, hook),
                subject=f"{hook.platform} {hook.event} {hook.script or hook.keys}",
                was_sound=partial(_had_sound_timeout, project, hook) if hook.path in project.change.paths else None,
            )


def _meant_timeout(hook: Hook) -> float | None:
    if hook.timeout_seconds is None or hook.platform not in registry.NAMES:
        return None
    written: float = hook.fields["timeout"]
    if registry.facts(hook.platform).timeout_per_second > 1:
        return written * 1000 if 0 < written < _FEWEST_MILLISECONDS else None
    return written / 1000 if written >= _TOO_MANY_SECONDS else None


def _timeout_line(project: Project, hook: Hook) -> int | None:
    file = next(file for file in registry.config_files(project, hook.platform, "hook") if file.path == hook.path)
    return file.line(*hook.keys, "timeout")


def _identity(hook: Hook) -> tuple[str, str]:
    return hook.event, hook.script or hook.command or str(hook.fields.get("url") or hook.fields.get("prompt"))


@per_project
def _timeouts(project: Project, platform: str) -> dict[tuple[str, str], list[bool]]:
    """For each hook, whether the timeout of each of its handlers is sound."""
    timeouts: dict[tuple[str, str], list[bool]] = {}
    for hook in registry.hooks(project, platform):
        timeouts.setdefault(_identity(hook), []).append(not _meant_timeout(hook))
    return timeouts


def _had_sound_timeout(project: Project, hook: Hook, before: Project) -> bool:
    old = _timeouts(before, hook.platform).get(_identity(hook), [])
    now = _timeouts(project, hook.platform)[_identity(hook)]
    return sum(now) < sum(old) and len(now) - sum(now) > len(old) - sum(old)
