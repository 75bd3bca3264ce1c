"""Passages that tell an agent what it would find by listing a folder or opening a manifest."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby

from driftgate.base.errors import Refused
from driftgate.base.paths import join
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats.markdown_blocks import FENCED_CODE, HEADING, INDENTED_CODE, PARAGRAPH, TABLE_ROW, Block
from driftgate.project import Project, per_project
from driftgate.project.documents import document

TREE, STRUCTURE, DEPENDENCIES, FOLDERS = "file tree", "project structure listing", "dependency list", "folder list"

_STRUCTURE_TITLE = lazy_regex(
    r"(?i)\b(?:project|repo|repository|directory|folder|file|codebase|code|monorepo|workspace|source) "
    r"(?:structure|layout|tree)\b|^\W*(?:structure|layout)\W*$"
)
_ARCHITECTURE_TITLE = lazy_regex(r"(?i)\barchitecture\b")
_BRANCH = lazy_regex(r"[│| \t\xa0]*(?:[├└][─-]+|[|`+\\]--+) ?(\S+)")
_FILE_OR_FOLDER = lazy_regex(r"[\w.@/\[\]{}<>*,-]*(?:/|\.[A-Za-z]\w{0,6})")
_FIRST_WORD = lazy_regex(r"[\s|*`\[]*([\w.@/-]+)")
_NODE_DEPENDENCIES = lazy_regex(r'(?i)dependencies"\s*:\s*\{([^{}]*)\}')
_DECLARED_NAME = lazy_regex(r"""(?m)(?:^[ \t]*|["'])([\w@][\w.@/-]*)""")
_MANIFESTS = ("package.json", "pyproject.toml", "requirements.txt", "Cargo.toml", "go.mod", "Gemfile", "pubspec.yaml")
_FEWEST_ITEMS = 3
_WORDS_OF_A_LABEL = 10  # an item with more explains something


class Passage(NamedTuple):
    kind: str
    title: str
    """The heading above it."""
    line: int
    end_line: int


def passages(project: Project, path: str, folder: str) -> Iterator[Passage]:
    markdown = document(project, path)
    for heading, blocks in _sections(markdown.blocks if markdown else []):
        title = heading.text.strip() if heading else ""
        trees = [block for block in blocks if _is_tree(block)]
        items = [block for block in blocks if _is_item(block)]
        is_about_layout = _STRUCTURE_TITLE.search(title) or _ARCHITECTURE_TITLE.search(title)
        lists = list(_dependency_lists(project, folder, title, blocks))
        paths = [item for item in items if _names_path(project, folder, item)] if is_about_layout or lists else []
        if heading and _STRUCTURE_TITLE.search(title) and (trees or len(paths) >= max(2, len(items) / 2)):
            yield Passage(STRUCTURE, title, heading.line, blocks[-1].end_line)
            continue
        yield from (Passage(TREE, title, tree.line, tree.end_line) for tree in trees)
        is_only_paths = len(paths) >= max(_FEWEST_ITEMS, len(blocks) - 1) and all(map(_is_label, paths))
        if heading and is_only_paths and _ARCHITECTURE_TITLE.search(title):
            yield Passage(FOLDERS, title, heading.line, blocks[-1].end_line)
        elif not paths:
            yield from lists


def _sections(blocks: list[Block]) -> Iterator[tuple[Block | None, list[Block]]]:
    heading = None
    for is_heading, run in groupby(blocks, lambda block: block.kind == HEADING):
        if is_heading:
            *_, heading = run
        else:
            yield heading, list(run)


def _is_item(block: Block) -> bool:
    return block.kind == TABLE_ROW or (block.kind == PARAGRAPH and block.level > 0)


def _is_label(item: Block) -> bool:
    return len(item.text.split()) <= _WORDS_OF_A_LABEL


def _first_word(text: str) -> str:
    match = _FIRST_WORD.match(text)
    return match[1].rstrip(".") if match else ""


def _is_tree(block: Block) -> bool:
    lines = [line for line in block.text.split("\n") if line.strip()]
    branches = [match[1] for line in lines if (match := _BRANCH.match(line))]
    if not lines or any(sign in lines[0].partition("#")[0] for sign in "<~$"):
        return False  # what a program writes somewhere is not there to be found
    if len(branches) >= 2:  # boxes and call graphs have branches too
        return sum(map(_is_path, branches)) * 2 >= len(branches)
    if block.kind not in (FENCED_CODE, INDENTED_CODE) or block.info not in ("", "text", "txt", "plaintext"):
        return False
    names = [line.split()[0] for line in lines]
    has_folder = any(name.endswith("/") for name in names)
    return has_folder and len(names) > _FEWEST_ITEMS and sum(map(_is_path, names)) >= 0.8 * len(names)


def _is_path(word: str) -> bool:
    return len(word) < 200 and _FILE_OR_FOLDER.fullmatch(word) is not None


def _names_path(project: Project, folder: str, item: Block) -> bool:
    word = _first_word(item.text)
    is_marked = "/" in word or "`" in item.text[:4]
    return word.endswith("/") or (is_marked and bool(word) and project.snapshot.exists(join(folder, word.lstrip("/"))))


def _dependency_lists(project: Project, folder: str, title: str, blocks: list[Block]) -> Iterator[Passage]:
    for is_list, run in groupby(blocks, _is_item):
        items = list(run)
        if is_list and len(items) >= _FEWEST_ITEMS:
            names = {_first_word(item.text).lower() for item in items if _is_label(item)}
            mirrored = {name for name in names if name in _declared(project, folder) or name in _declared(project, "")}
            if len(mirrored) >= max(_FEWEST_ITEMS, 0.6 * len(items)):
                yield Passage(DEPENDENCIES, title, items[0].line, items[-1].end_line)


@per_project
def _declared(project: Project, folder: str) -> frozenset[str]:
    """The names of the dependencies in a folder's manifests."""
    names: set[str] = set()
    for manifest in _MANIFESTS:
        with suppress(Refused):
            content = (project.snapshot.read(join(folder, manifest)) or b"").decode(errors="replace")
            names.update(_DECLARED_NAME.findall(_dependency_part(manifest, content).lower()))
    return frozenset(names)


def _dependency_part(manifest: str, content: str) -> str:
    if manifest == "package.json":
        return "\n".join(_NODE_DEPENDENCIES.findall(content))
    if manifest.endswith(".toml"):
        return "\n".join(table for table in content.split("\n[") if "dependenc" in table)
    return content
