"""Skills that a tool skips."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate import tools as registry
from driftgate.analysis.loading.selection import is_touched, judged, reported, touched_skills
from driftgate.base.errors import NotApplicable
from driftgate.base.wording import listed
from driftgate.model.finding import FAIL, WARN, Finding, Level
from driftgate.model.items import Skill
from driftgate.project import Project
from driftgate.rules.rule import rule


@rule(FAIL)
def skill_not_loaded(project: Project) -> Iterator[Finding]:
    """A tool that reads this skill's folder skips the skill.

    The tools differ. Codex skips a linked `SKILL.md` and one with a byte order mark, Gemini CLI one without a `name`,
    and all of them `skill.md`. Where only `.agents/skills` implies a tool, it is a FAIL if Codex and Gemini CLI both
    skip the skill, and otherwise a WARN. So is Claude Code loading a skill without metadata, or a command without its
    frontmatter.

    Example: `.agents/skills/release/SKILL.md` has no `description`.

    Remedy: rename or move the file, or repair its frontmatter, as the finding says.
    """
    tools = (*registry.in_play(project, "skill"), *(name for name in judged(project) if name in registry.OTHERS))
    places = [path for name in tools for kind in ("skill", "command") for path in registry.facts(name).sources(kind)]
    if not any(map(project.snapshot.exists, places)):
        raise NotApplicable
    faulty: dict[str, list[Skill]] = {}
    for platform in tools:
        facts = registry.facts(platform)
        for folder in touched_skills(project, platform):
            if (skill := registry.skill_at(project, platform, folder)).defects:
                faulty.setdefault(skill.path, []).append(skill)
        if facts.home("command") and is_touched(project, *facts.sources("command")):
            yield from reported("skill-not-loaded", registry.commands(project, platform))
    yield from (_one_finding(project, views) for views in faulty.values())


def _is_fail(project: Project, skill: Skill) -> bool:
    """Whether a tool that is surely in use surely skips this skill."""
    if not _is_surely_skipped(skill):
        return False
    if registry.is_configured(project, skill.platform):
        return True
    readers = [name for name in registry.NAMES if registry.SHARED_SKILLS in registry.facts(name).skills.roots]
    return all(_is_surely_skipped(registry.skill_at(project, name, skill.folder)) for name in readers)


def _is_surely_skipped(skill: Skill) -> bool:
    return any(defect.finding.level is None for defect in skill.defects)


def _one_finding(project: Project, views: list[Skill]) -> Finding:
    """The gravest view of one file, naming every tool that skips it."""
    views = sorted(views, key=lambda skill: (not _is_fail(project, skill), skill.is_loaded))
    first = views[0].defects[0].finding
    message = first.message
    titles = list(dict.fromkeys(registry.facts(skill.platform).title for skill in views if _is_surely_skipped(skill)))
    if len(titles) > 1 and _is_surely_skipped(views[0]):
        message = f"{listed(titles)} skip this skill: {message.partition(': ')[2]}"
    level: Level | None = None if _is_fail(project, views[0]) else WARN
    return first._replace(message=message, level=level, subject="", covers=tuple(skill.folder for skill in views))
