"""Subagents."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

from driftgate.analysis.parity import prompts
from driftgate.analysis.parity.agents import differing_powers
from driftgate.analysis.parity.meaning import divergence, slug
from driftgate.base.errors import Unwritable
from driftgate.base.paths import parent
from driftgate.base.wording import quote
from driftgate.commands.port import agent_actions, own_names, pages, refuse_secrets
from driftgate.commands.port.draft import Draft
from driftgate.formats import shapes
from driftgate.model.items import Agent
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.repo.changeset import File
from driftgate.tools.writing import Noted, lost_keys
from driftgate.tools.writing.agents import agent_writer

_TRANSLATED = ("name", "description", "tools", "kind")
_EFFORTS = {"low": "low", "medium": "medium", "high": "high", "xhigh": "xhigh", "max": "xhigh"}


def add(project: Project, draft: Draft, sources: Sequence[Agent], target: Tool) -> Iterator[str]:
    source, folder, writer = sources[0], target.homes["agent"], agent_writer(target)
    _check(source, target)
    name = source.name if writer.names.fullmatch(source.name) else slug(source.name)
    if not writer.names.fullmatch(name):
        raise Unwritable("its name must be made of a-z, 0-9, `-` and `_` there; rename it")
    if name != source.name:
        yield f"it is named {quote(name)} there"
    fields: dict[str, Any] = {"name": name, "description": source.description, **dict(writer.new_fields)}
    fields |= yield from _actions(project, source, target)
    fields |= yield from _settings(source, target)
    text = writer.form.render({key: value for key, value in fields.items() if value is not None}, source.body)
    draft.create(f"{folder}/{slug(name).replace('/', '-')}{writer.form.ending}", File(text.encode()))
    yield from pages.lost_links(project, source.body, parent(source.path), folder, moves_along=False)
    yield from own_names.left_in(source, target, source.body)


def replace(project: Project, draft: Draft, sources: Sequence[Agent], copies: Sequence[Agent]) -> Iterator[str]:
    source, copy, writer = sources[0], copies[0], agent_writer(copies[0].tool)
    _check(source, copy.tool)
    writer.check_copy(project, copy)
    has_own_text = not prompts.is_pointer_between(project, source, copy)
    fields: dict[str, Any] = {}
    if has_own_text and divergence(source.description, copy.description):
        fields["description"] = source.description
    body = source.body if has_own_text and divergence(source.body, copy.body) else None
    if freer := [agent for _, agent in differing_powers(source, copy)]:
        fields |= {writer.denying_key: None} if writer.denying_key in copy.fields else {}
        fields |= yield from _actions(project, source, copy.tool, copy)
        if source in freer:
            yield "WIDER: like its source, it may now write files or run commands"
    pages.revise(project, draft, writer.form, source, copy, fields, body)
    yield from pages.lost_links(project, body or "", parent(source.path), parent(copy.path), moves_along=False)


def _check(source: Agent, target: Tool) -> None:
    if source.is_remote:
        raise Unwritable(f"it is a remote agent, which only {source.tool.title} has")
    if not source.body.strip() and (target.agents.needs_body or source.tool.agents.needs_body):
        raise Unwritable("it has no instructions of its own")
    agent_writer(target).check(source)
    refuse_secrets(f"{source.description}\n{source.body}", source.path)


def _actions(project: Project, source: Agent, target: Tool, copy: Agent | None = None) -> Noted[dict[str, Any]]:
    actions = yield from agent_actions.translate(project, source, target)
    kept = agent_actions.beyond(copy, source.tool) if copy else ()
    return agent_writer(target).actions_field(actions and list(dict.fromkeys((*actions, *kept))), source, copy)


def _settings(source: Agent, target: Tool) -> Noted[dict[str, Any]]:
    own = agent_writer(source.tool)
    translated = (*_TRANSLATED, *own.own_keys, own.denying_key, getattr(own.form, "body_key", ""))
    rest = {key: value for key, value in source.fields.items() if key not in translated}
    if rest.get("model") == "inherit":
        del rest["model"]
    settings: dict[str, Any] = {}
    for meaning, key in source.tool.agents.settings.items():
        value = _carried(meaning, rest.get(key))
        if value and meaning in target.agents.settings:
            settings[target.agents.settings[meaning]] = value
            del rest[key]
    yield from lost_keys(rest)
    return settings


def _carried(meaning: str, value: Any) -> Any:
    if meaning == "effort":
        return _EFFORTS.get(shapes.text(value))
    return value if shapes.COUNT.holds(value) else None
