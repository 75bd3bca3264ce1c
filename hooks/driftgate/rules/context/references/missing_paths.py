"""Finds the paths in backticks that lead nowhere, and what git knows of each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

from driftgate.formats.pattern import lazy_regex
from driftgate.project import Project, per_project
from driftgate.repo.snapshot import parent
from driftgate.rules.context.references.cues import section_before, wording
from driftgate.rules.context.references.documents import Document, markdown_of, text_of
from driftgate.rules.context.references.mentions import is_bare, named_path, possible_paths
from driftgate.rules.context.references.targets import ending_in, find, in_other_case, placed, stems
from driftgate.rules.context.references.witness import concerned, history, may_have_broken

if TYPE_CHECKING:
    from driftgate.formats.markdown import Markdown, Span

_PLACEHOLDER = lazy_regex(
    r"(?i:(?<![a-z])(?:foo|bar|baz|xxx+|xyz|my|your|some|example|new|name|path/to|yyyy|nnn+)(?![a-z]))"
    r"|(?<![A-Za-z])(?:[XN]|[Mm]y(?=[A-Z])|Foo|Xxx|Your|New)(?![a-z])|[\[\]() ]"
)
_SOURCE_FILE = lazy_regex(
    r"\.(?:[cm]?[jt]sx?|py|rb|rs|go|java|kt|swift|cs|c|cc|cpp|h|php|dart|vue|svelte|sh|sql|proto)$"
)
_COMMON_STEMS = frozenset(
    {
        "__init__",
        "__main__",
        "app",
        "config",
        "conftest",
        "index",
        "lib",
        "main",
        "mod",
        "setup",
        "test",
        "types",
        "utils",
    }
)
_SETS_BASE = lazy_regex(r"(?im)^.*\b(?:relative to|paths? (?:\w+ ){0,3}(?:under|in|from)|working directory)\b.*$")


class Missing(NamedTuple):
    """A path that leads nowhere. One of the last three is set."""

    document: Document
    path: str
    line: int = 0
    column: int = 0
    former: str | None = None
    """What it once led to."""
    respelled: str | None = None
    """What it leads to in another letter case."""
    expected: str | None = None
    """Where it would be, in a real folder."""


@per_project
def missing_paths(project: Project) -> list[Missing]:
    return [missing for document in concerned(project) for missing in _missing_in(project, document)]


def was_sound(document: Document, path: str, earlier: Project) -> bool:
    """Whether this document named the path in an earlier project, and it led somewhere."""
    is_named = any(named_path(span.text) == path for span in markdown_of(earlier, document).code_spans)
    return is_named and _target(earlier, document, path) is not None


def _missing_in(project: Project, document: Document) -> Iterator[Missing]:
    """Only a document with a suspect is scanned as Markdown, to see whether and where that is a code span."""
    paths = possible_paths(text_of(project, document))
    if not document.is_in_scope(project):
        paths = [path for path in paths if may_have_broken(project, document, path)]
    bases = document.bases
    suspects = {path: missing for path in paths if (missing := _judge(project, document, bases, path))}
    if not suspects:
        return
    markdown = markdown_of(project, document)
    for span in markdown.code_spans:
        missing = suspects.get(named_path(span.text) or "")
        if missing and not _is_excused(project, markdown, span, missing):
            line, column = markdown.position(span.text_start + max(span.text.find(missing.path), 0))
            yield missing._replace(line=line, column=column)


def _judge(project: Project, document: Document, bases: list[str], path: str) -> Missing | None:
    snapshot = project.snapshot
    if find(snapshot, bases, path) is not None:
        return None
    missing = Missing(document, path)
    if former := _former(project, document, bases, path):
        missing = missing._replace(former=former)
    elif respelled := in_other_case(project, bases, path):
        missing = missing._replace(respelled=respelled)
    elif not document.is_specimen and (expected := _expected(project, bases, path)):
        missing = missing._replace(expected=expected)
    else:
        return None
    if _lacks_extension(project, bases, path) or ((is_bare(path) or not former) and ending_in(snapshot, path)):
        return None
    places = [placed(base, path) for base in bases if not placed(base, path).startswith("..")]
    if former and not snapshot.exists(former):
        places.append(former)
    return missing if all(map(snapshot.is_missing, places)) else None


def _former(project: Project, document: Document, bases: list[str], path: str) -> str | None:
    if may_have_broken(project, document, path):
        target = _target(project.parents[0], document.before(project), path)
        is_named_in_full = find(project.parents[0].snapshot, document.before(project).bases, path)
        return target if is_named_in_full or not ending_in(project.snapshot, path) else None
    if past := history(project):
        for base in bases:
            kind, place = project.snapshot.resolve(placed(base, path))
            if kind == "missing" and past.once_had(place):
                return place
    return None


def _target(project: Project, document: Document, path: str) -> str | None:
    """What a path names: from one of the bases or, where it can mean nothing else, by its last parts."""
    if found := find(project.snapshot, document.bases, path):
        return found
    if not document.is_context or not _is_distinctive(path):
        return None
    alike = ending_in(project.snapshot, path)
    return alike[0] if len(alike) == 1 and not project.is_foreign(parent(alike[0])) else None


def _is_distinctive(path: str) -> bool:
    if is_bare(path):
        return bool(_SOURCE_FILE.search(path)) and path.partition(".")[0] not in _COMMON_STEMS
    return "." in path.rpartition("/")[2]


def _expected(project: Project, bases: list[str], path: str) -> str | None:
    if is_bare(path) or _PLACEHOLDER.search(path):
        return None
    first, _, rest = path.removeprefix("./").partition("/")
    if not (rest.endswith("/") or "." in rest.rpartition("/")[2] or "/" in rest):
        return None  # `owner/repo`, a branch, a lint rule
    return next((placed(base, path) for base in bases if project.snapshot.is_folder(placed(base, first))), None)


def _lacks_extension(project: Project, bases: list[str], path: str) -> bool:
    """`src/utils/path` for `src/utils/path.ts`."""
    places = (placed(base, path).rpartition("/") for base in bases)
    return not path.endswith("/") and any(name in stems(project, folder) for folder, _, name in places)


def _is_excused(project: Project, markdown: Markdown, span: Span, missing: Missing) -> bool:
    words = wording(markdown, span.start, span.end)
    if words.says_gone or words.allows_absence or (not missing.former and words.gives_example):
        return True
    if markdown.text.startswith("](", span.end):
        return True  # the text of a link, whose destination says what is meant
    folders = [path[: -len(placed("", missing.path)) - 1] for path in ending_in(project.snapshot, missing.path)]
    return any(_sets_folder(markdown, span, folder, words.before + words.after) for folder in folders)


def _sets_folder(markdown: Markdown, span: Span, folder: str, sentence: str) -> bool:
    """Whether the text says that this path starts in `folder`, where it does exist."""
    name = re.escape(folder.rpartition("/")[2].lower())
    if re.search(rf"\b{name} (?:package|app|crate|module|workspace|project|folder|directory)\b", sentence):
        return True
    frontmatter = markdown.text[: markdown.body_start]
    setting = "\n".join((frontmatter, section_before(markdown, span.start), *_SETS_BASE.findall(markdown.text)))
    return bool(
        re.search(rf"(?:[`(\"']|cd |- |: |, )(?:\./)?{re.escape(folder)}(?:/?[`)\"']|/\*|/?\s+&&|/?\n|/\s)", setting)
    )
