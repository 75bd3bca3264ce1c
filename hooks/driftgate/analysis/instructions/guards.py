"""Context guards: `context-*.sh` scripts in a tool's hooks folder, and whether anything runs them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from driftgate.analysis.instructions.sources import owners
from driftgate.base.errors import ParseError, Refused
from driftgate.base.paths import file_name, join
from driftgate.base.record import NamedTuple
from driftgate.project import Project, per_project

GUARD_TOOLS = {
    "claude": (".claude/hooks", ".claude/settings.json"),
    "gemini": (".gemini/hooks", ".gemini/settings.json"),
    "cursor": (".cursor/hooks", ".cursor/hooks.json"),
    "copilot": (".github/hooks", ".github/hooks/hooks.json"),
}
"""Each tool's hooks folder, and the file that usually registers its hooks."""

_CALLER_FILES = (
    *(settings for _, settings in GUARD_TOOLS.values()),
    *(".claude/settings.local.json", ".codex/hooks.json", ".codex/config.toml", ".github/copilot/settings.json"),
    *(".claude-plugin/plugin.json", ".pre-commit-config.yaml", "lefthook.yml", "package.json", "Makefile", "justfile"),
)
_CALLER_FOLDERS = (
    *(folder for folder, _ in GUARD_TOOLS.values()),
    *(".codex/hooks", ".github/workflows", ".husky", ".githooks", "hooks", "scripts", "bin"),
)
_FRONTMATTER_FOLDERS = (".claude/agents", ".claude/commands", ".claude/skills")


class Guard(NamedTuple):
    tool: str
    name: str
    """Its path in the hooks folder."""
    folder: str
    """The folder that holds the tool's own."""

    @property
    def settings(self) -> str:
        return join(self.folder, GUARD_TOOLS[self.tool][1])


@per_project
def guards(project: Project) -> tuple[Guard, ...]:
    return tuple(
        Guard(tool, name, folder)
        for tool, (place, _) in GUARD_TOOLS.items()
        for folder in owners(project, place)
        for name in project.snapshot.walk(join(folder, place))
        if file_name(name).startswith("context-") and name.endswith(".sh")
    )


def is_run(project: Project, guard: Guard) -> bool | None:
    """Whether a hook registers it or a script calls it. None where the tool's settings do not parse."""
    snapshot = project.snapshot
    real, name = snapshot.real(guard.name), file_name(guard.name)
    # Each tool may have its own copy under the same name.
    copies = [
        f"{place}/{name}"
        for place, _ in GUARD_TOOLS.values()
        if snapshot.real(join(guard.folder, f"{place}/{name}")) != real
    ]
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
