"""Skills. The tools differ in where they look and what they demand, which their facts say."""

from __future__ import annotations

from driftgate import tools as registry
from driftgate.base.paths import ancestors, file_name
from driftgate.base.record import NamedTuple
from driftgate.base.wording import quote, shell_word
from driftgate.formats import frontmatter, shapes
from driftgate.formats.frontmatter import Frontmatter
from driftgate.model.finding import WARN, Finding
from driftgate.model.items import Defect, Skill
from driftgate.model.tool import LONGEST_SKILL_NAME, Facts, SkillFacts
from driftgate.project import FOREIGN_FOLDERS, Project, per_project
from driftgate.tools.reading import markdown

FILE_NAME = "SKILL.md"


class _Skip(NamedTuple):
    reason: str
    remedy: str
    line: int | None = None
    may_be_meant: bool = False


_NO_FRONTMATTER = _Skip("it has no frontmatter", "Start it with `name:` and `description:` between two `---` lines.", 1)


@per_project
def skill_files(project: Project, root: str) -> dict[str, str]:
    """Each folder under `root` that is meant as a skill, with its file. A skill that is one file is its own folder."""
    found: dict[str, str] = {}
    for path in project.snapshot.walk(root):
        folder, _, name = path.rpartition("/")
        if name == FILE_NAME or (name.lower() == "skill.md" and folder not in found):
            found[folder] = path
        elif folder == root and _is_loose_skill(project, path):
            found[path] = path
    return {folder: found[folder] for folder in sorted(found) if not _is_bundled(project, root, folder, found)}


def _is_loose_skill(project: Project, path: str) -> bool:
    """A file that calls itself a skill by its own name, unlike a template or a note."""
    if not path.endswith(".md") or markdown.is_readme(path) or project.snapshot.is_folder(path[:-3]):
        return False
    page = markdown.page(project, path, frontmatter.CLAUDE)
    return "description" in page.fields and path.endswith(f"/{page.text('name')}.md")


def _is_bundled(project: Project, root: str, folder: str, skills: dict[str, str]) -> bool:
    """Whether it is part of another skill or of a plugin, is put away, or is also linked where the tools look."""
    groups = folder[len(root) + 1 :].split("/")[:-1]
    if not groups:
        return False
    snapshot = project.snapshot
    owners = [above for above in ancestors(folder) if len(above) > len(root)]
    return (
        any(name.startswith((".", "_")) or name in FOREIGN_FOLDERS for name in groups)
        or any(above in skills or snapshot.is_folder(f"{above}/.claude-plugin") for above in owners)
        or snapshot.real(f"{root}/{folder.rpartition('/')[2]}") == snapshot.real(folder)
    )


def read(project: Project, facts: Facts, folder: str) -> Skill:
    root = next(root for root in facts.skills.roots if f"{folder}/".startswith(f"{root}/"))
    file = skill_files(project, root)[folder]
    page = markdown.page(project, file, getattr(frontmatter, facts.skills.dialect))
    skip = _misplaced(project, facts, root, folder, file)
    if skip is None and page is not markdown.UNREAD:
        skip = _incomplete(facts.skills, page)
    skill = Skill(
        facts.name,
        (page.text("name") or "").strip() or file_name(folder).removesuffix(".md"),
        project.snapshot.real(file),
        folder,
        (page.text("description") or "").strip(),
        page.body,
        page.body_line,
        page.fields,
        is_loaded=skip is None and page is not markdown.UNREAD,
    )
    if skip:
        is_sure = facts.name in registry.NAMES or file.endswith("/skill.md")
        verb = "skips" if is_sure else "may skip"
        return _with_defect(skill, f"{facts.title} {verb} this skill", skip, is_sure=is_sure and not skip.may_be_meant)
    if page.problem:
        lost = _Skip(page.problem.reason, markdown.FRONTMATTER_REMEDY, page.problem.line)
        return _with_defect(skill, f"{facts.title} loads this skill without its frontmatter", lost, is_sure=False)
    if skill.is_loaded and not page.fields:
        return _with_defect(skill, f"{facts.title} loads this skill without metadata", _NO_FRONTMATTER, is_sure=False)
    if isinstance(page.fields.get("description"), (list, dict)):
        unread = _Skip("YAML does not read it as text", "Put it in quotes.", page.lines.get("description"))
        return _with_defect(skill, f"{facts.title} loads this skill without its description", unread, is_sure=False)
    return skill


