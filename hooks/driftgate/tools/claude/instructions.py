"""Claude Code's instruction files and their `@imports`."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from driftgate.base.paths import ancestors, extension, file_name, join
from driftgate.base.pattern import lazy_regex
from driftgate.formats import shapes
from driftgate.model.items import Source
from driftgate.model.tool import SHARED_FILE
from driftgate.project import Project, per_project
from driftgate.project.documents import document, glance, text, without_comments
from driftgate.tools.claude import EXCLUDES, SETTINGS, TOOL
from driftgate.tools.reading.instructions import Absence, Instructions, Mention

if TYPE_CHECKING:
    from driftgate.formats.globs import Globs
    from driftgate.formats.markdown import Markdown
    from driftgate.formats.regions import Regions

_OWN_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")
_FALLBACKS = (SHARED_FILE, ".claude/AGENTS.md")
_PUNCTUATION = ".,:;!?)]"
# Claude looks at each piece of text between inline markup on its own.
_IMPORT = lazy_regex(r"@(?<![^\s*_\[>|~]@)((?:\\ |[^\s\\<|]+)+)")
_BOLD = lazy_regex(r"__[a-z]+__(?=\.)")
# Claude Code skips an import with any other extension: .mdc, .mdx and .markdown among them.
_EXTENSIONS = frozenset(
    """md txt text json yaml yml toml xml csv html htm css scss sass less js ts tsx jsx mjs cjs mts cts py pyi pyw
    rb erb rake go rs java kt kts scala c cpp cc cxx h hpp hxx cs swift sh bash zsh fish ps1 bat cmd env ini cfg conf
    config properties sql graphql gql proto vue svelte astro ejs hbs pug jade php pl pm lua r dart ex exs erl hrl clj
    cljs cljc edn hs lhs elm ml mli f f90 f95 for cmake make makefile gradle sbt rst adoc asciidoc org tex latex lock
    log diff patch""".split()  # noqa: SIM905
)


class Reader(Instructions):
    imports_from_real_file = True

    def names(self, folder: str) -> tuple[str, ...]:
        return () if self._switch_above(folder) else _FALLBACKS

    def files_in(self, folder: str) -> tuple[str, ...]:
        return _own_files(self.project, folder) or super().files_in(folder)

    def may_read(self, source: Source) -> bool:
        """Every AGENTS.md counts, even one that a CLAUDE.md switches off."""
        return source.tool in (self.tool, None) and not self.leaves_out(source.name)

    def leaves_out(self, name: str) -> bool:
        return _is_excluded(self.project, name)

    def only_falls_back(self, folder: str) -> bool:
        return not _own_files(self.project, folder)

    def absence(self, folder: str) -> Absence:
        above = self._switch_above(folder)
        cause = f"it reads AGENTS.md only where no {file_name(above)} is in that folder or above it"
        cause += f", and there is {above}" * ("/" in above)
        return super().absence(folder)._replace(cause=cause, related=above)

    def _switch_above(self, folder: str) -> str:
        return next((name for above in ancestors(folder) for name in _own_files(self.project, above)), "")

    def sent_text(self, markdown: Markdown, name: str) -> str:
        return without_comments(markdown) if name.endswith(".md") else markdown.text

    def mentions(self, content: str) -> Iterable[Mention]:
        return mentions(content)

    def imports_at(self, regions: Regions, offset: int) -> bool:
        return regions.is_prose(offset) or regions.is_code_in_list(offset)

    def accepts(self, target: str) -> bool:
        return (not extension(target) or self.takes_for_text(target)) and not _BOLD.match(file_name(target))

    def refusal(self, target: str) -> str:
        bold = _BOLD.match(file_name(target))
        return f"it takes `{bold[0]}` for bold text" if bold else super().refusal(target)

    def takes_for_text(self, name: str) -> bool:
        return extension(name) in _EXTENSIONS


@per_project
def _own_files(project: Project, folder: str) -> tuple[str, ...]:
    """A folder's CLAUDE.md files that switch AGENTS.md off. An empty or comment-only one does not."""
    names = (join(folder, name) for name in _OWN_NAMES)
    present = (name for name in names if project.snapshot.is_file(name) and not _is_excluded(project, name))
    return tuple(name for name in present if not _is_blank(project, name))


def _is_excluded(project: Project, name: str) -> bool:
    globs = _excludes(project)
    return globs is not None and globs.matches(name)


@per_project
def _excludes(project: Project) -> Globs | None:
    """They are held against absolute paths, so only those that start with `**` match in every clone."""
    if EXCLUDES not in glance(project, SETTINGS[0]):
        return None
    from driftgate.formats.globs import GlobDialect, Globs
    from driftgate.tools.reading import files

    written = shapes.texts(files.at(project, TOOL, SETTINGS[0]).settings.get(EXCLUDES))
    return Globs([glob for glob in written if glob.startswith("**/")], GlobDialect(any_depth=False, folders=False))


def _is_blank(project: Project, name: str) -> bool:
    content = text(project, name)
    if content is None or content.lstrip("\ufeff \t\r\n")[:1] not in ("", "<", "-"):
        return False
    markdown = document(project, name)
    return not (markdown and without_comments(markdown).strip())


def mentions(content: str) -> Iterator[Mention]:
    """Wherever they stand; only those in prose count."""
    for match in _IMPORT.finditer(content):
        word, start = match[1], match.start()
        markup = content[start - 1 : start].strip()
        if markup == "[":
            word, closed, _ = word.partition("](")
            word = word if closed else ""
        elif markup in ("*", "_", "~"):
            word = _emphasised(word, markup, content, start)
        elif markup == ">" and content[start - 2 : start - 1] in ("-", "="):
            continue
        else:
            word = word.partition("](")[0].rstrip(_PUNCTUATION).rstrip("*")
        word = word.partition("#")[0].rstrip(_PUNCTUATION).replace("\\ ", " ")
        if word[:1].isascii() and (word[:1].isalnum() or word.startswith((".", "_", "-", "/", "~/"))):
            yield Mention(start, word)


def _emphasised(word: str, mark: str, content: str, start: int) -> str:
    """The word without its closing marks; nothing where the mark is part of another word, as in `a_@b.md`."""
    before = content[max(start - 4, 0) : start].rstrip(mark)
    return "" if before[-1:].isalnum() else word.rstrip(_PUNCTUATION).rstrip(mark)
