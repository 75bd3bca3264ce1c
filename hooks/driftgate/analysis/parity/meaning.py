"""Text as its meaning: without white space, and without what must differ from tool to tool."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from itertools import zip_longest

from driftgate.base.paths import file_name
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats.text import BOM
from driftgate.model.tool import ARGUMENTS_IN_WORDS, ARGUMENTS_LEGEND, KINDS, SHARED_FILE, SHARED_FOLDER, SHELL_IN_WORDS
from driftgate.tools import BY_NAME, COMPARED, ORIGINAL


def _any_of(names: Iterable[str | None]) -> str:
    return "|".join(dict.fromkeys(map(re.escape, filter(None, names))))


_ARGUMENTS = _any_of((ARGUMENTS_IN_WORDS, *(tool.commands.arguments for tool in COMPARED)))
_MAIN_FILES = _any_of((SHARED_FILE, *(tool.instructions.bridge for tool in COMPARED)))
_ALIASES = [alias for tool in COMPARED for alias in tool.aliases]
_FOLDERS = _any_of((SHARED_FOLDER, *(name for tool in COMPARED if not tool.aliases for name in tool.folders)))
# A folder such as `.github` is a tool's own only where one of these follows.
_PLACES = _any_of(
    place
    for tool in COMPARED
    for place in tool.sources(*KINDS)
    if "/" in place and place[1:].split("/")[0] not in BY_NAME
)
_FILES = [form.path for tool in COMPARED for form in tool.files if ".local." not in form.path]
# Each pattern with what stands for it. They apply in this order, and none crosses a word.
_SWAPS = (
    (lazy_regex(rf"(?:{_ARGUMENTS})(?:\b|(?<!\w))"), "ARGUMENTS"),
    (lazy_regex(rf"(?i)(?<!\w)(?:{_MAIN_FILES})\b"), "TOOL.md"),
    (lazy_regex(rf"(?i)(?:{'|'.join(_ALIASES).replace(' ', '[-_]')})(?![a-z])"), "TOOL"),
    (lazy_regex(rf"\b(?:{_any_of(tool.title for tool in COMPARED if not tool.aliases)})\b"), "TOOL"),
    (lazy_regex(rf"(?:{_FOLDERS})\b|(?={_PLACES})\.\w+"), ".TOOL"),
    (lazy_regex(rf"(?:{_any_of(path for path in _FILES if '/' not in path)})\b"), ".TOOL/SETTINGS"),
    (lazy_regex(rf"(?<=\.TOOL/)(?:{_any_of(map(file_name, _FILES))})"), "SETTINGS"),
    (lazy_regex(r"(?<![\w$])\$(?=[a-z][a-z0-9-]*(?![\w=]))"), "/"),  # some tools call a skill as $name
    (lazy_regex(r"@\{([^{}\s]{1,300})\}"), r"@\1"),
)
_SECOND_WORDS = (
    rf"(?<={first})\s{{1,9}}{last}\b" if first in _ALIASES else rf"\b{first}\s{{1,9}}(?={last})"
    for first, last in (alias.split() for alias in _ALIASES if " " in alias)
)
_PRODUCT_SUFFIX = lazy_regex("(?i)" + "|".join(_SECOND_WORDS))
_SHELL_OUTPUT = lazy_regex(rf"(?:!|{SHELL_IN_WORDS})`([^`\n]{{1,1000}})`")
_NAMESPACED = lazy_regex(r"(?<![\w/])/[a-z][\w-]{0,60}(?::[a-z][\w-]{0,60}){1,9}")  # `/git:ci` is the skill `git-ci`
_MCP_TOOL = lazy_regex(r"\bmcp_[\w-]+")
# What a generator puts at the top of its copy: a comment, or a heading or quote that says so.
_GENERATED_NOTICE = lazy_regex(
    r"(?i)<!--[^>]*-->\s*$|[#>].{0,200}?(?:(?:generated|synced) (?:from|by)|auto-?generated)"
)
_NOTICE_LINES = 5
_TABLE_RULE = lazy_regex(r"[ \t]*\|[ :]*-[-|: \r]*")
"""A formatter makes it as wide as its columns."""
_SLUG_BREAK = lazy_regex(r"[\W_]+")


class Divergence(NamedTuple):
    """Where two texts first differ. Lines count from 0."""

    one_line: int
    other_line: int


def slug(name: str) -> str:
    """A name without what the tools spell differently: `git:ci`, `git-ci` and `Git_CI` are one."""
    return _SLUG_BREAK.sub("-", name.lower()).strip("-") or name


def base_name(path: str) -> str:
    """Of a path that may be written the Windows way."""
    return file_name(path.replace("\\", "/"))


@lru_cache(maxsize=4096)
def neutral(text: str) -> str:
    """The text with the tools' own words swapped for common ones. Line breaks stay."""
    if not text.isascii():
        from unicodedata import normalize

        text = normalize("NFC", text)
    text = _PRODUCT_SUFFIX.sub(lambda suffix: "\n" * suffix[0].count("\n"), text)
    text = _SHELL_OUTPUT.sub(r"!{\1}", text.replace(ARGUMENTS_LEGEND.format("command"), ""))
    for pattern, replacement in _SWAPS:
        text = pattern.sub(replacement, text)
    text = _NAMESPACED.sub(lambda name: name[0].replace(":", "-"), text)
    text = _MCP_TOOL.sub(lambda name: slug(name[0]), text)
    return _action_name().sub(lambda name: _action_meanings()[name[0]][0], text)


@cache
def _action_meanings() -> dict[str, tuple[str, ...]]:
    """Claude Code's names for each action that has another."""
    retired = {name: (new,) for tool in COMPARED for name, new in tool.retired_actions.items() if new}
    # Where actions are called `view` or `create`, prose has those words too.
    unlike_words = ({name: means for name, means in tool.actions.items() if "_" in name} for tool in COMPARED)
    tables = (*unlike_words, *(tool.actions for tool in ORIGINAL), retired)
    return {name: meanings for table in tables for name, meanings in table.items() if meanings and name not in meanings}


@cache
def _action_name() -> re.Pattern[str]:
    names = (name for name, meanings in _action_meanings().items() if len(meanings) == 1)
    return re.compile(rf"(?<![\w-])(?:{'|'.join(names)})\b")


def _is_same_word(one: str, other: str) -> bool:
    """An action that does the work of two, as `apply_patch` does, stands for either."""
    return one == other or any(
        one.replace(name, meaning) == other.replace(name, meaning)
        for name, meanings in _action_meanings().items()
        for meaning in meanings
    )


def divergence(one: str, other: str) -> Divergence | None:
    """None where the two texts mean the same."""
    if one == other or one.split() == other.split():
        return None
    ends = (one.rstrip().count("\n"), ""), (other.rstrip().count("\n"), "")
    for ours, theirs in zip_longest(_words(one), _words(other)):
        if not ours or not theirs or not _is_same_word(ours[1], theirs[1]):
            return Divergence((ours or ends[0])[0], (theirs or ends[1])[0])
    return None


def _words(text: str) -> Iterator[tuple[int, str]]:
    return ((number, word) for number, line in meaningful_lines(text) for word in line)


def meaningful_lines(text: str) -> Iterator[tuple[int, tuple[str, ...]]]:
    """The words of each line that has any, with its number."""
    for number, line in enumerate(neutral(text.removeprefix(BOM)).split("\n")):
        words = () if _TABLE_RULE.fullmatch(line) else line.split()
        if words and (number >= _NOTICE_LINES or not _GENERATED_NOTICE.match(line)):
            yield number, tuple(words)
