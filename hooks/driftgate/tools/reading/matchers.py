"""What a hook's matcher selects, and whether it can select anything."""

from __future__ import annotations

import re
import warnings
from collections.abc import Collection, Iterable, Iterator, Mapping

from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.base.wording import listed, quote
from driftgate.formats.shapes import Fault
from driftgate.model.tool import Event, Tool
from driftgate.tools import COMPARED, ORIGINAL

_PERMISSION_RULE = lazy_regex(r"(\w+)\((?!\?)(?![\w|]*\|[\w|]*\)).*\)")
_STRAY_MARK = lazy_regex(r"""\\.|\[[^\]]*\]?|[()]|(["'=&/])(?![?*{])""")
_NOT_A_LIST = lazy_regex(r"\w*[, ][\w, ]*")
_SYNTAX = lazy_regex(r"\\.|\[[^\]]*\]?|[()|]")
_WHOLE_GROUP = lazy_regex(r"(\^?)\((?:\?:)?([^()]*)\)(\$?)")
_REPEATED_GROUP = lazy_regex(r"\)[*+{]")
_LOOK_AROUND = ("(?=", "(?!", "(?<=", "(?<!")
_INVALID_EVERYWHERE = ("nothing to repeat", "missing ), unterminated", "unbalanced parenthesis", "unterminated char")
_LONGEST = 2000


class Selection(NamedTuple):
    names: frozenset[str] | None
    """None is everything."""
    dead: Fault | None = None
    near_miss: Fault | None = None
    """Among alternatives of which others do select something."""


class Syntax(NamedTuple):
    """How a tool reads a matcher."""

    exact_list: re.Pattern[str] | None = None
    """A matcher of this form is a list of exact names. Any other is a regular expression that may match a part."""
    exact_values: bool = False
    """On an event without a tool, the matcher is one exact value."""
    look_around: bool = True
    is_anchored: bool = False
    """A regular expression must match a whole name."""
    also_known: Mapping[str, tuple[str, ...]] = {}
    """Another tool's names that select its actions here."""

    def __hash__(self) -> int:
        return hash(self[:-1])


def select(tool: Tool, syntax: Syntax, event: Event, matcher: str, extra_actions: Collection[str]) -> Selection:
    matcher = matcher.strip()
    if not event.subject or matcher in ("", "*"):
        return Selection(None)
    if syntax.exact_values and event.subject == "value":
        return _one_value(event, matcher)
    is_exact = bool(syntax.exact_list and syntax.exact_list.fullmatch(matcher))
    if not is_exact and (dead := _invalid(syntax, matcher)):
        if event.concept == "FileChanged":
            dead = dead._replace(remedy="List the files' names with `|` between them; a pattern watches nothing.")
        return Selection(frozenset(), dead)
    if matcher in (".*", ".+", "^.*$"):
        return Selection(None)
    options = [name.strip() for name in matcher.replace(",", "|").split("|")] if is_exact else _alternatives(matcher)
    actions = {**tool.actions, **syntax.also_known}
    known = (*actions, *extra_actions) if event.subject == "action" else event.values
    selected: set[str] = set()
    misses, near_miss = [], None
    for option in options:
        hits = [name for name in known if name == option] if is_exact else _search(option, known, syntax)
        if hits is None and not option.startswith("(?") and _holds_no_name(option):
            hits = []
        # Some tools' own actions have `mcp_` in their names, which a pattern for all servers does not mean.
        if hits and option.strip("^$") != f"{tool.servers.action_prefix}.*":
            selected.update(meaning for name in hits for meaning in actions.get(name) or (name,))
        elif hits is not None and (miss := _miss(tool, event, option.strip("^$"), is_exact)):
            misses.append(miss)
        elif option:
            selected.add(_neutral(tool, option.strip("^$")))
    if not selected and misses:
        swaps = [swap for miss in misses for swap in miss.corrections] if misses[0].corrections else []
        remedy = _swaps(swaps) if swaps else misses[0].remedy
        return Selection(frozenset(), misses[0]._replace(remedy=remedy, is_sure=all(miss.is_sure for miss in misses)))
    for option in (option.strip("^$") for option in options if event.subject == "action" and misses):
        meant = None if option in known else _meant_action(tool, option)
        if meant and not selected.issuperset(tool.actions[meant] or (meant,)):
            near_miss = _misnamed(f"`{meant}`: it has no tool {quote(option)}", option, meant, is_sure=False)
    is_all = event.values and selected >= {*event.values} - {"fork"}
    return Selection(None if is_all else frozenset(selected), None, near_miss)


