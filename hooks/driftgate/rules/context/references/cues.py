"""What the words around a reference say about whether its target should exist."""

from __future__ import annotations

from bisect import bisect_right
from typing import TYPE_CHECKING, NamedTuple

from driftgate.formats.pattern import lazy_regex

if TYPE_CHECKING:
    from driftgate.formats.markdown import Markdown

_REACH = 200
_CODE = lazy_regex(r"`[^`]*`|\]\([^()]*\)")
_SENTENCE_END = lazy_regex(r"(?<!e\.g)(?<!i\.e)[.!?;][*_)]*\s|。")

_GONE_BEFORE = lazy_regex(
    r"\b(?:former(?:ly)?|previously|used to|no longer|there(?: is|'s| are) no|replac(?:es|ed|ing)|supersedes"
    r"|(?:moved|renamed|migrated|extracted|ported|split)(?: out)? (?:from|of)|(?:removed|deleted|retired)(?: the)?"
    r"|instead of|rather than|not|no|was|pre-\w+)(?: (?:the|a|an|old|in|at|under|live[sd]?|root))*[\s:*(]*"
    r"(?:_(?:,| and| or|, and|, or| /) )*$"
)
_GONE_AFTER = lazy_regex(
    r"[^_]{0,40}?(?:(?:,|and|or) _[^_]{0,20}?)*\b(?:(?:was|were|been|is|are)(?: \w+ly| now| since)? "
    r"(?:removed|deleted|retired|gone|renamed|moved|replaced|dropped|merged|folded)"
    r"|no longer|(?:does|do)(?: not|n't) exist|moved to|never existed)\b|\W{0,4}\((?:removed|deleted|retired|gone)"
)
_OPTIONAL = lazy_regex(
    r"\b(?:if|when|where|unless|whether)\b[^,]{0,60}?\b(?:exists?|present|available|missing|absent|found|any|has|have)\b"
    r"|\boptional(?:ly)?\b"
)
_OUTPUT = lazy_regex(
    r"\b(?:creat|generat|writ|sav|emit|produc|output|scaffold|stor|append|record|persist)"
    r"(?:e|es|ed|s|ing|ten)?\b(?:(?!\b(?:see|read|from|follow\w*|per|like|us(?:e|ing)|with|and|then)\b)[^_,:(]){0,40}:?\s*$"
)
_EXAMPLE = lazy_regex(r"\be\.g\b|\b(?:for instance|examples?|such as|like|say|suppose|would|bad|wrong)\b|例|→|->")


class Wording(NamedTuple):
    """The sentence on either side of a reference, in lower case and with `_` for other code."""

    before: str
    after: str

    @property
    def says_gone(self) -> bool:
        """ "It was moved from `x`", "`x` has been removed"."""
        return bool(_GONE_BEFORE.search(self.before) or _GONE_AFTER.match(self.after))

    @property
    def allows_absence(self) -> bool:
        """ "Read `x` if it exists", "write the report to `x`"."""
        return bool(_OPTIONAL.search(f"{self.before}_{self.after[:40]}") or _OUTPUT.search(self.before))

    @property
    def gives_example(self) -> bool:
        return bool(_EXAMPLE.search(self.before) or _EXAMPLE.search(self.after[:6]))


def wording(markdown: Markdown, start: int, end: int) -> Wording:
    block = markdown.blocks[bisect_right(markdown.blocks, start, key=lambda block: block.start) - 1]
    start, end = start - block.start, end - block.start
    before, after = _plain(block.text[max(start - _REACH, 0) : start]), _plain(block.text[end : end + _REACH])
    return Wording(_SENTENCE_END.split(before)[-1], _SENTENCE_END.split(after)[0])


def _plain(text: str) -> str:
    return " ".join(f"^{_CODE.sub('_', text.replace('_', ' '))}$".lower().split())[1:-1]


def section_before(markdown: Markdown, offset: int) -> str:
    """The text that leads up to an offset: its own section, and the headings that this stands under."""
    headings = [heading for heading in markdown.headings if heading.start <= offset]
    start = headings[-1].start if headings else 0
    titles, level = [], 7
    for heading in reversed(headings):
        if heading.level < level:
            titles.append(heading.text)
            level = heading.level
    line_end = markdown.text.find("\n", offset)
    return "\n".join((*titles, markdown.text[start : line_end if line_end >= 0 else None]))
