"""`@imports` that load nothing."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator

from driftgate.analysis.instructions.import_syntax import CLAUDE_EXTENSIONS
from driftgate.analysis.instructions.imports import (
    MAX_HOPS,
    Import,
    Reached,
    accepts,
    import_path,
    imports_of,
    is_prose_file,
    reach,
)
from driftgate.analysis.instructions.inventory import reached_by
from driftgate.analysis.instructions.load import folder_names
from driftgate.analysis.instructions.sources import SHARED, sources
from driftgate.analysis.instructions.tools import TITLES
from driftgate.base.errors import NotApplicable
from driftgate.base.paths import ancestors, extension, file_name, join, parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote, shell_word
from driftgate.formats.text import BOM
from driftgate.model.finding import FAIL, WARN, Finding, Place
from driftgate.project import Project, per_project
from driftgate.project.documents import text
from driftgate.rules.rule import rule

_DOCUMENTS = ("md", "mdc", "mdx", "markdown", "txt", "rst", "adoc")
_DATA = ("json", "yaml", "yml", "toml")
_PLACEHOLDER = lazy_regex(r"[*?<>{}$\[\]()=@%`]|\.\.\.|\u2026|(?:^|/)path/to/|^(?:file|filename|path)\.\w+$")
_TAIL = lazy_regex(r"""[.,:;!?)"'*#\u3001\u3002\uff0c\uff09]""")
_MOST_TAILS = 8
_LOOK_BACK = 40


@rule(FAIL)
def import_broken(project: Project) -> Iterator[Finding]:
    """An `@import` names a file that is not there.

    Claude Code and Gemini CLI resolve an import from the importing file, and go on without a word when it is
    missing. Handles (`@alice`), packages (`@types/node`), domains, placeholders, code and comments are left alone,
    and so are targets that git ignores or that lie outside the repository.

    Example: `.claude/CLAUDE.md` has `@AGENTS.md`, which means `.claude/AGENTS.md`.

    Remedy: correct the path (`@../AGENTS.md`), add the file, or put the name in backticks if it is no import.
    """
    for file, found in _imports(project):
        if project.scope.has(file.name, found.target, *file.via) and is_broken(project, found):
            elsewhere = _from_above(project, found)
            if not _is_loaded(project, found.tool, file):
                if elsewhere:
                    continue  # no tool expands it, and as a pointer it is right
                message = f"{quote('@' + found.written)} names {found.target}, which {_fate(project, found)}"
            else:
                message = f"{TITLES[found.tool]} loads nothing for {quote('@' + found.written)}: "
                message += f"{found.target} {_fate(project, found)}"
            yield _finding(file, found, found.target, message, _remedy(project, found, elsewhere))


@rule(WARN)
def import_inert(project: Project) -> Iterator[Finding]:
    """An `@import` names something that exists, but the tool will not load it.

    Claude Code skips folders, `.mdc`, `.mdx`, `.markdown` and other unknown extensions, and the fifth import in a
    chain. Gemini CLI skips the sixth, and takes punctuation after the name as part of it.

    Example: `CLAUDE.md` has `@.cursor/rules/base.mdc`.

    Remedy: import a `.md` file, shorten the chain, or leave a space after the name.
    """
    for file, found in _imports(project):
        target = _meant(project, found)
        if not (target and project.scope.has(file.name, target, *file.via)):
            continue
        if (cause := _why_inert(project, file, found, target)) and _is_loaded(project, found.tool, file):
            message = f"{TITLES[found.tool]} does not load {quote('@' + found.written)}: {cause[0]}"
            yield _finding(file, found, target, message, cause[1])


@per_project
def _imports(project: Project) -> tuple[tuple[Reached, Import], ...]:
    if not sources(project):
        raise NotApplicable
    return tuple(
        (file, found)
        for tool in MAX_HOPS
        for file in reached_by(project, tool).values()
        if is_prose_file(file.path)
        for found in imports_of(project, tool, file.name)
        if found.is_prose
    )


def _finding(file: Reached, found: Import, target: str, message: str, remedy: str) -> Finding:
    names = (target, *([file.name] if file.name != file.path else []), *file.via)
    related = tuple(map(Place, names))
    return Finding(file.path, message, remedy, found.line, found.column, related, subject=found.written)


def _is_loaded(project: Project, tool: str, file: Reached) -> bool:
    return tool != "claude" or file.path in _loaded_by_claude(project)


@per_project
def _loaded_by_claude(project: Project) -> dict[str, Reached]:
    """Without the AGENTS.md files that a CLAUDE.md switches off."""
    names = (
        source.name
        for source in sources(project)
        if source.tool == "claude"
        or (source.tool == SHARED and source.name in folder_names(project, "claude", source.folder))
    )
    return reach(project, "claude", tuple(names))


def is_broken(project: Project, found: Import) -> bool:
    snapshot = project.snapshot
    if snapshot.resolve(found.target).kind != "missing" or _meant(project, found):
        return False
    bare = found._replace(written=_without_tail(found.written), target=_without_tail(found.target))
    return _is_meant_as_file(project, bare) and not _is_deployed(project, found) and snapshot.is_missing(bare.target)