def _meant_action(tool: Tool, name: str) -> str | None:
    """The one that differs only in capitals and underscores."""
    letters = name.replace("_", "").lower()
    return next((own for own in tool.actions if own.replace("_", "").lower() == letters), None)


def _one_value(event: Event, matcher: str) -> Selection:
    if matcher in event.values:
        return Selection(frozenset({matcher}))
    remedy = f"Give each value a group of its own ({', '.join(event.values)}), or drop the matcher."
    if not matcher.isidentifier():
        return Selection(frozenset(), Fault(f"on this event {quote(matcher)} is compared as one exact word", remedy))
    is_anothers = any(matcher in like.values for other in ORIGINAL if (like := other.event_like(event.concept)))
    return Selection(
        frozenset(),
        Fault(f"this event has no value {quote(matcher)}", remedy, is_sure=is_anothers or _is_action(matcher)),
    )


def _invalid(syntax: Syntax, matcher: str) -> Fault | None:
    if not syntax.look_around and any(mark in matcher for mark in _LOOK_AROUND):
        return Fault("its matcher uses look-around, which this tool cannot compile", "List the names that it selects.")
    try:
        _compile(matcher)
    except re.error as error:
        if error.msg.startswith(_INVALID_EVERYWHERE) and "[^]" not in matcher and "[]" not in matcher:
            reason = f"its matcher {quote(matcher)} is not a valid regular expression"
            return Fault(reason, "Write names with `|` between them; any text is `.*`, not `*`.")
    return None


def _compile(source: str) -> re.Pattern[str]:
    if len(source) > _LONGEST or source.count("(") > 20:
        raise re.error("too long to judge")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        try:
            return re.compile(source)
        except OverflowError as error:
            raise re.error("too large to judge") from error


def _alternatives(matcher: str) -> list[str]:
    if whole := _WHOLE_GROUP.fullmatch(matcher):
        return [f"{whole[1]}{option}{whole[3]}" for option in _split(whole[2])]
    return [matcher] if matcher.startswith("(?") else list(_split(matcher))


def _split(pattern: str) -> Iterator[str]:
    depth = start = 0
    for mark in _SYNTAX.finditer(pattern):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[0] == "|" and depth == 0:
            yield pattern[start : mark.start()]
            start = mark.end()
    yield pattern[start:]


def _search(option: str, names: Collection[str], syntax: Syntax) -> list[str] | None:
    """The names that a regular expression finds; None for one that could take long or that Python reads otherwise."""
    if option.isidentifier():
        return [name for name in names if (option == name if syntax.is_anchored else option in name)]
    if _REPEATED_GROUP.search(option) or sum(map(option.count, "*+?{(")) > 5:
        return None
    try:
        pattern = _compile(option)
        return list(filter(pattern.fullmatch if syntax.is_anchored else pattern.search, names))
    except re.error:
        return None


def _miss(tool: Tool, event: Event, option: str, is_exact: bool) -> Fault | None:
    """Why an option that selects no known name selects nothing at all; None if it may select something."""
    if (rule := _PERMISSION_RULE.fullmatch(option)) and _is_action(rule[1]):
        reason = f"{quote(option)} is a permission rule, and a matcher sees only the tool's name"
        key = tool.hooks.condition_key
        where = f'put `"{key}": "{option[:60]}"` in the handler' if key else "test the rest in the script"
        return Fault(reason, f"Match `{tool.action_for(rule[1]) or rule[1]}`, and {where}.")
    if (event.subject == "action" or event.values) and not is_exact and _NOT_A_LIST.fullmatch(option):
        reason = f"it reads {quote(option)} as a regular expression, in which a comma or a space is part of the name"
        return Fault(reason, "Put only `|` between the names.")
    if event.subject != "action":
        if event.values and option.isidentifier():
            remedy = f"Match one of {', '.join(event.values)}, or drop the matcher."
            return Fault(f"this event has no value {quote(option)}", remedy, is_sure=_is_action(option))
        return None
    if _holds_no_name(option):
        reason = f"{quote(option)} is read as a regular expression, and a matcher sees only the tool's name"
        return Fault(reason, "Match the name alone, and test the rest in the script.")
    if option.startswith("mcp_"):
        return _mcp_miss(tool, option, is_exact)
    if not option.isidentifier():
        return None
    return _unknown_action(tool, option)


