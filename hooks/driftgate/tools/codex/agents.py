"""Codex's subagents: `.codex/agents/**/*.toml`, and `[agents.NAME]` in config.toml."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from driftgate.base.errors import ParseError
from driftgate.base.paths import is_outside, stem
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import names, quote
from driftgate.formats import shapes, toml
from driftgate.formats.document import Document
from driftgate.formats.shapes import TABLE, TEXT, TEXTS, Shape
from driftgate.model.finding import FAIL, Place
from driftgate.model.items import Agent
from driftgate.project import Project
from driftgate.tools.codex import CONFIG, FACTS
from driftgate.tools.codex.settings import SANDBOX_MODE, servers_fault
from driftgate.tools.reading import agents, files
from driftgate.tools.reading.agents import Objection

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


def read(project: Project) -> Iterator[Agent]:
    config = files.at(project, FACTS.name, CONFIG)
    declared = [
        _declared(project, config, name, entry)
        for name, entry in shapes.table(config.settings, "agents").items()
        if isinstance(entry, dict)
    ]
    taken = {agent.path for agent in declared}
    paths = (path for path in project.snapshot.walk(FACTS.homes["agent"]) if path.endswith(".toml"))
    found = [_from_file(project, path, None) for path in paths if project.snapshot.real(path) not in taken]
    yield from declared
    yield from agents.without_duplicates(found)


def _declared(project: Project, config: files.ConfigFile, name: str, entry: dict[str, Any]) -> Agent:
    written = shapes.text(entry.get("config_file"))
    path = written if is_outside(written) else f".codex/{written}"
    if project.snapshot.is_file(path):
        return _from_file(project, path, {"name": name, "description": entry.get("description")})
    line = config.line("agents", name)
    agent = _agent(config.path, {**entry, "name": name}, line or 1)
    if not written:
        return agents.judged(agent, (o._replace(line=line) for o in agents.missing_keys(_blank(entry, "description"))))
    if not project.snapshot.is_missing(path):
        return agent
    objection = Objection(f"its `config_file`, {quote(written)}, is not there", "Add the file, or fix the path.", line)
    return agents.judged(agent, [objection], Place(project.snapshot.real(path)))


def _blank(fields: Mapping[str, Any], *keys: str) -> list[str]:
    return [key for key in keys if not shapes.text(fields.get(key)).strip()]


def _from_file(project: Project, path: str, declared: Mapping[str, Any] | None) -> Agent:
    real, text = project.snapshot.real(path), project.text(path)
    unread = _agent(real, declared or {}, 1)._replace(is_loaded=False)
    if text is not None:
        with project.reading(path):
            try:
                document = toml.parse(text)
            except ParseError as error:
                return agents.judged(unread, [Objection(error.reason, "Make it valid TOML there.", error.line)])
            fields = {**(declared or {}), **document.value}
            agent = _agent(real, fields, toml.first_text_line(document, "developer_instructions"))
            agent = agents.judged(agent, _objections(document, fields, is_declared=declared is not None))
            return _note_ignored_keys(agent, document) if agent.is_loaded else agent
    return unread


def _agent(path: str, fields: Mapping[str, Any], body_line: int) -> Agent:
    return Agent(
        FACTS.name,
        shapes.text(fields.get("name")).strip() or stem(path),
        path,
        shapes.text(fields.get("description")).strip(),
        shapes.text(fields.get("developer_instructions")),
        body_line,
        tools=None,
        may_write=None,  # `sandbox_mode` is accepted, and has no effect
        may_run=None,
        skills=(),
        fields=fields,
        is_loaded=True,
    )


def _objections(document: Document, fields: Mapping[str, Any], *, is_declared: bool) -> Iterator[Objection]:
    required = ("name", "description") if is_declared else ("name", "description", "developer_instructions")
    yield from agents.missing_keys(_blank(fields, *required))
    yield from agents.unknown_keys(FACTS.name, [key for key in fields if key not in FACTS.agent_keys], document.line)
    if fault := shapes.wrong_type(fields, _SHAPES) or servers_fault(fields):
        key = str(fault.keys[0])
        if key in ("tools", "skills"):
            label = agents.INVALID_TOOL if key == "tools" else agents.IGNORED_FRONTMATTER
            yield Objection(f"a subagent cannot list its `{key}`", f"Remove `{key}`.", document.line(key), label)
        else:
            yield Objection(fault.reason, fault.remedy, document.line(key))


def _note_ignored_keys(agent: Agent, document: Document) -> Agent:
    rule, label = "agent-key-ignored", agents.IGNORED_FRONTMATTER
    if lost := [key for key in ("hooks", "mcp_servers") if agent.fields.get(key)]:
        message = f"{FACTS.title} ignores {names(lost)} in a subagent, which runs without them"
        remedy = f"Move them to {CONFIG}, where they apply to every agent."
        return agents.with_defect(agent, rule, message, remedy, document.line(lost[0]), label, FAIL)
    if "sandbox_mode" in agent.fields:
        message = f"{FACTS.title} ignores `sandbox_mode` in a subagent, which runs in its parent's sandbox"
        remedy = "Do not rely on it: say in `developer_instructions` what the agent must not do."
        return agents.with_defect(agent, rule, message, remedy, document.line("sandbox_mode"), label)
    return agent
