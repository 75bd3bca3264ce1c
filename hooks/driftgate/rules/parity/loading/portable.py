"""Skills and subagents that load here, and that other readers of the same file drop."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.loading.prompts import touched_prompts
from driftgate.analysis.loading.roots import plugins
from driftgate.analysis.standing import is_spoken_of, settling
from driftgate.base.paths import file_name
from driftgate.formats import frontmatter
from driftgate.model.finding import INFO, WARN, Finding
from driftgate.model.items import Agent, Command, Prompt, Skill, having_effect
from driftgate.model.root import TOP
from driftgate.model.tool import LONGEST_DESCRIPTION, SHARED_SKILLS
from driftgate.project import Project, per_project
from driftgate.rules.rule import rule
from driftgate.tools import COMPARED, loaded
from driftgate.tools.reading import markdown


@per_project
def _shared(project: Project) -> list[Prompt]:
    """Those that are there for any tool, and of which no tool in use has a complaint."""
    found = []
    for views in touched_prompts(project):
        is_sound = not any(having_effect(view, "dropped", "may be dropped", "loaded without") for view in views)
        if is_sound and (shared := next((view for view in views if view.is_loaded and _is_shared(view)), None)):
            found.append(shared)
    return found


def _is_shared(prompt: Prompt) -> bool:
    root = prompt.tool.root
    if root.kind in ("plugin", "catalogue"):
        return prompt.path.endswith(".md")
    return isinstance(prompt, Skill) and prompt.home == root.place(SHARED_SKILLS)


@rule(WARN)
def frontmatter_not_strict(project: Project) -> Iterator[Finding]:
    """The frontmatter of a shared skill or subagent is not valid YAML, and only lenient tools repair it.

    Copilot CLI and others drop the file. Shared are `.agents/skills`, plugins and catalogues. Where a strict tool is
    in use in the project, the finding is its `skill-not-loaded` or `agent-not-loaded`. Once settled, it is an INFO
    in a plugin for one tool alone whose README names no other; for a skill, only if the plugin is in a subfolder.

    Example: `description: Tags a build in two steps: sign, then push.`

    Remedy: put the value in quotes, or remove the repeated key.
    """
    for prompt in _shared(project):
        if error := markdown.page(project, prompt.path, frontmatter.STRICT).problem:
            remedy = "Remove one of the two." if "twice" in error.reason else "Put the value in quotes."
            message = f"tools that read YAML strictly drop this {_noun(prompt)}: {error.reason}"
            finding = Finding(prompt.path, message, remedy, error.line, error.column, name=prompt.name, subject="yaml")
            is_hint = isinstance(prompt, Command) and _is_argument_hint(project, prompt, error.line)
            finding = finding._replace(evidence=(prompt,), level=INFO if is_hint else None)
            yield settling(project, finding) if _is_for_one_tool(project, prompt) else finding


def _is_for_one_tool(project: Project, prompt: Prompt) -> bool:
    """A command goes only where its plugin is offered, and the others to any tool that the project names."""
    root = prompt.tool.root
    packed = (
        tool for tool in plugins(project).get(root, ()) if project.snapshot.is_file(root.place(tool.plugins.manifest))
    )
    offered = {*packed, *(loaded.in_play(project, TOP) if not root.path else ())}
    if isinstance(prompt, Command):
        return len(offered) < 2
    is_packed = len(offered) == 1 and root.kind == "plugin" and bool(root.path)
    is_for_one = is_packed if isinstance(prompt, Skill) else len(offered) < 2
    return is_for_one and not is_spoken_of(project, {*COMPARED} - offered)


def _is_argument_hint(project: Project, prompt: Prompt, line: int | None) -> bool:
    """`argument-hint: [a] [b]` is how the manual of the commands' own tool writes it."""
    return (
        line is not None
        and markdown.page(project, prompt.path, frontmatter.FORGIVING).lines.get("argument-hint") == line
    )


def _noun(prompt: Prompt) -> str:
    return "subagent" if isinstance(prompt, Agent) else "command" if isinstance(prompt, Command) else "skill"


@rule(WARN)
def skill_not_portable(project: Project) -> Iterator[Finding]:
    """A shared skill has no `name`, no `description`, or one of more than 1,024 characters.

    The Agent Skills specification allows none of these. Copilot CLI drops the skill for a long description and Codex
    cuts it short; Gemini CLI and OpenCode drop one without a name. Shared are `.agents/skills`, plugins and catalogues.
    A `name` that differs from its folder is fine: all five tools that were run load such a skill.

    Example: a plugin's `skills/tag/SKILL.md` has only a `description`.

    Remedy: add the key, or move the detail from the description to the body.
    """
    for skill in _shared(project):
        if not isinstance(skill, Skill):
            continue
        lacking = next((key for key in ("name", "description") if key not in skill.fields), None)
        if lacking:
            value = f" {file_name(skill.folder)}" if lacking == "name" else ""
            message, remedy = (
                f"other tools drop this skill: it has no `{lacking}`",
                f"Add `{lacking}:{value}` to its frontmatter.",
            )
            yield Finding(skill.path, message, remedy, 1, name=skill.name, subject=lacking, evidence=(skill,))
        if len(skill.description) > LONGEST_DESCRIPTION:
            size = f"{len(skill.description):,} characters, and the limit is {LONGEST_DESCRIPTION:,}"
            line = markdown.page(project, skill.path, frontmatter.FORGIVING).lines.get("description")
            message = f"other tools drop this skill or cut its description short: that has {size}"
            yield Finding(skill.path, message, "Move the detail to the body.", line, name=skill.name, subject="length")
