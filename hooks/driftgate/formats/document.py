"""A parsed file whose positions are worked out only when somebody asks for one."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property
from itertools import accumulate
from typing import Any

from driftgate.errors import MAX_DEPTH, too_deep

Key = str | int
BOM = "\ufeff"


class Node:
    """Where one value is written: `head` is the offset of its key, `start` and `end` bound the value."""

    __slots__ = ("children", "end", "head", "start")

    def __init__(self, head: int, start: int, end: int) -> None:
        self.head = head
        self.start = start
        self.end = end
        self.children: dict[Key, Node] = {}


class Document:
    """`value` is plain data. A key path such as `("hooks", "Stop", 0)` leads to its place in `text`."""

    def __init__(self, text: str, value: Any, locate: Callable[[str], Node]) -> None:
        self.text = text
        self.value = value
        self._locate = locate

    @cached_property
    def _root(self) -> Node:
        return self._locate(self.text)

    @cached_property
    def _line_ends(self) -> list[int]:
        return list(accumulate(len(line) + 1 for line in self.text.split("\n")))

    def node(self, *keys: Key) -> Node | None:
        node = self._root
        for key in keys:
            if key not in node.children:
                return None
            node = node.children[key]
        return node

    def line(self, *keys: Key) -> int | None:
        """The line of the last key, or of the list item; None when there is no such value."""
        node = self.node(*keys)
        return None if node is None else bisect_right(self._line_ends, node.head) + 1

    def span(self, *keys: Key) -> tuple[int, int] | None:
        """The offsets of the value in `text`, in characters, a BOM included."""
        node = self.node(*keys)
        return None if node is None else (node.start, node.end)


def position(text: str, offset: int) -> tuple[int, int]:
    """The line and column of an offset."""
    return text.count("\n", 0, offset) + 1, offset - text.rfind("\n", 0, offset)


def check_depth(value: object) -> None:
    """Refuse data that nests past the limit, so that nothing after the parser has to mind its stack."""
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, (dict, list))]
        if not containers:
            return
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    raise too_deep()
