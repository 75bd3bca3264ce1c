"""Skills. The tools differ in where they look and what they demand, which their facts say."""

from __future__ import annotations

from driftgate.base.paths import ancestors, file_name, parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote, shell_word
from driftgate.formats import frontmatter, shapes
from driftgate.formats.frontmatter import Frontmatter
from driftgate.model.items import Skill
from driftgate.model.problem import Problem
from driftgate.model.tool import LONGEST_SKILL_NAME, SKILL_FILE, SkillFacts, Tool
from driftgate.project import FOREIGN_FOLDERS, Project, per_project
from driftgate.project.roots import TRANSLATION_FOLDERS
from driftgate.tools import TOOLS
from driftgate.tools.reading import markdown

_SKILL_TITLE = lazy_regex(r"(?i)\s*# (?!.*\b(?:an?|new|your|example|template)\b)(?:skill: .+|.+ skill)\s*\n")
_PUT_AWAY = FOREIGN_FOLDERS | {*TRANSLATION_FOLDERS, "archive", "archived", "deprecated"} - {"doc", "docs"}
_PLUGIN_FOLDERS = [folder for tool in TOOLS if (folder := parent(tool.plugins.manifest))]


_NO_FRONTMATTER = Problem(
    "it has no frontmatter", "Start it with `name:` and `description:` between two `---` lines.", 1
)


@per_project
def skill_files(project: Project, home: str) -> dict[str, str]:
    """Each folder under `home` that is meant as a skill, with its file. A skill that is one file is its own folder."""
    found: dict[str, str] = {}
    for path in project.snapshot.walk(home):
        folder, _, name = path.rpartition("/")
        if name == SKILL_FILE or (name.lower() == "skill.md" and folder not in found):
            found[folder] = path
        elif folder == home and _is_loose_skill(project, path):
            found[path] = path
    if home in found and file_name(home) != "skills":  # a manifest has named one skill
        return {home: found[home]}
    return {folder: found[folder] for folder in sorted(found) if not _is_bundled(project, home, folder, found)}


def _is_loose_skill(project: Project, path: str) -> bool:
    """A file that calls itself a skill by its own name, unlike a template or a note."""
    if not path.endswith(".md") or markdown.is_readme(path) or project.snapshot.is_folder(path[:-3]):
        return False
    page = markdown.page(project, path, frontmatter.FORGIVING)
    return _has_own_name(path, page) or (
        not page.fields and bool(_SKILL_TITLE.match(page.body)) and file_name(path).islower()
    )


def _has_own_name(path: str, page: Frontmatter) -> bool:
    return "description" in page.fields and path.endswith(f"/{page.text('name')}.md")


def _is_bundled(project: Project, home: str, folder: str, skills: dict[str, str]) -> bool:
    """Whether it is part of another skill or of a plugin, is put away, or is also linked where the tools look."""
    groups = folder[len(home) + 1 :].split("/")[:-1]
    if not groups:
        return False
    snapshot = project.snapshot
    owners = [above for above in ancestors(folder) if len(above) > len(home)]
    return (
        any(name.startswith((".", "_")) or name in _PUT_AWAY for name in groups)
        or any(above in skills for above in owners)
        or any(snapshot.exists(f"{above}/{name}") for above in owners for name in _PLUGIN_FOLDERS)
        or snapshot.real(f"{home}/{folder.rpartition('/')[2]}") == snapshot.real(folder)
    )


def read(project: Project, tool: Tool, home: str, folder: str) -> Skill:
    file = skill_files(project, home)[folder]
    page = markdown.page(project, file, tool.codec("skills").DIALECT)
    skip = _misplaced(project, tool, home, folder, file)
    if skip and file == folder and not _has_own_name(file, page):  # only its title says that it is a skill
        skip = skip._replace(remedy=f"{skip.remedy} {_NO_FRONTMATTER.remedy}", is_sure=False)
    if skip is None and page is not markdown.UNREAD:
        skip = objection(tool, page, file_name(folder))
    if skip and not tool.is_measured:
        skip = skip._replace(is_sure=False, effect="may be dropped")
    problem = skip or _lost_part(tool, page)
    if problem and tool.borrows(home):
        problem = problem.doubted()
    return Skill(
        tool,
        (page.text("name") or "").strip() or file_name(folder).removesuffix(".md"),
        project.snapshot.real(file),
        folder,
        home,
        (page.text("description") or "").strip(),
        page.body,
        page.body_line,
        page.fields,
        is_loaded=skip is None and page is not markdown.UNREAD,
        problems=(problem,) if problem else (),
    )


def objection(tool: Tool, page: Frontmatter, folder_name: str) -> Problem | None:
    """Why the tool drops a skill with this frontmatter. Its `skills` codec may have an `objection` of its own."""
    own = getattr(tool.codec("skills"), "objection", None)
    problem = _incomplete(tool.skills, page, needs_frontmatter=bool(own)) or (own(page, folder_name) if own else None)
    # Its other surfaces have parsers of their own.
    return problem.doubted() if problem and tool.surface else problem


