"""Placeholders and variables in a prompt that no tool fills in."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from driftgate.analysis.loading.prompts import touched_prompts
from driftgate.analysis.vendored import locked_skill
from driftgate.base.paths import join, parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.model.finding import WARN, Cause, Finding
from driftgate.model.items import Agent, Command, Prompt, Skill, line_at, takes_arguments
from driftgate.model.tool import titles
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools import PLUGIN_VARIABLES, ROOT_VARIABLES, TOOLS

_ARGUMENTS = frozenset(filter(None, (tool.commands.arguments for tool in TOOLS)))
_LIKE_ARGUMENTS = lazy_regex(
    r"\$\{?(ARG[A-Z]{0,3}M[A-Z]{0,2}NTS?|Arguments?|ARGS)\b\}?|\{\{(?: args |arg|arguments)\}\}"
)
_BEFORE_A_PATH = lazy_regex(r"""\$(\{)?([A-Z][A-Z_]*(?:DIR|ROOT|PATH))\}?"?/([\w.-]+(?:/[\w.-]+)*)""")
_AS_IN_A_SHELL = lazy_regex(r"""(?<!\\)\$([A-Z_]+)"?/([\w.-]+(?:/[\w.-]+)*)""")
_HOOK_COMMAND = lazy_regex(r"""\bcommand["']?\s*[:=]""")
_KNOWN = frozenset(name for tool in TOOLS for name in tool.skills.variables) | (PLUGIN_VARIABLES & ROOT_VARIABLES)
_BRACED = Cause(
    "braced-arguments",
    "these prompts have `${ARGUMENTS}`, and the arguments are filled in only without the braces",
    'Write `$ARGUMENTS`, or start a shell block with `ARGUMENTS="$ARGUMENTS"`.',
)
_SPELLED_FOR_A_SHELL = Cause(
    "variables-left-to-the-shell",
    "these prompts leave a folder's variable to the agent's shell, which does not have it",
    "Write each exactly as `${NAME}`, which the tool fills in.",
)


@rule(WARN)
def placeholder_unfilled(project: Project) -> Iterator[Finding]:
    """A skill or a command has a placeholder or a variable that no tool which loads it fills in.

    The model sees the bare name, and a shell turns `$CLAUDE_SKILL_ROOT/a.sh` into `/a.sh`. A variable counts only if
    it is named as a tool's, before the path of a file that is there, and not where the text sets or explains it.
    Claude Code fills in exactly `${NAME}`: the agent's shell has no such variable, so `$NAME` fails. The sample of a
    hook is left alone.

    Example: `Explain $ARGUMENT` in `.claude/commands/explain.md`.

    Remedy: use the tool's own placeholder, or a path from the skill's folder.
    """
    for views in touched_prompts(project):
        readers = [view for view in views if view.is_loaded and not isinstance(view, Agent)]
        if (
            readers
            and ("$" in readers[0].body or "{{" in readers[0].body)
            and not locked_skill(project, readers[0].path)
        ):
            yield from _arguments(readers)
            yield from _variables(project, readers)
            yield from _left_to_the_shell(project, readers)


def _arguments(views: Sequence[Prompt]) -> Iterator[Finding]:
    takers = list(filter(takes_arguments, views))
    own = {view.tool.commands.arguments for view in takers}
    if not takers or None in own:
        return
    first, meant = takers[0], takers[0].tool.commands.arguments
    is_filled = any(one and one in first.body for one in own)
    wrong = [
        (one.start(), one[0]) for one in _LIKE_ARGUMENTS.finditer(first.body) if _is_misspelt(first, one, is_filled)
    ]
    if isinstance(first, Command) and not is_filled:
        wrong += [(first.body.find(one), one) for one in _ARGUMENTS - own if _has_word(first.body, one)]
    for offset, written in sorted(wrong)[:1]:
        message = f"{first.tool.title} does not put the arguments in place of {quote(written)}"
        remedy = f"Replace {quote(written)} with `{meant}`."
        if written.count("{") > written.count("}"):  # as in `${ARGUMENTS:-main}`
            message = f"{first.tool.title} does not put the arguments into {quote(written + '...}')}"
            remedy = f'Write `{meant}`, or start a shell block with `{written[2:]}="{meant}"`.'
        is_braced = written.startswith("${ARGUMENTS")
        yield _finding(first, offset, message, remedy, "arguments")._replace(cause=_BRACED if is_braced else None)


