"""The documents whose references are checked, and the folders from which those resolve."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from driftgate.context import documents as scanned
from driftgate.context.inventory import context_files
from driftgate.context.sources import is_own
from driftgate.finding import Place
from driftgate.project import FOREIGN_FOLDERS, Project, per_project
from driftgate.repo.snapshot import ancestors, parent
from driftgate.rule import NotApplicable

if TYPE_CHECKING:
    from driftgate.formats.markdown import Markdown

PROMPT_FOLDERS = {
    ".agents": ("skills",),
    ".claude": ("skills", "agents", "commands"),
    ".cline": ("skills",),
    ".clinerules": ("skills", "workflows"),
    ".codex": ("skills", "agents"),
    ".cursor": ("skills", "agents", "commands"),
    ".gemini": ("skills", "agents", "commands"),
    ".github": ("skills", "agents", "prompts"),
    ".windsurf": ("skills", "workflows"),
}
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

    @property
    def folders(self) -> list[str]:
        """Its own folder under each of its names, the real one first."""
        return list(dict.fromkeys(parent(name) for name in (self.path, *self.names)))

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
    def related(self) -> tuple[Place, ...]:
        """What puts its findings in scope when only links and entry files are passed."""
        return tuple(map(Place, dict.fromkeys(self.via)))

    def before(self, project: Project) -> Document:
        """Under the names that it had before the pending change."""
        old = project.change.old_name
        return self._replace(path=old(self.path), names=tuple(map(old, self.names)), via=tuple(map(old, self.via)))

    def is_in_scope(self, project: Project) -> bool:
        scope = project.scope
        return scope.is_everything or self.path in scope.paths or scope.has(*self.via)


def documents(project: Project) -> list[Document]:
    """Raises NotApplicable without any."""
    found = _documents(project)
    if not found:
        raise NotApplicable
    return found


@per_project
def _documents(project: Project) -> list[Document]:
    merged: dict[str, Document] = {}
    for document in (*_context_files(project), *_prompts(project)):
        if known := merged.get(document.path):
            document = known._replace(names=(*known.names, *document.names), via=(*known.via, *document.via))
        merged[document.path] = document
    return [document for document in merged.values() if not project.is_excluded(document.path)]


def _context_files(project: Project) -> Iterator[Document]:
    return (Document(file.path, file.names or (file.path,), file.via) for file in context_files(project))


def _prompts(project: Project) -> Iterator[Document]:
    """Skills with their bundled Markdown, subagents and commands, by their names alone: no file is read."""
    snapshot = project.snapshot
    for home in _tool_folders(project):
        for kind in PROMPT_FOLDERS[home.rpartition("/")[2]]:
            folder = f"{home}/{kind}"
            for name in snapshot.walk(folder):
                if kind != "skills" and name.endswith((".md", ".toml")):
                    yield Document(snapshot.real(name), (name,), is_context=False)
                elif name.endswith(".md") and (document := _skill_document(project, folder, name)):
                    yield document


def _tool_folders(project: Project) -> list[str]:
    snapshot = project.snapshot
    homes = set(PROMPT_FOLDERS)
    for path in snapshot.containing("/."):
        owner, dot, rest = path.partition("/.")
        if (name := "." + rest.partition("/")[0]) in PROMPT_FOLDERS and dot and owner[0] != ".":
            homes.add(f"{owner}/{name}")
    return sorted(home for home in homes if is_own(project, parent(home)))


def _skill_document(project: Project, skills: str, name: str) -> Document | None:
    snapshot = project.snapshot
    parts = name[len(skills) + 1 :].split("/")
    for depth in range(1, len(parts)):
        entry = "/".join((skills, *parts[:depth], "SKILL.md"))
        if snapshot.is_file(entry):
            via = () if entry == name else (snapshot.real(entry),)
            is_specimen = not _SPECIMEN_FOLDERS.isdisjoint(parts[depth:]) or "template" in parts[-1].lower()
            return Document(snapshot.real(name), (name,), via, is_context=False, is_specimen=is_specimen)
    return None


def text_of(project: Project, document: Document) -> str:
    return scanned.text(project, document.path, next(iter(document.via), None)) or ""


def markdown_of(project: Project, document: Document) -> Markdown:
    from driftgate.formats.markdown import Markdown

    return scanned.document(project, document.path) or Markdown("")
