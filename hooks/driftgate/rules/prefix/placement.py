"""Files that are in the wrong tier for what they say."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.tiers import SHARED, TOOL_TITLES, Layout, layouts
from driftgate.analysis.tiers.features import find_feature
from driftgate.analysis.tiers.files import TierFile, is_exempt, shared_texts, text_of, tier_files
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.model.finding import INFO, WARN, Finding
from driftgate.project import Project, per_project
from driftgate.rules.rule import rule

_COMMAND = lazy_regex(r"commands/([\w-]+)\.(?:md|toml)")
_GRANTED_TOOLS = lazy_regex(r"(?m)^allowed-tools:.*(?:\n[ \t-].*)*")


@rule(WARN)
def tier_tool_only(project: Project) -> Iterator[Finding]:
    """A file in the shared tier depends on something that only one tool has.

    The other tool gets an instruction that it cannot follow. For Claude Code that means tools such as `EnterPlanMode`,
    its own slash commands, hooks, extensions, permissions and folders; for Codex `codex exec`, sandbox modes,
    `~/.agents/skills` and `[mcp_servers.*]`. A passage that also speaks to another tool is fine, and so are a skill's
    `allowed-tools`, what the tools have in common (`/compact`, `PreToolUse`), and the files that `token-literal-home`
    exempts.

    Example: "Always call EnterPlanMode first" in `ai/rules/planning.md`.

    Remedy: say in the same passage what the other tool does, or move the text to that tool's tier.
    """
    for layout in layouts(project):
        for file, text in shared_texts(project, layout):
            tools = [tool for tool in layout.tools if find_feature(tool, text, _own_commands(project, layout, tool))]
            if tools and not (file.is_hidden or is_exempt(project, file)):
                yield from filter(None, (_dependency(project, layout, file, tool) for tool in tools))


@rule(INFO)
def tier_portable(project: Project) -> Iterator[Finding]:
    """A rule, memory file or skill in a tool's tier depends on nothing that only that tool has.

    In `ai/` the other tools would get it too. A skill is judged with all its files. One that speaks of its own tool,
    or drives another, is left alone.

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


@per_project
def _own_commands(project: Project, layout: Layout, tool: str) -> str:
    """The slash commands in this tool's tier that no other tier has as a command or a skill."""
    own: list[str] = []
    elsewhere: set[str] = set()
    for tier in (SHARED, *layout.tools):
        files = tier_files(project, layout, tier)
        commands = [found[1] for file in files if (found := _COMMAND.fullmatch(file.name))]
        if tier == tool:
            own = commands
        else:
            skills = project.snapshot.children(layout.path(tier, "skills"))
            elsewhere.update(commands, (name.removeprefix(f"{tier}-") for name in skills))
    return "|".join(f"/{name}" for name in own if name not in elsewhere)


def _dependency(project: Project, layout: Layout, file: TierFile, tool: str) -> Finding | None:
    from driftgate.analysis.tiers.passages import Passages, tools_named

    passages = Passages(text_of(project, file) or "", is_prose=file.is_prose)
    others = [other for other in layout.tools if other != tool]
    for start, end in passages:
        # Permission to use a tool asks nothing of an agent that lacks it.
        text = _GRANTED_TOOLS.sub(lambda grant: " " * len(grant[0]), passages.text[start:end])
        found = find_feature(tool, text, _own_commands(project, layout, tool))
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
    texts = [text_of(project, file) or "" for file in files]
    own_names = (f"/.{tool}/", TOOL_TITLES[tool], f"{tool.upper()}.md")
    speaks_of_tool = any(name in text for name in own_names for text in texts)
    return not (speaks_of_tool or any(find_feature(owner, text) for owner in TOOL_TITLES for text in texts))
