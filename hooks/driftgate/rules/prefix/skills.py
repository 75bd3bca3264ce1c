"""Skills that would be deployed under one name."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.tiers import SHARED, TOOL_TITLES, layouts
from driftgate.analysis.tiers.files import TierFile, is_in_scope, text_of, tier_files
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.base.wording import quote
from driftgate.model.finding import FAIL, Finding, Span
from driftgate.project import Project
from driftgate.rules.rule import rule

_SKILL = lazy_regex(r"skills/(?:private/)?[^/.][^/]*/SKILL\.md")


class _Skill(NamedTuple):
    name: str
    line: int | None
    tier: str
    file: TierFile


@rule(FAIL)
def skill_name_duplicate(project: Project) -> Iterator[Finding]:
    """Two skills that one tool gets have the same `name:`.

    A tool gets `ai/skills`, `ai/skills/private` and its own tier's `skills`, and one name can call only one of them.
    The same name in `claude/` and in `codex/` is fine. A clash with a private skill is a WARN.

    Example: `ai/skills/debug` and `claude/skills/claude-debug` both say `name: debug`.

    Remedy: give one of them another name, or remove it.
    """
    for layout in layouts(project):
        tiers = (SHARED, *layout.tools)
        files = [
            (tier, file) for tier in tiers for file in tier_files(project, layout, tier) if _SKILL.fullmatch(file.name)
        ]
        if not any(is_in_scope(project, file) for _, file in files):
            continue
        # Private skills come last, so that a clash between tracked ones is never put down to them.
        files.sort(key=lambda entry: entry[1].is_private)
        by_name: dict[str, dict[str, _Skill]] = {}
        for skill in filter(None, (_skill(project, tier, file) for tier, file in files)):
            earlier = by_name.setdefault(skill.name, {})
            rivals = (one for one in earlier.values() if SHARED in (one.tier, skill.tier) or one.tier == skill.tier)
            if rival := next((one for one in rivals if one.file.path != skill.file.path), None):
                yield _clash(skill, rival)
            earlier.setdefault(skill.tier, skill)


def _skill(project: Project, tier: str, file: TierFile) -> _Skill | None:
    from driftgate.formats import frontmatter

    with project.reading(file.path):
        parsed = frontmatter.parse(text_of(project, file) or "", frontmatter.FORGIVING)
        if name := (parsed.text("name") or "").strip():
            return _Skill(name, parsed.lines.get("name"), tier, file)
    return None


def _clash(skill: _Skill, rival: _Skill) -> Finding:
    tool = TOOL_TITLES.get(skill.tier) or TOOL_TITLES.get(rival.tier) or "each tool"
    return Finding(
        skill.file.path,
        f"{tool} gets two skills named {quote(skill.name)}",
        "Give one of them another `name:`, or remove it.",
        skill.line,
        related=(Span(rival.file.path, rival.line), *skill.file.related),
        level=skill.file.level,
        name=skill.name,
    )
