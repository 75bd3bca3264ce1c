"""Links to a section of the same document."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from driftgate.analysis.references.documents import Document, documents, markdown_of, text_of
from driftgate.analysis.references.removals import is_kept_up
from driftgate.analysis.references.sentences import block_at, nested_samples, sentence_around
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.model.finding import WARN, Finding
from driftgate.project import Project
from driftgate.rules.rule import rule

if TYPE_CHECKING:
    from driftgate.formats.markdown import Inline, Markdown

_TITLE = lazy_regex(
    r"""(?m)^ *(?:#+ |\*\*|<summary>)(.{1,300})|\b(?:id|name)=["']([^"'\n]{1,200})|^(.{1,300})\n[=-]{3}"""
)
_ANCHOR = lazy_regex(r"\]\(#([^)\n]{0,300})")
_HEADING = lazy_regex(r"\n#+ (.{1,300})")
_WORD = lazy_regex(r"[^\W\d_]+")


@rule(WARN, is_prose=True)
def section_missing(project: Project) -> Iterator[Finding]:
    """A sentence sends the agent to a section that the document does not have.

    A model finds a section by its words, so an anchor that is only spelled otherwise than its heading is left alone,
    and so are a table of contents and a link that stands alone in a skill's further page, such as a site's "Skip to
    content".

    Example: `see [Rollback](#rollback)` stays after that section is deleted.

    Remedy: link to the section that replaces it, or drop the mention.
    """
    for document in documents(project, False):
        if _has_suspect(text_of(project, document)) and is_kept_up(project, document) and not document.is_specimen:
            markdown = markdown_of(project, document)
            titles = [_letters("".join(match)) for match in _TITLE.findall(markdown.text)]
            for link in markdown.links:
                if (
                    link.text.startswith("#")
                    and not _is_found(markdown, link, titles)
                    and _is_meant(document, markdown, link)
                ):
                    message = f"the link to {quote(link.text)} leads nowhere: this file has no such section"
                    remedy = "Link to the section that replaces it, or drop the mention."
                    place = markdown.position(link.text_start)
                    yield Finding(document.path, message, remedy, *place, document.related, subject=link.text)


def _has_suspect(text: str) -> bool:
    """Most anchors spell a heading exactly, which spares scanning the document."""
    anchors = {_letters(anchor) for anchor in _ANCHOR.findall(text)}
    return bool(anchors) and not anchors <= set(map(_letters, _HEADING.findall(f"\n{text}")))


def _letters(text: str) -> str:
    return "".join(_WORD.findall(text.lower()))


def _is_found(markdown: Markdown, link: Inline, titles: list[str]) -> bool:
    """By the words of its anchor or of its text."""
    names = (link.text, markdown.text[link.start : link.text_start])
    if "%" in link.text or link.text == "#top":
        return True
    return any(all(word in title for word in _WORD.findall(name.lower())) for name in names for title in titles)


def _is_meant(document: Document, markdown: Markdown, link: Inline) -> bool:
    block, words = block_at(markdown, link.start), sentence_around(markdown, link)
    is_a_sites_control = document.is_further_page and not _letters(words.after)
    is_entry = block is not None and not _letters(words.before) and (block.level > 0 or is_a_sites_control)
    is_sample = any(link.start in sample for sample in nested_samples(markdown.text))
    return not (is_entry or is_sample or words.gives_example or words.dictates)
