"""Writes docs/tools.md from the facts in driftgate.tools."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from driftgate.formats import frontmatter
from driftgate.model.tool import LONGEST_SKILL_NAME, FileForm, Kind, Tool
from driftgate.tools import COMPARED, TOOLS
from driftgate.tools.reading.skills import objection

PAGE = Path(__file__).resolve().parents[1] / "docs" / "tools.md"
OTHERS = [tool for tool in TOOLS if tool.files and not tool.is_compared]
HOOKED = [tool for tool in COMPARED if tool.hooks.events]
NONE = "none"
_MOST_KEYS_SHOWN = 30

_KINDS: dict[Kind, str] = {
    "skill": "Skills",
    "agent": "Subagents",
    "command": "Commands",
    "hook": "Hooks",
    "mcp": "MCP servers",
}
_INTRODUCTION = """\
# What each tool loads

Where each tool looks, what it accepts, and what each calls the same thing. driftgate's rules \
read the same tables. This page is written by `python scripts/generate_tools_page.py` from \
`hooks/driftgate/tools/*/__init__.py`.

The paths start at the repository's top, or at [a package](plugins.md). For an event or a tool that is newer \
than this page, use `extra-events` or `extra-tools` in the settings.

A FAIL rests only on what a program was seen to do. Cursor and Antigravity were not run, and of Copilot only the CLI: \
where VS Code or the cloud agent may still load a file, the finding is a WARN that says so. \
[How this was checked](#how-this-was-checked) gives the source of each fact."""
_INSTRUCTIONS = """\
These come on top of the shared [`AGENTS.md`](context.md#bridges). Settings can name further files: Codex's \
`project_doc_fallback_filenames`, Gemini CLI's `context.fileName` and OpenCode's `instructions`. \
Rule files may lie in subfolders, except [Antigravity's](#antigravity)."""
_BORROWING = """\
What a configured tool gets from these places is not missing, and `port` does not copy it. What it drops from \
there is a WARN. Copilot CLI reads `.github/mcp.json` only where there is no `.mcp.json`, and no command in a \
subfolder."""
_CONFIGURED = """\
Any of these makes a tool count as configured, unless `platforms` is set. An instruction file or a rule file does \
not. `.mcp.json` alone does not count for Claude Code where Copilot is configured, nor do notes in `.github/agents` \
for Copilot."""


def code(names: Iterable[str | None]) -> str:
    return ", ".join(f"`{name}`" for name in names if name) or NONE


def yes(answer: bool) -> str:
    return "yes" if answer else "no"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def by_tool(columns: dict[str, Callable[[Tool], str]], tools: Sequence[Tool] = COMPARED) -> str:
    return table(["", *columns], ([tool.title, *(cell(tool) for cell in columns.values())] for tool in tools))


def locations(tools: Sequence[Tool], *, borrowed: bool) -> str:
    def places(tool: Tool, kind: Kind) -> str:
        return code(place for place in tool.sources(kind) if tool.borrows(place) == borrowed)

    return table(["", *_KINDS.values()], ([tool.title, *(places(tool, kind) for kind in _KINDS)] for tool in tools))


def syntax(form: FileForm) -> list[str]:
    if form.path.endswith(".toml"):
        return ["TOML 1.1", "yes", "yes", "yes", "yes", "no"]
    oddities = ("comments", "trailing commas", "bom", "empty", "utf-16")
    return [
        "JSON",
        *(
            "WARN" if name in form.doubts and name not in form.leniency else yes(name in form.leniency)
            for name in oddities
        ),
    ]


def files() -> str:
    header = [
        "File",
        "Syntax",
        "Comments",
        "Trailing commas",
        "BOM",
        "May be empty",
        "UTF-16",
        "A wrong shape can drop it",
        "Lost with it",
    ]
    forms = (form for tool in COMPARED for form in tool.files if form.kinds and not tool.borrows(form.path))
    losses = ((form, "the program does not start" if form.is_fatal else form.holds) for form in forms)
    return table(header, ([code([form.path]), *syntax(form), yes(form.is_validated), lost] for form, lost in losses))


def depths(tool: Tool) -> str:
    first, last = tool.skills.depths[0], tool.skills.depths[-1]
    return str(first) if first == last else f"{first} to {last}" if last < 50 else "any"


def takes_long_name(tool: Tool) -> bool:
    text = f"---\nname: {'a' * (LONGEST_SKILL_NAME + 1)}\ndescription: A skill.\n---\n"
    return objection(tool, frontmatter.parse(text, tool.codec("skills").DIALECT), "a") is None


def skills() -> str:
    return by_tool(
        {
            "Required keys": lambda tool: code(tool.skills.required),
            "Folders between the root and `SKILL.md`": depths,
            "Follows a linked `SKILL.md`": lambda tool: yes(tool.skills.follows_file_links),
            "Enters a folder that starts with a dot": lambda tool: yes(tool.skills.enters_dot_folders),
            f"Takes a name over {LONGEST_SKILL_NAME} characters": lambda tool: yes(takes_long_name(tool)),
        }
    )


def hooks() -> str:
    return by_tool(
        {
            "Handler types": lambda tool: code(tool.hooks.handlers),
            "Unit of `timeout`": lambda tool: "seconds" if tool.hooks.timeout_per_second == 1 else "milliseconds",
            "Variables that hold the project's root": lambda tool: code(tool.hooks.root_variables),
        },
        HOOKED,
    )


def equivalents(concepts: Iterable[str], names: Callable[[Tool, str], list[str]], tools: Sequence[Tool]) -> str:
    """A row for each concept that two tools share, then what each has alone."""
    rows = [[names(tool, concept) for tool in tools] for concept in dict.fromkeys(concepts)]
    shared = [row for row in rows if sum(map(bool, row)) > 1]
    parts = [table([tool.title for tool in tools], ([code(cell) for cell in row] for row in shared))]
    for index, tool in enumerate(tools):
        if own := [name for row in rows if row not in shared for name in row[index]]:
            parts.append(f"Only {tool.title}: {code(own)}.")
    return "\n\n".join(parts)


def events() -> str:
    concepts = (event.concept for tool in COMPARED for event in tool.hooks.events.values())
    return equivalents(
        concepts,
        lambda tool, concept: [name for name, event in tool.hooks.events.items() if event.concept == concept],
        HOOKED,
    )


def tool_names() -> str:
    concepts = (
        meaning for tool in COMPARED for name, meanings in tool.actions.items() for meaning in meanings or [name]
    )
    return equivalents(
        concepts,
        lambda tool, concept: [name for name, means in tool.actions.items() if concept in (means or [name])],
        COMPARED,
    )


def instruction_files() -> str:
    def own(tool: Tool) -> str:
        facts = tool.instructions
        return code([facts.bridge, *facts.other_names])

    def rules(tool: Tool) -> str:
        return code(f"{folder}/*{end}" for folder, ends in tool.instructions.rule_folders.items() for end in ends)

    return by_tool({"Its own instruction files": own, "Rule files": rules}, TOOLS)


def plugins() -> str:
    return by_tool(
        {
            "Manifest": lambda tool: code(tool.plugins.manifests),
            "Marketplace": lambda tool: code(tool.plugins.marketplaces),
            "Variables that hold the plugin's folder": lambda tool: code(tool.plugins.root_variables),
        },
        [tool for tool in TOOLS if tool.plugins.manifests],
    )


def subagent_keys(tool: Tool) -> str:
    keys = tool.agents.keys
    if len(keys) <= _MOST_KEYS_SHOWN:
        return f"{tool.title}: {code(keys)}."
    return f"<details><summary>{tool.title}: {len(keys)} keys</summary>\n\n{code(keys)}.\n\n</details>"


def contents(titles: Iterable[str]) -> str:
    anchors = {title: title.lower().replace("'", "").replace(" ", "-") for title in titles}
    return " · ".join(f"[{title}](#{anchor})" for title, anchor in anchors.items())


def render() -> str:
    everyone = (*COMPARED, *OTHERS)
    misplaced = (
        [tool.title, code([place.pattern for place in tool.misplaced if place.home == home]), code([home])]
        for tool in everyone
        for home in dict.fromkeys(place.home for place in tool.misplaced)
    )
    evidence = ([tool.title, *source] for tool in everyone for source in tool.evidence)
    others = {
        "MCP transports": lambda tool: code(tool.servers.transports),
        "An MCP tool's name": lambda tool: code([tool.servers.action_form]),
        "A command's arguments": lambda tool: code([tool.commands.arguments]),
    }
    borrowers = [tool for tool in COMPARED if tool.borrowed]
    sections = {
        "Locations": locations(everyone, borrowed=False),
        "Instruction files": f"{_INSTRUCTIONS}\n\n{instruction_files()}",
        "Other tools' places": f"{_BORROWING}\n\n{locations(borrowers, borrowed=True)}",
        "Which tools are configured": f"{_CONFIGURED}\n\n{by_tool({'Sign': lambda tool: code(tool.markers)})}",
        "Places that are never read": table(["Tool", "File", "What it reads instead"], misplaced),
        "Settings files": f"When a tool drops a file, every setting in it is lost. WARN marks what only some of a "
        f"tool's programs refuse, or what is not known.\n\n{files()}",
        "Skills": skills(),
        "Subagent keys": "Codex and Gemini CLI drop a subagent for any other key; the others pass over it. OpenCode "
        "does not start with a wrong value in one of its keys, such as `tools: Read` or `color: blue`.\n\n"
        + "\n\n".join(map(subagent_keys, COMPARED)),
        "Hooks": hooks(),
        "Hook events": "Copilot also takes Claude Code's name for an event, and under that Claude Code's tool names. "
        f"OpenCode has no hooks.\n\n{events()}",
        "Tool names": f"As matchers and subagents' `tools` spell them.\n\n{tool_names()}",
        "MCP servers and commands": by_tool(others),
        "Plugins": plugins(),
        "Antigravity": "Its rules, hooks and servers are checked, and not compared. A project counts as using it if it "
        "has one of its hooks or MCP files, or a rule with a `trigger` in `.agents/rules`. It discards a rule without "
        "a valid `trigger`, and reads the first 24,000 bytes of each instruction file. `.agent` works like `.agents`."
        + "".join(f"\n\n{tool.title}'s events: {code(tool.hooks.events)}." for tool in OTHERS),
        "How this was checked": table(["Tool", "Facts", "Version", "How"], evidence),
    }
    bodies = (f"## {title}\n\n{body}" for title, body in sections.items())
    return "\n\n".join([_INTRODUCTION, contents(sections), *bodies]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8", newline="\n")
