"""Any YAML, built from the parser's events, so that depth and aliases stay within a budget.

Importing this module imports PyYAML, which costs more than the rest of a check.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import yaml

from driftgate.base.errors import MAX_DEPTH, ParseError, Refused, too_deep
from driftgate.base.record import NamedTuple
from driftgate.formats.yaml_values import YamlTable, resolve

MAX_ALIASED_VALUES = 100_000

# Characters that libyaml rejects or takes for line breaks, and that other parsers let pass.
_AWKWARD = (*range(1, 9), 0x0B, 0x0C, *range(0x0E, 0x20), *range(0x7F, 0xA0), 0x2028, 0x2029, 0xFEFF)
_HIDE = {code: 0x10FF00 + index for index, code in enumerate(_AWKWARD)}
_SHOW = {hidden: code for code, hidden in _HIDE.items()}

_COLON_IN_VALUE = "an unquoted value holds `: `"
_REASONS = {
    "mapping values are not allowed": _COLON_IN_VALUE,
    "found character that cannot start": "a tab indents a line, or a bare value starts with `@`, `%` or a backtick",
    "found a tab character": "a tab indents a line",
    "found unexpected end of stream": "a quote is not closed",
    "found unknown escape": "a double-quoted value holds a backslash that is no YAML escape",
    "could not find expected ':'": "a line is neither `key: value` nor indented",
    "did not find expected alphabetic": "an unquoted value starts with `*` or `&`",
    "did not find expected key": "text follows a closing quote or bracket, or the indentation is off",
    "did not find expected ','": "a bracket is not closed",
}


class _Built(NamedTuple):
    value: Any
    written: str | None = None
    size: int = 1  # with aliases expanded
    height: int = 0


def load(text: str, *, as_libyaml: bool = False) -> YamlTable:
    """The mapping in `text`; empty when there is nothing but comments."""
    hidden = text if as_libyaml or text.replace("\n", "").isprintable() else text.translate(_HIDE)
    events = yaml.parse(hidden, Loader=getattr(yaml, "CSafeLoader", yaml.SafeLoader))
    try:
        return _Builder(events, yaml, restore=hidden != text).document()
    except yaml.MarkedYAMLError as error:
        # libyaml looks ahead, so it can reach its own depth limit before we see a single event.
        raise (too_deep() if "depth" in (error.problem or "") else _explain(error)) from None
    except (yaml.YAMLError, UnicodeError):
        raise ParseError("it holds a control character") from None


def load_1_2(text: str, objection: ParseError) -> YamlTable:
    """A second reading of what libyaml, which knows only YAML 1.1, has refused. Raises its objection if that stands."""
    if objection.reason == _COLON_IN_VALUE:  # by far the commonest, and no version of YAML allows it
        raise objection
    from ruamel.yaml import YAML, events
    from ruamel.yaml.error import YAMLError

    try:
        return _Builder(YAML(typ="safe", pure=True).parse(text), events, restore=False).document()
    except (YAMLError, ParseError):
        raise objection from None


def _explain(error: yaml.MarkedYAMLError) -> ParseError:
    problem = error.problem or ""
    reason = next((ours for theirs, ours in _REASONS.items() if problem.startswith(theirs)), "it is not valid YAML")
    opened_earlier = problem.startswith(("found unexpected end", "could not find", "did not find expected ','"))
    mark = error.context_mark if opened_earlier else error.problem_mark
    return ParseError(reason, mark.line + 1, mark.column + 1) if mark else ParseError(reason)


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


class _Builder:
    def __init__(self, events: Iterator[Any], kinds: Any, *, restore: bool) -> None:
        self._events = events
        self._kinds = kinds
        """The module with the parser's classes of events."""
        self._restore = restore
        self._anchors: dict[str, _Built] = {}
        self._aliased = 0
        self._result = YamlTable({}, {}, {}, [])

    def document(self) -> YamlTable:
        next(self._events)
        if isinstance(next(self._events), self._kinds.StreamEndEvent):
            return self._result
        first = next(self._events)
        value = self._build(first, 0).value
        next(self._events)
        if not isinstance(last := next(self._events), self._kinds.StreamEndEvent):
            raise ParseError("it holds a second YAML document", _line(last))
        if value is not None and not isinstance(value, dict):
            raise ParseError("it is not a list of `key: value` lines", _line(first))
        return self._result._replace(fields=value or {})

    def _build(self, event: Any, depth: int) -> _Built:
        if isinstance(event, self._kinds.AliasEvent):
            return self._alias(event, depth)
        if isinstance(event, self._kinds.ScalarEvent):
            text = event.value.translate(_SHOW) if self._restore else event.value
            built = _Built(text if event.style or event.tag else resolve(text), text)
        elif depth >= MAX_DEPTH:
            raise too_deep()
        elif isinstance(event, self._kinds.SequenceStartEvent):
            built = self._sequence(depth)
        else:
            built = self._mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = built
        return built

    def _alias(self, event: Any, depth: int) -> _Built:
        if event.anchor not in self._anchors:
            raise ParseError("an unquoted value starts with `*`", _line(event), event.start_mark.column + 1)
        built = self._anchors[event.anchor]
        self._aliased += built.size + len(built.written or "") // 100
        if self._aliased > MAX_ALIASED_VALUES:
            reason = f"has YAML aliases that expand past the limit of {MAX_ALIASED_VALUES:,} values"
            raise Refused(reason, "Write the values out, or add it to `exclude`.")
        if depth + built.height > MAX_DEPTH:
            raise too_deep()
        return built

    def _sequence(self, depth: int) -> _Built:
        items = []
        while not isinstance(event := next(self._events), self._kinds.SequenceEndEvent):
            items.append(self._build(event, depth + 1))
        return _container([item.value for item in items], items)

    def _mapping(self, depth: int) -> _Built:
        fields: dict[str, Any] = {}
        merged: dict[str, Any] = {}
        items = []
        while not isinstance(event := next(self._events), self._kinds.MappingEndEvent):
            key = self._build(event, depth + 1).written or ""
            item = self._build(next(self._events), depth + 1)
            items.append(item)
            sources = item.value if isinstance(item.value, list) else [item.value]
            if key == "<<" and all(isinstance(source, dict) for source in sources):
                for source in reversed(sources):
                    merged.update(source)
                continue
            if key in fields:
                self._result.duplicates.append((None if depth else key, _line(event)))
            fields[key] = item.value
            if depth == 0:
                self._note(key, item, _line(event))
        return _container(merged | fields, items)

    def _note(self, key: str, item: _Built, line: int) -> None:
        self._result.lines[key] = line
        self._result.written.pop(key, None)
        if item.written is not None:
            self._result.written[key] = item.written


def _container(value: object, items: list[_Built]) -> _Built:
    size = 1 + sum(item.size + len(item.written or "") // 100 for item in items)
    return _Built(value, None, size, 1 + max((item.height for item in items), default=0))
