"""Claude Code's subagents: `.claude/agents/**/*.md`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from driftgate import tools as registry
from driftgate.base.paths import stem
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import named, names, nearest
from driftgate.formats import frontmatter, shapes
from driftgate.formats.frontmatter import Frontmatter
from driftgate.model.items import Agent
from driftgate.project import Project
from driftgate.tools.claude import FACTS
from driftgate.tools.reading import agents, markdown
from driftgate.tools.reading.agents import Objection

_NAME = lazy_regex(r"[^\s,(]+(?:\([^)]*\)?)?")
_TOO_LONG_A_NAME = 300
_MEANT = {
    **dict.fromkeys(("allowed-tools", "allowedTools", "allowed_tools"), "tools"),
    "disallowed-tools": "disallowedTools",
    "max_turns": "maxTurns",
    "mcp_servers": "mcpServers",
}


def read(project: Project) -> Iterator[Agent]:
    paths = (path for path in project.snapshot.walk(FACTS.homes["agent"]) if path.endswith(".md"))
    pages = ((path, markdown.page(project, path, frontmatter.CLAUDE)) for path in paths)
    return agents.without_duplicates(_agent(project, path, page) for path, page in pages if agents.is_agent(path, page))


def _agent(project: Project, path: str, page: Frontmatter) -> Agent:
    tools = listed_names(page.fields.get("tools"))
    is_unlimited = page.fields.get("tools") is None or "*" in tools
    allowed = {name.partition("(")[0] for name in (FACTS.tools if is_unlimited else tools)}
    allowed -= set(listed_names(page.fields.get("disallowedTools")))
    agent = Agent(
        FACTS.name,
        page.text("name") or stem(path),
        project.snapshot.real(path),
        (page.text("description") or "").strip(),
        page.body,
        page.body_line,
        tools=None if is_unlimited else tools,
        may_write=not allowed.isdisjoint(("Edit", "Write", "MultiEdit")),
        may_run="Bash" in allowed,
        skills=listed_names(page.fields.get("skills")),
        fields=page.fields,
        is_loaded=page is not markdown.UNREAD,
        skills_line=page.lines.get("skills"),
    )
    if agent.is_loaded:
        agent = agents.judged(agent, _objections(page))
    return _note_unknown_tools(project, _note_ignored_keys(agent, page), page) if agent.is_loaded else agent


def listed_names(value: Any) -> tuple[str, ...]:
    """A list or one string, with commas or spaces between the names; `Bash(git add, git rm)` is one name."""
    return tuple(name for item in shapes.texts(value) or (shapes.text(value),) for name in _NAME.findall(item))


def _objections(page: Frontmatter) -> Iterator[Objection]:
    if page.problem:
        yield from agents.lost_frontmatter(page)
        return
    yield from agents.missing_keys([key for key in ("name", "description") if not shapes.text(page.fields.get(key))])
    name = shapes.text(page.fields.get("name"))
    if ":" in name or name.startswith("-"):
        yield Objection("its `name` holds `:` or starts with `-`", "Rename it.", page.lines.get("name"))
    if len(name) >= _TOO_LONG_A_NAME:
        yield Objection("its `name` is too long", "Shorten it.", page.lines.get("name"))
    if page.fields.get("hooks"):
        from driftgate.tools.claude.hooks import guard_fault

        if fault := guard_fault(page.fields) or shapes.wrong_type(page.fields, {"hooks": shapes.TABLE}):
            yield Objection(fault.reason, fault.remedy, page.lines.get("hooks"))


def _note_ignored_keys(agent: Agent, page: Frontmatter) -> Agent:
    ignored = [key for key in page.fields if key not in FACTS.agent_keys]
    if not ignored:
        return agent
    message = f"{FACTS.title} ignores {names(ignored)} in a subagent"
    remedy = f"Remove {'it' if len(ignored) == 1 else 'them'}."
    for key in ignored[:20]:
        meant = _MEANT.get(key) or nearest(key, FACTS.agent_keys, cutoff=0.85)
        if meant and meant not in page.fields:
            message += ", so this one gets every tool" if meant == "tools" else ""
            remedy = f"Rename {names([key])} to `{meant}`."
            break
    line = page.lines.get(ignored[0])
    return agents.with_defect(agent, "agent-key-ignored", message, remedy, line, agents.IGNORED_FRONTMATTER)


def _note_unknown_tools(project: Project, agent: Agent, page: Frontmatter) -> Agent:
    known = {*FACTS.tools, *project.config.extra_tools.get(FACTS.name, ())}
    asked = dict.fromkeys(name.partition("(")[0] for name in agent.tools or ())
    unknown = [name for name in asked if name not in known and not name.startswith(FACTS.mcp_tool_prefix)]
    if not unknown:
        return agent
    them = "it" if len(unknown) == 1 else "them"
    message = f"{FACTS.title} does not know {named('tool', unknown)}, and loads this agent without {them}"
    meant = _meant_tool(unknown[0])
    remedy = f"Write `{meant}` for {names(unknown[:1])}." if meant else f"Remove {them} from `tools`."
    if not meant and unknown[0] not in FACTS.retired_tools:
        remedy = f"Remove {them}; a tool that is new goes under `extra-tools` in driftgate's settings."
    line = page.lines.get("tools")
    return agents.with_defect(agent, "agent-unknown-tool", message, remedy, line, agents.INVALID_TOOL)


def _meant_tool(name: str) -> str | None:
    meanings = (meaning for platform in registry.NAMES for meaning in registry.facts(platform).tools.get(name, ()))
    same_letters = (tool for tool in FACTS.tools if tool.lower() == name.lower())
    return next((tool for tool in (*meanings, *same_letters) if tool in FACTS.tools), None)
