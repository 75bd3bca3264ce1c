"""Text as its meaning: without white space, and without what must differ from tool to tool."""

from __future__ import annotations

import re
from collections.abc import Iterator
from functools import cache
from itertools import zip_longest

from driftgate import tools as registry
from driftgate.base.paths import file_name
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.base.secrets import redact
from driftgate.base.wording import quote
from driftgate.formats.text import BOM

# Each pattern with what stands for it. They apply in this order, and none crosses a word.
_SWAPS = (
    (lazy_regex(r"\$ARGUMENTS\b|\{\{args\}\}"), "ARGUMENTS"),
    (lazy_regex(r"(?i)\b(?:claude|agents|gemini)\.md\b"), "TOOL.md"),
    (lazy_regex(r"(?i)(?:claude(?:[-_]code)?|(?:codex|gemini)(?:[-_]cli)?)(?![a-z])"), "TOOL"),
    (lazy_regex(r"\.agents\b"), ".TOOL"),
    (lazy_regex(r"\.mcp\.json\b"), ".TOOL/SETTINGS"),
    (lazy_regex(r"(?<=\.TOOL/)(?:settings\.json|config\.toml|hooks\.json)"), "SETTINGS"),
    (lazy_regex(r"(?<![\w$])\$(?=[a-z][a-z0-9-]*(?![\w=]))"), "/"),  # Codex calls a skill as $name
    (lazy_regex(r"@\{([^{}\s]{1,300})\}"), r"@\1"),
)
_PRODUCT_SUFFIX = lazy_regex(r"(?i)(?<=claude)\s{1,9}code\b|(?:(?<=codex)|(?<=gemini))\s{1,9}cli\b")
_SHELL_OUTPUT = lazy_regex(r"!`([^`\n]{1,1000})`")
_NAMESPACED = lazy_regex(r"(?<![\w/])/[a-z][\w-]{0,60}(?::[a-z][\w-]{0,60}){1,9}")  # `/git:ci` is the skill `git-ci`
_MCP_TOOL = lazy_regex(r"\bmcp_[\w-]+")
_NAMES_IN_PROSE = dict.fromkeys(("shell", "exec_command"), ("Bash",))
# What a generator puts at the top of its copy: a comment, or a heading or quote that says so.
_GENERATED_NOTICE = lazy_regex(
    r"(?i)<!--[^>]*-->\s*$|[#>].{0,200}?(?:(?:generated|synced) (?:from|by)|auto-?generated)"
)
_NOTICE_LINES = 5
_SLUG_BREAK = lazy_regex(r"[\W_]+")


class Divergence(NamedTuple):
    """Where two texts first differ. Lines count from 0."""

    one_line: int
    other_line: int
    summary: str


def slug(name: str) -> str:
    """A name without what the tools spell differently: `git:ci`, `git-ci` and `Git_CI` are one."""
    return _SLUG_BREAK.sub("-", name.lower()).strip("-") or name


def base_name(path: str) -> str:
    """Of a path that may be written the Windows way."""
    return file_name(path.replace("\\", "/"))


def neutral(text: str) -> str:
    """The text with the tools' own words swapped for common ones. Line breaks stay."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFC", text)
    text = _PRODUCT_SUFFIX.sub(lambda suffix: "\n" * suffix[0].count("\n"), text)
    text = _SHELL_OUTPUT.sub(r"!{\1}", text)
    for pattern, replacement in _SWAPS:
        text = pattern.sub(replacement, text)
    text = _NAMESPACED.sub(lambda name: name[0].replace(":", "-"), text)
    text = _MCP_TOOL.sub(lambda name: slug(name[0]), text)
    return _tool_name().sub(lambda name: _tool_meanings()[name[0]][0], text)


@cache
def _tool_meanings() -> dict[str, tuple[str, ...]]:
    """Claude Code's names for each tool that has another."""
    tables = (*(registry.facts(platform).tools for platform in registry.NAMES), _NAMES_IN_PROSE)
    return {name: meanings for table in tables for name, meanings in table.items() if meanings and name not in meanings}


@cache
def _tool_name() -> re.Pattern[str]:
    names = (name for name, meanings in _tool_meanings().items() if len(meanings) == 1)
    return re.compile(rf"(?<![\w-])(?:{'|'.join(names)})\b")


def _is_same_word(one: str, other: str) -> bool:
    """A tool that does the work of two, as `apply_patch` does, stands for either."""
    return one == other or any(
        one.replace(name, meaning) == other.replace(name, meaning)
        for name, meanings in _tool_meanings().items()
        for meaning in meanings
    )


def divergence(one: str, other: str) -> Divergence | None:
    """None where the two texts mean the same."""
    if one == other or one.split() == other.split():
        return None
    ends = (one.rstrip().count("\n"), ""), (other.rstrip().count("\n"), "")
    for ours, theirs in zip_longest(_words(one), _words(other)):
        if not ours or not theirs or not _is_same_word(ours[1], theirs[1]):
            summary = " against ".join(_excerpt(*side) for side in ((one, ours), (other, theirs)))
            return Divergence((ours or ends[0])[0], (theirs or ends[1])[0], summary)
    return None


def _words(text: str) -> Iterator[tuple[int, str, int]]:
    """Each word with its line, and its place in that line."""
    for number, line in enumerate(neutral(text.removeprefix(BOM)).split("\n")):
        if number >= _NOTICE_LINES or not _GENERATED_NOTICE.match(line):
            yield from ((number, word, index) for index, word in enumerate(line.split()))


def _excerpt(text: str, word: tuple[int, str, int] | None) -> str:
    if word is None:
        return "nothing"
    number, _, index = word
    # Hidden before it is cut, as a cut could part a credential from the label that gives it away.
    words, start = redact(text.split("\n")[number]).split(), max(index - 4, 0)
    return quote(("... " if start else "") + " ".join(words[start:]))