def _no_frontmatter(page: Frontmatter) -> Problem:
    if not (page.present or page.body.strip()):
        return Problem("the file is empty", "Restore its text, or delete the skill.", 1)
    if page.body.startswith(("---\\n", "---\\r")):
        return Problem("its frontmatter has `\\n` written out for each line break", "Put real line breaks there.", 1)
    return _NO_FRONTMATTER


def _lost_part(tool: Tool, page: Frontmatter) -> Problem | None:
    if page.problem:
        return markdown.lost_frontmatter(page.problem)
    if not page.fields and page is not markdown.UNREAD:
        return _no_frontmatter(page)._replace(is_sure=False, effect="loaded without", part="metadata")
    if isinstance(page.fields.get("description"), (list, dict)):
        unread = Problem("YAML does not read it as text", "Put it in quotes.", page.lines.get("description"))
        return unread._replace(is_sure=False, effect="loaded without", part="its description")
    if tool.skills.hides_undescribed and "description" not in page.fields and page is not markdown.UNREAD:
        hidden = Problem("the model is never told of it", "Add `description:` to its frontmatter.", 1)
        return hidden._replace(is_sure=False, effect="loaded without", part="a description")
    return None


def _misplaced(project: Project, tool: Tool, home: str, folder: str, file: str) -> Problem | None:
    rules = tool.skills
    name = file_name(folder)
    if file == folder:
        remedy = f"Move it to {shell_word(f'{file[:-3]}/{SKILL_FILE}')}."
        return Problem("it is a file, and a skill is a folder", remedy, may_be_meant=True)
    if not file.endswith(f"/{SKILL_FILE}"):
        real = project.snapshot.real(folder)
        move = f"git mv {shell_word(real + file[len(folder) :])} {shell_word(f'{real}/{SKILL_FILE}')}"
        return Problem(f"the file must be named {SKILL_FILE}, in these capitals", f"Run `{move}`.")
    if folder[len(home) :].count("/") not in rules.depths:
        where = "in no folder of its own" if folder == home else f"too many folders below {home}"
        place = f"{home}/{'NAME' if folder == home else name}"
        return Problem(f"it lies {where}", f"Move or link it to {shell_word(place)}.", may_be_meant=folder != home)
    if not rules.follows_folder_links and folder != project.snapshot.real(folder):
        return Problem("it lies behind a symlink, which an install leaves out", "Put a copy in the link's place.")
    if name.startswith(".") and not (
        rules.enters_dot_folders or (rules.enters_borrowed_dot_folders and tool.borrows(home))
    ):
        return Problem("its folder's name starts with a dot", "Rename the folder.", is_sure=False)
    if name in rules.reserved_folders:
        return Problem(f"the folder name `{name}` is reserved", "Rename the folder.")
    if not rules.follows_file_links and project.snapshot.is_link(file):
        return Problem(
            f"its {file_name(file)} in {quote(home)} is a symlink", "Link the skill's folder instead of the file."
        )
    return None


def _incomplete(rules: SkillFacts, page: Frontmatter, *, needs_frontmatter: bool) -> Problem | None:
    if not (rules.required or needs_frontmatter):
        return None
    if page.problem:
        remedy = markdown.frontmatter_remedy(page.problem)
        return Problem(f"its frontmatter does not parse ({page.problem.reason})", remedy, page.problem.line)
    if not page.present:
        return _no_frontmatter(page)
    for key in rules.required:
        if key not in page.fields:
            return Problem(f"it has no `{key}`", f"Add `{key}:` to its frontmatter.", 1)
    return _ill_typed(page) if rules.is_picky else None


def _ill_typed(page: Frontmatter) -> Problem | None:
    for key in ("name", "description"):
        if isinstance(page.fields.get(key), (list, dict)):
            return Problem(f"`{key}` is not text", "Put the value in quotes.", page.lines.get(key))
    if not (page.text("description") or "").strip():
        return Problem("`description` is empty", "Say when the skill is to be used.", page.lines.get("description"))
    if len(" ".join((page.text("name") or "").split())) > LONGEST_SKILL_NAME:
        return Problem(f"`name` is over {LONGEST_SKILL_NAME} characters", "Shorten it.", page.lines.get("name"))
    if page.written.get("metadata") or isinstance(page.fields.get("metadata"), list):
        return Problem("`metadata` is not a mapping", "Put `key: value` lines under it.", page.lines.get("metadata"))
    if isinstance(shapes.table(page.fields, "metadata").get("short-description"), (list, dict)):
        return Problem("`short-description` is not text", "Put the value in quotes.", page.lines.get("metadata"))
    return None
