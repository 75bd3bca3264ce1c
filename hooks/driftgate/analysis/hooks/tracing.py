"""The shell variables that hold a part of the event."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.hooks.code import Code, Piece
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats import shell_script

_ASSIGNED = lazy_regex(r"(?s)(?:(?:local|export|readonly) )?([A-Za-z_]\w*)=(.*)")
_SETS = lazy_regex(r"(?<!local )\b(\w+)=")
_SETS_OTHERWISE = lazy_regex(r"\b(?:read|for|printf -v) ([\w -]+)")
_ALL_INPUT = lazy_regex(r""""?\$\((?:(?:timeout \w+ )?cat(?: -| /dev/stdin)?|<[ ]?/dev/stdin)(?:\)| 2>| \|\|)""")
_NOTHING = lazy_regex(r"""["']?(?:\{\}|\$\{[A-Z_]+:-\})?["']?""")
_QUERY = lazy_regex(
    r""""?\$\((?:(?:echo|printf ["']%s(?:\\n)?["']) "?\$\{?(?P<piped>\w+)\}?"? \| |cat \| )?"""
    r"""jq(?: -\w+)* (?P<filter>'[^']*'|"(?:\\.|[^"\\])*"|[.\w]+)(?: 2>/dev/null)?"""
    r"""(?: <<<[ ]?"?\$\{?(?P<given>\w+)\}?"?| <[ ]?/dev/stdin)?(?: 2>/dev/null)?"""
    r"""(?: \| head [\w -]+)?(?: \|\| (?:true|echo ["']{2}))?\)"?"""
)
_DEFAULT = lazy_regex(r"""empty|null|\\?"[^"]*\"""")


class Query(NamedTuple):
    fields: list[str]
    """Those that it tries, in turn."""
    start: int


def assignments(piece: Piece) -> Iterator[tuple[str, str, shell_script.Command]]:
    for one in shell_script.commands(piece.text):
        if found := _ASSIGNED.fullmatch(one.text):
            yield found[1], " ".join(found[2].replace("\\\n", " ").split()), one


def queries(code: Code, piece: Piece) -> dict[str, Query]:
    """The variables that only ever get a part of the event from `jq`."""
    if piece.language != "shell" or "jq" not in piece.text:
        return {}
    values: dict[str, list[tuple[str, int]]] = {}
    for name, value, command in assignments(piece):
        if not _NOTHING.fullmatch(value):
            # A function may be fed anything.
            values.setdefault(name, []).append(("" if command.block.function else value, command.start))
    changed = {name for line in _SETS_OTHERWISE.findall(piece.text) for name in line.split()}
    changed |= {name for helper in code.helpers for name in _SETS.findall(helper.text)}
    once = {name: given[0] for name, given in values.items() if len(given) == 1 and name not in changed}
    events = {None, *(name for name, (value, _) in once.items() if _ALL_INPUT.match(value))}
    found = {}
    for name, (value, start) in once.items():
        if (query := _QUERY.fullmatch(value)) and (query["piped"] or query["given"]) in events:
            text = query["filter"][1:-1] if query["filter"][0] in "'\"" else query["filter"]
            tried = (part.strip() for part in text.split("//"))
            found[name] = Query([part.removeprefix(".") for part in tried if not _DEFAULT.fullmatch(part)], start)
    return found
