"""Context guards: `context-*.sh` scripts in a tool's hooks folder, and whether anything runs them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from driftgate.base.errors import ParseError, Refused
from driftgate.base.paths import file_name, join
from driftgate.base.record import NamedTuple
from driftgate.base.wording import words
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.project.roots import holders
from driftgate.tools import TOOLS

GUARD_TOOLS = tuple(tool for tool in TOOLS if tool.hooks.registers_guards_in)
_TEST_ENDINGS = ("_test.sh", "-test.sh", ".test.sh")
_CALLER_FILES = (
    *(form.path for tool in TOOLS for form in tool.files if "hook" in form.kinds),
    *(name for tool in TOOLS for name in tool.plugins.manifests if name not in tool.plugins.common_names),
    *words(".pre-commit-config.yaml lefthook.yml package.json Makefile justfile"),
)
_CALLER_FOLDERS = (
    *filter(None, (tool.hooks.scripts for tool in TOOLS)),
    *words(".github/workflows .husky .githooks hooks scripts bin"),
)
_FRONTMATTER_FOLDERS = [
    at for tool in TOOLS if tool.hooks.in_frontmatter for at in tool.sources("agent", "command", "skill")
]


class Guard(NamedTuple):
    tool: Tool
    name: str
    """Its path in the hooks folder."""
    folder: str
    """The folder that holds the tool's own."""

    @property
    def settings(self) -> str:
        return join(self.folder, self.tool.hooks.registers_guards_in)


@per_project
def guards(project: Project) -> tuple[Guard, ...]:
    return tuple(
        Guard(tool, name, folder)
        for tool in GUARD_TOOLS
        for folder in holders(project, tool.hooks.scripts)
        for name in project.snapshot.walk(join(folder, tool.hooks.scripts))
        if file_name(name).startswith("context-") and name.endswith(".sh") and not name.endswith(_TEST_ENDINGS)
    )


def is_run(project: Project, guard: Guard) -> bool | None:
    """Whether a hook registers it or a script calls it. None where the tool's settings do not parse."""
    snapshot = project.snapshot
    real, name = snapshot.real(guard.name), file_name(guard.name)
    # Each tool may have its own copy under the same name.
    places = (join(tool.hooks.scripts, name) for tool in GUARD_TOOLS)
    copies = [place for place in places if snapshot.real(join(guard.folder, place)) != real]
    for caller, code in {**_callers(project, ""), **_callers(project, guard.folder)}.items():
        if code is None:
            if caller == guard.settings:
                return None
        elif snapshot.real(caller) != real and _calls(code, name, copies):
            return True
    return False


def _calls(code: str, name: str, copies: list[str]) -> bool:
    return code.count(name) > sum(map(code.count, copies)) or "context-*" in code


@per_project
def _callers(project: Project, folder: str) -> dict[str, str | None]:
    """The files that may run a guard, with the part of their text that could."""
    found = {}
    for path in _possible_callers(project, folder):
        with suppress(Refused):
            content = project.snapshot.read(path) or b""
            if b"context-" in content or path.endswith(".json"):
                found[path] = _code(path, content.decode(errors="replace"))
    return found


def _possible_callers(project: Project, folder: str) -> Iterator[str]:
    walk = project.snapshot.walk
    yield from (join(folder, name) for name in _CALLER_FILES)
    for place in _CALLER_FOLDERS:
        yield from (path for path in walk(join(folder, place)) if not path.endswith(".md"))
    for place in _FRONTMATTER_FOLDERS:
        yield from (path for path in walk(join(folder, place)) if path.endswith((".md", ".sh")))


def _code(path: str, content: str) -> str | None:
    if not path.endswith(".json") or not content.strip():
        return "\n".join(line for line in content.split("\n") if not line.lstrip().startswith("#"))
    from driftgate.formats import jsonc

    try:
        value = jsonc.parse(content, comments=True, bom=True).value
    except ParseError:
        return None
    # Leave to run a script does not run it.
    return repr({**value, "permissions": None} if isinstance(value, dict) else value)
