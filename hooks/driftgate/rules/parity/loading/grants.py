"""Shell commands that a skill or a command runs as it is loaded, and the `allowed-tools` that are to let them."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.loading.prompts import touched_prompts
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.model.finding import WARN, Finding
from driftgate.model.items import Agent, Prompt
from driftgate.project import Project
from driftgate.rules.rule import rule

_INLINE = lazy_regex(r"(?<!\S)!`([^`\n]{1,1000})`|```!\s*\n([^\n]{1,1000})")
_GRANT = lazy_regex(r"\bBash\b(?:\(([^()]*)\))?")


@rule(WARN)
def inline_command_refused(project: Project) -> Iterator[Finding]:
    """A prompt runs a script with arguments as it is loaded, and its `allowed-tools` allows only the bare script.

    A rule without `*` must equal the whole command, so Claude Code refuses it and the prompt does not start, unless
    the user's own settings allow it.

    Example: `allowed-tools: Bash(./setup.sh)` with the line ``!`./setup.sh $ARGUMENTS` ``.

    Remedy: end the rule in `:*`.
    """
    for views in touched_prompts(project):
        runners = (view for view in views if view.tool.commands.are_skills and not isinstance(view, Agent))
        if (prompt := next(runners, None)) and prompt.is_loaded and "!" in prompt.body:
            yield from _refused(prompt)


def _refused(prompt: Prompt) -> Iterator[Finding]:
    allowed = prompt.fields.get("allowed-tools")
    grants = [
        grant.replace('"', "") for grant in _GRANT.findall(" ".join(shapes.texts(allowed)) or shapes.text(allowed))
    ]
    for match in _INLINE.finditer(prompt.body) if grants else ():
        command = (match[1] or match[2]).replace('"', "").strip()
        if not any(_covers(grant, command) for grant in grants):
            # What only reads, such as `git diff`, needs no rule; a script always does.
            bare = (grant for grant in grants if "/" in grant and command.startswith(f"{grant} "))
            if (grant := next(bare, None)) and command[len(grant) :].lstrip()[0] not in "|&;<>2":
                message = f"{prompt.tool.title} refuses this command: `allowed-tools` allows it only without arguments"
                line = prompt.body_line + prompt.body.count("\n", 0, match.end())
                remedy = f"Put `:*` after {quote(grant)} in `allowed-tools`."
                yield Finding(prompt.path, message, remedy, line, name=prompt.name, subject=grant)


def _covers(grant: str, command: str) -> bool:
    start, is_open, _ = grant.partition("*")
    return not grant or grant == command or (bool(is_open) and command.startswith(start.rstrip(": ")))
