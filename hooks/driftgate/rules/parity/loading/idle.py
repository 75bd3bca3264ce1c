"""Settings that load and have no effect."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from driftgate.analysis.loading.prompts import grants, shell_grants, touched_prompts
from driftgate.analysis.loading.roots import is_a_home
from driftgate.analysis.loading.selection import judged
from driftgate.analysis.loading.settings import settings_files
from driftgate.analysis.vendored import locked_skill
from driftgate.base.errors import NotApplicable
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.formats.shapes import Fault
from driftgate.model.finding import WARN, Cause, Finding
from driftgate.model.items import Agent, Prompt
from driftgate.model.root import TOP
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.project.documents import glance
from driftgate.rules.rule import rule
from driftgate.tools.reading.files import ConfigFile


@rule(WARN)
def permission_rule_ignored(project: Project) -> Iterator[Finding]:
    """Claude Code skips a permission rule, or never consults it.

    In `deny` such a rule protects nothing. Claude Code checks paths against `Edit` and `Read` rules only. It skips a
    rule that does not parse, a wildcard for tools in `allow`, and a `WebFetch` rule without `domain:`. A rule
    whose work a wider one beside it does is left alone, and so is a tool's name that may be new. A `Bash` rule
    matches nothing with a list of commands or a `:` for a space in it; that counts in `allowed-tools` too. So
    does a plugin's rule for its own MCP server that lacks `plugin_` and the plugin's name.

    Example: `"deny": ["Write(deploy/**)"]`.

    Remedy: write the rule in the form that the finding gives, here `Edit(deploy/**)`.
    """
    if not judged(project):
        raise NotApplicable
    with suppress(NotApplicable):
        for file in (file for file in settings_files(project) if file.tool.settings.has_permissions):
            for subject, fault in file.tool.codec("permissions").faults(file.settings):
                message = f"{file.tool.title} {fault.reason}"
                yield Finding(file.path, message, fault.remedy, file.line(*fault.keys), subject=subject)
    with suppress(NotApplicable):
        for views in touched_prompts(project):
            if prompt := next((view for view in views if view.tool.settings.has_permissions and view.is_loaded), None):
                yield from _dead_grants(project, prompt)


def _dead_grants(project: Project, prompt: Prompt) -> Iterator[Finding]:
    """One for each kind of fault."""
    patterns = [] if isinstance(prompt, Agent) else shell_grants(prompt)
    faults = dict(prompt.tool.codec("permissions").grant_faults(patterns[::-1])) if patterns else {}
    faults.update(_misnamed_servers(project, prompt))
    for why, fault in faults.items() if faults and not locked_skill(project, prompt.path) else ():
        text, title = glance(project, prompt.path), prompt.tool.title
        line = text.count("\n", 0, max(text.find("allowed-tools"), 0)) + 1
        cause = Cause(f"grants:{why}", f"{title} {why}, so rules in these prompts allow nothing", fault.remedy)
        yield Finding(
            prompt.path, f"{title} {fault.reason}", fault.remedy, line, name=prompt.name, subject=why, cause=cause
        )


def _misnamed_servers(project: Project, prompt: Prompt) -> Iterator[tuple[str, Fault]]:
    tool, allowed = prompt.tool, "" if isinstance(prompt, Agent) else grants(prompt)
    if tool.root.kind == "plugin" and tool.servers.action_prefix in allowed:
        for _, wrong, right in tool.codec("servers").misnamed(project, tool, re.findall(r"[\w-]+", allowed)):
            why = f"starts the tools of this plugin's server with {quote(right)}"
            yield why, Fault(f"{why}, so {quote(wrong)} allows nothing", f"Replace {quote(wrong)} with {quote(right)}.")


@rule(WARN)
def setting_ignored(project: Project) -> Iterator[Finding]:
    """A tool ignores a setting where it stands, or does not take its value.

    Codex ignores `model_provider`, `profiles`, `notify` and a few more in a project. Gemini CLI no longer reads its old
    flat keys, such as `contextFileName`. Claude Code ignores `deny` outside `permissions`, and a `claudeMdExcludes`
    pattern that does not match an absolute path. It takes the modes `auto` and `bypassPermissions` only from a user's
    own settings. A key that is merely unknown is left alone, as it may be new.

    Example: `model_provider = "gateway"` in `.codex/config.toml`.

    Remedy: move the setting to where the tool reads it.
    """
    for file in settings_files(project):
        for fault in file.tool.codec("effects").idle(file.settings):
            line, subject = file.line(*fault.keys), ".".join(map(str, fault.keys))
            yield Finding(file.path, f"{file.tool.title} {fault.reason}", fault.remedy, line, subject=subject)
        yield from _personal_values(project, file)


def _personal_values(project: Project, file: ConfigFile) -> Iterator[Finding]:
    """Settings further down are often a template for the home folder."""
    tool = file.tool
    for keys, values in tool.settings.personal_values.items() if tool.root == TOP else ():
        value = shapes.table(file.settings, *keys[:-1]).get(keys[-1])
        if value in values and not is_a_home(project, tool.root):
            message = f"{tool.title} ignores `{value}` as the `{keys[-1]}` of a project"
            remedy = "Move it to your own settings in the home folder, or remove it."
            yield Finding(file.path, message, remedy, file.line(*keys), subject=".".join(keys))


@rule(WARN)
def model_not_a_name(project: Project) -> Iterator[Finding]:
    """A subagent, a command or a setting asks for a model by a name that no model can have.

    The tool sends the text as it is, and the request fails. That is a name with a space in it, as menus show it, and
    for Claude Code an alias with a version, such as `sonnet-4.5`. No list of models is kept, so a name of the right
    form passes.

    Example: `model: Sonnet 4.5` in `.claude/agents/audit.md`.

    Remedy: use an alias such as `sonnet`, or the model's full id.
    """
    if not judged(project):
        raise NotApplicable
    with suppress(NotApplicable):
        for file in settings_files(project):
            model = file.settings.get("model")
            if finding := _misnamed(file.tool, file.path, shapes.table(model).get("name", model)):
                yield finding._replace(line=file.line("model"))
    for views in touched_prompts(project):
        for prompt in views:
            is_read = prompt.is_loaded and (isinstance(prompt, Agent) or prompt.tool.commands.are_skills)
            if is_read and (finding := _misnamed(prompt.tool, prompt.path, prompt.fields.get("model"))):
                text = glance(project, prompt.path)
                key = re.search(r"(?m)^model ?[:=]", text)
                yield finding._replace(line=key and text.count("\n", 0, key.start()) + 1, name=prompt.name)


def _misnamed(tool: Tool, path: str, value: object) -> Finding | None:
    model = shapes.text(value).partition(" #")[0].strip()
    if not tool.settings.not_a_model or "{" in model or not re.search(tool.settings.not_a_model, model):
        return None
    message = f"{tool.title} asks for the model {quote(model)} as it is written, and no model has such a name"
    return Finding(path, message, "Replace it with the model's alias or its full id.", subject="model")
