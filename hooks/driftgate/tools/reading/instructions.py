"""How a tool picks and reads instruction files. Its `instructions` codec has a subclass, named `Reader`."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from driftgate.base.paths import extension, join
from driftgate.base.record import NamedTuple
from driftgate.formats import file_types
from driftgate.model.items import Source
from driftgate.model.tool import SHARED_FILE, Tool
from driftgate.project import Project, per_project
from driftgate.project.documents import text

if TYPE_CHECKING:
    from driftgate.formats.markdown import Markdown
    from driftgate.formats.regions import Regions


class Mention(NamedTuple):
    offset: int
    """Of the `@`."""
    written: str
    """The path as the tool takes it."""


class Absence(NamedTuple):
    """Why a tool does not get the AGENTS.md of a folder that has no file of its own."""

    cause: str
    remedy: str
    related: str
    keys: tuple[str, ...] = ()
    """The list in that file which can name AGENTS.md."""


class Listed(NamedTuple):
    """A path or a glob under which a tool's settings give it further files."""

    settings: str
    line: int | None
    written: str
    files: tuple[str, ...]
    lost: str | None
    """A file that it named, and that the pending change takes away."""
    is_missing: bool
    """Provably, it names nothing."""


class Instructions:
    """By itself, a tool that loads fixed names from the top and follows no import."""

    imports_from_real_file = False
    """Otherwise the imports of a linked file start where the link stands."""

    def __init__(self, project: Project, tool: Tool) -> None:
        self.project = project
        self.tool = tool

    def names(self, folder: str) -> tuple[str, ...]:
        """What it looks for in this folder."""
        return self.tool.instructions.start_names

    def files_in(self, folder: str) -> tuple[str, ...]:
        """What it reads for exactly this folder."""
        return tuple(filter(self.project.snapshot.is_file, (join(folder, name) for name in self.names(folder))))

    def listed(self) -> Iterable[Listed]:
        return ()

    def is_rule(self, inner: str) -> bool:
        """Whether it reads a file at this path from one of its rule folders."""
        return True

    def leaves_out(self, name: str) -> bool:
        """Whether the settings keep it from loading this file."""
        return False

    def expands(self, name: str) -> bool:
        """Whether it follows the imports of a file that it loads at the start."""
        return True

    def may_read(self, source: Source) -> bool:
        return any(source.name == join(source.folder, name) for name in self.names(source.folder))

    def only_falls_back(self, folder: str) -> bool:
        """Whether it gets this folder's AGENTS.md, if at all, for want of a file of its own."""
        return False

    def has_readable_settings(self) -> bool:
        return True

    def absence(self, folder: str) -> Absence:
        bridge = join(folder, self.tool.instructions.bridge)
        return Absence(f"it has no {bridge}", f"Add a {bridge} that holds `@{SHARED_FILE}`.", bridge)

    def sent_text(self, markdown: Markdown, name: str) -> str:
        content, cap = markdown.text[markdown.body_start :], self.tool.instructions.file_cap
        return content.encode()[:cap].decode(errors="ignore") if cap else content

    def byte_cap(self, folder: str) -> int | None:
        """What the files down to this folder may hold together; None for no limit, or an unknown one."""
        return None

    def mentions(self, content: str) -> Iterable[Mention]:
        """All that looks like an import, wherever it stands."""
        return ()

    def imports_at(self, regions: Regions, offset: int) -> bool:
        return regions.is_prose(offset)

    def accepts(self, target: str) -> bool:
        """Whether it imports a file of this name."""
        return not file_types.is_binary(target)

    def refusal(self, target: str) -> str:
        """Why it does not accept this name."""
        return f"it imports no .{extension(target)} files"

    def takes_for_text(self, name: str) -> bool:
        return file_types.is_text(name)

    def setting(self, key: str, folder: str = "") -> dict[str, Any] | None:
        """A folder's settings, parsed only if they have this key. None if they do not parse."""
        name = self.tool.instructions.settings
        if key not in (text(self.project, join(folder, name)) or ""):
            return {}
        from driftgate.tools.reading import files

        return files.parsed(self.project, self.tool, name, folder)


@per_project
def instructions(project: Project, tool: Tool) -> Instructions:
    reader = Instructions if tool.instructions.start_names else tool.codec("instructions").Reader
    return cast(Instructions, reader(project, tool))


def file_names(value: object) -> list[str]:
    """The usable names in a setting's list."""
    written = [name.strip() for name in value if isinstance(name, str)] if isinstance(value, list) else []
    return [name.removeprefix("./") for name in written if name and "\0" not in name]
