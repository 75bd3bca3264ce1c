"""Plans and state that are put among the skills."""

from __future__ import annotations

import os
from collections.abc import Iterator

from driftgate.analysis.tiers import SHARED, Layout, layouts
from driftgate.analysis.tiers.files import TierFile, shared_texts
from driftgate.analysis.tiers.scripts import without_comments
from driftgate.base.paths import join
from driftgate.base.pattern import lazy_regex
from driftgate.formats.text import Positions
from driftgate.model.finding import FAIL, Finding, Span
from driftgate.project import Project
from driftgate.rules.rule import rule

_SKILLS = ".agents/skills"
_SIBLINGS = ("plans", "state", "tasks")
_MISPLACED = lazy_regex(r"\.agents/skills/(?:\{(?:[\w-]{1,40},){0,9})?(plans|state|tasks)(?![\w-]|/SKILL\.md)")
_CLAUSE_END = lazy_regex(
    r"[.;!?]\s|\n\s*[-*+#|\n]|, (?:but|and|so) |\b(?i:if|when|unless)\b[^,.]*,"
    # A new command, as in "Not in /tmp: write to ...", and no mere item of "Never read, write or create ...".
    r"|[,:—-] (?=(?:always |instead |just )?(?:create|keep|place|put|save|store|use|write) (?!n?or |and ))"
)
_WARNING = lazy_regex(r"(?i)\b(?:never|not(?! forget)|no longer|avoid|wrong|instead of|rather than)\b|n't\b(?! forget)")
_VERDICT = lazy_regex(r"\S{0,80} (?:is|are|would be) (?:(?:the )?wrong|not|never)\b")
_LOOK_BACK = 160


@rule(FAIL)
def token_state_in_skills(project: Project) -> Iterator[Finding]:
    """`plans`, `state` or `tasks` is placed inside `.agents/skills/`, in a shared text or on disk.

    Those folders are siblings of `skills`: inside it, tools scan them as skills, and nothing that looks for plans
    finds them. A real skill of that name is fine, and so is a sentence that warns against the place. In a private
    folder's text it is a WARN.

    Example: "Save your progress in `.agents/skills/state/`".

    Remedy: use `{{PLAN_DIR}}`, `{{STATE_DIR}}` or `.agents/tasks`.
    """
    for layout in layouts(project):
        names = [name for name in _SIBLINGS if not _is_skill(project, layout, name)]
        for file, text in shared_texts(project, layout):
            if _SKILLS in text:
                yield from _in_text(file, text if file.is_prose else without_comments(text), names)
        for name in names:
            yield from _on_disk(project, layout, name)


def _is_skill(project: Project, layout: Layout, name: str) -> bool:
    tiers = (layout.path(SHARED, "skills"), layout.path(SHARED, "skills/private"), layout.path("codex/skills"))
    files = [join(folder, f"{name}/SKILL.md") for folder in (_SKILLS, layout.path(_SKILLS), *tiers)]
    return any(project.snapshot.is_file(path) or os.path.isfile(project.repository.on_disk(path)) for path in files)


def _in_text(file: TierFile, text: str, names: list[str]) -> Iterator[Finding]:
    positions = Positions(text)
    for found in _MISPLACED.finditer(text):
        clause = _CLAUSE_END.split(text[max(found.start() - _LOOK_BACK, 0) : found.start()])[-1]
        is_warning = file.is_prose and (_WARNING.search(clause) or _VERDICT.match(text, found.end()))
        if found[1] in names and not is_warning:
            yield Finding(
                file.path,
                f"this puts `{found[1]}` inside {_SKILLS}/, where tools look only for skills",
                f"Replace `{_SKILLS}/{found[1]}` with `.agents/{found[1]}`.",
                *positions.at(found.start()),
                file.related,
                level=file.level,
                subject=found[1],
            )


def _on_disk(project: Project, layout: Layout, name: str) -> Iterator[Finding]:
    snapshot, home = project.snapshot, project.options.home
    misplaced = Finding(
        f"~/{_SKILLS}/{name}",
        f"`{name}` lies inside {_SKILLS}/, where tools look only for skills",
        f"Move it to `.agents/{name}`.",
        subject=name,
    )
    for folder in dict.fromkeys((f"{_SKILLS}/{name}", layout.path(_SKILLS, name))):
        inside = snapshot.below(snapshot.real(folder))
        if snapshot.exists(folder) or os.path.lexists(project.repository.on_disk(folder)):
            related = tuple(map(Span, (*inside[:1], layout.manifest)))
            yield misplaced._replace(path=folder, related=related, covers=(folder,))
    place = home and os.path.join(home, _SKILLS, name)
    if place and os.path.exists(place) and not os.path.isfile(os.path.join(place, "SKILL.md")):
        yield misplaced
