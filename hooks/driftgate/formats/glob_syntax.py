"""From the text of a glob to a regular expression that takes time linear in the path."""

from __future__ import annotations

import itertools
import re
from collections.abc import Iterator

from driftgate.base.pattern import lazy_regex

MAX_EXPANSIONS = 1000
MAX_EXPANDED_LENGTH = 2048  # a longer glob keeps its braces

_BRACE_TOKEN = lazy_regex(r"\\.|[{},]", re.DOTALL)
_TOKEN = lazy_regex(r"\*+|\\.|\[[!^]?(?:\]|(?![]!^])|(?<!\[))(?:\[:\w+:\]|\\.|(?!\[:\w+:\])[^]\\])*\]|.", re.DOTALL)
_CLASS_ITEM = lazy_regex(r"\[:(\w+):\]|\\?(.)(?:-\\?(.))?", re.DOTALL)
_NAMED_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r"\s",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}
_NOTHING = "(?!)"
_STAR = "*"
_GLOBSTAR = "**"


def split_commas(text: str) -> list[str]:
    """The globs of a comma-separated list. A comma inside braces does not split."""
    cuts = [-1]
    depth = 0
    for token in _BRACE_TOKEN.finditer(text):
        if token[0] == "{":
            depth += 1
        elif token[0] == "}":
            depth = max(depth - 1, 0)
        elif token[0] == "," and not depth:
            cuts.append(token.start())
    parts = (text[start + 1 : end].strip() for start, end in zip(cuts, [*cuts[1:], len(text)], strict=True))
    return [part for part in parts if part]


def expand_braces(glob: str) -> list[str]:
    """`a.{b,c}` as `a.b` and `a.c`; the first MAX_EXPANSIONS of them. Braces without a comma are literal."""
    marks = _alternation_marks(glob)
    open_groups: list[tuple[list[str], list[str]]] = []
    heads = [""]
    position = 0
    for mark in marks:
        if mark > position:
            heads = [head + glob[position:mark] for head in heads]
        position = mark + 1
        if glob[mark] == "{":
            open_groups.append((heads, []))
            heads = [""]
            continue
        before, choices = open_groups[-1]
        choices.extend(heads[: MAX_EXPANSIONS - len(choices)])
        heads = [""]
        if glob[mark] == "}":
            open_groups.pop()
            heads = list(itertools.islice((head + choice for head in before for choice in choices), MAX_EXPANSIONS))
    return [head + glob[position:] for head in heads]


def _alternation_marks(glob: str) -> list[int]:
    """The offsets of the braces and commas that form alternations."""
    marks: list[int] = []
    open_groups: list[list[int]] = []
    for token in _BRACE_TOKEN.finditer(glob) if "{" in glob and len(glob) <= MAX_EXPANDED_LENGTH else ():
        if token[0] == "{":
            open_groups.append([token.start()])
        elif token[0] == "," and open_groups:
            open_groups[-1].append(token.start())
        elif token[0] == "}" and open_groups and len(group := open_groups.pop()) > 1:
            marks += [*group, token.start()]
    return sorted(marks)


def required_text(glob: str) -> str:
    """A piece of text that every path matched by this brace-free glob contains."""
    plain = glob.partition("[")[0].partition("\\")[0]
    if "]" in glob and "\\" not in glob:
        plain += "*" + glob.rpartition("]")[2]
    return max((piece.strip("/") for piece in plain.replace("?", "*").split("*")), key=len)


def translate(glob: str) -> str:
    """A regular expression for a brace-free glob, to be matched in full against a path with a `/` appended.

    Whatever stands between two wildcards is matched at its first occurrence and never tried again, which is enough
    for a glob and rules out backtracking.
    """
    names = (f"g{number}" for number in itertools.count())
    segments = _segments(glob)
    if segments[-1] == [_GLOBSTAR]:
        segments.append([_STAR])
    runs = [""]
    for segment in segments:
        if segment == [_GLOBSTAR]:
            runs.append("")
            continue
        pieces = [""]
        for token in segment:
            if token in (_STAR, _GLOBSTAR):
                pieces.append("")
            else:
                pieces[-1] += token
        runs[-1] += _join(pieces, "[^/]", names) + "/"
    return _join(runs, "(?:[^/]*/)", names)


def _join(pieces: list[str], filler: str, names: Iterator[str]) -> str:
    if len(pieces) == 1:
        return pieces[0]
    middle = (f"(?=(?P<{name}>{filler}*?{piece}))(?P={name})" for piece, name in zip(pieces[1:-1], names, strict=False))
    return f"{pieces[0]}{''.join(middle)}{filler}*{pieces[-1]}"


def _segments(glob: str) -> list[list[str]]:
    """For each segment its tokens: a star, or the regular expression of one character."""
    segments: list[list[str]] = [[]]
    for match in _TOKEN.finditer(glob):
        token = match[0]
        if token in ("[", "\\"):  # unclosed, or nothing to escape
            return [[_NOTHING]]
        if token in ("/", "\\/"):
            segments.append([])
        elif token[0] == "*":
            segments[-1].append(token[:2])
        elif token[0] == "[":
            segments[-1].append(_character_class(token[1:-1]))
        else:
            segments[-1].append("[^/]" if token == "?" else re.escape(token[-1]))
    return segments


def _character_class(body: str) -> str:
    negated = body[0] in "!^"
    members = ""
    for name, low, high in _CLASS_ITEM.findall(body[negated:]):
        if name and name not in _NAMED_CLASSES:
            return _NOTHING
        members += _NAMED_CLASSES[name] if name else re.escape(low) + (f"-{re.escape(high)}" if high > low else "")
    return f"(?!/)[{'^' * negated}{members}]" if members else _NOTHING
