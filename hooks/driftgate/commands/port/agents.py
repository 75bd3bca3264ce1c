"""Subagents: Markdown for Claude Code and Gemini CLI, TOML for Codex."""

from __future__ import annotations

from collections.abc import Generator, Iterator, Sequence
from typing import Any

from driftgate import tools as registry
from driftgate.analysis.parity import prompts
from driftgate.analysis.parity.meaning import divergence, slug
from driftgate.base.paths import parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.commands.port import Unportable, agent_tools, pages
from driftgate.commands.port.draft import Draft, File
from driftgate.commands.port.secrets import refuse_secrets
from driftgate.commands.port.settings import editing
from driftgate.formats import frontmatter, shapes, toml_editor
from driftgate.formats.text import decode
from driftgate.model.items import Agent
from driftgate.project import Project
from driftgate.tools.codex import CONFIG

_INSTRUCTIONS = "developer_instructions"
_TRANSLATED = ("name", "description", _INSTRUCTIONS, "tools", "disallowedTools", "kind")
_TURNS = {"claude": "maxTurns", "gemini": "max_turns"}
_EFFORT = {"claude": "effort", "codex": "model_reasoning_effort"}
_EFFORTS = {"low": "low", "medium": "medium", "high": "high", "xhigh": "xhigh", "max": "xhigh"}
_NAMES = {"claude": lazy_regex(r"[^:-][^:]*"), "codex": lazy_regex(r".+"), "gemini": lazy_regex(r"[a-z0-9_-]+")}
_TEMPLATE = lazy_regex(r"\$\{(?!(?:query|today|cliVersion|activeModel)\})[A-Za-z0-9_]+\}")


def add(project: Project, draft: Draft, sources: Sequence[Agent], target: str) -> Iterator[str]:
    source, folder = sources[0], registry.facts(target).homes["agent"]
    _check(source, target)
    name = source.name if _NAMES[target].fullmatch(source.name) else slug(source.name)
    if not _NAMES[target].fullmatch(name):
        raise Unportable("its name must be made of a-z, 0-9, `-` and `_` there; rename it")
    if name != source.name:
        yield f"it is named {quote(name)} there"
    fields: dict[str, Any] = {"name": name, "description": source.description}
    fields |= yield from _tools(project, source, target)
    fields |= yield from _settings(source, target)
    fields = {key: value for key, value in fields.items() if value is not None}
    if target == "codex":
        text, suffix = toml_editor.pairs({**fields, _INSTRUCTIONS: pages.tidy(source.body)}), "toml"
    else:
        text, suffix = pages.page(fields, source.body), "md"
    draft.create(f"{folder}/{slug(name).replace('/', '-')}.{suffix}", File(text.encode()))
    yield from pages.lost_links(project, source.body, parent(source.path), folder, moves_along=False)


def replace(project: Project, draft: Draft, sources: Sequence[Agent], copies: Sequence[Agent]) -> Iterator[str]:
    source, copy = sources[0], copies[0]
    _check(source, copy.platform)
    if copy.path == project.snapshot.real(CONFIG):
        raise Unportable(f"it is declared in {CONFIG} without a file of its own; give it a `config_file`")
    has_own_text = not prompts.is_pointer_between(project, source, copy)
    fields: dict[str, Any] = {}
    if has_own_text and divergence(source.description, copy.description):
        fields["description"] = source.description
    body = source.body if has_own_text and divergence(source.body, copy.body) else None
    powers = (source.may_write, source.may_run), (copy.may_write, copy.may_run)
    if None not in (*powers[0], *powers[1]) and powers[0] != powers[1]:
        fields |= yield from _tools(project, source, copy.platform, agent_tools.beyond(copy, source.platform))
        fields |= {"disallowedTools": None} if "disallowedTools" in copy.fields else {}
        if any(new and not old for new, old in zip(*powers, strict=True)):
            yield "WIDER: like its source, it may now write files or run commands"
    draft.require_held(copy.path)
    text = decode(draft.read(copy.path) or b"")
    if copy.platform == "codex":
        fields |= {} if body is None else {_INSTRUCTIONS: pages.merged(copy.body, body, "\n")}
        with editing(draft, copy.path) as editor:
            for key, value in fields.items():
                editor.assign((key,), value)
    else:
        dialect = frontmatter.CLAUDE if copy.platform == "claude" else frontmatter.GEMINI_AGENT
        draft.write(copy.path, pages.revised(copy.path, text, dialect, fields, body).encode())
    yield from pages.lost_links(project, body or "", parent(source.path), parent(copy.path), moves_along=False)


def _check(source: Agent, target: str) -> None:
    if any(key.startswith("agent_card") for key in map(str, source.fields)):
        raise Unportable("it is a remote agent, which only Gemini CLI has")
    if not source.body.strip() and (target == "codex" or source.platform == "codex"):
        raise Unportable("it has no instructions of its own")
    if target == "gemini" and (template := _TEMPLATE.search(source.body)):
        raise Unportable(f"Gemini CLI takes {quote(template[0])} for an input and fails; write it without braces")
    refuse_secrets(f"{source.description}\n{source.body}", source.path)


def _tools(
    project: Project, source: Agent, target: str, kept: Sequence[str] = ()
) -> Generator[str, None, dict[str, Any]]:
    tools = yield from agent_tools.translate(project, source, target)
    tools = tools and list(dict.fromkeys((*tools, *kept)))
    return {"tools": ", ".join(tools) if tools and target == "claude" else tools}


def _settings(source: Agent, target: str) -> Generator[str, None, dict[str, Any]]:
    rest = {key: value for key, value in source.fields.items() if key not in _TRANSLATED}
    if rest.get("model") == "inherit":
        del rest["model"]
    settings: dict[str, Any] = {}
    turns, effort = _TURNS.get(source.platform, ""), _EFFORT.get(source.platform, "")
    if target in _TURNS and shapes.COUNT.holds(rest.get(turns)) and rest[turns]:
        settings[_TURNS[target]] = rest.pop(turns)
    if target in _EFFORT and shapes.text(rest.get(effort)) in _EFFORTS:
        settings[_EFFORT[target]] = _EFFORTS[rest.pop(effort)]
    yield from pages.lost_keys(rest)
    return settings