def _has_word(text: str, placeholder: str) -> bool:
    """Not in `${{args}}`, nor where the text only speaks of it."""
    return placeholder in text.replace(f"`{placeholder}`", "").replace(f"${placeholder}", "")


def _is_misspelt(prompt: Prompt, match: re.Match[str], is_filled: bool) -> bool:
    if match[1] == "ARGUMENTS":  # it is filled in only without braces
        return match[0].startswith("${") and not re.search(r"\bARGUMENTS=|`\$\{ARGUMENTS\}`", prompt.body)
    if match[1] and _is_explained(prompt.body, match[1]):
        return False
    is_common = match[1] in (None, "ARGS", "Argument", "Arguments")  # in scripts and templates
    return not is_common or (isinstance(prompt, Command) and not is_filled)


def _is_explained(text: str, variable: str) -> bool:
    """Whether the name also stands without its `$`, as where it is set, or is followed by what it is."""
    if re.search(rf"{variable}\}}?` (?:is|means|refers to|stands for) ", text):
        return True
    return text.count(variable) > text.count(f"${variable}") + text.count(f"${{{variable}")


def _variables(project: Project, views: Sequence[Prompt]) -> Iterator[Finding]:
    first, seen = views[0], set()
    filled = {name for view in views for name in _filled_by(view)}
    for match in _BEFORE_A_PATH.finditer(first.body):
        name, path = match[2], match[3].rstrip(".")
        if name in filled or name in seen or not _looks_official(name) or _is_explained(first.body, name):
            continue
        is_bundled = isinstance(first, Skill) and project.snapshot.exists(join(parent(first.path), path))
        if _is_of_a_hook(match):
            continue
        if is_bundled or (
            name in _KNOWN and "PLUGIN" in name and project.snapshot.is_file(first.tool.root.place(path))
        ):
            seen.add(name)
            tools = {view.tool.name: view.tool for view in views}.values()
            fate = f"{titles(tools)} {'does' if len(tools) == 1 else 'do'} not set {quote(name)} here"
            start = "the skill" if is_bundled else "the project"
            remedy = f"Replace the path with {quote(path)}, which starts at {start}'s folder."
            yield _finding(first, match.start(), f"{fate}, so the path leads to `/{path}`", remedy, name)


def _left_to_the_shell(project: Project, views: Sequence[Prompt]) -> Iterator[Finding]:
    """The first use of a variable that the tool would fill in, were it spelled `${NAME}`."""
    prompt = next((view for view in views if view.tool.skills.variables), None)
    if not prompt:
        return
    for match in _AS_IN_A_SHELL.finditer(prompt.body):
        name, path = match[1], match[2].rstrip(".")
        folder = parent(prompt.path) if "SKILL" in name else prompt.tool.root.path
        is_another_project = "PROJECT" in name and prompt.tool.root.is_shipped
        if (
            name in _filled_by(prompt)
            and not (is_another_project or _is_of_a_hook(match) or _is_explained(prompt.body, name))
            and f"${{{name}:" not in prompt.body  # it is tested for
            and project.snapshot.is_file(join(folder, path))
        ):
            message = f"{prompt.tool.title} does not fill in `${name}`, and the agent's shell has no such variable"
            finding = _finding(prompt, match.start(), message, f"Write `${{{name}}}`.", name)
            yield finding._replace(cause=_SPELLED_FOR_A_SHELL)
            return


def _is_of_a_hook(match: re.Match[str]) -> bool:
    """A hook does get its tool's variables."""
    return bool(_HOOK_COMMAND.search(match.string, match.string.rfind("\n", 0, match.start()) + 1, match.start()))


def _looks_official(name: str) -> bool:
    """A plain `$SKILL_DIR` is a stand-in, for which the agent writes the folder that it was told."""
    return name in _KNOWN or ("SKILL" in name and name.partition("_")[0].lower() in {tool.name for tool in TOOLS})


def _filled_by(view: Prompt) -> tuple[str, ...]:
    tool = view.tool
    if tool.root.kind in ("catalogue", "tier"):  # any tool may get it
        return tuple(name for one in TOOLS for name in one.skills.variables)
    return (*tool.skills.variables, *(_KNOWN if tool.root.kind == "plugin" else ()))


def _finding(prompt: Prompt, offset: int, message: str, remedy: str, subject: str) -> Finding:
    return Finding(prompt.path, message, remedy, line_at(prompt, offset), name=prompt.name, subject=subject)
