"""The manifest of a plugin."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from driftgate.base.errors import NotApplicable, ParseError
from driftgate.base.paths import join, parent
from driftgate.base.wording import listed, quote, shell_word
from driftgate.model.finding import FAIL, INFO, WARN, Finding, Span
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.project.roots import holders
from driftgate.rules.rule import rule
from driftgate.tools import TOOLS

if TYPE_CHECKING:
    from driftgate.formats.document import Document, Key

_EXPECTED = {"version": "users cannot tell one release from the next", "description": "plugin lists show nothing"}
_OPTIONAL = ("keywords", "author", "repository")


@rule(FAIL)
def plugin_manifest(project: Project) -> Iterator[Finding]:
    """`.claude-plugin/plugin.json` does not parse, has no `name`, or points to a component that is not there.

    Claude Code then refuses the plugin, or loads it without that part. A missing `version` or `description` is a
    WARN; missing `keywords`, `author` or `repository` is an INFO.

    Example: `"agents": ["./agents/reviewer.md"]` after that file was deleted.

    Remedy: add the key, or correct the path, which is relative to the folder that holds `.claude-plugin/`.
    """
    manifests = [
        (tool, join(root, tool.plugins.manifest))
        for tool in TOOLS
        if tool.plugins.components
        for root in holders(project, tool.plugins.manifest)
    ]
    if not manifests:
        raise NotApplicable
    for tool, path in manifests:
        if project.scope.has(path) or project.change.removed:
            with project.reading(path):
                yield from _check(project, tool, path)


def _check(project: Project, tool: Tool, name: str) -> Iterator[Finding]:
    from driftgate.formats import jsonc

    content, path = project.text(name), project.snapshot.real(name)
    if content is None:
        return
    try:
        manifest = jsonc.parse(content, bom=True)
        if not isinstance(manifest.value, dict):
            raise ParseError("it is not a JSON object", 1)
    except ParseError as error:
        message = f"{tool.title} does not load this plugin: {error.reason}"
        yield Finding(path, message, "Make it valid JSON.", error.line, error.column, subject="syntax")
        return
    fields = manifest.value
    if not (isinstance(fields.get("name"), str) and fields["name"].strip()):
        message = f"{tool.title} does not load this plugin: it has no `name`"
        yield Finding(path, message, 'Add a "name" in kebab-case.', manifest.line("name"), subject="name")
    for key, cost in _EXPECTED.items():
        if not fields.get(key):
            yield Finding(path, f"the plugin has no `{key}`, so {cost}", f'Add a "{key}".', level=WARN, subject=key)
    if absent := [f"`{key}`" for key in _OPTIONAL if not fields.get(key)]:
        message = f"the plugin has no {listed(absent, 'or')}"
        yield Finding(path, message, "Add them, so that people can find and trust it.", level=INFO, subject="optional")
    yield from _missing_components(project, tool, path, parent(parent(name)), manifest)


def _missing_components(project: Project, tool: Tool, path: str, root: str, manifest: Document) -> Iterator[Finding]:
    snapshot = project.snapshot
    for keys, written in _component_paths(tool, manifest):
        relative = written.removeprefix(f"${{{tool.plugins.root_variable}}}/")
        if relative.startswith(("/", "~")) or any(sign in relative for sign in ("://", "*", "$")):
            continue
        if snapshot.is_missing(name := join(root, relative)):
            target = snapshot.real(name)
            remedy = f"Run `git add {shell_word(target)}`." if snapshot.is_unadded(name) else "Correct or remove it."
            message = f"{tool.title} cannot load the plugin's `{keys[0]}`: {quote(written)} does not exist"
            line = manifest.line(*keys)
            yield Finding(path, message, remedy, line, related=(Span(target),), covers=(target,), subject=written)


def _component_paths(tool: Tool, manifest: Document) -> Iterator[tuple[tuple[Key, ...], str]]:
    for key in tool.plugins.components:
        value = manifest.value.get(key)
        if isinstance(value, str):
            yield (key,), value
        elif isinstance(value, list):
            yield from (((key, index), item) for index, item in enumerate(value) if isinstance(item, str))
        elif isinstance(value, dict) and key == "commands":
            for name, command in value.items():
                if isinstance(command, dict) and isinstance(command.get("source"), str):
                    yield (key, name, "source"), command["source"]
