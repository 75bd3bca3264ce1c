"""The prefix that says which tier a deployed file came from."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.tiers import SHARED, Layout, layouts
from driftgate.analysis.tiers.files import TierFile, tier_file, tier_files
from driftgate.base.wording import quote, shell_word
from driftgate.model.finding import FAIL, WARN, Finding, Span
from driftgate.project import Project
from driftgate.rules.rule import rule

_KINDS = ("rules", "memory", "skills")


@rule(FAIL)
def prefix_missing(project: Project) -> Iterator[Finding]:
    """A rule, memory file or skill in a tool's tier lacks that tool's prefix.

    It is deployed into the same folder as the shared files, where only the prefix keeps the names apart and shows
    its origin. This is about files and skill folders directly under `rules/`, `memory/` and `skills/`, dotfiles
    aside. A skill's `name:` may omit the prefix.

    Example: `claude/rules/plan-mode.md`.

    Remedy: `git mv claude/rules/plan-mode.md claude/rules/claude-plan-mode.md`.
    """
    for layout in layouts(project):
        for tool in layout.tools:
            for kind in _KINDS:
                for name in project.snapshot.children(layout.path(tool, kind)):
                    if not name.startswith((".", f"{tool}-")) and _needs_prefix(project, layout, tool, kind, name):
                        yield _unprefixed(project, layout, tool, kind, name)


@rule(FAIL)
def prefix_in_shared(project: Project) -> Iterator[Finding]:
    """A file or folder in the shared tier starts with `claude-` or `codex-`.

    The prefix claims it for one tool, yet every tool gets it, and it can collide with that tool's own file. With a
    `gemini/` tier, `gemini-` counts too. In a private folder it is a WARN.

    Example: `ai/rules/codex-sandbox.md`.

    Remedy: move it to that tool's tier, or drop the prefix.
    """
    for layout in layouts(project):
        prefixes, top = tuple(f"{tool}-" for tool in layout.tools), layout.path(SHARED)
        names = {file.name for file in tier_files(project, layout, SHARED)}
        names.update(path[len(top) + 1 :] for path in project.snapshot.below(top))  # links that lead to no file
        inside: dict[str, list[TierFile]] = {}
        for name in sorted(names):
            parts = name.split("/")
            depth = next((index for index, part in enumerate(parts, 1) if part.startswith(prefixes)), 0)
            if depth and not project.is_excluded(layout.path(SHARED, name)):
                inside.setdefault("/".join(parts[:depth]), []).append(tier_file(project, layout, SHARED, name))
        for name, files in inside.items():
            yield _prefixed(layout, name, files)


def _needs_prefix(project: Project, layout: Layout, tool: str, kind: str, name: str) -> bool:
    path = layout.path(tool, kind, name)
    if not project.snapshot.is_folder(path):
        return True
    if project.is_excluded(f"{path}/SKILL.md"):
        return False
    return kind == "skills" and (name != "private" or project.snapshot.is_file(f"{path}/SKILL.md"))


def _unprefixed(project: Project, layout: Layout, tool: str, kind: str, name: str) -> Finding:
    path = layout.path(tool, kind, name)
    owner = next((other for other in layout.tools if name.startswith(f"{other}-")), None)
    new = layout.path(owner or tool, kind, name if owner else f"{tool}-{name.removeprefix(f'{tool}_')}")
    inside = project.snapshot.below(path)
    skill = f"{path}/SKILL.md"
    return Finding(
        path,
        f"{quote(name)} is deployed among the shared files without the prefix `{tool}-`",
        f"Run `git mv {shell_word(path)} {shell_word(new)}`.",
        related=(Span(skill if skill in inside else layout.manifest),) if inside else (),
        covers=(path, *inside),
        subject="name",
    )


def _prefixed(layout: Layout, name: str, files: list[TierFile]) -> Finding:
    path, (folder, _, last) = layout.path(SHARED, name), name.rpartition("/")
    tool, _, plain = last.partition("-")
    is_private = all(file.is_private for file in files)
    first = next((file for file in files if file.name == f"{name}/SKILL.md"), files[0])
    related = (*([] if first.name == name else [Span(first.path)]), *first.related)
    moving = f"run `git mv {shell_word(path)} {shell_word(layout.path(tool, name))}`" if folder in _KINDS else ""
    return Finding(
        path,
        f"{quote(last)} has the prefix of one tool, and every tool gets it",
        f"Rename it to {quote(plain)}, or {moving or f'move it to {layout.path(tool)}/'}.",
        related=related,
        covers=(path, *(file.path for file in files)),
        level=WARN if is_private else None,
        subject="name",
    )
