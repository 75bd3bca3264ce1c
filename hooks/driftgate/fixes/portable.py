"""Shared skills and subagents that only lenient readers take."""

from __future__ import annotations

from driftgate.base.paths import file_name
from driftgate.fixes import edits, pages
from driftgate.formats import frontmatter
from driftgate.model.finding import Finding
from driftgate.model.items import Agent, Prompt, Skill
from driftgate.project import Project
from driftgate.repo.changeset import Changeset


def frontmatter_not_strict(project: Project, finding: Finding, prompt: Prompt) -> Changeset | None:
    old = edits.text(project, prompt.path)
    dialect = pages.dialect_of(prompt.tool, "agents" if isinstance(prompt, Agent) else "skills")
    for new in (pages.with_quotes(old, prompt.fields), pages.readable(old, frontmatter.STRICT, prompt.fields)):
        if not frontmatter.parse(new, frontmatter.STRICT).problem:
            is_safe = pages.reads_the_same(old, new, [dialect])
            return Changeset("Put the value in quotes.", edits.values_changed(project, prompt.path, new), is_safe)
    return None


def skill_not_portable(project: Project, finding: Finding, skill: Skill) -> Changeset | None:
    name = file_name(skill.folder)
    if finding.subject != "name" or not (name and skill.fields):
        return None
    text = pages.with_name(edits.text(project, skill.path), name)
    return Changeset(f"Named it `{name}`, after its folder.", edits.rewritten(project, skill.path, text), is_safe=False)
