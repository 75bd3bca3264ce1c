"""What each user must allow before Codex or Gemini CLI runs a project's hooks and servers."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate import tools as registry
from driftgate.analysis.loading.selection import judged
from driftgate.base.errors import NotApplicable, Skipped
from driftgate.base.wording import counted
from driftgate.model.finding import INFO, WARN, Finding, Place
from driftgate.model.items import Hook
from driftgate.project import Project
from driftgate.rules.rule import rule

_HOW_TO_TRUST = {
    "codex": "Start `codex` in the project and trust it.",
    "gemini": "Start `gemini` in the project and trust the folder.",
}
_FINGERPRINT_RISK = "GEMINI_HOOKS_FINGERPRINT_RISK"


def _gated(project: Project) -> list[str]:
    # Codex loads skills without trust.
    skills_only = registry.markers(project, "codex") == [".codex/skills"]
    tools = [name for name in judged(project) if name == "gemini" or (name == "codex" and not skills_only)]
    if not tools:
        raise NotApplicable
    return tools


def _live_hooks(project: Project, platform: str) -> list[Hook]:
    return [hook for hook in registry.hooks(project, platform) if hook.is_loaded]


@rule(WARN)
def trust_missing(project: Project) -> Iterator[Finding]:
    """Under `--home`: Codex or Gemini CLI does not trust this project, or Codex has not approved one of its hooks.

    Without trust, the project's hooks, servers and subagents are off. Codex also wants each hook approved, again after
    every edit, and `codex exec` skips an unapproved hook without a word. Both records are in the user's home.

    Example: `~/.codex/config.toml` has no `[projects."/path/to/project"]` with `trust_level = "trusted"`.

    Remedy: start the tool in the project and answer its question.
    """
    tools = _gated(project)
    if project.options.home is None:
        raise Skipped("needs --home")
    for platform in tools:
        facts, trust = registry.facts(platform), registry.reader(platform, "trust")
        first = project.snapshot.real(registry.markers(project, platform)[0])
        gate = Finding(
            first, "", "", related=(Place(f"~/{trust.RECORD}"),), label="TRUST_GATE_NOT_SET", subject=platform
        )
        if not trust.is_trusted(project):
            message = f"{facts.title} does not trust this project, so its hooks, servers and subagents are off"
            yield gate._replace(message=message, remedy=_HOW_TO_TRUST[platform])
        elif platform == "codex":
            for hook in trust.unapproved(project, _live_hooks(project, platform)):
                message = f"{facts.title} will not run this `{hook.event}` hook until you approve it as it now stands"
                remedy = "Start `codex` in the project and approve it under /hooks."
                yield gate._replace(
                    path=hook.path, line=hook.line, message=message, remedy=remedy, subject=str(hook.keys)
                )


@rule(INFO)
def hook_needs_approval(project: Project) -> Iterator[Finding]:
    """The pending change adds or edits a Codex or Gemini CLI hook, so each teammate is asked or warned again.

    Codex does not run the hook until it is approved, and a group inserted before it voids the approval too. Gemini CLI
    warns once about a new name or command, and runs it. Under `--home`, this also reports hooks that Gemini CLI has not
    yet recorded there.

    Example: the command of a hook in `.codex/hooks.json` changes.

    Remedy: tell the team. To spare them the question, keep the command as it is and edit the script that it runs.
    """
    for platform in _gated(project):
        sources = registry.facts(platform).sources("hook")
        is_edited = project.change.parents and not project.change.paths.isdisjoint(map(project.snapshot.real, sources))
        if is_edited and (changed := _changed(project, platform)):
            effect = "asks each teammate to approve" if platform == "codex" else "warns each teammate about"
            yield _notice(changed, f"{effect} {counted(len(changed), 'hook')} that this change adds or edits")
        elif platform == "gemini" and project.options.home:
            trust = registry.reader(platform, "trust")
            if unseen := trust.unapproved(project, _live_hooks(project, platform)):
                notice = _notice(unseen, f"will warn you about {counted(len(unseen), 'hook')} that it has not recorded")
                yield notice._replace(related=(Place(f"~/{trust.HOOKS_RECORD}"),))


def _changed(project: Project, platform: str) -> list[Hook]:
    fingerprint = registry.reader(platform, "trust").fingerprint
    known = {fingerprint(hook) for before in project.parents for hook in registry.hooks(before, platform)}
    return [hook for hook in _live_hooks(project, platform) if fingerprint(hook) not in known]


def _notice(hooks: list[Hook], effect: str) -> Finding:
    first = hooks[0]
    is_codex = first.platform == "codex"
    return Finding(
        first.path,
        f"{registry.facts(first.platform).title} {effect}",
        "Tell the team: until then Codex skips it." if is_codex else "Expect the warning once; the hook still runs.",
        first.line,
        related=tuple(Place(hook.path, hook.line) for hook in hooks[1:]),
        label=None if is_codex else _FINGERPRINT_RISK,
        subject=first.platform,
    )