def _with_defect(skill: Skill, effect: str, cause: _Skip, *, is_sure: bool) -> Skill:
    finding = Finding(
        skill.path,
        f"{effect}: {cause.reason}",
        cause.remedy,
        cause.line,
        covers=(skill.folder,),
        level=None if is_sure else WARN,
        name=skill.name,
        subject=skill.platform,
    )
    return skill._replace(defects=(Defect("skill-not-loaded", finding),))


def _misplaced(project: Project, facts: Facts, root: str, folder: str, file: str) -> _Skip | None:
    rules = facts.skills
    name = file_name(folder)
    if file == folder:
        return _Skip("it is a file, and a skill is a folder", f"Move it to {shell_word(f'{file[:-3]}/{FILE_NAME}')}.")
    if not file.endswith(f"/{FILE_NAME}"):
        real = project.snapshot.real(folder)
        move = f"git mv {shell_word(real + file[len(folder) :])} {shell_word(f'{real}/{FILE_NAME}')}"
        return _Skip(f"the file must be named {FILE_NAME}, in these capitals", f"Run `{move}`.")
    if folder[len(root) :].count("/") not in rules.depths:
        where = "in no folder of its own" if folder == root else f"too many folders below {root}"
        home = f"{root}/{'NAME' if folder == root else name}"
        return _Skip(f"it lies {where}", f"Move or link it to {shell_word(home)}.")
    if name.startswith(".") and not rules.enters_dot_folders:
        return _Skip("its folder's name starts with a dot", "Rename the folder.", may_be_meant=True)
    if name == "synced" and facts.name == "claude":
        return _Skip("the folder name `synced` is reserved", "Rename the folder.")
    if not rules.follows_file_links and project.snapshot.is_link(file):
        return _Skip(f"{quote(file)} is a symlink", "Link the skill's folder instead of the file.")
    return None


def _incomplete(rules: SkillFacts, page: Frontmatter) -> _Skip | None:
    if not rules.required:
        return None
    if page.problem:
        is_bom = "BOM" in page.problem.reason
        remedy = "Save it as UTF-8 without a BOM." if is_bom else markdown.FRONTMATTER_REMEDY
        return _Skip(f"its frontmatter is lost, as {page.problem.reason}", remedy, page.problem.line)
    if not page.present:
        return _NO_FRONTMATTER
    for key in rules.required:
        if key not in page.fields:
            return _Skip(f"it has no `{key}`", f"Add `{key}:` to its frontmatter.", 1)
    return _ill_typed(page) if rules.is_picky else None


def _ill_typed(page: Frontmatter) -> _Skip | None:
    for key in ("name", "description"):
        if isinstance(page.fields.get(key), (list, dict)):
            return _Skip(f"`{key}` is not text", "Put the value in quotes.", page.lines.get(key))
    if not (page.text("description") or "").strip():
        return _Skip("`description` is empty", "Say when the skill is to be used.", page.lines.get("description"))
    if len(" ".join((page.text("name") or "").split())) > LONGEST_SKILL_NAME:
        return _Skip(f"`name` is over {LONGEST_SKILL_NAME} characters", "Shorten it.", page.lines.get("name"))
    if page.written.get("metadata") or isinstance(page.fields.get("metadata"), list):
        return _Skip("`metadata` is not a mapping", "Put `key: value` lines under it.", page.lines.get("metadata"))
    if isinstance(shapes.table(page.fields, "metadata").get("short-description"), (list, dict)):
        return _Skip("`short-description` is not text", "Put the value in quotes.", page.lines.get("metadata"))
    return None
