"""What the readers of subagents share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

from driftgate import tools as registry
from driftgate.base.record import NamedTuple
from driftgate.base.wording import listed, named, names, quote
from driftgate.formats.frontmatter import Frontmatter
from driftgate.model.finding import WARN, Finding, Level, Place
from driftgate.model.items import Agent, Defect
from driftgate.tools.reading import markdown

INVALID_TOOL, MEMORY_SCHEMA_MISMATCH, IGNORED_FRONTMATTER = (
    "INVALID_TOOL",
    "MEMORY_SCHEMA_MISMATCH",
    "IGNORED_FRONTMATTER",
)
_SKILL_KEYS = ("allowed-tools", "allowedTools", "disallowed-tools", "argument-hint")


class Objection(NamedTuple):
    """One reason for which a tool drops a subagent."""

    reason: str
    remedy: str
    line: int | None = None
    label: str | None = None
    is_sure: bool = True
    """False for a name that our tables merely lack, which a newer version may know."""


def is_agent(path: str, page: Frontmatter) -> bool:
    """A README, or a note whose frontmatter has none of a subagent's keys, is not one."""
    if page is markdown.UNREAD or page.problem:
        return not markdown.is_readme(path)
    if markdown.is_readme(path):
        return {"name", "description"} <= page.fields.keys()
    is_empty = page.present and not page.fields
    return is_empty or not page.fields.keys().isdisjoint(("name", "description", "tools", "model"))


def lost_frontmatter(page: Frontmatter) -> Iterator[Objection]:
    if page.problem:
        reason = f"its frontmatter is lost, as {page.problem.reason}"
        yield Objection(reason, markdown.FRONTMATTER_REMEDY, page.problem.line)


def missing_keys(missing: Sequence[str]) -> Iterator[Objection]:
    if missing:
        yield Objection(f"it has no {listed(map(quote, missing), 'or')}", f"Add {names(missing)}, as text.", 1)


def unknown_keys(platform: str, keys: Sequence[str], line: Callable[[str], int | None]) -> Iterator[Objection]:
    """For a tool that allows no key but its own."""
    others = {key for name in registry.NAMES if name != platform for key in registry.facts(name).agent_keys}
    foreign = [key for key in keys if key in others or key in _SKILL_KEYS]
    if culprits := foreign or keys:
        label = MEMORY_SCHEMA_MISMATCH if "memory" in keys else IGNORED_FRONTMATTER
        reason = f"it does not know {named('key', keys)}"
        yield Objection(reason, f"Remove {names(keys)}.", line(culprits[0]), label, is_sure=bool(foreign))


def judged(agent: Agent, objections: Iterable[Objection], *related: Place) -> Agent:
    """The subagent, dropped if there is any objection. One finding gives them all."""
    causes = sorted(objections, key=lambda objection: not objection.is_sure)
    if not causes:
        return agent
    finding = Finding(
        agent.path,
        f"{registry.facts(agent.platform).title} drops this agent: {'; '.join(cause.reason for cause in causes)}",
        " ".join(cause.remedy for cause in causes),
        causes[0].line,
        related=related,
        level=None if causes[0].is_sure else WARN,
        label=next((cause.label for cause in causes if cause.label), None),
        name=agent.name,
        subject=agent.platform,
    )
    return agent._replace(is_loaded=False, defects=(Defect("agent-not-loaded", finding),))


def with_defect(
    agent: Agent, rule: str, message: str, remedy: str, line: int | None, label: str, level: Level | None = None
) -> Agent:
    subject = f"{agent.platform} {level or ''}".strip()
    finding = Finding(agent.path, message, remedy, line, level=level, label=label, name=agent.name, subject=subject)
    return agent._replace(defects=(*agent.defects, Defect(rule, finding)))


def without_duplicates(agents: Iterable[Agent]) -> Iterator[Agent]:
    """Each file once. Of two that have one name, the tool keeps one."""
    first: dict[str, str] = {}
    for agent in {agent.path: agent for agent in agents}.values():
        other = first.setdefault(agent.name, agent.path) if agent.is_loaded else agent.path
        if other == agent.path:
            yield agent
            continue
        finding = Finding(
            agent.path,
            f"{registry.facts(agent.platform).title} keeps only one of the agents named {quote(agent.name)}",
            "Give each its own `name`, or delete one.",
            related=(Place(other),),
            name=agent.name,
            subject=agent.platform,
        )
        yield agent._replace(is_loaded=False, defects=(Defect("agent-not-loaded", finding),))
