"""Prompts that hand their work to a skill or a subagent which the agent cannot call."""

from __future__ import annotations

import re
from collections.abc import Iterator

from driftgate.analysis.loading.plugin_names import plugin_names
from driftgate.analysis.loading.prompts import touched_prompts
from driftgate.analysis.standing import front_pages
from driftgate.analysis.vendored import locked_skill
from driftgate.base.paths import parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.model.finding import WARN, Cause, Finding, Span
from driftgate.model.items import ON_REQUEST_KEY, Agent, Command, Prompt, Skill, is_on_request, line_at
from driftgate.model.tool import SKILL_FILE, Tool
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools import BY_NAME, loaded

_NAME = r"(?:(?P<plugin>[\w-]+):)?(?P<name>[a-z][\w-]*)"
_HANDOVERS = (
    lazy_regex(rf"\b(?:[Ii]nvoke|[Cc]all|[Uu]se|[Ll]oad|[Ff]ollow) the [*`]{{0,3}}/?{_NAME}[*`]{{0,3}} skill\b"),
    lazy_regex(rf"\b[Ii]nvoke [*`]{{1,3}}/{_NAME}[*` ]"),
    lazy_regex(rf"""(?m)(?:^ *|\b(?:[Ii]nvoke|[Cc]all|[Rr]un) `?)Skill\((?:skill ?[:=] ?)?["']?{_NAME}["']?[),]"""),
)
_NOT_FOR_THE_AGENT = lazy_regex(r"(?i)\b(?:user|human|not|never|suggest|recommend|offer|tell|ask|can|may)\b|n't")
_SUBAGENT_CALL = lazy_regex(rf"""subagent_type[`"'*]{{0,2}} ?[:=] ?[`"'*]{{0,2}} ?{_NAME}(?![\w:{{$<-])""")
_ELSEWHERE = lazy_regex(r"(?i)\binstead\b")


@rule(WARN)
def skill_call_fails(project: Project) -> Iterator[Finding]:
    """A skill or a command tells the agent to call a skill that Claude Code keeps from it.

    With `disable-model-invocation: true` only a person can start a skill, so the step fails. In a plugin, a command
    hides the skill of its own name: the call returns the command again, and the skill is never read. A prompt that
    gives the skill's path, or that leaves the call to the user, is left alone.

    Example: a command says "Invoke the `tag` skill", and that skill has `disable-model-invocation: true`.

    Remedy: remove that key from the skill. For a command that hides its skill, add the key to the command.
    """
    prompts = _callers(project)
    # A skill in scope may be the one that others call.
    tools = dict.fromkeys(one.tool for one in prompts if isinstance(one, Skill) and _is_out_of_reach(project, one))
    for tool in tools:
        prompts += [*loaded.skills(project, tool), *loaded.commands(project, tool)]
    for prompt in {one.path: one for one in prompts if one.is_loaded}.values():
        found = {finding.subject: finding for finding in reversed(list(_failing_calls(project, prompt)))}
        yield from found.values() if found and not locked_skill(project, prompt.path) else ()


def _callers(project: Project) -> list[Prompt]:
    views = (view for views in touched_prompts(project) for view in views if view.tool.commands.are_skills)
    return [view for view in views if view.is_loaded and not isinstance(view, Agent)]


def _failing_calls(project: Project, prompt: Prompt) -> Iterator[Finding]:
    tool = prompt.tool
    for call in (one for pattern in _HANDOVERS for one in pattern.finditer(prompt.body) if _is_an_order(one)):
        name = call["name"]
        is_ours = not call["plugin"] or call["plugin"] in plugin_names(project, tool.root)
        skill = _skill(project, tool, name) if is_ours and f"{name}/{SKILL_FILE}" not in prompt.body else None
        if not skill or skill.path == prompt.path:
            continue
        if command := _hiding(project, skill):
            if command.path != prompt.path:
                continue
            message = f"this command hides the skill {quote(name)} that it calls, so {tool.title} never reads the skill"
            remedy, cause = f"Add `{ON_REQUEST_KEY}: true` to the command.", "hidden-by-commands"
            if is_on_request(skill):  # it would refuse the call even then
                remedy, cause = "Delete the command: people can then start the skill by its name.", "needless-commands"
            summary = "these commands hide the skills of their own names that they call, which are never read"
        elif is_on_request(skill) and not _command(project, skill):
            message = summary = f"{tool.title} refuses a call of the skill {quote(name)}, which only a person may start"
            remedy, cause = f"Remove `{ON_REQUEST_KEY}` from that skill, or ask the user to run it.", skill.path
        else:
            continue
        finding = Finding(prompt.path, message, remedy, line_at(prompt, call.start()), related=(Span(skill.path),))
        yield finding._replace(name=prompt.name, subject=name, cause=Cause(f"uncallable:{cause}", summary, remedy))


