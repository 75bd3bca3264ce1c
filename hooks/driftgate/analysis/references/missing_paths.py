"""Finds the paths in backticks that lead nowhere, and what git knows of each."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from driftgate.analysis.references.bare_mentions import bare_spans, possible_bare_paths
from driftgate.analysis.references.documents import Document, markdown_of, text_of
from driftgate.analysis.references.mentions import is_bare, named_path, possible_paths
from driftgate.analysis.references.removals import (
    concerned,
    history,
    is_written_since,
    may_have_broken,
    new_name,
    once_led_to,
    removed_words,
)
from driftgate.analysis.references.sentences import (
    Sentence,
    block_at,
    is_among_examples,
    is_among_outputs,
    is_dated,
    line_at,
    sentence_around,
)
from driftgate.analysis.references.start_folders import is_about_this_repository, states_folder
from driftgate.analysis.references.targets import (
    ending_in,
    find,
    in_other_case,
    is_provably_missing,
    placed,
    stems,
)
from driftgate.analysis.references.unknown_paths import expected_place
from driftgate.base.errors import NotApplicable
from driftgate.base.paths import file_name, join, parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.model.root import Root
from driftgate.model.tool import SKILL_FILE
from driftgate.project import Project, per_project
from driftgate.tools import TOOL_FOLDERS, TOOLS

if TYPE_CHECKING:
    from driftgate.formats.markdown import Markdown
    from driftgate.formats.markdown_inline import Inline

_SOURCE_FILE = lazy_regex(
    r"\.(?:[cm]?[jt]sx?|py|rb|rs|go|java|kt|swift|cs|c|cc|cpp|h|php|dart|vue|svelte|sh|sql|proto)$"
)
_COMMON_NAME = lazy_regex(r"(?:__\w+__|app|config|conftest|helpers|index|lib|main|mod|setup|test|types|utils)\.")
_TELLS_OF_A_REMOVAL = lazy_regex(r"\b(?:all|and (?:was|were))[\s>]+(?:deleted|removed|split)\b")
_WORKING_FILE = lazy_regex(r"[a-z][a-z\d_-]*\.(?:csv|html|jsonl?|log|md|txt)")
_OUTPUT_ENDINGS = (".csv", ".html", ".json", ".jsonl", ".log", ".md", ".txt")
_FOLDER_NOUNS = ("package", "app", "crate", "module", "workspace", "project", "folder", "directory")
_MODULE_ENDINGS = (".ts", ".tsx", ".js", ".py", ".rs")
_SHIPPED_FOLDERS = ("skills/", "agents/", "commands/", "hooks/", "references/")
_SETTINGS_PATHS = {form.path for tool in TOOLS for form in tool.files if "/" in form.path}
_SETTINGS_NAMES = set(map(file_name, _SETTINGS_PATHS))
_NEARBY = 200  # characters: the same sentence, or the next item of a list
_MAX_ALIKE = 2  # a path that more packages have describes their layout


class Missing(NamedTuple):
    """A path that leads nowhere. One of `former`, `respelled` and `expected` is set."""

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
    is_output: bool = False
    """The text has the agent write it."""
    line_text: str = ""
    is_hedged: bool = False
    """It is an example, forbidden or a folder to write to, or the document says elsewhere that it may not be there."""
    is_filled: bool = False
    """Some text has the agent put files into it, or take them out."""

    def was_sound(self, old: Document, earlier: Project) -> bool:
        """Whether the document had this very line in an earlier project, and the path led somewhere.

        Whoever rewrites the line as the path goes has seen it.
        """
        is_named = self.line_text in text_of(earlier, old) and self.path in _named_paths(earlier, old)
        return is_named and _target(earlier, old, self.path) is not None


@per_project
def missing_paths(project: Project) -> list[Missing]:
    found = [missing for document in concerned(project) for missing in _missing_in(project, document)]
    # What one text has the agent write, another may have it read.
    outputs = {one.former for one in found if one.is_output}
    filled = {one.former for one in found if one.is_filled}
    return [one._replace(is_filled=one.former in filled) for one in found if one.former not in outputs]


def known_paths(project: Project) -> set[str]:
    """All that the documents name and that git has or had: what a clone without history needs to judge them."""
    from driftgate.analysis.references.trees import drawn_places

    known: set[str | None] = set()
    with suppress(NotApplicable):
        for document in concerned(project):
            text = text_of(project, document)
            paths = (*possible_paths(text), *possible_bare_paths(document, text))
            known.update(_target(project, document, path) for path in paths)
            known.update(drawn_places(project, document))
        missing_paths(project)
    past = history(project)
    return {*filter(None, known), *(past.confirmed if past else ())}


@per_project
def _named_paths(project: Project, document: Document) -> set[str | None]:
    markdown = markdown_of(project, document)
    return {named_path(span.text) for span in (*markdown.code_spans, *bare_spans(document, markdown))}


def _missing_in(project: Project, document: Document) -> Iterator[Missing]:
    """Only a document with a suspect is scanned as Markdown, to see whether and where that is a code span."""
    text = text_of(project, document)
    is_in_scope = document.is_in_scope(project)
    paths = possible_paths(text, () if is_in_scope else removed_words(project)) + possible_bare_paths(document, text)
    paths = [path for path in paths if is_in_scope or may_have_broken(project, document, path)]
    bases = document.bases
    suspects = {path: missing for path in paths if (missing := _judge(project, document, bases, path))}
    if not suspects:
        return
    markdown = markdown_of(project, document)
    witnessed = (span for span in bare_spans(document, markdown) if _is_witnessed(suspects.get(span.text)))
    spans = ((span, suspects.get(named_path(span.text) or "")) for span in (*markdown.code_spans, *witnessed))
    mentions = [(span, missing, sentence_around(markdown, span)) for span, missing in spans if missing]
    optional = {missing.path for _, missing, words in mentions if words.says_optional}
    notes = _notes_of_removal(markdown)
    for span, missing, words in mentions:
        if _is_output(project, markdown, span, missing):
            yield missing._replace(is_output=True)
        elif not _is_excused(project, markdown, span, missing):
            line, column = markdown.position(span.text_start + max(span.text.find(missing.path), 0))
            is_to_be_made = missing.path.endswith("/") and words.says_produced
            found = missing._replace(line=line, column=column, line_text=line_at(markdown.text, span.start).strip())
            is_filled = words.fills_or_empties or any(missing.path + sign in markdown.text for sign in "<{")
            found = found._replace(is_filled=missing.path.endswith("/") and is_filled)
            is_hedged = words.says_example or words.forbids or is_to_be_made or missing.path in optional
            yield found._replace(is_hedged=is_hedged or _is_said_to_be_gone(notes, missing))


def _notes_of_removal(markdown: Markdown) -> str:
    """The paragraphs that tell what has been removed."""
    prose = (block.text for block in markdown.blocks if not block.kind.endswith("code"))
    return "\n".join(filter(_TELLS_OF_A_REMOVAL.search, prose))


def _is_said_to_be_gone(notes: str, missing: Missing) -> bool:
    name = file_name(missing.path)
    return bool(missing.former) and is_distinctive(name) and name in notes


def _is_witnessed(missing: Missing | None) -> bool:
    """Whether git once had it. What a skill runs of its own files is left to `bundled-file-missing`."""
    if missing is None or not missing.former:
        return False
    folder, _, name = missing.document.path.rpartition("/")
    return not (name == SKILL_FILE and missing.former.startswith(join(folder, "")))


def _judge(project: Project, document: Document, bases: list[str], path: str) -> Missing | None:
    if find(project, bases, path) is not None:
        return None
    bases = document.folders if path.startswith("../") else bases
    missing = Missing(document, path)
    taken = _taken_by_change(project, document, path)
    if former := taken or _in_history(project, document, bases, path):
        missing = missing._replace(former=former)
    elif (document.is_context or not is_bare(path)) and (respelled := in_other_case(project, bases, path)):
        missing = missing._replace(respelled=respelled)
    elif not document.is_specimen and (expected := expected_place(project, bases, path)):
        missing = missing._replace(expected=expected)
    else:
        return None
    if _lacks_extension(project, bases, missing) or _is_generic(project, missing):
        return None
    alike = ending_in(project, path)
    if alike and (is_bare(path) or not former or (len(alike) > _MAX_ALIKE and not taken)):
        return None
    return missing if is_provably_missing(project, bases, path, former) else None


def _is_generic(project: Project, missing: Missing) -> bool:
    """Whether the path names a convention, such as `scripts/` in a skill that is written for any repository."""
    document, path = missing.document, missing.path
    if path.rstrip("/") in TOOL_FOLDERS or path in _SETTINGS_NAMES:
        return True
    if path in _SETTINGS_PATHS and not document.is_context and not is_about_this_repository(project, document):
        return True
    if missing.respelled and path.lower() == "justfile":  # just finds it in any letter case
        return True
    if missing.respelled and is_bare(path) and missing.respelled.partition("/")[0] in TOOL_FOLDERS:
        return True  # `ARCHITECTURE.md` is a page of the project, and not the rule `architecture.md`
    if document.shipped_from:
        return not _is_shipped_with(missing, document.shipped_from)
    if _is_bundled(missing) or is_about_this_repository(project, document):
        return False
    is_telling = is_distinctive(path) and not _COMMON_NAME.match(file_name(path))
    return bool(missing.expected) or is_bare(path) or not (is_telling or path.count("/") > 1)


def _is_shipped_with(missing: Missing, root: Root) -> bool:
    """Whether it is a file of the skill or the plugin, and not one of the project in which that is used."""
    document, place = missing.document, missing.former or missing.respelled or missing.expected or ""
    if missing.former and _is_bundled(missing):
        return not missing.path.endswith("/")
    is_in_root = place.startswith(root.place("")) and root.inner(place).startswith(_SHIPPED_FOLDERS)
    is_beside = any(place == placed(folder, missing.path) for folder in document.own_folders)
    return (is_in_root or is_beside) and not missing.expected and is_distinctive(missing.path) and "/" in missing.path


def _is_bundled(missing: Missing) -> bool:
    return bool(missing.former) and any(
        missing.former == placed(one, missing.path) for one in missing.document.own_folders
    )


def _taken_by_change(project: Project, document: Document, path: str) -> str | None:
    if not may_have_broken(project, document, path):
        return None
    old, is_elsewhere = document.before(project), bool(ending_in(project, path))
    found = (find(one, old.bases, path) if is_elsewhere else _target(one, old, path) for one in project.parents)
    return next(filter(None, found), None)


def _in_history(project: Project, document: Document, bases: list[str], path: str) -> str | None:
    """As `_target`, among all that history has removed."""
    if former := once_led_to(project, bases, path):
        return former
    past = history(project)
    if past is None or not document.is_context or not is_distinctive(path) or ending_in(project, path):
        return None
    alike = past.files_ending_in(path)
    return alike[0] if len(alike) == 1 and not project.is_foreign(parent(alike[0])) else None


def _target(project: Project, document: Document, path: str) -> str | None:
    """What a path names: from one of the bases or, where it can mean nothing else, by its last parts."""
    if found := find(project, document.bases, path):
        return found
    if not document.is_context or not is_distinctive(path):
        return None
    alike = ending_in(project, path)
    return alike[0] if len(alike) == 1 and not project.is_foreign(parent(alike[0])) else None


def is_distinctive(path: str) -> bool:
    if is_bare(path):
        return bool(_SOURCE_FILE.search(path)) and not _COMMON_NAME.match(path)
    return "." in file_name(path) and not path.startswith(("./", "../"))


def _lacks_extension(project: Project, bases: list[str], missing: Missing) -> bool:
    """`src/utils/path` for `src/utils/path.ts`."""
    if missing.path.endswith("/"):
        return False
    if missing.former:
        return any(project.snapshot.is_file(missing.former + ending) for ending in _MODULE_ENDINGS)
    places = (placed(base, missing.path).rpartition("/") for base in bases)
    return any(name in stems(project, folder) for folder, _, name in places)


def _is_output(project: Project, markdown: Markdown, span: Inline, missing: Missing) -> bool:
    if not (missing.former and missing.path.endswith(_OUTPUT_ENDINGS)):
        return False
    is_produced = sentence_around(markdown, span).says_produced or is_among_outputs(markdown, span.start)
    return is_produced and not new_name(project, missing.former)


def _is_excused(project: Project, markdown: Markdown, span: Inline, missing: Missing) -> bool:
    words, former, path = sentence_around(markdown, span), missing.former, missing.path
    # Of a link, the destination says what is meant.
    if words.says_gone or markdown.text.startswith("](", span.end) or is_dated(markdown, span.start):
        return True
    if missing.respelled:
        near = markdown.text[max(span.start - _NEARBY, 0) : span.end + _NEARBY]
        is_contrast = f"`{missing.respelled}`" in near
        return is_contrast or words.gives_example or words.looks_elsewhere
    if not former:
        is_future_folder = path.endswith("/") and words.names_destination  # git holds no empty folder
        return (
            is_future_folder or words.says_optional or words.says_output or words.gives_example or words.looks_elsewhere
        )
    if words.may_know and is_written_since(project, missing.document, line_at(markdown.text, span.start), former):
        return True
    if _is_working_file(project, markdown, span, missing, former):
        return True
    is_example = words.gives_example or (is_bare(path) and is_among_examples(markdown, span.start))
    if is_example and _is_vague(project, missing, former):
        return True
    may_be_output = words.is_foreign and not (missing.document.is_context or _is_bundled(missing))
    is_output = (words.says_produced and "." in file_name(path)) or (may_be_output and path.endswith(_OUTPUT_ENDINGS))
    may_be_absent = words.says_optional or is_output
    if may_be_absent and not new_name(project, former):
        return True
    return any(_is_meant(project, missing, span, words, other) for other in ending_in(project, path))


def _is_working_file(project: Project, markdown: Markdown, span: Inline, missing: Missing, former: str) -> bool:
    """Whether a prompt's `notes.md` is one that each of its runs makes, whatever once had that name in git."""
    if missing.document.is_context or not _WORKING_FILE.fullmatch(missing.path):
        return False
    if _is_bundled(missing):
        return "/commands/" in f"/{former}" and not missing.document.via  # a command is called `/notes`
    if former not in project.change.removed:
        return not new_name(project, former)
    block = block_at(markdown, span.start)
    beside = {one.text for one in markdown.spans(block) if _WORKING_FILE.fullmatch(one.text)} if block else set()
    return any(not ending_in(project.parents[0], name) for name in beside)


def _is_vague(project: Project, missing: Missing, former: str) -> bool:
    """Whether an example could have had this path by chance."""
    document, path = missing.document, missing.path
    if all(placed(base, path) != former for base in document.bases) or path.startswith("../"):
        return True
    if document.is_context or _is_bundled(missing):
        return is_bare(path) and not _is_bundled(missing)
    return is_bare(path) or not is_distinctive(path) or not is_about_this_repository(project, document)


def _is_meant(project: Project, missing: Missing, span: Inline, words: Sentence, other: str) -> bool:
    """Whether the text says that the path starts in the folder where this file, which does exist, has it."""
    document = missing.document
    if project.change and document.path not in project.change.paths and not project.parents[0].snapshot.exists(other):
        return False  # the text is older than the file
    folder = other[: -len(placed("", missing.path)) - 1]
    sentence, name = f" {words.before}_{words.after}", file_name(folder).lower()
    is_in_sentence = any(f" {name} {noun}" in sentence for noun in _FOLDER_NOUNS)
    return is_in_sentence or states_folder(project, document, folder, span.start)
