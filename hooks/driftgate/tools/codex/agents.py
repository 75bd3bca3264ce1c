"""Codex's subagents: `.codex/agents/**/*.toml`, and `[agents.NAME]` in config.toml."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from driftgate.base.errors import ParseError
from driftgate.base.paths import is_outside, join, parent, stem
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import names, quote
from driftgate.formats import shapes, toml
from driftgate.formats.document import Document
from driftgate.formats.shapes import TABLE, TEXT, TEXTS, Shape
from driftgate.model.finding import Span
from driftgate.model.items import Agent
from driftgate.model.problem import Problem
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools.codex import CONFIG, TOOL
from driftgate.tools.codex.settings import SANDBOX_MODE, servers_fault
from driftgate.tools.reading import agents, files

_NICKNAME = lazy_regex(r"[A-Za-z0-9 _-]+")


def _are_nicknames(value: Any) -> bool:
    return TEXTS.holds(value) and 0 < len(value) == len(set(value)) and all(map(_NICKNAME.fullmatch, value))


_SHAPES = {
    **dict.fromkeys(("tools", "skills", "mcp_servers", "hooks", "features"), TABLE),
    **dict.fromkeys(("model", "model_reasoning_effort"), TEXT),
    "nickname_candidates": Shape("a list of different names in plain letters and digits", _are_nicknames),
    "approval_policy": Shape(
        "a known policy",
        lambda value: isinstance(value, dict) or value in ("untrusted", "on-request", "on-failure", "never"),
    ),
    "sandbox_mode": SANDBOX_MODE,
}


def read(project: Project, tool: Tool) -> Iterator[Agent]:
    config = files.at(project, tool, CONFIG)
    declared = [
        _declared(project, config, name, entry)
        for name, entry in shapes.table(config.settings, "agents").items()
        if isinstance(entry, dict)
    ]
    taken = {agent.path for agent in declared}
    paths = (path for path in project.snapshot.walk(tool.homes["agent"]) if path.endswith(".toml"))
    found = [_from_file(project, tool, path, None) for path in paths if project.snapshot.real(path) not in taken]
    yield from declared
    yield from agents.without_duplicates(found)


def _declared(project: Project, config: files.ConfigFile, name: str, entry: dict[str, Any]) -> Agent:
    tool = config.tool
    written = shapes.text(entry.get("config_file"))
    path = written if is_outside(written) else join(parent(config.place), written)
    if project.snapshot.is_file(path):
        return _from_file(project, tool, path, {"name": name, "description": entry.get("description")})
    line = config.line("agents", name)
    agent = _agent(tool, config.path, {**entry, "name": name}, line or 1)
    if not written:
        return agents.judged(agent, (o._replace(line=line) for o in agents.missing_keys(_blank(entry, "description"))))
    if not project.snapshot.is_missing(path):
        return agent
    objection = Problem(f"its `config_file`, {quote(written)}, is not there", "Add the file, or fix the path.", line)
    return agents.judged(agent, [objection._replace(related=(Span(project.snapshot.real(path)),))])


def _blank(fields: Mapping[str, Any], *keys: str) -> list[str]:
    return [key for key in keys if not shapes.text(fields.get(key)).strip()]


def _from_file(project: Project, tool: Tool, path: str, declared: Mapping[str, Any] | None) -> Agent:
    real, text = project.snapshot.real(path), project.text(path)
    unread = _agent(tool, real, declared or {}, 1)._replace(is_loaded=False)
    if text is not None:
        with project.reading(path):
            try:
                document = toml.parse(text)
            except ParseError as error:
                return agents.judged(unread, [Problem(error.reason, "Make it valid TOML there.", error.line)])
            fields = {**(declared or {}), **document.value}
            agent = _agent(tool, real, fields, toml.first_text_line(document, "developer_instructions"))
            agent = agents.judged(agent, _objections(document, fields, is_declared=declared is not None))
            return agents.noting(agent, *_ignored_keys(fields, document)) if agent.is_loaded else agent
    return unread


def _agent(tool: Tool, path: str, fields: Mapping[str, Any], body_line: int) -> Agent:
    return Agent(
        tool,
        shapes.text(fields.get("name")).strip() or stem(path),
        path,
        shapes.text(fields.get("description")).strip(),
        shapes.text(fields.get("developer_instructions")),
        body_line,
        actions=None,
        may_write=None,  # `sandbox_mode` is accepted, and has no effect
        may_run=None,
        skills=(),
        fields=fields,
        is_loaded=True,
        is_meant_read_only=fields.get("sandbox_mode") == "read-only",
    )


def _objections(document: Document, fields: Mapping[str, Any], *, is_declared: bool) -> Iterator[Problem]:
    required = ("name", "description") if is_declared else ("name", "description", "developer_instructions")
    yield from agents.missing_keys(_blank(fields, *required))
    yield from agents.unknown_keys(TOOL, [key for key in fields if key not in TOOL.agents.keys], document.line)
    if fault := shapes.wrong_type(fields, _SHAPES) or servers_fault(fields):
        key = str(fault.keys[0])
        if key in ("tools", "skills"):
            label = agents.INVALID_TOOL if key == "tools" else agents.IGNORED_FRONTMATTER
            problem = Problem(f"a subagent cannot list its `{key}`", f"Remove `{key}`.", document.line(key), label)
            yield problem._replace(corrections=((key, None),))
        else:
            yield Problem(fault.reason, fault.remedy, document.line(key))


def _ignored_keys(fields: Mapping[str, Any], document: Document) -> Iterator[Problem]:
    label = agents.IGNORED_FRONTMATTER
    if lost := [key for key in ("hooks", "mcp_servers") if fields.get(key)]:
        reason = f"ignores {names(lost)} in a subagent, which runs without them"
        remedy = f"Move them to {CONFIG}, where they apply to every agent."
        yield Problem(reason, remedy, document.line(lost[0]), label, effect="part lost")
    elif "sandbox_mode" in fields:
        reason = "ignores `sandbox_mode` in a subagent, which runs in its parent's sandbox"
        remedy = "Say in `developer_instructions` what the agent must not do, and remove the key."
        yield Problem(reason, remedy, document.line("sandbox_mode"), label, effect="key ignored", may_be_meant=True)
