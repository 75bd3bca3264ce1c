"""Short skills that send the agent to another file for their instructions."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.loading.prompts import linked_names, touched_prompts
from driftgate.base.pattern import lazy_regex
from driftgate.model.finding import WARN, Finding
from driftgate.model.items import Skill
from driftgate.project import Project
from driftgate.rules.rule import rule

_MOST_LINES = 4
_SENDS_THERE = lazy_regex(
    r"(?im)(?:^@|\b(?:read|see|follow|load|lives? (?:at|in)|canonical|source of truth)\b).*SKILL\.md"
)


@rule(WARN)
def skill_points_to_itself(project: Project) -> Iterator[Finding]:
    """A skill says only where its instructions are, and that is its own file.

    The agent reads the pointer again and never gets any instructions. It happens when a pointer is copied over its
    original, or the original becomes a link to the pointer.

    Example: `.agents/skills/tag/SKILL.md` says only "Follow `.agents/skills/tag/SKILL.md`".

    Remedy: restore the instructions, or point at the file that has them.
    """
    for skill, *_ in touched_prompts(project):
        if isinstance(skill, Skill) and "SKILL.md" in skill.body and _is_circular(project, skill):
            message = "this skill only points to its own file, so the agent gets no instructions"
            remedy = "Restore them, or point at the file that has them."
            related = linked_names(project, skill)
            yield Finding(skill.path, message, remedy, skill.body_line, related=related, name=skill.name)


def _is_circular(project: Project, skill: Skill) -> bool:
    lines = [line for line in skill.body.split("\n") if line.strip() and not line.startswith(("#", "<!--"))]
    if len(lines) > _MOST_LINES or not _SENDS_THERE.search("\n".join(lines)):
        return False
    from driftgate.analysis.parity.prompts import targets

    return targets(project, skill) == {skill.path}