def _is_an_order(call: re.Match[str]) -> bool:
    """To the agent, and not advice on what else there is."""
    text = call.string
    before, after = text[text.rfind("\n", 0, call.start()) + 1 : call.start()], text[call.end() : call.end() + 20]
    return not (_NOT_FOR_THE_AGENT.search(before.rpartition(". ")[2]) or _ELSEWHERE.search(after))


def _skill(project: Project, tool: Tool, name: str) -> Skill | None:
    folders = (f"{home}/{name}" for home in tool.sources("skill"))
    skills = (loaded.skill_at(project, tool, one) for one in folders if one in loaded.skill_folders(project, tool))
    return next((skill for skill in skills if skill.is_loaded), None)


def _command(project: Project, skill: Skill) -> Command | None:
    """The command of the skill's name."""
    return next((one for one in loaded.commands(project, skill.tool) if one.is_loaded and one.name == skill.name), None)


def _hiding(project: Project, skill: Skill) -> Command | None:
    command = _command(project, skill) if skill.tool.root.kind == "plugin" else None
    return command if command and not is_on_request(command) else None


def _is_out_of_reach(project: Project, skill: Skill) -> bool:
    return is_on_request(skill) or bool(_hiding(project, skill))


@rule(WARN)
def agent_call_fails(project: Project) -> Iterator[Finding]:
    """A plugin's skill or command calls one of its subagents without the plugin's name.

    Claude Code knows it only as `PLUGIN:NAME`. The call fails, and the agent has to guess another. A name that is
    built in, or that the repository's own `.claude/agents` has too, is left alone. So is a plugin whose README has
    its files copied to that folder.

    Example: `subagent_type: "audit"` in a command of the plugin `kit`, which has `agents/audit.md`.

    Remedy: write `kit:audit`.
    """
    for prompt in _callers(project):
        tool = prompt.tool
        calls = _SUBAGENT_CALL.finditer(prompt.body) if tool.root.kind == "plugin" else ()
        bare = {call["name"]: call for call in reversed(list(calls)) if not call["plugin"]}
        for name, call in bare.items():
            from driftgate.tools.reading.plugin_places import plugin_name

            agent = _known_only_by_its_plugin(project, tool, name)
            plugin = plugin_name(project, tool, tool.root) if agent else None
            rest = prompt.body[call.end() :].partition("\n")[0]
            if agent and plugin and f"{plugin}:{name}" not in rest:
                message = f"{tool.title} finds no subagent {quote(name)}: a plugin's has the plugin's name before it"
                remedy = f"Replace {quote(name)} with {quote(f'{plugin}:{name}')}."
                summary = (
                    f"{tool.title} does not find the subagents that these prompts call without their plugin's name"
                )
                cause = Cause("bare-agents", summary, f"Put that name before each, as in {quote(f'{plugin}:{name}')}.")
                finding = Finding(prompt.path, message, remedy, line_at(prompt, call.start()), name=prompt.name)
                yield finding._replace(subject=name, related=(Span(agent.path),), cause=cause)


def _known_only_by_its_plugin(project: Project, tool: Tool, name: str) -> Agent | None:
    in_project = BY_NAME[tool.name]
    home = re.escape(in_project.home("agent") or "")
    is_copied = re.search(
        rf"(?:\b(?:cp|copy|copies|copied|ln|symlink\w*|install\w*)\b.{{0,120}}|~/){home}", front_pages(project)
    )
    if is_copied or name in tool.names.built_in.get("agent", ()):
        return None
    if any(agent.name == name for agent in loaded.agents(project, in_project)):
        return None
    homes = tool.sources("agent")  # a manifest may list files
    own = (one for one in loaded.agents(project, tool) if parent(one.path) in homes or one.path in homes)
    return next((agent for agent in own if agent.is_loaded and agent.name == name), None)