def _unknown_action(tool: Tool, name: str) -> Fault:
    others = [other for other in (ORIGINAL if tool.is_original else COMPARED) if other.name != tool.name]
    owner = next((other for other in others if name in other.actions), None)
    # A retired name of the shared vocabulary, which is in capitals, shows where a matcher was copied from.
    owner = owner or next((other for other in others if name in other.retired_actions and name[0].isupper()), None)
    if owner:
        own = next(filter(None, map(tool.action_for, owner.actions.get(name) or (name,))), None)
        reason, is_sure = f"`{name}` is {owner.title}'s name for a tool", name not in tool.unproven_absences
        if own:
            return _misnamed(reason, name, own, is_sure=is_sure)
        return Fault(reason, "Remove the hook: there is no such tool here.", is_sure=is_sure)
    reason, successor = f"it has no tool {quote(name)}", tool.retired_actions.get(name)
    if not (meant := successor or _meant_action(tool, name)):
        remedy = "Match one of its tools, or add the name to `extra-tools` in driftgate's settings if it is new."
        return Fault(reason, remedy, is_sure=False)
    if not successor and meant.lower() != name.lower():
        return _misnamed(f"its name for {quote(name)} is `{meant}`", name, meant, is_sure=tool.is_measured)
    return _misnamed(reason, name, meant, is_sure=bool(successor))


def _misnamed(reason: str, written: str, meant: str, *, is_sure: bool = True) -> Fault:
    return Fault(reason, _swaps([(written, meant)]), is_sure=is_sure, corrections=((written, meant),))


def _swaps(swaps: Iterable[tuple[str, str | None]]) -> str:
    return f"Replace {listed(f'{quote(old)} with {quote(str(new))}' for old, new in swaps)} in the matcher."


def _holds_no_name(option: str) -> bool:
    """Whether it demands, outside any group, a character that no tool's name has, as `tool == "Bash"` does."""
    depth = 0
    for mark in _STRAY_MARK.finditer(option):
        depth += (mark[0] == "(") - (mark[0] == ")")
        if mark[1] and depth == 0:
            return True
    return False


def _mcp_miss(tool: Tool, option: str, is_exact: bool) -> Fault | None:
    doubled = option.startswith("mcp__")
    if not tool.servers.action_prefix.startswith("mcp_"):
        return Fault(f"its MCP tools are named `{tool.servers.action_form}`", "Use that form in the matcher.")
    if tool.servers.action_prefix == "mcp_":
        return Fault("its MCP tools are named `mcp_SERVER_TOOL`", "Use single underscores.") if doubled else None
    if not doubled and option[4:5].isalnum():
        return Fault("its MCP tools are named `mcp__SERVER__TOOL`", "Use double underscores.")
    if is_exact and "__" not in option[len("mcp__") :].rstrip("_"):
        reason = f"{quote(option)} is only the start of a tool's name, and must match all of it"
        return _misnamed(reason, option, option.rstrip("_") + "__.*")
    if not tool.servers.keeps_hyphens and "-" in option and not any(mark in option for mark in "[(?"):
        return _misnamed("it writes a `-` in an MCP name as `_`", option, option.replace("-", "_"))
    return None


def _is_action(name: str) -> bool:
    return any(name in tool.actions for tool in ORIGINAL)


def _neutral(tool: Tool, option: str) -> str:
    """An MCP tool or a pattern for several, spelled alike for every tool."""
    if not tool.servers.action_prefix:
        server, _, action = option.rpartition(tool.servers.action_separator)
        option = f"mcp__{server}__{action}" if server and "[" not in option else option
    if not option.startswith("mcp_"):
        return option
    if tool.servers.action_prefix == "mcp_":
        option = "mcp__" + option[len("mcp_") :].replace("_", "__", 1)
    return option if "[" in option else option.replace("-", "_")
