"""What each user must allow before Codex or Gemini CLI runs a project's hooks and servers."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.loading.selection import judged
from driftgate.base.errors import NotApplicable, Skipped
from driftgate.base.wording import counted
from driftgate.model.finding import INFO, WARN, Finding, Span
from driftgate.model.items import Hook
from driftgate.model.tool import Tool, TrustFacts
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools import loaded


def _gated(project: Project) -> list[tuple[Tool, TrustFacts]]:
    gated = [
        (tool, tool.trust)
        for tool in judged(project)
        if tool.trust
        and any(tool.root.inner(path) not in tool.trust.not_gated for path in loaded.markers(project, tool))
    ]
    if not gated:
        raise NotApplicable
    return gated


def _live_hooks(project: Project, tool: Tool) -> list[Hook]:
    return [hook for hook in loaded.hooks(project, tool) if hook.is_loaded]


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
    for tool, facts in tools:
        trust = tool.codec("trust")
        first = project.snapshot.real(loaded.markers(project, tool)[0])
        gate = Finding(
            first, "", "", related=(Span(f"~/{trust.RECORD}"),), label="TRUST_GATE_NOT_SET", subject=tool.name
        )
        if not trust.is_trusted(project):
            message = f"{tool.title} does not trust this project, so its hooks, servers and subagents are off"
            yield gate._replace(message=message, remedy=facts.how)
        elif facts.how_to_approve:
            for hook in trust.unapproved(project, _live_hooks(project, tool)):
                message = f"{tool.title} will not run this `{hook.event}` hook until you approve it as it now stands"
                remedy = facts.how_to_approve
                yield gate._replace(
                    path=hook.path, line=hook.line, message=message, remedy=remedy, subject=str(hook.keys)
                )


@rule(INFO)
def hook_needs_approval(project: Project) -> Iterator[Finding]:
    """Your change adds or edits a Codex or Gemini CLI hook, so each teammate is asked or warned again.

    Codex does not run the hook until it is approved, and a group inserted before it voids the approval too. Gemini CLI
    warns once about a new name or command, and runs it. Under `--home`, this also reports hooks that Gemini CLI has not
    yet recorded there.

    Example: the command of a hook in `.codex/hooks.json` changes.

    Remedy: tell the team. To spare them the question, keep the command as it is and edit the script that it runs.
    """
    for tool, facts in _gated(project):
        sources = tool.sources("hook")
        is_edited = project.change.parents and any(
            project.snapshot.real(one) in project.change.paths for one in sources
        )
        if is_edited and (changed := _changed(project, tool)):
            effect = "asks each teammate to approve" if facts.how_to_approve else "warns each teammate about"
            yield _notice(facts, changed, f"{effect} {counted(len(changed), 'hook')} that this change adds or edits")
        elif not facts.how_to_approve and project.options.home:
            trust = tool.codec("trust")
            if unseen := trust.unapproved(project, _live_hooks(project, tool)):
                notice = _notice(
                    facts, unseen, f"will warn you about {counted(len(unseen), 'hook')} that it has not recorded"
                )
                yield notice._replace(related=(Span(f"~/{trust.HOOKS_RECORD}"),))


def _changed(project: Project, tool: Tool) -> list[Hook]:
    fingerprint = tool.codec("trust").fingerprint
    known = {fingerprint(hook) for before in project.parents for hook in loaded.hooks(before, tool)}
    return [hook for hook in _live_hooks(project, tool) if fingerprint(hook) not in known]


def _notice(facts: TrustFacts, hooks: list[Hook], effect: str) -> Finding:
    first = hooks[0]
    remedy = f"Tell the team: until then {first.tool.title} skips it."
    return Finding(
        first.path,
        f"{first.tool.title} {effect}",
        remedy if facts.how_to_approve else "Expect the warning once; the hook still runs.",
        first.line,
        related=tuple(Span(hook.path, hook.line) for hook in hooks[1:]),
        label=facts.label,
        subject=first.tool.name,
    )
