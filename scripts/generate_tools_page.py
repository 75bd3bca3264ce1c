"""Writes docs/tools.md from the facts in driftgate.tools."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from driftgate.model.tool import LONGEST_SKILL_NAME, FileForm, Kind, Tool
from driftgate.tools import COMPARED, TOOLS

PAGE = Path(__file__).resolve().parents[1] / "docs" / "tools.md"
OTHERS = [tool for tool in TOOLS if tool.files and not tool.is_compared]
NONE = "none"

_KINDS: dict[Kind, str] = {
    "skill": "Skills",
    "agent": "Subagents",
    "command": "Commands",
    "hook": "Hooks",
    "mcp": "MCP servers",
}
_INTRODUCTION = """\
# What each tool loads

Where Claude Code, Codex and Gemini CLI look, what they accept, and what each calls the same thing. driftgate's rules \
read the same tables. This page is written by `python scripts/generate_tools_page.py` from \
`hooks/driftgate/tools/*/__init__.py`.

driftgate judges the configuration at the repository's root. For an event or a tool that is newer than this page, use \
`extra-events` or `extra-tools` in the settings."""


def code(names: Iterable[str | None]) -> str:
    return ", ".join(f"`{name}`" for name in names if name) or NONE


def yes(answer: bool) -> str:
    return "yes" if answer else "no"


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *rows))


def matrix(rows: dict[str, Callable[[Tool], str]], tools: Sequence[Tool] = COMPARED) -> str:
    header = ["", *(tool.title for tool in tools)]
    return table(header, ([label, *map(cell, tools)] for label, cell in rows.items()))


def locations(tools: Sequence[Tool], kinds: Iterable[Kind]) -> str:
    rows = ([_KINDS[kind], *(code(tool.sources(kind)) for tool in tools)] for kind in kinds)
    return table(["", *(tool.title for tool in tools)], rows)


def syntax(form: FileForm) -> list[str]:
    if form.path.endswith(".toml"):
        return ["TOML 1.1", "yes", "yes", "yes", "no"]
    return ["JSON", *(yes(name in form.leniency) for name in ("comments", "bom", "empty", "utf-16"))]


def files() -> str:
    header = [
        "File",
        "Syntax",
        "Comments",
        "BOM",
        "May be empty",
        "UTF-16",
        "A wrong shape can drop it",
        "Lost with it",
    ]
    forms = (form for tool in COMPARED for form in tool.files)
    return table(header, ([code([form.path]), *syntax(form), yes(form.is_validated), form.holds] for form in forms))


def depths(tool: Tool) -> str:
    first, last = tool.skills.depths[0], tool.skills.depths[-1]
    return str(first) if first == last else f"{first} to {last}"


def skills() -> str:
    return matrix(
        {
            "Required keys": lambda tool: code(tool.skills.required),
            "Folders between the root and `SKILL.md`": depths,
            "Follows a linked `SKILL.md`": lambda tool: yes(tool.skills.follows_file_links),
            "Enters a folder that starts with a dot": lambda tool: yes(tool.skills.enters_dot_folders),
            f"Takes an empty description, or a name over {LONGEST_SKILL_NAME} characters": lambda tool: yes(
                not tool.skills.is_picky
            ),
        }
    )


def hooks() -> str:
    return matrix(
        {
            "Handler types": lambda tool: code(tool.hooks.handlers),
            "Unit of `timeout`": lambda tool: "seconds" if tool.hooks.timeout_per_second == 1 else "milliseconds",
            "Variables that hold the project's root": lambda tool: code(tool.hooks.root_variables),
        }
    )


def equivalents(concepts: Iterable[str], names: Callable[[Tool, str], list[str]]) -> str:
    """A row for each concept that two tools share, then what each has alone."""
    rows = [[names(tool, concept) for tool in COMPARED] for concept in dict.fromkeys(concepts)]
    shared = [row for row in rows if sum(map(bool, row)) > 1]
    parts = [table([tool.title for tool in COMPARED], ([code(cell) for cell in row] for row in shared))]
    for index, tool in enumerate(COMPARED):
        if own := [name for row in rows if row not in shared for name in row[index]]:
            parts.append(f"Only {tool.title}: {code(own)}.")
    return "\n\n".join(parts)


def events() -> str:
    concepts = (event.concept for tool in COMPARED for event in tool.hooks.events.values())
    return equivalents(concepts, lambda tool, concept: [name for name in [tool.event_for(concept)] if name])


def tool_names() -> str:
    concepts = (
        meaning for tool in COMPARED for name, meanings in tool.actions.items() for meaning in meanings or [name]
    )
    return equivalents(
        concepts, lambda tool, concept: [name for name, means in tool.actions.items() if concept in (means or [name])]
    )


def render() -> str:
    everyone = (*COMPARED, *OTHERS)
    misplaced = ([tool.title, code([path]), code([home])] for tool in everyone for path, home, _ in tool.misplaced)
    evidence = ([tool.title, *source] for tool in everyone for source in tool.evidence)
    others = {
        "MCP transports": lambda tool: code(tool.servers.transports),
        "An MCP tool's name starts with": lambda tool: code([tool.servers.action_prefix]),
        "A command's arguments": lambda tool: code([tool.commands.arguments]),
    }
    sections = {
        "Locations": locations(COMPARED, _KINDS),
        "Places that are never read": table(["Tool", "File", "What it reads instead"], misplaced),
        "Settings files": f"A file that is dropped takes everything in it along. No JSON file here may have a trailing "
        f"comma.\n\n{files()}",
        "Skills": skills(),
        "Subagent keys": "Claude Code ignores any other key. Codex and Gemini CLI drop the subagent for it.\n\n"
        + "\n".join(f"- {tool.title}: {code(tool.agents.keys)}." for tool in COMPARED),
        "Hooks": hooks(),
        "Hook events": events(),
        "Tool names": f"As matchers and subagents' `tools` spell them.\n\n{tool_names()}",
        "MCP servers and commands": matrix(others),
        "Cursor and Copilot": "These files are checked for whether they load, and are not compared.\n\n"
        + locations(OTHERS, ("skill", "hook", "mcp"))
        + "".join(f"\n\n{tool.title}'s events: {code(tool.hooks.events)}." for tool in OTHERS),
        "How this was checked": table(["Tool", "Tool", "Version", "How"], evidence),
    }
    return "\n\n".join([_INTRODUCTION, *(f"## {title}\n\n{body}" for title, body in sections.items())]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8", newline="\n")
