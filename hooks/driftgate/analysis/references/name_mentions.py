"""Which pieces of a text name a skill, command, subagent or MCP server."""

from __future__ import annotations

import re
from collections.abc import Iterator

from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats.text import lines_with
from driftgate.model.tool import Kind

_NAME = r"(?P<name>[A-Za-z][\w-]{0,80}(?::[A-Za-z][\w-]{0,80}){0,3})(?<!-)(?![\w/-]|[.:]\w)"
_JOINED = r"(?P<name>[a-z][a-z\d]{0,40}(?:[-:][a-z\d]{1,40}){1,8})(?![\w/-]|[.:]\w)"
_SERVER = r"(?P<name>[A-Za-z](?:[A-Za-z\d-]|_(?!_)){0,80})"
_MARK = r"(?:`|\*\*)"
_NOUN = r"(?P<noun>[Ss]kill|(?:[Ss]ub-?)?[Aa]gent|MCP(?: server)?)"

# Each starts with literal text, which makes the search fast.
_CALLS: tuple[tuple[Kind, re.Pattern[str]], ...] = (
    ("agent", lazy_regex(rf"""agent_type[`"'*]{{0,2}} ?[:=] ?[`"'*]{{0,2}} ?{_NAME}""")),
    *(("agent", lazy_regex(rf"""{call}\((?<=\b{call}\()["']?{_NAME}["']?[),]""")) for call in ("Agent", "Task")),
    ("agent", lazy_regex(rf"@agent-{_NAME}")),
    ("skill", lazy_regex(rf"""Skill\((?:skill ?[:=] ?)?["']?{_NAME}(?! ?[:=] ?["'])""")),
    ("mcp", lazy_regex(rf"mcp__{_SERVER}")),
)
_INVOKED = (lazy_regex(rf"""/(?<![^\s`"'(*\[|]/){_NAME}"""), lazy_regex(rf"\$(?<![^\s`]\$){_JOINED}"))
_WITH_NOUN = (
    lazy_regex(rf"{_MARK}@?{_NAME}{_MARK} {_NOUN}\b"),
    lazy_regex(rf"{_NOUN}:? {_MARK}{_NAME}{_MARK}"),
    lazy_regex(rf"[Tt]he {_JOINED} {_NOUN}\b"),
)
_NOUN_NEAR_A_NAME = (
    lazy_regex(r"kill(?:(?<=[`*\w] [Ss]kill)\b|:? [`*])"),
    lazy_regex(r"gent(?:(?<=[`*\w] [Aa]gent)\b|(?<=ub[Aa]gent)\b|(?<=-[Aa]gent)\b|:? [`*])"),
    lazy_regex("MCP"),
)
_LISTED = lazy_regex(rf"\n *(?:[-*|]|\d+\.) +(?:\*\*`?|`){_JOINED}[`*]")
_HEADING = lazy_regex(r"\n#+ .*")
_LIST_NOUN = lazy_regex(r"(?i)\b(skill|(?:sub-?)?agent)s\b")
_FIELD = lazy_regex(r"(?m)^(?:[ -]*(agent)|(agents|mcpServers)):(.*(?:\n *- [^:\n]*$)*)")
_VALUE = lazy_regex(r"(?<![\w-])[A-Za-z][\w:-]*")
_FRONTMATTER = lazy_regex(r"(?s)---.*?\n---")


class Mention(NamedTuple):
    kind: Kind
    """`skill` stands for commands too."""
    name: str
    start: int
    is_call: bool = False
    """A tool looks the name up as it stands. Otherwise it is prose, whose noun may be loose."""

    @property
    def end(self) -> int:
        return self.start + len(self.name)


def calls(text: str) -> Iterator[Mention]:
    """As in `subagent_type: "reviewer"`, `Skill(release)` and `mcp__db__query`."""
    for kind, pattern in _CALLS:
        yield from (Mention(kind, match["name"], match.start("name"), True) for match in pattern.finditer(text))


def looked_up(text: str) -> tuple[Mention, ...]:
    return *calls(text), *_in_frontmatter(text)


def mentions(text: str) -> list[Mention]:
    """All in a prompt, each once."""
    found: dict[int, Mention] = {}
    for mention in (*looked_up(text), *_in_prose(text), *_in_lists(text)):
        found.setdefault(mention.start, mention)
    return [found[start] for start in sorted(found)]


def _in_frontmatter(text: str) -> Iterator[Mention]:
    block = _FRONTMATTER.match(text)
    for field in _FIELD.finditer(block[0]) if block else ():
        kind: Kind = "mcp" if field[2] == "mcpServers" else "agent"
        if "{" not in field[3]:  # which defines a server
            values = _VALUE.finditer(field[3].partition("#")[0])
            yield from (Mention(kind, value[0], field.start(3) + value.start(), True) for value in values)


def _in_prose(text: str) -> Iterator[Mention]:
    for pattern in _INVOKED:
        yield from (Mention("skill", match["name"], match.start("name")) for match in pattern.finditer(text))
    for start, end in lines_with(text, _NOUN_NEAR_A_NAME):
        found = (one for pattern in _WITH_NOUN for one in pattern.finditer(text, start, end))
        yield from (Mention(_kind(one["noun"]), one["name"], one.start("name")) for one in found)


def _in_lists(text: str) -> Iterator[Mention]:
    """The first word of each item or row under a heading such as "Skills"."""
    text = f"\n{text}"
    headings = list(_HEADING.finditer(text))
    for heading, end in zip(headings, [*(one.start() for one in headings[1:]), len(text)], strict=False):
        if noun := _LIST_NOUN.search(heading[0]):
            for item in _LISTED.finditer(text, heading.end(), end):
                yield Mention(_kind(noun[1]), item["name"], item.start("name") - 1)


def _kind(noun: str) -> Kind:
    return "mcp" if noun.startswith("MCP") else "skill" if noun.lower() == "skill" else "agent"
