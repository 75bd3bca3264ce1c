"""Files that are in the wrong tier for what they say."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.finding import INFO, WARN, Finding
from driftgate.project import Project
from driftgate.rule import rule
from driftgate.tiers import SHARED, TOOL_TITLES, Layout, layouts
from driftgate.tiers.features import find_feature
from driftgate.tiers.files import TierFile, is_exempt, shared_texts, text_of, tier_files
from driftgate.wording import quote


@rule(WARN)
def tier_tool_only(project: Project) -> Iterator[Finding]:
    """A file in the shared tier depends on something that only one tool has.

    The other tool gets an instruction that it cannot follow. For Claude Code that means tools such as `EnterPlanMode`,
    its own slash commands, hooks, extensions, permissions and folders; for Codex `codex exec`, sandbox modes,
    `~/.agents/skills` and `[mcp_servers.*]`. A passage that also speaks to another tool is fine, and so are the files
    that `token-literal-home` exempts.

    Example: "Always call EnterPlanMode first" in `ai/rules/planning.md`.

    Remedy: say in the same passage what the other tool does, or move the text to that tool's tier.
    """
    for layout in layouts(project):
        for file, text in shared_texts(project, layout):
            tools = [tool for tool in layout.tools if find_feature(tool, text)]
            if tools and not (file.is_hidden or is_exempt(project, file)):
                yield from filter(None, (_dependency(layout, file, text, tool) for tool in tools))


@rule(INFO)
def tier_portable(project: Project) -> Iterator[Finding]:
    """A rule, memory file or skill in a tool's tier depends on nothing that only that tool has.

    In `ai/` the other tools would get it too. A skill is judged with all its files.

    Example: `claude/rules/claude-naming.md` says only how to name variables.

    Remedy: move it to `ai/` without its prefix, if the other tools are to follow it.
    """
    for layout in layouts(project):
        for tool in layout.tools:
            for name, files in _items(tier_files(project, layout, tool)).items():
                main = next((file for file in files if file.name in (name, f"{name}/SKILL.md")), None)
                paths = tuple(file.path for file in files)
                if main and main.is_markdown and project.scope.has(*paths) and _is_portable(project, tool, main, files):
                    folder, _, last = name.rpartition("/")
                    yield Finding(
                        main.path,
                        f"only {TOOL_TITLES[tool]} gets this, and nothing in it depends on that tool",
                        f"To share it, move it to {layout.path(SHARED, folder, last.removeprefix(f'{tool}-'))}.",
                        covers=paths,
                        subject="file",
                    )


def _dependency(layout: Layout, file: TierFile, content: str, tool: str) -> Finding | None:
    from driftgate.tiers.passages import Passages, tools_named

    passages = Passages(content, is_prose=file.is_prose)
    others = [other for other in layout.tools if other != tool]
    for start, end in passages:
        text = passages.text[start:end]
        found = find_feature(tool, text)
        if found and tools_named(text).isdisjoint(others) and not any(find_feature(other, text) for other in others):
            return Finding(
                file.path,
                f"only {TOOL_TITLES[tool]} has {quote(found[0].strip('`'))}, and every tool gets this file",
                f"Say here what the other tools do, or move this to {layout.path(tool)}/.",
                *passages.position(start + found.start()),
                file.related,
                subject=tool,
            )
    return None


def _items(files: tuple[TierFile, ...]) -> dict[str, list[TierFile]]:
    """The files of each rule, memory and skill, by its name in the tier."""
    items: dict[str, list[TierFile]] = {}
    for file in files:
        if file.name.startswith(("rules/", "memory/", "skills/")) and not file.is_hidden:
            name = "/".join(file.name.split("/")[:2]) if file.name.startswith("skills/") else file.name
            items.setdefault(name, []).append(file)
    return items


def _is_portable(project: Project, tool: str, main: TierFile, files: list[TierFile]) -> bool:
    if not text_of(project, main) or main.name.endswith("/README.md"):
        return False
    texts = (text_of(project, file) or "" for file in files)
    return not any(f"/.{tool}/" in text or find_feature(tool, text) for text in texts)
