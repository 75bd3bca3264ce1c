"""The hook commands in the tiers' settings."""

from __future__ import annotations

import os
from collections.abc import Iterator
from functools import partial

from driftgate.analysis.tiers import ADAPTER, TOOL_TITLES, Layout, layouts
from driftgate.analysis.tiers.deployment import REDEPLOY, adapters, each, tier_settings
from driftgate.analysis.tiers.home import SETTINGS, home_of, shown
from driftgate.analysis.tiers.template import is_placeholder
from driftgate.analysis.tiers.wiring import Command, Settings, read_settings, settings_paths
from driftgate.base.errors import NotApplicable, Skipped
from driftgate.base.wording import quote, shell_word
from driftgate.model.finding import FAIL, WARN, Finding, Span
from driftgate.project import Project
from driftgate.rules.rule import rule

_TIMEOUTS = {"claude": (30, 30000), "codex": (30,)}
_EVENT = "UserPromptSubmit"


@rule(FAIL)
def deploy_hook_dangling(project: Project) -> Iterator[Finding]:
    """A tool's settings run a hook script that its tier's `hooks/` folder lacks.

    The hook then fails each time it fires. The rule reads `claude/settings.json` and `codex/config.toml.template`,
    and with `--home` the deployed settings too. It is silent where the command first tests for the file.
    A script that is in the tier and not yet deployed is a WARN.

    Example: the settings run `$HOME/.claude/hooks/notify.sh`, and `claude/hooks/notify.sh` is deleted.

    Remedy: restore the script, or remove the hook.
    """
    checks = [partial(_dangling_in_tier, project, *settings) for settings in tier_settings(project)]
    if project.options.home:
        checks += [partial(_dangling_in_home, project, tool) for tool in layouts(project)[0].tools]
    return each(checks)


@rule(FAIL)
def deploy_inject_hook(project: Project) -> Iterator[Finding]:
    """A tier's `hooks/inject-context.sh` is not wired up with its bound of 30 seconds.

    The adapter runs before every prompt: without it Codex gets no task context, and without the bound a slow one
    holds up each prompt. The Codex template must run it on `UserPromptSubmit` with `timeout = 30`. Where Claude's
    settings run theirs, the timeout must be 30, or the common 30000.

    Example: `timeout = 5` in `codex/config.toml.template`.

    Remedy: register the hook, and set its timeout to 30.
    """
    return each(partial(_inject_hook, project, layout, tool) for layout, tool in adapters(project) if tool in _TIMEOUTS)


def _dangling_in_tier(project: Project, layout: Layout, tool: str, path: str) -> Iterator[Finding]:
    # Any deletion can be the cause, since a script may be a link to a file elsewhere.
    is_at_stake = project.change.removed or project.scope.touches(path, *map(layout.path, layout.tools))
    settings = read_settings(project, layout, tool, path) if is_at_stake else None
    if settings is None:
        return
    for command in settings.commands():
        for script in command.scripts(tool):
            target = layout.path(script.tool, script.name)
            if project.snapshot.is_missing(target):
                is_unadded = project.snapshot.is_unadded(target) and not project.snapshot.is_link(target)
                yield Finding(
                    settings.path,
                    f"{TOOL_TITLES[tool]} runs {quote(shown(script.deployed))}, and {quote(target)} does not exist",
                    f"Run `git add {shell_word(target)}`." if is_unadded else "Restore the script, or remove the hook.",
                    settings.line(command),
                    related=(Span(target),),
                    covers=(project.snapshot.real(target),),
                    subject=target,
                    evidence=(script.deployed, script.name, target),
                )


def _dangling_in_home(project: Project, tool: str) -> Iterator[Finding]:
    home = home_of(project)
    if home.links_settings(tool):
        return
    if (document := home.settings(tool)) is None:
        raise NotApplicable
    settings = Settings(shown(SETTINGS[tool]), tool, document)
    for command in settings.commands():
        for script in command.scripts(tool, home.folder):
            target, place = home.layout.path(script.tool, script.name), home.place(script.deployed)
            runs = f"{TOOL_TITLES[tool]} runs {quote(shown(script.deployed))}"
            found = partial(Finding, settings.path, line=settings.line(command), subject=target)
            if not (
                project.snapshot.exists(target) or any(map(os.path.exists, home.sources(script.tool, script.name)))
            ):
                remedy = "Move the script into the tier" if os.path.exists(place) else "Restore the script"
                yield found(f"{runs}, and {quote(target)} does not exist", f"{remedy}, or remove the hook.")
            elif not os.path.exists(place) and os.path.isdir(os.path.dirname(place)):
                yield found(f"{runs}, which is not deployed", f"{REDEPLOY}.", level=WARN)


def _inject_hook(project: Project, layout: Layout, tool: str) -> Iterator[Finding]:
    adapter, paths = layout.path(tool, ADAPTER), settings_paths(layout, tool)
    if not project.scope.has(adapter, *paths):
        return
    files = [settings for path in paths if (settings := read_settings(project, layout, tool, path))]
    hooks = [(one, command) for one in files for command in one.commands() if _is_inject_hook(command, tool)]
    for settings, command in hooks:
        timeout = command.table.get("timeout")
        if timeout not in _TIMEOUTS[tool] and not is_placeholder(timeout):
            bound = "no timeout" if timeout is None else f"the timeout {quote(repr(timeout))}"
            message = f"{TOOL_TITLES[tool]} runs the inject-context hook with {bound}"
            line = settings.line(command, "timeout")
            yield Finding(settings.path, message, "Set `timeout` to 30.", line, related=(Span(adapter),), subject=tool)
    if tool == "codex" and not hooks:
        if not all(settings.is_whole for settings in files):
            raise Skipped(f"a placeholder in {layout.template} may hold the hook")
        yield Finding(
            files[0].path if files else layout.template,
            f"Codex CLI never gets the task context: no `{_EVENT}` hook runs {adapter}",
            f"Add a `[[hooks.{_EVENT}.hooks]]` table that runs it with `timeout = 30`.",
            related=(Span(adapter),),
            covers=paths,
            subject=tool,
        )


def _is_inject_hook(command: Command, tool: str) -> bool:
    events = ("hooks", _EVENT) if tool == "codex" else ("hooks",)
    return command.keys[: len(events)] == events and command.runs_adapter(tool)
