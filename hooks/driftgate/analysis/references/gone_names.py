"""The skills, commands, subagents and MCP servers that git shows to have been removed or renamed."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

from driftgate.analysis.loading.roots import readers
from driftgate.analysis.references.removals import history, new_name
from driftgate.base.errors import Refused
from driftgate.base.paths import file_name, parent, stem
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.model.items import Server
from driftgate.model.root import Root
from driftgate.model.tool import Kind, Tool
from driftgate.project import Project, per_project
from driftgate.project.documents import glance
from driftgate.project.roots import is_own
from driftgate.repo.snapshot import FILE
from driftgate.tools import loaded

_PROMPT_KINDS: tuple[Kind, ...] = ("skill", "command", "agent")
_PROMPT_FILE = lazy_regex(r"(?i)(?!(?:.*/)?readme\.)(.+?)(?:\.agent|\.prompt|/SKILL)?\.(?:md|toml)")
_MAX_SUBSTRING_TESTS = 12
_DECLARED = lazy_regex(r"""(?m)^name *[:=] *["']?([^"'\r\n#]*[^"'\s#])""")


class Home(NamedTuple):
    folder: str
    """Its real name."""
    kind: Kind
    root: Root

    def name_of(self, path: str) -> str | None:
        """The name that a file's place gives to what it defines."""
        inner = path[len(self.folder) + 1 :] if self.folder else path
        if self.kind == "skill":
            if inner.endswith("/SKILL.md"):
                return file_name(parent(inner))
            return None if "/" in inner or "." in inner else inner  # a link to a folder
        match = _PROMPT_FILE.fullmatch(inner)
        return match and (match[1].replace("/", ":") if self.kind == "command" else file_name(match[1]))


class Gone(NamedTuple):
    kind: Kind
    name: str
    path: str
    """The file that defined it."""
    root: Root
    successor: str | None = None
    """Its new name, where that is known without asking history."""


def group(kind: Kind) -> Kind:
    """A skill and a command are called in the same way, and often replace each other."""
    return "skill" if kind == "command" else kind


@per_project
def _homes(project: Project, root: Root) -> list[Home]:
    places = (
        (place, kind) for tool in readers(project)[root] for kind in _PROMPT_KINDS for place in _folders(tool, kind)
    )
    return list(dict.fromkeys(Home(project.snapshot.real(place), kind, root) for place, kind in places))


def _folders(tool: Tool, kind: Kind) -> list[str]:
    return [place for place in tool.sources(kind) if all(place != form.path for form in tool.files)]


def _declared(kind: Kind, path: str, text: str) -> str | None:
    """The `name` in a skill's or a subagent's file. The tools ignore a command's."""
    head = text if path.endswith(".toml") else text.partition("\n---")[0] if text.lstrip("\ufeff")[:3] == "---" else ""
    match = _DECLARED.search(head)
    return match[1] if match and kind != "command" else None


def _names(home: Home, path: str, text: str) -> list[str]:
    """All that a file's skill, subagent or command answers to, its own choice first."""
    by_place = home.name_of(path)
    return list(dict.fromkeys(filter(None, (_declared(home.kind, path, text), by_place)))) if by_place else []


def _old_text(project: Project, blob: str) -> str | None:
    with suppress(Refused):
        if (content := project.repository.blob(blob)) is not None:
            return content.decode(errors="replace")
    return None


@per_project
def taken_by_change(project: Project) -> list[Gone]:
    """What the files of the pending change no longer define. Another file may."""
    change = project.change
    roots = (
        [root for root in readers(project) if not root.path or change.paths.holds(root.path)] if change.parents else []
    )
    return [gone for root in roots for gone in (*_taken_prompts(project, root), *_taken_servers(project, root))]


def _taken_prompts(project: Project, root: Root) -> Iterator[Gone]:
    change = project.change
    for home in _homes(project, root):
        for path in filter(home.name_of, change.paths.below(home.folder)):
            texts = (_old_text(project, f"{commit}:{path}") for commit in change.parents)
            old = {name for text in texts if text is not None for name in _names(home, path, text)}
            new = _names_at(project, root, change.removed.get(path, path)) if old else []
            yield from (Gone(home.kind, name, path, root, next(iter(new), None)) for name in sorted(old - set(new)))


def _names_at(project: Project, root: Root, path: str | None) -> list[str]:
    if path and project.snapshot.exists(path):
        for home in _homes(project, root):
            if path.startswith(f"{home.folder}/"):
                return _names(home, path, glance(project, path))
    return []


def _taken_servers(project: Project, root: Root) -> Iterator[Gone]:
    for tool in readers(project)[root]:
        if any(project.snapshot.real(path) in project.change.paths for path in _server_files(tool)):
            yield from (gone for earlier in project.parents for gone in _lost_servers(project, earlier, tool))


def _server_files(tool: Tool) -> list[str]:
    return [form.path for form in tool.files if "mcp" in form.kinds]


def _lost_servers(project: Project, earlier: Project, tool: Tool) -> Iterator[Gone]:
    if all(file.is_loaded for file in loaded.config_files(project, tool, "mcp")):
        old, new = ({server.name: server for server in loaded.servers(one, tool)} for one in (earlier, project))
        added = {_start(server): name for name, server in new.items() if name not in old}
        for name in sorted(old.keys() - new.keys()):
            yield Gone("mcp", name, old[name].path, tool.root, added.get(_start(old[name])))


def _start(server: Server) -> tuple[str, ...]:
    return server.url, server.command, *server.arguments


def once_defined(project: Project, kind: Kind, name: str, *, is_worth_a_walk: bool) -> list[Gone]:
    """By the pending change, else by the files that history has deleted, else by the old contents of files."""
    found = [gone for gone in taken_by_change(project) if (group(gone.kind), gone.name) == (kind, name)]
    found = found or _deleted(project).get((kind, name), [])
    if not found and is_worth_a_walk and kind != "skill" and not is_defined(project, kind, name):
        return [gone for gone in _in_old_versions(project, kind) if gone.name == name]
    return found


def may_name_what_is_gone(project: Project, text: str) -> bool:
    """Whether its prose is worth a search. With many such names, searching is the faster way to tell."""
    names = _gone_names(project)
    return len(names) > _MAX_SUBSTRING_TESTS or any(map(text.__contains__, names))


@per_project
def _gone_names(project: Project) -> set[str]:
    keys = {*_deleted(project), *((group(gone.kind), gone.name) for gone in taken_by_change(project))}
    return {name for kind, name in keys if kind == "mcp" or name.lower() not in _placed_names(project, kind)}


@per_project
def _placed_names(project: Project, kind: Kind) -> set[str]:
    """Those that are defined by a file's place alone, so that no file need be read."""
    return {(home.name_of(path) or "").lower() for path, home in _in_homes(project, kind).items()}


@per_project
def _deleted(project: Project) -> dict[tuple[Kind, str], list[Gone]]:
    found: dict[tuple[Kind, str], list[Gone]] = {}
    if past := history(project):
        for home in (home for root in readers(project) for home in _homes(project, root)):
            for path in past.files_below(home.folder):
                if name := home.name_of(path):
                    found.setdefault((group(home.kind), name), []).append(Gone(home.kind, name, path, home.root))
    return found


@per_project
def _in_old_versions(project: Project, kind: Kind) -> list[Gone]:
    past, found = history(project), list[Gone]()
    if past and kind == "mcp":
        tools = {
            path: tool
            for root in readers(project)
            for tool in reversed(readers(project)[root])
            for path in _server_files(tool)
        }
        for path, blob in past.old_versions(*filter(project.snapshot.is_file, tools)):
            if path in tools and (text := _old_text(project, blob)):
                earlier = project.seeing(project.snapshot.overlaid({path: (text.encode(), FILE)}))
                found += _lost_servers(project, earlier, tools[path])
    elif past:
        homes = [home for root in readers(project) for home in _homes(project, root) if home.kind == kind]
        homes = [home for home in homes if project.snapshot.is_folder(home.folder) or past.files_below(home.folder)]
        for path, blob in past.old_versions(*(home.folder for home in homes)):
            if name := _declared(kind, path, _old_text(project, blob) or ""):
                found += (Gone(kind, name, path, home.root) for home in homes if path.startswith(f"{home.folder}/"))
    return list(dict.fromkeys(found))


def successor(project: Project, gone: Gone) -> str | None:
    if gone.successor or gone.kind == "mcp":
        return gone.successor
    # One tool's copy may have been deleted, and another's renamed.
    past, ending = history(project), "/".join(gone.path.split("/")[-2:])
    own = gone.path if project.snapshot.exists(gone.path) else new_name(project, gone.path)
    paths = chain([own], (new_name(project, copy) for copy in (past.files_ending_in(ending) if past else ())))
    roots = dict.fromkeys((gone.root, *(root for root in readers(project) if root.path == gone.root.path)))
    names = (name for path in paths for root in roots for name in _names_at(project, root, path))
    return next(names, None)


def is_defined(project: Project, kind: Kind, name: str) -> bool:
    """In any root and for any tool. One that only some tools have is for the comparison to report."""
    if (kind != "mcp" and name.lower() in _placed_names(project, kind)) or name.lower() in _defined(project, kind):
        return True
    # It may have moved to a folder from which something else installs it, or have become a workflow.
    called = (f"skills/{name}/SKILL.md", f"workflows/{name}.js")
    endings = {"skill": called, "agent": (f"agents/{name}.md",)}.get(kind, ())
    moved = set(project.snapshot.named(*endings))
    if kind == "skill" and project.snapshot.is_file(command := f"commands/{name}.md"):  # further down it may be retired
        moved.add(command)
    return any(is_own(project, parent(parent(path))) for path in moved - _in_homes(project, kind).keys())


@per_project
def _in_homes(project: Project, kind: Kind) -> dict[str, Home]:
    """The files and links that define such a name."""
    snapshot = project.snapshot
    homes = (home for root in readers(project) for home in _homes(project, root) if group(home.kind) == kind)
    paths = ((path, home) for home in homes for path in (*snapshot.walk(home.folder), *snapshot.below(home.folder)))
    return {path: home for path, home in paths if home.name_of(path)}


@per_project
def _defined(project: Project, kind: Kind) -> set[str]:
    if kind == "mcp":
        tools = (tool for root in readers(project) for tool in readers(project)[root])
        return {server.name.lower() for tool in tools for server in loaded.servers(project, tool)}
    files = _in_homes(project, kind).items()
    names = {name.lower() for path, home in files for name in _names(home, path, glance(project, path))}
    # A plugin may list single files.
    homes = (home for root in readers(project) for home in _homes(project, root) if group(home.kind) == kind)
    listed = ((home.kind, home.folder) for home in homes if project.snapshot.is_file(home.folder))
    names |= {(_declared(own, path, glance(project, path)) or stem(path)).lower() for own, path in listed}
    # Earlier versions of the tools called a command in a folder by its last name.
    return names | {name.rpartition(":")[2] for name in names}
