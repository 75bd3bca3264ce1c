"""Subagents that a tool drops, or loads without some of what they say."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate import tools as registry
from driftgate.analysis.loading.selection import holders, reported, touched
from driftgate.model.finding import FAIL, WARN, Finding
from driftgate.project import Project
from driftgate.rules.rule import rule


def _reported(project: Project, rule_id: str) -> Iterator[Finding]:
    # Codex's config.toml can name a subagent's file anywhere, so any TOML file may be one.
    any_toml = any(path.endswith(".toml") for path in (*project.scope.paths, *project.change.removed))
    for platform in holders(project, "agent"):
        if platform in touched(project, "agent") or (any_toml and platform == "codex"):
            yield from reported(rule_id, registry.agents(project, platform))


@rule(FAIL)
def agent_not_loaded(project: Project) -> Iterator[Finding]:
    """The tool drops this subagent.

    A required key is missing, the frontmatter is broken, two subagents share a name, or it has a key or a tool name of
    another platform, which Codex and Gemini CLI do not pass over. A key or tool that no table knows is a WARN, as a
    newer version may know it. A README or another file without frontmatter is not a subagent.

    Example: `color: blue` or `tools: [Read]` in `.gemini/agents/reviewer.md`.

    Remedy: add, remove or translate the key that the finding names.
    """
    return _reported(project, "agent-not-loaded")


@rule(WARN)
def agent_key_ignored(project: Project) -> Iterator[Finding]:
    """A subagent has a key that has no effect.

    The subagent loads, so nothing shows that a limit is not in force. Hooks or MCP servers in a Codex subagent are a
    FAIL: it runs without them.

    Example: `allowed-tools: Read` in `.claude/agents/reviewer.md`, which then gets every tool.

    Remedy: use the key that the tool reads, or remove it.
    """
    return _reported(project, "agent-key-ignored")


@rule(WARN)
def agent_unknown_tool(project: Project) -> Iterator[Finding]:
    """Claude Code does not know a name in a subagent's `tools`.

    The subagent loads without that tool. The list of tools changes between versions, so this never fails.

    Example: `tools: Read, MultiEdit`.

    Remedy: correct or remove the name. If it is newer than driftgate, add it to `extra-tools` in the settings.
    """
    return _reported(project, "agent-unknown-tool")
