"""The documents whose references are checked, and the folders from which those resolve."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from driftgate.analysis.instructions.inventory import context_files
from driftgate.analysis.instructions.sources import tool_homes
from driftgate.analysis.loading.roots import shipping
from driftgate.analysis.loading.selection import touched_links
from driftgate.base.errors import NotApplicable
from driftgate.base.paths import ancestors, join, parent
from driftgate.base.record import NamedTuple
from driftgate.model.finding import Span
from driftgate.model.root import Root
from driftgate.project import FOREIGN_FOLDERS, Project, per_project
from driftgate.project import documents as scanned
from driftgate.tools import TOOL_FOLDERS

if TYPE_CHECKING:
    from driftgate.formats.markdown import Markdown

_SPECIMEN_FOLDERS = FOREIGN_FOLDERS | {"assets", "evals", "tests"}


class Document(NamedTuple):
    path: str
    """The real file."""
    names: tuple[str, ...]
    """Every name by which a tool reaches it."""
    via: tuple[str, ...] = ()
    """The files that bring it in: an importer, or the SKILL.md that it is bundled with."""
    is_context: bool = True
    """Otherwise it is a skill, subagent or command, which is often written for any repository."""
    is_specimen: bool = False
    """A skill's template or example, whose references hold where it is copied to."""
    shipped_from: Root | None = None
    """Its plugin, catalogue or tier. What it says of a project is then about another one."""

    @property
    def is_further_page(self) -> bool:
        """Whether it is bundled with a skill, beside its SKILL.md."""
        return bool(self.via) and not self.is_context

    @property
    def folders(self) -> list[str]:
        """Its own folder under each of its names, the real one first."""
        return list(dict.fromkeys(parent(name) for name in (self.path, *self.names)))

    @property
    def home(self) -> str:
        """The folder of the file that brings it in, such as its skill's, or else its own."""
        return parent(next(iter(self.via), self.path))

    @property
    def own_folders(self) -> list[str]:
        """With those of the files that bring it in, such as its skill's."""
        return list(dict.fromkeys((*self.folders, *map(parent, self.via))))

    @property
    def packages(self) -> list[str]:
        """The folders that it speaks for: `web` for `web/AGENTS.md` and for `web/.claude/agents/a.md`."""
        folders = (f"/{parent(name)}".partition("/.")[0][1:] for name in (*self.names, *self.via))
        return list(dict.fromkeys(folders))

    @property
    def bases(self) -> list[str]:
        """Every folder above it or above what brings it in, the root last."""
        above = (folder for name in (self.path, *self.names, *self.via) for folder in ancestors(name) if folder)
        return [*dict.fromkeys(above), ""]

    @property
    def related(self) -> tuple[Span, ...]:
        """What puts its findings in scope when only links and entry files are passed."""
        return tuple(map(Span, dict.fromkeys(self.via)))

    def before(self, project: Project) -> Document:
        """Under the names that it had before the pending change."""
        old = project.change.old_name
        return self._replace(path=old(self.path), names=tuple(map(old, self.names)), via=tuple(map(old, self.via)))

    def is_in_scope(self, project: Project) -> bool:
        scope = project.scope
        return scope.is_everything or self.path in scope.paths or (bool(self.via) and scope.has(*self.via))


def documents(project: Project, is_wide: bool) -> list[Document]:
    """Those in scope or, if `is_wide`, all. Raises NotApplicable where the project has none."""
    found = _documents(project, True) if is_wide or project.scope.is_everything else _in_scope(project)
    if not (found or _documents(project, False) or _documents(project, True)):
        raise NotApplicable
    return found


@per_project
def _in_scope(project: Project) -> list[Document]:
    return [document for document in _documents(project, False) if document.is_in_scope(project)]


def _files_in(project: Project, folder: str, is_wide: bool) -> list[str]:
    """Unless `is_wide`, only those of its entries that hold something in scope, or a link to that."""
    snapshot, scope = project.snapshot, project.scope
    real = snapshot.real(folder)
    if is_wide or scope.has(folder) or snapshot.is_file(f"{folder}/SKILL.md"):
        return list(snapshot.walk(folder))
    inner = (path.removeprefix(join(real, "")) for path in (*scope.paths.below(real), *touched_links(project, folder)))
    entries = (join(folder, name) for name in sorted({path.partition("/")[0] for path in inner}))
    return [name for entry in entries for name in ([entry] if snapshot.is_file(entry) else snapshot.walk(entry))]


@per_project
def _documents(project: Project, is_wide: bool) -> list[Document]:
    merged: dict[str, Document] = {}
    for document in (*_context_files(project), *_prompts(project, is_wide), *_shipped(project, is_wide)):
        if known := merged.get(document.path):
            document = known._replace(names=(*known.names, *document.names), via=(*known.via, *document.via))
        merged[document.path] = document
    return [document for document in merged.values() if not project.is_excluded(document.path)]


def _context_files(project: Project) -> Iterator[Document]:
    return (Document(file.path, file.names or (file.path,), file.via) for file in context_files(project))


def _prompts(project: Project, is_wide: bool) -> Iterator[Document]:
    """Skills with their bundled Markdown, subagents and commands, by their names alone: no file is read."""
    snapshot = project.snapshot
    for home in tool_homes(project):
        owner, _, tool_folder = home.rpartition("/")
        for kind in () if owner.startswith(".") else TOOL_FOLDERS[tool_folder]:
            folder = f"{home}/{kind}"
            names = _files_in(project, folder, is_wide)
            if kind == "skills":
                yield from _skill_documents(project, folder, names)
            else:
                prompts = (name for name in names if name.endswith((".md", ".toml")))
                yield from (Document(snapshot.real(name), (name,), is_context=False) for name in prompts)


def _shipped(project: Project, is_wide: bool) -> Iterator[Document]:
    snapshot = project.snapshot
    places = {
        (place, kind == "skill"): tool.root
        for tool in shipping(project)
        for kind in ("skill", "agent", "command")
        for place in tool.sources(kind)
    }
    for (place, has_skills), root in places.items():
        names = [place] if snapshot.is_file(place) else _files_in(project, place, is_wide)
        if has_skills:
            is_one = f"{place}/SKILL.md" in names
            found = _skill_documents(project, parent(place) if is_one else place, names)
        else:
            prompts = (name for name in names if name.endswith((".md", ".toml")))
            found = (Document(snapshot.real(name), (name,), is_context=False) for name in prompts)
        yield from (document._replace(shipped_from=root) for document in found)


def _skill_documents(project: Project, skills: str, names: list[str]) -> Iterator[Document]:
    real = project.snapshot.real
    entries = {name: real(name) for name in names if name.endswith("/SKILL.md")}
    for name in (name for name in names if name.endswith(".md")):
        parts = name.removeprefix(join(skills, "")).split("/")
        for depth in range(1, len(parts)):
            if (entry := join(skills, "/".join((*parts[:depth], "SKILL.md")))) in entries:
                is_specimen = not _SPECIMEN_FOLDERS.isdisjoint(parts[depth:]) or "template" in parts[-1].lower()
                yield Document(real(name), (name,), () if entry == name else (entries[entry],), False, is_specimen)
                break


def text_of(project: Project, document: Document) -> str:
    return scanned.text(project, document.path, next(iter(document.via), None)) or ""


def markdown_of(project: Project, document: Document) -> Markdown:
    from driftgate.formats.markdown import Markdown

    return scanned.document(project, document.path) or Markdown("")
