"""The form of a tool's facts."""

from __future__ import annotations

from collections.abc import Mapping

from driftgate.base.record import NamedTuple
from driftgate.model.items import Kind


class Evidence(NamedTuple):
    tables: str
    version: str
    how: str


class FileForm(NamedTuple):
    """A settings, hooks or MCP file. A path that ends in `/*.json` stands for each such file in its folder."""

    path: str
    kinds: tuple[Kind, ...]
    holds: str
    """What is lost with it."""
    leniency: tuple[str, ...] = ()
    """Which of `comments`, `bom`, `trailing commas`, `empty`, `stray bytes` and `utf-16` it may have or be."""
    is_validated: bool = False
    """A wrong shape costs the whole file; the tool's `settings` module says which."""


class SkillFacts(NamedTuple):
    roots: tuple[str, ...]
    """The first is where a new skill goes."""
    dialect: str
    """Its name in `formats.frontmatter`."""
    depths: range
    """How many folders may lie between a root and SKILL.md."""
    required: tuple[str, ...] = ()
    follows_file_links: bool = True
    enters_dot_folders: bool = False
    is_picky: bool = False
    """It drops a skill for an empty description, a name past `LONGEST_SKILL_NAME` or a value of the wrong type."""


LONGEST_SKILL_NAME = 64


class Event(NamedTuple):
    concept: str
    """The same for equivalent events: Claude Code's name where it has one."""
    subject: str = ""
    """What a matcher is held against: `tool`, `value`, or nothing, as the matcher is ignored."""
    values: tuple[str, ...] = ()
    """The known values, where there is a fixed list."""


class Facts(NamedTuple):
    name: str
    title: str
    evidence: tuple[Evidence, ...]
    markers: tuple[str, ...]
    """Any of these shows that the project uses the tool."""
    homes: Mapping[Kind, str]
    files: tuple[FileForm, ...]
    skills: SkillFacts
    plugin_manifest: str = ""
    """The file that makes its folder a plugin or an extension."""
    ignored: Mapping[str, str] = {}
    """Where people put files that the tool never reads, and where each belongs."""
    events: Mapping[str, Event] = {}
    handlers: tuple[str, ...] = ("command",)
    timeout_per_second: int = 1
    root_variables: tuple[str, ...] = ()
    """The variables that hold the project's root while a hook runs."""
    tools: Mapping[str, tuple[str, ...]] = {}
    """Each of its tool names, with Claude Code's names for the same work."""
    retired_tools: tuple[str, ...] = ()
    """Names that are plainly this tool's, and that select nothing today."""
    mcp_tool_prefix: str = "mcp__"
    transports: tuple[str, ...] = ("stdio", "http", "sse")
    agent_keys: tuple[str, ...] = ()
    arguments_placeholder: str | None = None

    def home(self, kind: Kind) -> str | None:
        """Where a new item of this kind goes; None if the tool has no such kind."""
        return self.skills.roots[0] if kind == "skill" else self.homes.get(kind)

    def sources(self, kind: Kind) -> tuple[str, ...]:
        """The files and folders that hold this kind."""
        if kind == "skill":
            return self.skills.roots
        files = (form.path.removesuffix("/*.json") for form in self.files if kind in form.kinds)
        return tuple(dict.fromkeys(filter(None, (self.homes.get(kind), *files))))

    def event_for(self, concept: str) -> str | None:
        return next((name for name, event in self.events.items() if event.concept == concept), None)

    def tool_for(self, claude_name: str) -> str | None:
        return next((name for name, meanings in self.tools.items() if claude_name in meanings), None)


def same_events(names: str, subject: str = "") -> dict[str, Event]:
    """Events that are their own concept."""
    return {name: Event(name, subject) for name in names.split()}
