"""Skills that one tool lacks, or has in another version."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.parity.row import MISSING, Row
from driftgate.model.finding import WARN, Finding
from driftgate.model.items import Skill
from driftgate.project import Project
from driftgate.rules.parity.agreement.findings import compared, drifted, lacking
from driftgate.rules.rule import rule


@rule(WARN, regresses=True)
def skill_missing(project: Project) -> Iterator[Finding]:
    """A portable skill is not visible to a tool in play.

    Claude Code reads only `.claude/skills`; Codex and Gemini CLI read `.agents/skills`. A link counts as a copy, and
    so does a command of the skill's name. A folder that git ignores is taken to be generated.

    Example: `.claude/skills/deploy/` exists, `.codex/config.toml` shows that Codex is used, and there is no
    `.agents/skills/deploy/`.

    Remedy: `driftgate port skill deploy --write`, or an `[[allow]]` entry if the difference is deliberate.
    """
    for row in compared(project, "skill"):
        if row.tools(MISSING) and not _is_in_geminis_folder_only(row):
            yield lacking(row, row.tools(MISSING))


@rule(WARN)
def skill_gemini_only(project: Project) -> Iterator[Finding]:
    """A skill is in `.gemini/skills`, and in no folder that Codex reads.

    Both tools read `.agents/skills`, so one copy there serves the two.

    Example: `.gemini/skills/deploy/` exists, and `.agents/skills/deploy/` does not.

    Remedy: move it to `.agents/skills`, or run `driftgate port skill deploy --to codex --write`.
    """
    for row in filter(_is_in_geminis_folder_only, compared(project, "skill")):
        skill = next(item for item in row.items if item.platform == "gemini")
        finding = lacking(row._replace(items=(skill, *row.items)), row.tools(MISSING))
        message = f"{finding.message} in .gemini/skills; .agents/skills would serve Codex too"
        yield finding._replace(message=message, label="GEMINI_FALLBACK_ONLY", was_sound=None)


def _is_in_geminis_folder_only(row: Row) -> bool:
    folders = (item.folder for item in row.items if isinstance(item, Skill))
    return "codex" in row.tools(MISSING) and any(folder.startswith(".gemini/") for folder in folders)


@rule(WARN, regresses=True)
def skill_drifted(project: Project) -> Iterator[Finding]:
    """Two copies of a skill differ in name, description, body, bundled files or their modes.

    The tools then follow different instructions for one job. White space, swapped tool names and directories, and
    keys that only one tool has are no difference; nor is a short file that points to the other copy.

    Example: a step was added to `.claude/skills/deploy/SKILL.md` and not to `.agents/skills/deploy/SKILL.md`.

    Remedy: `driftgate port skill deploy --from claude --write`, or replace one copy with a link to the other.
    """
    return drifted(project, "skill")
