"""Subagents whose instructions order what their `tools` does not allow."""

from __future__ import annotations

import re
from collections.abc import Iterator

from driftgate.analysis.loading.selection import touched
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.model.finding import WARN, Cause, Finding
from driftgate.model.items import Agent, line_at
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools import loaded

_STEP = r"(?m)^[ \t]{0,12}(?:[-*] |\d{1,2}\. )?\**"
_PROGRAM = r"(?:(?:git|gh|npm|pnpm|yarn|npx|bun|make|just|python3?|uv|cargo|go) |pytest\b|\./)"
_RUNS = lazy_regex(rf"{_STEP}(?:Run|Execute)\**:? `({_PROGRAM}[^`\n]{{0,200}})`")
_WRITES = lazy_regex(rf"{_STEP}(?:Write|Save)\b[^`\n.:]{{0,50}} to `([^`\s]{{1,200}}\.\w+)`")
_CALLS_A_SERVER = lazy_regex(
    rf"{_STEP}(?:(?:Use|Call)\** (?:the )?`|(?=[\w-]+(?:\(| \w+=)))"  # an order, or a call with its arguments
    r"(mcp__([\w-]+?)__[\w-]+)"
)
_LEADS_TO_ADVICE = lazy_regex(
    r"(?im)^(?=.*\b(?:suggest|recommend|user|never|not)).*:\**\s*\n(?:[ \t]*(?:[-*]|\d+\.) .*\n?)+"
)
_FENCED = lazy_regex(r"(?ms)^[ \t]*```.*?^[ \t]*```")
_KNOWS_ITS_LIMIT = lazy_regex(r"(?i)\b(?:cannot|can't|do not|don't|never|no) (?:have )?(?:run|execut|writ|bash|shell)")


@rule(WARN)
def agent_lacks_tool(project: Project) -> Iterator[Finding]:
    """A Claude Code subagent is told to run a command, write a file or call an MCP tool, which its `tools` rules out.

    It gets only the tools that it lists, so it skips the step or makes up the result. Only a step that starts with the
    order counts, such as "Run `make test`" or "Write the report to `audit.md`", and in English. A subagent that says
    that it cannot run or write anything is left alone, and so is one that can hand the step to another.

    Example: `tools: Read, Grep` in a subagent whose first step is "Run `git diff`".

    Remedy: add the tool, or take the step out.
    """
    for tool in (tool for tool in touched(project, "agent") if tool.agents.preloads_skills):
        for agent in loaded.agents(project, tool):
            if agent.is_loaded and agent.actions and not (agent.problems or agent.is_borrowed):
                for order, verb, needed in _withheld(agent):
                    message = (
                        f"this subagent is told to {verb} {quote(order[1])}, and its `tools` has no {quote(needed)}"
                    )
                    remedy = f"Add {quote(needed)} to `tools`, or take the step out."
                    summary = f"several subagents are told to use {quote(needed)}, which their `tools` leaves out"
                    finding = Finding(agent.path, message, remedy, line_at(agent, order.start(1)), name=agent.name)
                    yield finding._replace(subject=needed, cause=Cause(f"withheld:{needed}", summary, remedy))


def _withheld(agent: Agent) -> Iterator[tuple[re.Match[str], str, str]]:
    """The first order of each kind, with its verb and the tool that it takes."""
    granted = {name.partition("(")[0] for name in agent.actions or ()}
    if not granted.isdisjoint(("Agent", "Task")):
        return
    orders = _blanked(_LEADS_TO_ADVICE, agent.body)
    calls = (one for one in _CALLS_A_SERVER.finditer(orders) if not any(one[2] in name for name in granted))
    if "mcpServers" not in agent.fields and (call := next(calls, None)):
        yield call, "call", f"mcp__{call[2]}"
    has_other_ways = agent.may_run or "PowerShell" in granted or any(name.startswith("mcp__") for name in granted)
    if has_other_ways or _KNOWS_ITS_LIMIT.search(agent.body):
        return
    prose = _blanked(_FENCED, orders)  # a fenced step is a sample for others
    if order := _RUNS.search(prose):
        yield order, "run", "Bash"
    # With `memory`, it gets the tools to write.
    if not (agent.may_write or "memory" in agent.fields) and (order := _WRITES.search(prose)):
        yield order, "write", "Write"


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """The rest keeps its offsets."""
    return pattern.sub(lambda found: "\n" * len(found[0]), text)
