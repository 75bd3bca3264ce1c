"""Gemini CLI's subagents: `.gemini/agents/*.md`, checked against a strict schema."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from driftgate.base.paths import stem
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import listed, named
from driftgate.formats import frontmatter, shapes
from driftgate.formats.frontmatter import Frontmatter
from driftgate.formats.shapes import NUMBER, TABLE, TEXT, TEXT_TABLE, TEXTS, WHOLE, Shape
from driftgate.formats.yaml_dialects import reject_dates, strict
from driftgate.formats.yaml_values import YamlTable
from driftgate.model.items import Agent
from driftgate.model.problem import Problem
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import ORIGINAL
from driftgate.tools.gemini import TOOL
from driftgate.tools.reading import agents, markdown

_SLUG = lazy_regex(r"[a-z0-9_-]+")
_MCP_TOOL = lazy_regex(r"mcp_[A-Za-z0-9.:-]+_(?:\*|_*[A-Za-z0-9.:-][A-Za-z0-9_.:-]*)")
_COMMON = {
    "name": Shape("made of a-z, 0-9, `-` and `_`", lambda value: TEXT.holds(value) and bool(_SLUG.fullmatch(value))),
    "description": TEXT,
    "display_name": TEXT,
}
_LOCAL = {
    **_COMMON,
    "kind": shapes.one_of("local"),
    "tools": TEXTS,
    "mcp_servers": Shape(
        "a mapping from names to servers", lambda value: TABLE.holds(value) and all(map(TABLE.holds, value.values()))
    ),
    "model": TEXT,
    "temperature": NUMBER,
    "max_turns": WHOLE,
    "timeout_mins": WHOLE,
}
_REMOTE = {**_COMMON, "kind": shapes.one_of("remote"), "agent_card_url": TEXT, "agent_card_json": TEXT, "auth": TABLE}
_SERVER = {
    **dict.fromkeys(("command", "cwd", "url", "http_url"), TEXT),
    **dict.fromkeys(("env", "headers"), TEXT_TABLE),
    "args": TEXTS,
    "type": shapes.one_of("sse", "http"),
}


def _load(block: str) -> YamlTable:
    """Strict YAML. A file may also hold a list of remote agents, which is read as its first."""
    lines = block.split("\n")
    starts = [index for index, line in enumerate(lines) if line.startswith("- ")]
    if starts and "agent_card_" in block and all(line[:1] in ("", " ", "#", "-") for line in lines):
        block = "\n".join(" " + line[1:] if line.startswith("- ") else line for line in lines[: [*starts, None][1]])
    reject_dates(block)
    return strict(block)


DIALECT = frontmatter.Dialect(_load)


def read(project: Project, tool: Tool) -> Iterator[Agent]:
    folder = tool.homes["agent"]
    names = (name for name in project.snapshot.children(folder) if name.endswith(".md") and not name.startswith("_"))
    paths = filter(project.snapshot.is_file, (f"{folder}/{name}" for name in names))
    pages = ((path, markdown.page(project, path, DIALECT)) for path in paths)
    return agents.without_duplicates(
        _agent(project, tool, path, page) for path, page in pages if agents.is_agent(path, page)
    )


def _agent(project: Project, tool: Tool, path: str, page: Frontmatter) -> Agent:
    tools = shapes.texts(page.fields.get("tools"))
    is_unlimited = "tools" not in page.fields or "*" in tools
    agent = Agent(
        tool,
        page.text("name") or stem(path),
        project.snapshot.real(path),
        (page.text("description") or "").strip(),
        page.body,
        page.body_line,
        actions=None if is_unlimited else tools,
        may_write=is_unlimited or "replace" in tools or "write_file" in tools,
        may_run=is_unlimited or "run_shell_command" in tools,
        skills=(),
        fields=page.fields,
        is_loaded=page is not markdown.UNREAD,
        is_remote=_is_remote(page),
    )
    if project.snapshot.is_link(path):
        link = f"{project.snapshot.real(tool.homes['agent'])}/{path.rpartition('/')[2]}"
        return agents.judged(agent._replace(path=link), [Problem("it is a symlink", "Replace the link with a copy.")])
    return agents.judged(agent, _objections(project, page, tools)) if agent.is_loaded else agent


def _is_remote(page: Frontmatter) -> bool:
    return "agent_card_url" in page.fields or "agent_card_json" in page.fields


def _objections(project: Project, page: Frontmatter, tools: Sequence[str]) -> Iterator[Problem]:
    if page.problem:
        yield from agents.lost_frontmatter(page)
        return
    fields = page.fields
    is_remote = _is_remote(page)
    schema = _REMOTE if is_remote else _LOCAL
    missing = [key for key in (("name",) if is_remote else ("name", "description")) if fields.get(key) in (None, "")]
    yield from agents.missing_keys(missing)
    yield from _invalid_tools(project, tools, page.lines.get("tools"))
    yield from agents.unknown_keys(TOOL, [key for key in fields if key not in schema], page.lines.get)
    if fault := shapes.wrong_type(fields, {key: shape for key, shape in schema.items() if key not in missing}):
        label = agents.INVALID_TOOL if fault.keys == ("tools",) else None
        yield Problem(fault.reason, fault.remedy, page.lines.get(str(fault.keys[0])), label)
    for server in shapes.table(fields, "mcp_servers").values():
        if fault := shapes.wrong_type(shapes.table(server), _SERVER):
            yield Problem(f"in `mcp_servers`, {fault.reason}", fault.remedy, page.lines.get("mcp_servers"))
            break


def _invalid_tools(project: Project, tools: Sequence[str], line: int | None) -> Iterator[Problem]:
    known = {*TOOL.actions, "*", "mcp_*", *project.config.extra_tools.get(TOOL.name, ())}
    invalid = [
        name
        for name in dict.fromkeys(tools)
        if not (name in known or name.startswith("discovered_tool_") or _MCP_TOOL.fullmatch(name))
    ]
    if not invalid:
        return
    taken = {name for tool in ORIGINAL for name in (*tool.actions, *tool.retired_actions)}
    is_sure = any(name in taken or name.startswith("mcp_") or not name.isidentifier() for name in invalid)
    meant = [f"`{name}` with `{own}`" for name in invalid if (own := TOOL.action_for(name))]
    remedy = f"Replace {listed(meant)}." if meant else "List only Gemini CLI's own tool names, or `mcp_SERVER_TOOL`."
    yield Problem(f"it does not know {named('tool', invalid)}", remedy, line, agents.INVALID_TOOL, is_sure)