def _without_tail(path: str) -> str:
    return path.partition("#")[0].rstrip(".,:;!?)\"'*\u3002")


def _is_meant_as_file(project: Project, found: Import) -> bool:
    written, ending = found.written, extension(found.written)
    if _PLACEHOLDER.search(written) or not written.strip("./"):
        return False
    if written.startswith(".") or found.target in project.change.removed:
        return True
    line = _lines(project, found.importer)[found.line - 1]
    before = line[max(found.column - 1 - _LOOK_BACK, 0) : found.column - 1]
    is_alone = len(line) <= len(written) + _LOOK_BACK and line.strip() == f"@{written}"
    first, *rest = written.split("/")
    if ending not in CLAUDE_EXTENSIONS and ending not in _DOCUMENTS:
        return False
    if not rest:
        is_argument = "".join(before.split()[-1:]).startswith("--") or before.endswith(" -d ")
        return not is_argument and (ending in _DOCUMENTS or ending in _DATA or is_alone)
    if any(project.snapshot.is_folder(join(folder, first)) for folder in ancestors(found.importer)):
        return True
    is_package = len(rest) > 1 and _is_dependency(project, found.importer, f"@{first}/{rest[0]}")
    return not is_package and (ending in _DOCUMENTS or is_alone)


@per_project
def _lines(project: Project, path: str) -> list[str]:
    return (text(project, path) or "").removeprefix(BOM).split("\n")


def _is_dependency(project: Project, importer: str, package: str) -> bool:
    manifests = (join(folder, "package.json") for folder in ancestors(importer))
    return any(f'"{package}"' in (text(project, manifest) or "") for manifest in manifests)


def _is_deployed(project: Project, found: Import) -> bool:
    """A tier's file is read in a home directory, beside files that only the bootstrap script puts there."""
    folder = parent(found.importer)
    is_tier = file_name(folder) in ("ai", "claude", "codex", "gemini")
    return is_tier and project.snapshot.is_file(join(parent(folder), "ai/AGENTS.manifest"))


def _from_above(project: Project, found: Import) -> str | None:
    """The file that the path names when it is read from a folder further up, or from the link's own folder."""
    owners = [source.folder for source in sources(project) if source.path == found.importer]
    candidates = (join(folder, found.written) for folder in (*owners, *ancestors(found.importer)))
    return next((posixpath.normpath(path) for path in candidates if project.snapshot.is_file(path)), None)


def _fate(project: Project, found: Import) -> str:
    if project.snapshot.is_unadded(found.target):
        return "is not in git"
    moved = project.change.removed.get(found.target)
    return f"is now at {moved}" if moved else "does not exist"


def _remedy(project: Project, found: Import, elsewhere: str | None) -> str:
    if project.snapshot.is_unadded(found.target):
        return f"Run `git add {shell_word(found.target)}`."
    wanted = found.target.lower()
    siblings = (join(parent(found.target), name) for name in project.snapshot.children(parent(found.target)))
    respelled = (path for path in siblings if path.lower() == wanted)
    if new := project.change.removed.get(found.target) or elsewhere or next(respelled, None):
        reason = ": an import is resolved from the importing file" if new == elsewhere else ""
        return f"Write {quote('@' + import_path(found.folder, new))}{reason}."
    return "Restore the file or remove the import; if it is no import, put it in backticks."


def _meant(project: Project, found: Import) -> str | None:
    """What exists under the written name, or under the part of it before `:10` or other punctuation."""
    if project.snapshot.exists(found.target):
        return found.target
    name = found.target.rfind("/") + 1
    cuts = [match.start() for match in _TAIL.finditer(found.target, name + 1)][:_MOST_TAILS]
    heads = (found.target[:cut] for cut in reversed(cuts) if not _is_extension(found.target[cut : cut + 2]))
    return next((head for head in heads if "." in head[name:] and project.snapshot.is_file(head)), None)


def _is_extension(tail: str) -> bool:
    return tail[0] == "." and tail[1:].isalnum()


def _why_inert(project: Project, file: Reached, found: Import, target: str) -> tuple[str, str] | None:
    if project.snapshot.real(target) in reached_by(project, found.tool):
        return None
    if target != found.target:
        cause = f"it takes {quote(found.target[len(target) :])} for part of the name"
        return cause, "Leave a space or a line end after the name."
    if project.snapshot.is_folder(target):
        is_path = found.written.endswith("/") or found.written.startswith(".") or found.written.count("/") > 1
        return ("it is a folder", "Import the files one by one, or name it in backticks.") if is_path else None
    if not accepts(found.tool, target):
        return f"it imports no .{extension(target)} files", "Import a .md file, or name this one in backticks."
    hops = MAX_HOPS[found.tool]
    return f"it follows imports {hops} deep, and this is one more", f"Import it from {file.via[-1]} itself."
