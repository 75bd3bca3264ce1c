"""Skills that a tool skips for their place, their file's name or their frontmatter."""

from __future__ import annotations

from driftgate.analysis.loading.prompts import touched_prompts
from driftgate.base.errors import Unwritable
from driftgate.base.paths import file_name, parent
from driftgate.base.pattern import lazy_regex
from driftgate.fixes import edits, pages
from driftgate.fixes.relocation import moves
from driftgate.formats import frontmatter
from driftgate.model.finding import Finding
from driftgate.model.items import Command, Skill
from driftgate.model.tool import SKILL_FILE
from driftgate.project import Project
from driftgate.project.documents import glance
from driftgate.repo.changeset import Changeset

KEYS = ("name", "description", "license", "metadata", "compatibility", "version", "allowed-tools", "argument-hint")
_COUNTS_FOLDERS = lazy_regex(r"\.\./\.\.|parents\[|parent\.parent\.parent")


def skill_not_loaded(project: Project, finding: Finding, item: Skill | Command) -> Changeset | None:
    return (_placed(project, item) if isinstance(item, Skill) else None) or _readable(project, item)


def _placed(project: Project, skill: Skill) -> Changeset | None:
    snapshot = project.snapshot
    home, name = snapshot.real(skill.home), file_name(skill.folder)
    if snapshot.is_file(skill.folder):
        place = f"{home}/{name.removesuffix('.md')}/{SKILL_FILE}"
        return Changeset(f"Moved it to {place}.", moves(project, f"{home}/{name}", place), is_safe=False)
    if not snapshot.is_file(f"{skill.folder}/{SKILL_FILE}"):
        folder = snapshot.real(skill.folder)
        old = next(one for one in snapshot.children(folder) if one.lower() == SKILL_FILE.lower())
        renaming = moves(project, f"{folder}/{old}", f"{folder}/{SKILL_FILE}")
        return Changeset(f"Renamed it to {SKILL_FILE}.", renaming, is_safe=True)
    inner = skill.folder[len(skill.home) :]
    if inner.count("/") < skill.tool.skills.depths.stop:
        return None
    if snapshot.real(parent(skill.folder)) != parent(home + inner):
        raise Unwritable(f"it is reached through a link, and {parent(skill.path)} may serve others as it is")
    for path in snapshot.below(home + inner):
        if not path.endswith(".md") and _COUNTS_FOLDERS.search(glance(project, path)):
            raise Unwritable(f"{path} may count the folders above it")
    return Changeset(f"Moved it to {home}/{name}.", moves(project, home + inner, f"{home}/{name}"), is_safe=False)


def _readable(project: Project, item: Skill | Command) -> Changeset | None:
    if not item.path.endswith(".md"):
        return None
    dialect, old = pages.dialect_of(item.tool, "skills"), edits.text(project, item.path)
    text = pages.readable(old, dialect, KEYS)
    page = frontmatter.parse(text, dialect)
    if page.problem or not page.fields:
        return None
    if isinstance(page.fields.get("description"), list | dict):
        text = pages.with_quotes(text)
    titles = [pages.MADE_READABLE] * (text != old)
    if isinstance(item, Skill) and "name" in item.tool.skills.required and not page.text("name"):
        text = pages.with_name(text, item.name)
        titles.append(f"Named it `{item.name}`, after its folder.")
    is_safe = titles == [pages.MADE_READABLE] and _keeps_its_meaning(project, item, old, text)
    return Changeset(" ".join(titles), edits.rewritten(project, item.path, text), is_safe)


def _keeps_its_meaning(project: Project, item: Skill | Command, old: str, new: str) -> bool:
    """Whether it only has quotes around what the tools that load it have been reading all along."""
    views = (view for views in touched_prompts(project) for view in views if view.path == item.path)
    dialects = [pages.dialect_of(view.tool, "skills") for view in views if view.is_loaded and not view.problems]
    is_same_start = old.partition("\n")[0] == new.partition("\n")[0]
    return bool(dialects) and is_same_start and pages.reads_the_same(old, new, dialects)
