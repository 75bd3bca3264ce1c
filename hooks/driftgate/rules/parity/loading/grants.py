"""Shell commands that a skill or a command runs as it is loaded, and the `allowed-tools` that are to let them."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.loading.prompts import shell_grants, touched_prompts
from driftgate.analysis.vendored import locked_skill
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import shell_words
from driftgate.model.finding import WARN, Cause, Finding
from driftgate.model.items import Agent, Prompt, line_at
from driftgate.project import Project
from driftgate.rules.rule import rule
from driftgate.tools import loaded

_INLINE = lazy_regex(r"(?<!\S)!`([^`\n]{1,1000})`|```!\s*\n([\s\S]{1,5000}?)\n?```")
_MARK_INSIDE = lazy_regex(
    r"(?m)^(?:[^`\n]{1,60}:\** )?`!((?:git|gh|cat|ls|head|tail|find|grep|date|pwd|echo)\b[^`\n]{0,300})`[ \t\r]*$"
)
_SPEAKS_OF_THE_MARK = lazy_regex(r"`!`|(?i:\bexample\W{1,4})`!")
_UNRUN = Cause(
    "unrun-inline-commands",
    "these prompts have a command's `!` inside the backticks, so the model gets its text and not its output",
    "Put each `!` before the backticks, and allow the command in `allowed-tools`.",
)
_UNNEST = "Move it into a script that `allowed-tools` allows, or drop the `!` and tell the agent to run it."
_NESTING = Cause("nested-inline-commands", "these prompts do not start: a command with `$(...)` after `!` is refused")


@rule(WARN)
def inline_command_refused(project: Project) -> Iterator[Finding]:
    """A prompt runs a command as it is loaded, and its `allowed-tools` does not allow that command.

    Claude Code refuses it and the prompt does not start, unless the user's own settings or mode allow it. A rule
    without `*` must equal the whole command, so it does not allow a script with arguments. No rule with a pattern
    allows a command that holds `$(...)`, except within a longer text in double quotes, as in `"$(pwd)/a.sh"`.

    Example: `allowed-tools: Bash(./setup.sh)` with the line ``!`./setup.sh $ARGUMENTS` ``.

    Remedy: end the rule in `:*`. Move a command with `$(...)` into a script, and allow that.
    """
    for prompt in _runners(project):
        yield from _refused(prompt)
        yield from _nested(project, prompt)


@rule(WARN)
def inline_command_unrun(project: Project) -> Iterator[Finding]:
    """A prompt has the `!` of a command inside the backticks, so Claude Code does not run it.

    The model gets the command's text in place of its output. It counts where the command ends a line that has at most
    a label before it, and the prompt does not speak of the syntax.

    Example: the line ``Branch: `!git branch --show-current` ``.

    Remedy: put the `!` before the backticks, and allow the command in `allowed-tools`.
    """
    for prompt in _runners(project):
        match = _MARK_INSIDE.search(prompt.body)
        if match and not (_SPEAKS_OF_THE_MARK.search(prompt.body) or locked_skill(project, prompt.path)):
            message = f"{prompt.tool.title} does not run {quote(match[1])}: its `!` is inside the backticks"
            line = line_at(prompt, match.start(1))
            yield Finding(prompt.path, message, _UNRUN.remedy, line, name=prompt.name, subject="mark", cause=_UNRUN)


def _runners(project: Project) -> Iterator[Prompt]:
    """The prompts with a `!`, as the tool that runs commands in them reads them."""
    for views in touched_prompts(project):
        runners = (view for view in views if view.tool.commands.are_skills and not isinstance(view, Agent))
        if (prompt := next(runners, None)) and prompt.is_loaded and "!" in prompt.body:
            yield prompt


def _refused(prompt: Prompt) -> Iterator[Finding]:
    grants = shell_grants(prompt)
    for match in _INLINE.finditer(prompt.body) if grants else ():
        command = (match[1] or match[2]).partition("\n")[0].replace('"', "").strip()
        if not any(_covers(grant, command) for grant in grants):
            # What only reads, such as `git diff`, needs no rule; a script always does.
            bare = (grant for grant in grants if "/" in grant and command.startswith(f"{grant} "))
            if (grant := next(bare, None)) and command[len(grant) :].lstrip()[0] not in "|&;<>2":
                message = f"{prompt.tool.title} refuses this command: `allowed-tools` allows it only without arguments"
                line = line_at(prompt, match.start(1 if match[1] else 2))
                remedy = f"Put `:*` after {quote(grant)} in `allowed-tools`."
                yield Finding(prompt.path, message, remedy, line, name=prompt.name, subject=grant)


def _nested(project: Project, prompt: Prompt) -> Iterator[Finding]:
    """The first is enough, since it stops the prompt."""
    if "$(" not in prompt.body or {"", "*"} & {*shell_grants(prompt)} or prompt.fields.get("shell", "bash") != "bash":
        return
    for match in _INLINE.finditer(prompt.body):
        command = match[1] or match[2]
        nested = next(_unknowable_parts(command), None)
        if nested and not _is_allowed_by_settings(project, prompt, command) and not locked_skill(project, prompt.path):
            message = f"{prompt.tool.title} does not start this prompt: it refuses a command with {quote(nested)}"
            line = line_at(prompt, match.start(1 if match[1] else 2) + command.find(nested))
            yield Finding(prompt.path, message, _UNNEST, line, name=prompt.name, subject="nested", cause=_NESTING)
            return


def _unknowable_parts(command: str) -> Iterator[str]:
    """Each `$(...)` that is not just a piece of a longer text in double quotes."""
    for word in shell_words.tokens(command):
        parts = () if isinstance(word, str) else word.parts
        has_text = any(part.is_literal and part.in_double_quotes and part.text.strip() for part in parts)
        for text, is_literal, is_quoted in parts:
            if not is_literal and text[:2] == "$(" and text[:3] != "$((" and not (is_quoted and has_text):
                yield text


def _is_allowed_by_settings(project: Project, prompt: Prompt, command: str) -> bool:
    tool = prompt.tool
    files = loaded.config_files(project, tool) if tool.settings.has_permissions else ()
    return any(tool.codec("permissions").may_allow(file.settings, command.strip()) for file in files)


def _covers(grant: str, command: str) -> bool:
    start, is_open, _ = grant.partition("*")
    return not grant or grant == command or (bool(is_open) and command.startswith(start.rstrip(": ")))
